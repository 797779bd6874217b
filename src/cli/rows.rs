//! `btc eval --csv`

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::Path;

use same_file::Handle;

use super::{Console, Stop, files};
use crate::base::diagnostic::Diagnostics;
use crate::base::words::{all_of, count, join};
use crate::front::ir::Program;
use crate::tools::draw::only_table;
use crate::tools::rows::{Error, Evaluation, Notes, Writer};

pub fn evaluate(
    program: &Program,
    name: Option<&str>,
    given: &[String],
    rows: &Path,
    console: &mut Console,
) -> Result<(), Stop> {
    let results = name
        .map_or_else(|| only_table(program), |name| program.results_named(name))
        .map_err(|finding| console.reject(&Diagnostics::new(vec![finding], &program.sources)))?;
    let mut evaluation = Evaluation::new(program, &results);
    given.iter().try_for_each(|setting| evaluation.give(setting)).map_err(Stop::Usage)?;
    let input = open(rows).map_err(|error| files::cannot_read(rows, &error))?;
    let (notes, outcome) =
        evaluation.run(input, Writer::new(io::stdout().lock(), io::stdout().is_terminal()));
    remark(&notes, console)?;
    match outcome {
        Err(Error::Write(error)) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.map_err(|error| stop_for(error, rows, console)),
    }
}

pub fn stop_for(error: Error, rows: &Path, console: &mut Console) -> Stop {
    match error {
        Error::Write(error) => Stop::Io(error),
        Error::Read(error) => files::cannot_read(rows, &error),
        Error::Data { line, message } => console.fail(&format!("{}, line {line}: {message}", name_of(rows))),
    }
}

pub fn name_of(rows: &Path) -> std::path::Display<'_> {
    if rows == Path::new("-") { Path::new("standard input") } else { rows }.display()
}

pub fn open(path: &Path) -> io::Result<Box<dyn Read>> {
    let file = if path == Path::new("-") { None } else { Some(File::open(path)?) };
    let handle = file.as_ref().map_or_else(Handle::stdin, |file| Handle::from_file(file.try_clone()?));
    // `--csv a.csv >> a.csv` would read its own results until the disk was full.
    if let Ok(input) = handle
        && input.as_file().metadata().is_ok_and(|it| it.is_file())
        && Handle::stdout().is_ok_and(|output| output == input)
    {
        return Err(io::Error::other("it is also the output; send that to another file"));
    }
    Ok(match file {
        Some(file) => Box::new(file),
        None => Box::new(io::stdin()),
    })
}

pub fn remark(notes: &Notes, console: &mut Console) -> Result<(), Stop> {
    if !notes.defaulted.is_empty() {
        console.remark(&format!(
            "note: with no column, every row has the default of {}",
            all_of(&notes.defaulted)
        ))?;
    }
    if let Some((taken, all)) = notes.columns_by_position {
        console.remark(&format!(
            "note: with no header, the parameters are the first {taken} of {all} columns"
        ))?;
    }
    if !notes.results_by_position.is_empty() {
        let columns = join(notes.results_by_position.iter().cloned(), "and");
        console.remark(&format!(
            "note: no column has a result's name, so what is wanted is taken from the end: {columns}"
        ))?;
    }
    if let Some(line) = notes.clamped.first_line {
        console.remark(&format!(
            "note: a value is outside its scale in {}, first on line {line}, so it is taken as the nearer end",
            count(notes.clamped.rows, "row")
        ))?;
    }
    if let Some(line) = notes.without_value.first_line {
        console.has_failed = true;
        console.remark(&format!(
            "note: a result has no value in {}, first on line {line}, so its cell is empty",
            count(notes.without_value.rows, "row")
        ))?;
    }
    Ok(())
}
