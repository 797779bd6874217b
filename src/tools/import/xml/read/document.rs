//! One file of trees and models.

use std::path::PathBuf;

use super::builtin::OF_VERSION_4;
use super::element::Element;
use crate::base::diagnostic::{Code, Finding};
use crate::base::limits;
use crate::base::words::{excerpt, nearest};
use crate::tools::import::notes::cannot_import;

/// Attributes of one element, and ports of one model.
const PORTS: usize = 256;

const PARTS: [&str; 3] = ["BehaviorTree", "TreeNodesModel", "include"];

pub struct Document {
    /// The one path by which it is known.
    pub path: PathBuf,
    pub root: Element,
    pub elements: usize,
    pub is_version_4: bool,
}

impl Document {
    pub fn new(path: PathBuf, root: Element, warnings: &mut Vec<Finding>) -> Result<Document, Finding> {
        if root.name != "root" {
            let message = format!(
                "expected `<root>`, as BehaviorTree.CPP writes, but found `<{}>`",
                excerpt(&root.name)
            );
            return Err(cannot_import(root.span, message));
        }
        root.all().try_for_each(vet)?;
        for part in root.children.iter().filter(|part| !PARTS.contains(&part.name.as_str())) {
            let message = format!("`<{}>` is left out, as the library leaves it out", excerpt(&part.name));
            let help = nearest(&part.name, PARTS).map(|meant| format!("did you mean `<{meant}>`?"));
            warnings
                .push(help.into_iter().fold(Finding::new(Code::Guessed, part.span, message), Finding::help));
        }
        let (elements, is_version_4) = (root.all().count(), root.all().any(is_of_version_4));
        Ok(Document { path, root, elements, is_version_4 })
    }

    pub fn states_version_4(&self) -> bool {
        states_version_4(&self.root)
    }

    /// Each `BehaviorTree`, with its place among the root's children.
    pub fn trees(&self) -> impl Iterator<Item = (usize, &Element)> {
        self.root.children.iter().enumerate().filter(|(_, child)| child.name == "BehaviorTree")
    }

    /// The lines of those that belong to no tree and no model.
    pub fn comments(&self) -> Vec<String> {
        let of_includes = self.root.children_named("include").flat_map(|include| &include.comments);
        self.root.comments.iter().chain(of_includes).chain(&self.root.closing_comments).cloned().collect()
    }
}

fn vet(element: &Element) -> Result<(), Finding> {
    let ports = element.children.iter().filter(|it| it.name.ends_with("_port"));
    let mut names = element
        .attributes
        .iter()
        .map(|it| it.name.as_str())
        .chain([element.name.as_str()])
        .chain(element.value("ID"));
    let message = if element.attributes.len() + ports.count() > PORTS {
        format!("this has more than {PORTS} ports")
    } else if names.any(|name| name.chars().count() > limits::NAME_CHARACTERS) {
        format!("a name here has more than {} characters", limits::NAME_CHARACTERS)
    } else {
        return Ok(());
    };
    Err(Finding::new(Code::Limit, element.span, message))
}

fn states_version_4(root: &Element) -> bool {
    root.value("BTCPP_format").is_some_and(|format| format.starts_with('4'))
}

fn is_of_version_4(element: &Element) -> bool {
    let attributes =
        ["_autoremap", "_skipIf", "_while", "_successIf", "_failureIf", "_onSuccess", "_onFailure", "_post"];
    states_version_4(element)
        || OF_VERSION_4.contains(&element.name.as_str())
        || attributes.iter().any(|name| element.attribute(name).is_some())
}
