//! Files that are dropped on the page: ours are opened, and other tools' are imported.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde_json::json;

use super::problem::Problem;
use super::project::{self, Project};
use super::{Answer, Refusal};
use crate::base::diagnostic::Diagnostics;
use crate::base::source::{Source, Sources};
use crate::base::words::excerpt;
use crate::front::load::disk::{Foreign, is_bt};
use crate::front::load::{MemoryLoader, decode};
use crate::tools::import::{Request, import};

#[derive(Deserialize)]
pub struct File {
    name: String,
    /// In base64.
    bytes: String,
}

pub fn open(files: &[File]) -> Answer {
    let (mut own, mut foreign, mut loader) = (Vec::new(), Vec::new(), MemoryLoader::new());
    for File { name, bytes } in files {
        let (path, bytes) =
            (Path::new(name), BASE64_STANDARD.decode(bytes).map_err(|error| error.to_string())?);
        loader = loader.file(path, bytes.clone());
        if is_bt(path) {
            own.push(project::File { name: name.clone(), text: text_of(name, &bytes)? });
        } else if Foreign::of(path).is_some() {
            foreign.push((path, bytes));
        } else {
            let kinds = "`.bt`, `.xml`, `.btproj`, `.fis`, `.fll` or `.fcl`";
            return Err(format!("cannot open `{}`: its name must end in {kinds}", excerpt(name)).into());
        }
    }
    if foreign.is_empty() {
        return Ok(json!({ "project": led_by_the_widest(own), "problems": [], "is_import": false }));
    }
    if foreign.len() > 1 && foreign.iter().any(|(path, _)| Foreign::of(path) != Some(Foreign::Xml)) {
        return Err("a fuzzy model stands alone, so drop one at a time".to_owned().into());
    }
    let found = Vec::from_iter(files.iter().map(|file| PathBuf::from(&file.name)));
    // Of several, the main one is a project, or else that with the longest result, which takes the others in.
    let attempts = foreign.iter().rev().filter_map(|(file, bytes)| {
        let output = output_for(file, &own);
        let request =
            Request { file, output: &output, entry: None, named: &[], found: &found, loader: &loader };
        Some((*file, import(&request, bytes)?, output))
    });
    let is_project = |file: &Path| file.extension().is_some_and(|it| it.eq_ignore_ascii_case("btproj"));
    let best = attempts
        .max_by_key(|(file, imported, _)| (is_project(file), imported.text.as_ref().map(String::len)));
    let (file, imported, output) = best.expect("each is of a known format");
    let Some(text) = imported.text else {
        return Err(Refusal::new(format!("cannot import `{}`", file.display()), &imported.diagnostics));
    };
    let main = output.display().to_string();
    own.insert(0, project::File { name: main.clone(), text });
    if let Some(leaves) = imported.leaves {
        let name = leaves.path.display().to_string();
        match own.iter_mut().find(|file| file.name == name) {
            Some(file) => file.text += &format!("\n{}", leaves.text),
            None => own.push(project::File { name, text: leaves.text }),
        }
    }
    let problems = Problem::all(&imported.diagnostics);
    Ok(json!({ "project": Project { files: own, main }, "problems": problems, "is_import": true }))
}

fn text_of(name: &str, bytes: &[u8]) -> Result<String, Refusal> {
    let (text, fault) = decode(bytes, 0);
    let Some(fault) = fault else { return Ok(text) };
    let sources = Arc::new(Sources { files: vec![Source::new(name.to_owned(), None, text)] });
    Err(Refusal::new(format!("cannot open `{}`", excerpt(name)), &Diagnostics::new(vec![fault], &sources)))
}

/// The main file is the first of those that import the most.
fn led_by_the_widest(files: Vec<project::File>) -> Project {
    let mut project = Project { files, main: String::new() };
    let programs = project.programs();
    let width = |file: &&project::File| match programs.load(&file.name) {
        Ok(program) => program.warnings().files().count(),
        Err(errors) => errors.files().count(),
    };
    project.main =
        project.files.iter().rev().max_by_key(width).map(|file| file.name.clone()).unwrap_or_default();
    project
}

fn output_for(original: &Path, taken: &[project::File]) -> PathBuf {
    let mut stem = original.file_stem().unwrap_or_default().display().to_string();
    while taken.iter().any(|file| file.name == format!("{stem}.bt")) {
        stem += "_imported";
    }
    format!("{stem}.bt").into()
}
