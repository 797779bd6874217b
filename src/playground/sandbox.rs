//! The sandbox's buttons.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Answer, Project, Refusal};
use crate::base::Status;
use crate::base::diagnostic::Diagnostics;
use crate::tools::page::{Feed, Page};
use crate::tools::sandbox::{Sandbox, Version};
use crate::tools::testing;

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Request {
    /// With no node, it runs `main` or else the first tree.
    Load {
        project: Project,
        node: String,
        seed: String,
    },
    Set {
        key: String,
        values: Vec<String>,
    },
    Rule {
        action: String,
        ending: Word,
        seconds: String,
    },
    Send {
        event: String,
    },
    Answer {
        action: String,
        rank: usize,
        answer: Word,
    },
    Tick {
        seconds: String,
    },
    /// By default, to the tick before the last.
    Back {
        to: Option<usize>,
    },
    Restart {},
}

#[derive(Deserialize)]
#[serde(remote = "Status", rename_all = "lowercase")]
enum Spelling {
    Success,
    Failure,
    Running,
}

#[derive(Deserialize)]
pub struct Word(#[serde(with = "Spelling")] Status);

pub fn serve(slot: &mut Option<Sandbox>, request: Request) -> Answer {
    let mut loaded = Value::Null;
    match (request, slot.as_mut()) {
        (Request::Load { project, node, seed }, sandbox) => {
            // A test's seed is an `int`.
            let seed = super::seed(&seed, i64::MAX as u64)?;
            let version = Version::load(&project.programs(), project.path(), node.trim())
                .map_err(|errors| Refusal::new("the sandbox cannot run this yet", &errors))?;
            loaded = json!({ "node": version.node, "trees": version.trees() });
            match sandbox {
                Some(sandbox) => sandbox.load(version, seed),
                None => *slot = Some(Sandbox::new(version, seed)),
            }
        }
        (_, None) => return Err(nothing_runs()),
        (Request::Set { key, values }, Some(sandbox)) => sandbox.set(&key, values)?,
        (Request::Rule { action, ending, seconds }, Some(sandbox)) => {
            sandbox.rule(&action, ending.0, &seconds)?
        }
        (Request::Send { event }, Some(sandbox)) => sandbox.send(&event),
        (Request::Answer { action, rank, answer }, Some(sandbox)) => sandbox.answer(&action, rank, answer.0),
        (Request::Tick { seconds }, Some(sandbox)) => sandbox.tick(&seconds)?,
        (Request::Back { to }, Some(sandbox)) => sandbox.go_back(to),
        (Request::Restart {}, Some(sandbox)) => sandbox.restart(),
    }
    let sandbox = slot.as_mut().ok_or_else(nothing_runs)?;
    Ok(json!({ "panel": sandbox.panel(), "news": sandbox.take_news(), "loaded": loaded }))
}

fn nothing_runs() -> Refusal {
    "the sandbox has no tree to run".to_owned().into()
}

/// What to add to the end of the main file. It is given only once it has passed there.
pub fn record(sandbox: Option<&mut Sandbox>, project: &Project, name: &str) -> Answer {
    let taken = project.load().map_err(|errors| Refusal::new("mend the program's errors first", &errors))?.ir;
    if name.is_empty() {
        return Err("a test needs a name".to_owned().into());
    } else if taken.tests.iter().any(|test| test.name.text == name) {
        return Err("there is a test of that name already; choose another".to_owned().into());
    }
    let written = sandbox.and_then(|sandbox| sandbox.as_test(name));
    let written = written.ok_or_else(|| "there is nothing to save yet; take a step first".to_owned())?;
    if let Some(hidden) = written.hidden {
        let why = "since something else has that name too; rename one of them";
        return Err(format!("a test in this file cannot speak of the host's `{hidden}`, {why}").into());
    }
    let (text, addition) = (project.text(), project.addition(&written.text));
    // Their places are in a text that the user never sees.
    let refuse = |errors: Diagnostics| {
        let first = errors.iter().find(|it| it.finding.is_error());
        let cause =
            first.map_or("", |it| if it.code() == "test-failed" { &it.finding.label } else { it.message() });
        format!("what was done cannot be written as a test in this file: {cause}")
    };
    let program = project.with_text(format!("{text}{addition}")).load().map_err(refuse)?.ir;
    if let Some((_, failure)) = testing::run(&program, &Vec::from_iter(program.tests.last()), None).pop() {
        return Err(refuse(Diagnostics::new(vec![failure], &program.sources)).into());
    }
    Ok(json!({ "addition": addition, "differs_at": written.differs_at }))
}

pub fn debugger() -> Value {
    Page::<()> { follows: Some(Feed::Sandbox), ..Page::new("Sandbox".to_owned()) }.html().into()
}
