//! Where `-o`, `--replay` and their like write.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::files::is_same;
use super::write::{self, Existing};
use super::{Console, Format, Stop};
use crate::front::load::disk::{is_bt, link_chain, refuse_disguise};

#[derive(Clone)]
pub struct Output {
    pub path: PathBuf,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    StandardOutput,
    StandardError,
    /// A device, a pipe, or something that the shell has opened: written to, and never replaced.
    Stream,
    File,
}

impl Output {
    pub fn named(path: &Path) -> Output {
        Output { path: path.to_owned(), kind: kind_of(path) }
    }

    pub fn is_file(&self) -> bool {
        self.kind == Kind::File
    }

    /// Refuses an output that is a program or one of the command's inputs, by whatever name.
    pub fn spare<'a>(&self, inputs: impl IntoIterator<Item = &'a Path>) -> Result<(), Stop> {
        if self.path == Path::new("-") {
            return Ok(());
        }
        let refuse = |why: String| {
            Err(Stop::Usage(format!("cannot write `{}`: {why}; choose another name", self.path.display())))
        };
        if is_bt(&self.path) {
            return refuse("that is a program's name".to_owned());
        }
        if let Some(program) = link_chain(&self.path).find(|step| is_bt(step)) {
            return refuse(format!("it leads to the program `{}`", program.display()));
        }
        if let Some(input) = inputs.into_iter().find(|input| is_same(input, &self.path)) {
            return refuse(format!("it is the same file as the input `{}`", input.display()));
        }
        Ok(())
    }

    /// Keeps the command's results out of its way.
    pub fn reserve(&self, console: &mut Console) {
        console.is_output_taken |= self.kind == Kind::StandardOutput;
    }

    pub fn write_page(&self, html: &str, console: &mut Console) -> Result<(), Stop> {
        self.write(html.as_bytes(), console)?;
        self.announce(console)
    }

    pub fn announce(&self, console: &mut Console) -> Result<(), Stop> {
        if self.is_file() && console.format == Format::Human {
            console.print(&format!("wrote {}", self.path.display()))?;
        }
        Ok(())
    }

    pub fn write(&self, contents: &[u8], console: &mut Console) -> Result<(), Stop> {
        self.reserve(console);
        match self.kind {
            Kind::StandardOutput => Ok(console.send(io::stdout(), contents)?),
            Kind::StandardError => Ok(console.send(io::stderr(), contents)?),
            Kind::Stream => (File::options().append(true).open(&self.path))
                .and_then(|stream| console.send(stream, contents))
                .map_err(|error| Stop::Usage(format!("cannot write `{}`: {error}", self.path.display()))),
            Kind::File => write::file(&self.path, contents, Existing::Replace),
        }
    }
}

/// For the commands that write a `.bt` file.
pub fn vet_program(path: &Path, force: bool) -> Result<Existing, Stop> {
    let name = path.display();
    if !is_bt(path) {
        return Err(Stop::Usage(format!("`{name}` must end in `.bt`, as in `-o tipper.bt`")));
    }
    // Or `--force` could write over a model, or over data.
    refuse_disguise(path).map_err(|error| Stop::Usage(format!("cannot write `{name}`: {error}")))?;
    if !force && path.symlink_metadata().is_ok() {
        return Err(Stop::Usage(format!(
            "`{name}` exists already, and is left as it is; `--force` replaces it"
        )));
    }
    Ok(if force { Existing::Replace } else { Existing::Refuse })
}

fn kind_of(path: &Path) -> Kind {
    if path == Path::new("-") {
        return Kind::StandardOutput;
    }
    if let Some(descriptor) = link_chain(path).find(|step| is_descriptor(step)) {
        return match descriptor.file_name().and_then(|number| number.to_str()) {
            Some("1") => Kind::StandardOutput,
            Some("2") => Kind::StandardError,
            _ => Kind::Stream,
        };
    }
    if is_stream(path) {
        return Kind::Stream;
    }
    // `-o a.html > a.html`
    if path.is_file()
        && Handle::from_path(path).is_ok_and(|file| Handle::stdout().is_ok_and(|out| out == file))
    {
        return Kind::StandardOutput;
    }
    Kind::File
}

/// Whether it is one of this process's open files, as `/dev/fd/1` is.
fn is_descriptor(path: &Path) -> bool {
    let Some(Ok(folder)) = path.parent().map(fs::canonicalize) else { return false };
    ["/dev/fd", "/proc/self/fd"].iter().any(|own| fs::canonicalize(own).is_ok_and(|own| own == folder))
}

#[cfg(unix)]
fn is_stream(path: &Path) -> bool {
    use std::os::unix::fs::FileTypeExt;
    fs::metadata(path).is_ok_and(|it| it.file_type().is_char_device() || it.file_type().is_fifo())
}

#[cfg(not(unix))]
fn is_stream(path: &Path) -> bool {
    // Windows spells `NUL`, `CON` and pipes so, once they are absolute.
    std::path::absolute(path).is_ok_and(|path| path.to_string_lossy().starts_with(r"\\.\"))
}

pub fn page(argument: &str) -> Result<Output, &'static str> {
    ending_in(argument, &["html", "htm"]).ok_or("a page's name must end in `.html`")
}

pub fn drawing(argument: &str) -> Result<Output, &'static str> {
    ending_in(argument, &["svg"]).ok_or("a drawing's name must end in `.svg`")
}

pub fn rows(argument: &str) -> Result<Output, &'static str> {
    ending_in(argument, &["csv"]).ok_or("its name must end in `.csv`")
}

/// Vets an argument, so that a slip cannot put an output in the place of a tree or a trace.
fn ending_in(argument: &str, extensions: &[&str]) -> Option<Output> {
    let output = Output::named(Path::new(argument));
    let extension = output.path.extension().unwrap_or_default();
    let fits = extensions.iter().any(|wanted| extension.eq_ignore_ascii_case(wanted));
    (fits || !output.is_file()).then_some(output)
}
