//! `btc import`

use std::path::PathBuf;

use super::files::{cannot_read, encode_like, is_same, require_file};
use super::write::{self, Existing};
use super::{Console, Format, Stop, output};
use crate::base::words::count;
use crate::front::load::disk::{Foreign, is_bt};
use crate::front::load::{FileSystem, Loader, decode};
use crate::tools::format::line_end;
use crate::tools::import::{Leaves, Request, import};

/// Turns a tree of BehaviorTree.CPP or Nav2, or a fuzzy model of MATLAB, fuzzylite or an FCL tool, into `.bt`
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  btc import navigate.xml -o navigate.bt --with src\n  btc import tipper.fis -o tipper.bt"
)]
pub struct Import {
    /// An `.xml`, `.btproj`, `.fis`, `.fll` or `.fcl` file
    file: PathBuf,
    /// The `.bt` file to write. A tree's actions are declared beside it, in `OUT_leaves.bt`
    #[arg(short, long, value_name = "OUT.bt")]
    output: PathBuf,
    /// A file or folder with subtrees, models, ROS packages, or `.bt` trees for your own control nodes
    #[arg(long, value_name = "PATH")]
    with: Vec<PathBuf>,
    /// The tree that becomes `main`
    #[arg(long, value_name = "ID")]
    entry: Option<String>,
    /// Replace the output if it exists, and add to its declarations what they lack
    #[arg(long)]
    force: bool,
    /// How to write the diagnostics
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Import {
    pub fn run(&self, console: &mut Console) -> Result<(), Stop> {
        console.format = self.format;
        let bytes = FileSystem.read(&self.file).map_err(|error| cannot_read(&self.file, &error))?;
        let existing = output::vet_program(&self.output, self.force)?;
        if matches!(Foreign::of(&self.file), Some(Foreign::Fuzzy(_)))
            && (self.entry.is_some() || !self.with.is_empty())
        {
            return Err(Stop::Usage(
                "`--with` and `--entry` are for trees, and this is a fuzzy model".to_owned(),
            ));
        }
        let (named, found) = self.offered()?;
        let (file, output, entry) = (&self.file, &self.output, self.entry.as_deref());
        let request = Request { file, output, entry, named: &named, found: &found, loader: &FileSystem };
        let Some(imported) = import(&request, &bytes) else {
            let name = self.file.display();
            return Err(Stop::Usage(format!(
                "cannot import `{name}`: its name must end in `.xml`, `.btproj`, `.fis`, `.fll` or `.fcl`"
            )));
        };
        console.report(&imported.diagnostics)?;
        let text = imported.text.ok_or(Stop::Rejected)?;
        let mut written = self.output.display().to_string();
        if let Some(leaves) = &imported.leaves {
            write::probe(&self.output)?;
            self.write_leaves(leaves)?;
            written += &format!(
                " and {}{}",
                if leaves.is_addition { "added to " } else { "" },
                leaves.path.display()
            );
        }
        write::file(&self.output, text.as_bytes(), existing)?;
        if self.format == Format::Json {
            return Ok(());
        }
        let warnings = match console.warnings + imported.diagnostics.omitted() {
            0 => String::new(),
            warnings => format!(", with {}", count(warnings, "warning")),
        };
        console.print(&format!("wrote {written}{warnings}"))
    }

    /// The files that `--with` names, and those in its folders but the output, which is about to go.
    fn offered(&self) -> Result<(Vec<PathBuf>, Vec<PathBuf>), Stop> {
        let (folders, named): (Vec<_>, Vec<_>) = self.with.iter().cloned().partition(|path| path.is_dir());
        named.iter().try_for_each(|path| require_file(path))?;
        if named.iter().any(|path| is_same(path, &self.output)) {
            let name = self.output.display();
            return Err(Stop::Usage(format!(
                "`{name}` is named with `--with`, so it cannot be the output too"
            )));
        }
        let mut found = Vec::new();
        for folder in folders {
            // A workspace's packages are often ignored by git, and `install` holds links to them.
            let mut walk = ignore::WalkBuilder::new(folder);
            walk.standard_filters(false).hidden(true).follow_links(true).sort_by_file_name(Ord::cmp);
            let files = walk.build().flatten().map(ignore::DirEntry::into_path);
            found.extend(files.filter(|path| is_bt(path) || Foreign::of(path) == Some(Foreign::Xml)));
        }
        found.retain(|path| !is_bt(path) || !is_same(path, &self.output));
        Ok((named, found))
    }

    /// What the user has there stays as it is.
    fn write_leaves(&self, Leaves { path, text, is_addition }: &Leaves) -> Result<(), Stop> {
        if !is_addition {
            return write::file(path, text.as_bytes(), Existing::Refuse);
        }
        if !self.force {
            let name = path.display();
            return Err(Stop::Usage(format!(
                "`{name}` lacks declarations that this tree needs; `--force` adds them at its end"
            )));
        }
        let existing = output::vet_program(path, true)?;
        let bytes = FileSystem.read(path).map_err(|error| cannot_read(path, &error))?;
        let before = decode(&bytes, 0).0;
        let gap = if before.ends_with(['\n', '\r']) { "\n" } else { "\n\n" };
        let addition = format!("{gap}{text}").replace('\n', line_end(&before));
        write::file(path, &encode_like(&bytes, &(before + &addition)), existing)
    }
}
