//! A file's `prove` blocks, decided, with their counterexamples as tests and in the debugger.

use serde::Serialize;
use serde_json::{Value, json};

use super::problem::{Place, Problem};
use super::{Answer, Project};
use crate::base::diagnostic::{Diagnostics, Finding};
use crate::base::words::excerpt_of;
use crate::front::ir::{Program, Proof, show_string};
use crate::tools::page::{self, Chapter, MOST_SHOTS, MOST_TRACK_BYTES};
use crate::tools::prove::{self, Budget, Counterexample, Outcome, Progress};

/// A browser is slower than `btc`, and ends a page that takes much memory.
const BUDGET: Budget = Budget { steps: Budget::USUAL.steps / 5, bytes: 256 << 20, ..Budget::USUAL };

#[derive(Serialize)]
struct Block {
    name: String,
    place: Place,
    verdict: &'static str,
    extent: Option<String>,
    problems: Vec<Problem>,
    counterexample: Option<Offer>,
}

/// A counterexample, as a test for the main file.
#[derive(Serialize)]
struct Offer {
    test: String,
    /// What to add to the end of the file. Nothing if the test cannot run there.
    addition: Option<String>,
    is_added: bool,
}

/// `report` hears of long work, and with it of the blocks decided meanwhile, so that stopping it loses none.
pub fn decide(project: &Project, report: &mut dyn FnMut(Value)) -> Answer {
    let program = project.load()?.ir;
    let (mut blocks, mut reported, mut chapters, mut bytes) = (Vec::new(), 0, Vec::new(), 0);
    for proof in &program.proofs {
        let outcome = prove::prove(&program, proof, BUDGET, &mut |Progress { steps, states, ticks }| {
            report(json!({
                "decided": blocks[reported..],
                "blocks": program.proofs.len(),
                "name": name_of(proof),
                "spent": (steps as f64 / BUDGET.steps as f64).min(1.0),
                "states": states,
                "ticks": ticks,
            }));
            reported = blocks.len();
        });
        let counterexample = outcome.as_ref().ok().and_then(Outcome::counterexample).map(|it| {
            let ran =
                it.record(&project.programs(), project.path(), MOST_SHOTS, |sources, test, recording| {
                    if bytes <= MOST_TRACK_BYTES {
                        let chapter = Chapter::new(sources, test, recording, chapters.len());
                        bytes += chapter.bytes();
                        chapters.push((project.main.clone(), chapter));
                    }
                });
            Offer::new(project, &program, proof, it, ran.is_some())
        });
        blocks.push(Block { counterexample, ..Block::new(&program, proof, outcome) });
    }
    let has_page = !chapters.is_empty() && bytes <= MOST_TRACK_BYTES;
    Ok(json!({ "blocks": blocks, "page": has_page.then(|| page::of_counterexamples(chapters).html()) }))
}

fn name_of(proof: &Proof) -> String {
    excerpt_of(&proof.name.text, 200)
}

impl Block {
    fn new(program: &Program, proof: &Proof, outcome: Result<Outcome, Finding>) -> Block {
        let (verdict, extent, finding) = match outcome {
            Ok(outcome) => (outcome.decisive().1.word(), Some(outcome.extent()), outcome.finding()),
            Err(finding) => ("error", None, Some(finding)),
        };
        Block {
            name: name_of(proof),
            place: Place::new(&program.sources, proof.name.span),
            verdict,
            extent,
            problems: Problem::all(&Diagnostics::new(Vec::from_iter(finding), &program.sources)),
            counterexample: None,
        }
    }
}

impl Offer {
    /// The test has the block's name, with a number if another test has that.
    fn new(project: &Project, program: &Program, proof: &Proof, found: &Counterexample, runs: bool) -> Offer {
        let taken = foldhash::HashSet::from_iter(program.tests.iter().map(|test| &test.name.text));
        let (_, steps) = found.test.split_once('\n').expect("a test has lines");
        let is_added = project.text().contains(&format!("\" {{\n{}", steps.trim_end()));
        let (mut name, mut number) = (proof.name.text.clone(), 1);
        while !is_added && taken.contains(&name) {
            number += 1;
            name = format!("{} ({number})", proof.name.text);
        }
        let test = format!("test {} {{\n{steps}", show_string(&name));
        Offer { addition: runs.then(|| project.addition(&test)), test, is_added }
    }
}
