//! A tree, a scale or a table, as `btc show` draws it.

use std::collections::HashSet;

use serde::Deserialize;
use serde_json::json;

use super::{Answer, Project};
use crate::front::ir::Program;
use crate::tools::draw::{self, Detail, Figure, Slice};

#[derive(Deserialize)]
pub struct Request {
    project: Project,
    /// One that the program no longer has stands for its first.
    name: String,
    /// For a table, as after `--over` and `--at`.
    over: Vec<String>,
    at: Vec<String>,
}

pub fn draw(request: &Request) -> Answer {
    let program = request.project.load()?.ir;
    let names = names(&program);
    let wanted = [&request.name, "main"].into_iter().find_map(|name| names.iter().find(|it| it.0 == name));
    let Some((name, _)) = wanted.or(names.first()) else {
        return Err("there is nothing to draw; write a tree, a scale or a rule table".to_owned().into());
    };
    let mut answer = json!({ "names": names, "name": name, "inputs": [], "over": [], "at": [] });
    let drawn = program.with_stack(|| {
        let Ok(Figure::Table(results)) = draw::find(&program, name) else {
            return draw::picture(&program, Some(name));
        };
        let inputs = Vec::from_iter(program.tables[results[0]].parameters.iter().map(|it| &it.name.text));
        let has = |text: &&String| inputs.iter().any(|input| text.split('=').next() == Some(input));
        let [over, at] =
            [&request.over, &request.at].map(|texts| Vec::from_iter(texts.iter().filter(has).cloned()));
        let usual = Slice::new(&program, &results[..1], &over, &[])?;
        let chosen = Slice::new(&program, &results[..1], &over, &at);
        // The controls must stay, so that a wrong value can be put right.
        let shown = chosen.as_ref().unwrap_or(&usual);
        (answer["inputs"], answer["over"], answer["at"]) =
            (json!(inputs), json!(shown.over()), json!(shown.at()));
        Ok(chosen?.plot(Detail::SVG)?.svg())
    });
    match drawn {
        Ok(svg) => answer["svg"] = svg.into(),
        Err(why) => answer["why_not"] = why.into(),
    }
    Ok(answer)
}

/// Each with its kind. Those of `std` are not the author's.
fn names(program: &Program) -> Vec<(String, &'static str)> {
    let (mut names, mut seen) = (Vec::new(), HashSet::new());
    for (name, figure) in draw::figures(program) {
        if program.sources.file(name.span.file).is_standard() || !seen.insert(&name.text) {
            continue;
        }
        match figure {
            Figure::Tree(_) => names.push((name.text.clone(), "tree")),
            Figure::Scale(_) => names.push((name.text.clone(), "scale")),
            Figure::Table(results) => {
                names.extend(results.iter().map(|&id| (program.tables[id].title().to_string(), "rules")))
            }
        }
    }
    names
}
