//! A `TreeNodesModel`'s account of a node.

use super::element::Element;
use crate::base::source::Span;
use crate::tools::import::xml::ty::Type;

/// What the names of some actions begin with: see [`Model::of_pop`].
pub const POP: &str = "pop_";

pub struct Model {
    pub is_condition: bool,
    pub description: Option<String>,
    pub ports: Vec<ModelPort>,
}

pub struct ModelPort {
    pub name: String,
    pub span: Span,
    pub direction: Direction,
    pub ty: Option<Type>,
    /// As an attribute would give it, so it may name a key.
    pub default: Option<String>,
    pub description: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    In,
    Out,
    Both,
}

impl Model {
    pub fn read(element: &Element) -> Model {
        let fields = element.children_named("MetadataFields").flat_map(|fields| &fields.children);
        let description = (element.children_named("description").map(|it| it.text.as_str()))
            .chain(fields.filter_map(|field| field.value("description")))
            .chain(element.value("description"))
            .find(|text| !text.trim().is_empty());
        let mut seen = std::collections::HashSet::new();
        Model {
            is_condition: element.name == "Condition",
            description: description.map(str::to_owned),
            ports: element
                .children
                .iter()
                .filter_map(port)
                .filter(|port| seen.insert(port.name.clone()))
                .collect(),
        }
    }

    /// Of the action that takes the next element for a `LoopInt` or its like, if `id` is one of those.
    pub fn of_pop(id: &str) -> Option<Model> {
        let element = Some(Type::named(id.strip_prefix(POP)?)).filter(|ty| *ty <= Type::String)?;
        let queue = Type::of_cpp(&format!("std::deque<{}>", element.name().replace("float", "double")));
        let port = |name: &str, direction, ty| ModelPort {
            name: name.to_owned(),
            span: Span::default(),
            direction,
            ty,
            default: None,
            description: String::new(),
        };
        Some(Model {
            is_condition: true,
            description: Some(
                "Takes the first element out of the queue, or fails if there is none.".to_owned(),
            ),
            ports: vec![port("queue", Direction::Both, queue), port("value", Direction::Out, Some(element))],
        })
    }

    pub fn port(&self, name: &str) -> Option<&ModelPort> {
        self.ports.iter().find(|port| port.name == name)
    }
}

fn port(element: &Element) -> Option<ModelPort> {
    let direction = match element.name.as_str() {
        "input_port" => Direction::In,
        "output_port" => Direction::Out,
        "inout_port" | "bidirectional_port" => Direction::Both,
        _ => return None,
    };
    let name = element.value("name").filter(|name| super::ports::is_port(name))?;
    let ty = element.value("type").and_then(Type::of_cpp);
    let default = element.value("default").and_then(|written| {
        // Nav2's model writes them as C++.
        let text = written.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(written);
        let is_usable = match &ty {
            _ if text.starts_with('{') => true,
            Some(Type::String) => true,
            Some(ty) if ty.is_number() => ty.reads(text),
            _ => !text.is_empty(),
        };
        is_usable.then(|| text.to_owned())
    });
    let unusable = element.value("default").filter(|text| default.is_none() && !text.is_empty());
    let words = element.text.clone()
        + &unusable
            .map(|text| format!(" If it is left out, the host is to take `{text}`."))
            .unwrap_or_default();
    let description = words.split_whitespace().collect::<Vec<_>>().join(" ");
    Some(ModelPort { name: name.to_owned(), span: element.span, direction, ty, default, description })
}
