//! One file of trees and models.

use std::path::PathBuf;

use super::builtin::OF_VERSION_4;
use super::element::Element;
use crate::base::diagnostic::{Code, Finding};
use crate::base::words::{excerpt, nearest};
use crate::tools::import::notes::cannot_import;

/// Attributes of one element, and ports of one model.
const PORTS: usize = 256;

const PARTS: [&str; 3] = ["BehaviorTree", "TreeNodesModel", "include"];

pub struct Document {
    /// The one path by which it is known.
    pub path: PathBuf,
    pub root: Element,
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
        for part in root.children.iter().filter(|part| !PARTS.contains(&part.name.as_str())) {
            let message = format!("`<{}>` is left out, as the library leaves it out", excerpt(&part.name));
            let help = nearest(&part.name, PARTS).map(|meant| format!("did you mean `<{meant}>`?"));
            warnings
                .push(help.into_iter().fold(Finding::new(Code::Guessed, part.span, message), Finding::help));
        }
        Ok(Document { is_version_4: vet(&root)?, path, root })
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

/// Refuses an element with too many ports, and tells whether the file is of version 4.
fn vet(root: &Element) -> Result<bool, Finding> {
    let (mut waiting, mut is_version_4) =
        (vec![root], root.value("BTCPP_format").is_some_and(|it| it.starts_with('4')));
    while let Some(element) = waiting.pop() {
        if element.attributes.len() + element.children.iter().filter(|it| it.name.ends_with("_port")).count()
            > PORTS
        {
            return Err(Finding::new(Code::Limit, element.span, format!("this has more than {PORTS} ports")));
        }
        is_version_4 |= OF_VERSION_4.contains(&element.name.as_str())
            || ["_autoremap", "_skipIf", "_while", "_onSuccess"]
                .iter()
                .any(|name| element.attribute(name).is_some());
        waiting.extend(&element.children);
    }
    Ok(is_version_4)
}
