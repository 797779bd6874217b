//! What the editor asks while one types.

use serde_json::{Value, json};

use super::problem::{Place, Problem};
use super::{Answer, Project, Refusal};
use crate::tools::editor::complete::{self, Completion};
use crate::tools::editor::{Analysis, Explanation, highlight, names};
use crate::tools::format;

/// It keeps the last analysis, since a keystroke brings several questions.
#[derive(Default)]
pub struct Editor(Option<(Project, Analysis)>);

impl Editor {
    pub fn check(&mut self, project: Project) -> Value {
        let analysis = self.analysis(project);
        let units = |offset| analysis.source().utf16_units_in(0..offset);
        let colors = highlight::colors(&analysis.index).into_iter();
        json!({
            "problems": Problem::all(&analysis.diagnostics),
            "omitted": analysis.diagnostics.omitted(),
            "colors": Vec::from_iter(colors.map(|(range, color)| (units(range.start), units(range.end), color))),
            "sought": Vec::from_iter(analysis.diagnostics.files().map(|path| path.display().to_string())),
        })
    }

    pub fn complete(&mut self, project: Project, at: usize) -> Value {
        let analysis = self.analysis(project);
        let item = |Completion { label, sort, explanation, blanks }| {
            let explanation = explanation.map(explain);
            json!({ "label": label, "sort": sort, "blanks": blanks, "explanation": explanation })
        };
        complete::complete(&analysis.index, offset(analysis, at)).into_iter().map(item).collect()
    }

    pub fn hover(&mut self, project: Project, at: usize) -> Value {
        let analysis = self.analysis(project);
        let Some((word, explanation)) = names::hover(&analysis.index, offset(analysis, at)) else {
            return Value::Null;
        };
        json!({ "place": Place::new(&analysis.index.sources, word), "explanation": explain(explanation) })
    }

    fn analysis(&mut self, project: Project) -> &Analysis {
        self.0.take_if(|(known, _)| *known != project);
        let analyze = || {
            let analysis = Analysis::new(&project.programs(), project.path());
            (project, analysis)
        };
        &self.0.get_or_insert_with(analyze).1
    }
}

/// In bytes, from UTF-16 units.
fn offset(analysis: &Analysis, at: usize) -> usize {
    let (text, mut units) = (&analysis.source().text, 0);
    let passes = |letter: char| {
        units += letter.len_utf16();
        units > at
    };
    text.find(passes).unwrap_or(text.len())
}

fn explain(explanation: Explanation) -> Value {
    match explanation {
        Explanation::Declaration { signature, comment } => json!({ "signature": signature, "text": comment }),
        Explanation::Word(text) => json!({ "signature": "", "text": text.replace("**", "") }),
    }
}

pub fn format(project: &Project) -> Answer {
    format::format(project.text())
        .map(Value::from)
        .map_err(|findings| Refusal::from(format!("the file is left as it is: {}", findings[0].message)))
}
