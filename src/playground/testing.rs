//! A file's `test` blocks, run and shown in the debugger.

use serde_json::json;

use super::problem::Problem;
use super::{Answer, Project};
use crate::base::diagnostic::Diagnostics;
use crate::tools::page::{self, Chapter, MOST_SHOTS, MOST_TRACK_BYTES};
use crate::tools::testing;

pub fn run(project: &Project) -> Answer {
    let program = project.load()?.ir;
    let (mut chapters, mut failures, mut bytes) = (Vec::new(), Vec::new(), 0);
    testing::record(&program, &Vec::from_iter(&program.tests), MOST_SHOTS, |test, recording| {
        if bytes <= MOST_TRACK_BYTES {
            let chapter = Chapter::new(&program.sources, test, &recording, chapters.len());
            bytes += chapter.bytes();
            chapters.push((project.main.clone(), chapter));
        }
        failures.extend(recording.failure);
    });
    let has_page = !chapters.is_empty() && bytes <= MOST_TRACK_BYTES;
    Ok(json!({
        "passed": program.tests.len() - failures.len(),
        "failed": failures.len(),
        "problems": Problem::all(&Diagnostics::new(failures, &program.sources)),
        "page": has_page.then(|| page::of_tests(chapters).html()),
    }))
}
