//! `btc import`

use std::path::PathBuf;

use super::files::cannot_read;
use super::{Console, Format, Stop, output, write};
use crate::base::words::count;
use crate::front::load::{FileSystem, Loader};
use crate::tools::import::import;

/// Turns a fuzzy model of MATLAB, fuzzylite or an FCL tool into a `.bt` file
#[derive(clap::Args)]
#[command(after_help = "Example:\n  btc import tipper.fis -o tipper.bt")]
pub struct Import {
    /// A `.fis`, `.fll` or `.fcl` file
    file: PathBuf,
    /// The `.bt` file to write
    #[arg(short, long, value_name = "OUT.bt")]
    output: PathBuf,
    /// Replace that file if it exists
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
        let Some(imported) = import(&self.file, &bytes) else {
            let name = self.file.display();
            return Err(Stop::Usage(format!(
                "cannot import `{name}`: its name must end in `.fis`, `.fll` or `.fcl`"
            )));
        };
        console.report(&imported.diagnostics)?;
        let text = imported.text.ok_or(Stop::Rejected)?;
        write::file(&self.output, text.as_bytes(), existing)?;
        if self.format == Format::Json {
            return Ok(());
        }
        let warnings = match console.warnings + imported.diagnostics.omitted() {
            0 => String::new(),
            warnings => format!(", with {}", count(warnings, "warning")),
        };
        console.print(&format!("wrote {}{warnings}", self.output.display()))
    }
}
