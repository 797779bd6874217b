//! What the playground's page asks of the library, in JSON. `playground/page/types.d.ts` describes both sides.

mod battle;
mod drawing;
mod dropped;
mod editing;
mod problem;
mod project;
mod proving;
mod sandbox;
mod testing;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::arena::SOLDIERS;
use crate::tools::sandbox::Sandbox;
use editing::Editor;
use problem::Refusal;
use project::Project;

/// One for each of the page's workers.
#[derive(Default)]
#[doc(hidden)]
pub struct Playground {
    editor: Editor,
    sandbox: Option<Sandbox>,
}

type Answer = Result<Value, Refusal>;

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Request {
    Check {
        project: Project,
    },
    /// Places are in UTF-16 units, as a page counts.
    Complete {
        project: Project,
        at: usize,
    },
    Hover {
        project: Project,
        at: usize,
    },
    Format {
        project: Project,
    },
    Test {
        project: Project,
    },
    Prove {
        project: Project,
    },
    Draw(drawing::Request),
    Soldiers {},
    Battle(battle::Request),
    Drop {
        files: Vec<dropped::File>,
    },
    Sandbox(sandbox::Request),
    Record {
        project: Project,
        name: String,
    },
    /// The debugger for the sandbox's ticks.
    Debugger {},
}

impl Playground {
    /// Gives `{"answer": …}`, or `{"refusal": …}`. Long work may `report` some `{"progress": …}` first.
    pub fn answer(&mut self, request: &[u8], report: &mut dyn FnMut(&str)) -> String {
        let request = serde_json::from_slice(request).map_err(|error| Refusal::from(error.to_string()));
        let mut report = |progress: Value| report(&json!({ "progress": progress }).to_string());
        match request.and_then(|request| self.serve(request, &mut report)) {
            Ok(answer) => json!({ "answer": answer }).to_string(),
            Err(refusal) => json!({ "refusal": refusal }).to_string(),
        }
    }

    fn serve(&mut self, request: Request, report: &mut dyn FnMut(Value)) -> Answer {
        match request {
            Request::Check { project } => Ok(self.editor.check(project)),
            Request::Complete { project, at } => Ok(self.editor.complete(project, at)),
            Request::Hover { project, at } => Ok(self.editor.hover(project, at)),
            Request::Format { project } => editing::format(&project),
            Request::Test { project } => testing::run(&project),
            Request::Prove { project } => proving::decide(&project, report),
            Request::Draw(request) => drawing::draw(&request),
            Request::Soldiers {} => Ok(SOLDIERS.iter().map(|&(name, _)| name).collect()),
            Request::Battle(request) => battle::fight(&request),
            Request::Drop { files } => dropped::open(&files),
            Request::Sandbox(request) => sandbox::serve(&mut self.sandbox, request),
            Request::Record { project, name } => sandbox::record(self.sandbox.as_mut(), &project, &name),
            Request::Debugger {} => Ok(sandbox::debugger()),
        }
    }
}

/// It comes as text, since a script's numbers have only 53 bits.
fn seed(text: &str, most: u64) -> Result<u64, Refusal> {
    let seed = text.trim().parse().ok().filter(|&seed| seed <= most);
    seed.ok_or_else(|| format!("a seed is a whole number from 0 to {most}").into())
}
