//! The error for a node with children that only the user's C++ knows.

use super::element::Element;
use super::model::{Direction, Model};
use super::ports::given_ports;
use crate::base::diagnostic::Finding;
use crate::base::words::excerpt;
use crate::tools::import::names::{Names, spell};
use crate::tools::import::notes::cannot_import;
use crate::tools::import::xml::tree::Given;
use crate::tools::import::xml::ty::Type;

/// It shows the `tree` to write.
pub fn unknown_node(element: &Element, id: &str, model: Option<&Model>) -> Finding {
    let mut names = Names::without([]);
    let mut parameters = Vec::new();
    for port in given_ports(element) {
        let known = model.and_then(|model| model.port(&port.name));
        let (mode, ty) = match &port.value {
            Given::Text(text) => (
                "",
                [Type::Int, Type::Float, Type::Bool]
                    .into_iter()
                    .find(|ty| ty.reads(text))
                    .unwrap_or(Type::String),
            ),
            Given::Key(_) if known.is_some_and(|it| it.direction == Direction::In) => {
                ("live ", Type::unknown())
            }
            Given::Key(_) => ("out ", Type::unknown()),
        };
        let ty = known.and_then(|it| it.ty.clone()).unwrap_or(ty);
        parameters.push((mode, names.claim(&spell(&port.name)), ty));
    }
    let children: Vec<String> = match element.children.len() {
        1 => vec![names.claim("child")],
        several => (1..=several).map(|place| names.claim(&format!("child_{place}"))).collect(),
    };
    let mut types: Vec<String> = parameters
        .iter()
        .filter(|it| matches!(it.2, Type::Named(_)))
        .map(|it| format!("type {}\n", it.2.name()))
        .collect();
    types.sort();
    types.dedup();
    let values = parameters.iter().map(|(mode, name, ty)| format!("{mode}{name}: {}", ty.name()));
    let head =
        values.chain(children.iter().map(|name| format!("{name}: tree"))).collect::<Vec<_>>().join(", ");
    let (name, types, body) = (spell(id), types.concat(), children.join("; "));
    let help = format!(
        "write what it does in a `.bt` file, and name that with `--with`:\n\n{types}tree {name}({head}) {{\n  // Replace this with what it does.\n  {body}\n}}"
    );
    let message = format!(
        "`{}` has children, but is no node of BehaviorTree.CPP or Nav2 that is known here",
        excerpt(id)
    );
    cannot_import(element.span, message).help(help)
}
