//! Turns the elements of one `BehaviorTree` into nodes.

use std::ops::RangeInclusive;

use super::element::Element;
use super::model::{Direction, Model};
use super::ports::{self, Ports, given_ports};
use super::project::{Project, TreeId};
use super::unknown::unknown_node;
use super::{builtin, script};
use crate::base::diagnostic::{Code, Finding};
use crate::base::words::{count, excerpt, nearest};
use crate::tools::import::names::spell;
use crate::tools::import::notes::cannot_import;
use crate::tools::import::xml::tree::{Given, Guard, Hook, Key, Kind, Node, Port, Sharing, Tree};
use crate::tools::import::xml::ty::Type;

const GUARDS: [(&str, Guard); 4] = [
    ("_failureIf", Guard::FailureIf),
    ("_successIf", Guard::SuccessIf),
    ("_skipIf", Guard::SkipIf),
    ("_while", Guard::While),
];

const HOOKS: [(&str, Hook); 4] = [
    ("_onSuccess", Hook::OnSuccess),
    ("_onFailure", Hook::OnFailure),
    ("_post", Hook::Post),
    ("_onHalted", Hook::OnHalted),
];

/// The tags that leave a node's name to its `ID`.
const BY_ID: [&str; 7] = ["Action", "Condition", "Control", "Decorator", "SubTree", "SubTreePlus", "Subtree"];

/// `number` gives a tree's place in the forest. Where there is an error, the tree is not whole.
pub fn read_tree(
    project: &mut Project,
    id: TreeId,
    number: &mut dyn FnMut(TreeId) -> usize,
    findings: &mut Vec<Finding>,
) -> Tree {
    let document = project.document(id.document);
    let element = &document.root.children[id.place];
    let name = element.value("ID").unwrap_or_default();
    // One version of the library runs all of them.
    let is_version_4 = document.is_version_4 || project.document(0).is_version_4;
    let mut reader = Reader { project, tree: name, document: id.document, is_version_4, number, findings };
    // The first Groot saved a node of its own around the tree.
    let top = element
        .children
        .first()
        .filter(|only| only.name == "Root" && element.children.len() == 1)
        .unwrap_or(element);
    let mut root = match &top.children[..] {
        [root] => reader.node(root),
        children => {
            let message =
                format!("a tree must hold one node, but `{}` holds {}", excerpt(name), children.len());
            reader.findings.push(cannot_import(element.span, message));
            Node::default()
        }
    };
    root.comments_after.extend_from_slice(&element.closing_comments);
    let model = project.model_of_tree(id);
    let description = element.value("_description").filter(|text| !text.trim().is_empty()).map(str::to_owned);
    // Those of the named file head the result.
    let is_first_of_other_file =
        id.document != 0 && document.trees().next().is_some_and(|(place, _)| place == id.place);
    let mut comments = if is_first_of_other_file { document.comments() } else { Vec::new() };
    comments.extend_from_slice(&element.comments);
    Tree {
        id: name.to_owned(),
        span: element.span,
        comments,
        description: description.or(model.as_ref().and_then(|model| model.description.clone())),
        model,
        root,
    }
}

struct Reader<'a, 'b> {
    project: &'a mut Project<'b>,
    /// The ID of the one that is being read.
    tree: &'a str,
    document: usize,
    is_version_4: bool,
    number: &'a mut dyn FnMut(TreeId) -> usize,
    findings: &'a mut Vec<Finding>,
}

impl Reader<'_, '_> {
    fn node(&mut self, element: &Element) -> Node {
        let id =
            element.value("ID").filter(|_| BY_ID.contains(&element.name.as_str())).unwrap_or(&element.name);
        let label = element.value("name").filter(|&name| name != id && !name.trim().is_empty());

        let mut node = Node {
            id: id.to_owned(),
            span: element.span,
            label: label.map(str::to_owned),
            follows_blank_line: element.follows_blank_line,
            comments: element.comments.clone(),
            description: element.value("_description").unwrap_or_default().to_owned(),
            ..Node::default()
        };
        if let Err(finding) =
            self.scripts(&mut node, element).and_then(|()| self.recognize(&mut node, element, id))
        {
            self.findings.push(finding);
        }
        for child in &element.children {
            node.children.push(self.node(child));
        }
        match node.children.last_mut() {
            Some(last) => last.comments_after.extend_from_slice(&element.closing_comments),
            None => node.comments.extend_from_slice(&element.closing_comments),
        }
        node
    }

    fn scripts(&mut self, node: &mut Node, element: &Element) -> Result<(), Finding> {
        let written = |name| element.attribute(name).filter(|it| !it.value.trim().is_empty());
        for (name, guard) in GUARDS {
            if let Some(attribute) = written(name) {
                node.guards.push((guard, script::parse(attribute, true, self.findings)?));
            }
        }
        for (name, hook) in HOOKS {
            if let Some(attribute) = written(name) {
                node.hooks.push((hook, script::parse(attribute, false, self.findings)?));
            }
        }
        node.hooks.retain(|(_, script)| !script.assignments.is_empty());
        let known = || GUARDS.iter().map(|it| it.0).chain(HOOKS.iter().map(|it| it.0));
        for attribute in element.attributes.iter().filter(|it| it.name.starts_with('_')) {
            if let Some(meant) =
                nearest(&attribute.name, known()).filter(|_| known().all(|it| it != attribute.name))
            {
                let message = format!("`{}` is left out, as the library leaves it out", attribute.name);
                self.findings.push(
                    Finding::new(Code::Guessed, attribute.span, message)
                        .help(format!("did you mean `{meant}`?")),
                );
            }
        }
        Ok(())
    }

    fn recognize(&mut self, node: &mut Node, element: &Element, id: &str) -> Result<(), Finding> {
        if BY_ID.contains(&id) && element.attribute("ID").is_none() || id.trim().is_empty() {
            return Err(cannot_import(element.span, format!("this `<{}>` needs an `ID`", element.name)));
        }
        if element.name.starts_with("Sub") && BY_ID.contains(&element.name.as_str()) {
            require_children(element, id, 0..=0)?;
            return self.subtree(node, element, id);
        }
        let children = element.children.len();
        if !self.project.has_named_stand_in(id, children) {
            let mut ports = Ports::new(element, id, self.findings);
            if let Some(wanted) = builtin::read(node, &mut ports, self.is_version_4)? {
                ports.finish();
                return require_children(element, id, wanted);
            }
        }
        if children > 0 {
            node.id = self
                .project
                .stand_in(id, children)?
                .ok_or_else(|| unknown_node(element, id, self.project.model(id).as_deref()))?;
        } else if matches!(element.name.as_str(), "Control" | "Decorator") {
            require_children(element, id, 1..=usize::MAX)?;
        } else if self.may_be_a_tree(element) {
            let message = format!(
                "`{}` is taken for the tree of that name, as version 3 does unless it is also a leaf",
                excerpt(id)
            );
            self.findings.push(
                Finding::new(Code::Guessed, element.span, message)
                    .help("write `<SubTree ID=…/>` or `<Action ID=…/>` to say which"),
            );
            return self.subtree(node, element, id);
        }
        node.ports = given_ports(element);
        self.call(node, element, id)
    }

    fn may_be_a_tree(&self, element: &Element) -> bool {
        let id = &element.name;
        !self.is_version_4
            && id != self.tree
            && self.project.has_own_tree(id)
            && self.project.model(id).is_none()
    }

    /// Its ports are read already.
    fn call(&mut self, node: &mut Node, element: &Element, id: &str) -> Result<(), Finding> {
        let model = self.project.model(id);
        node.is_condition =
            element.name == "Condition" || model.as_ref().is_some_and(|model| model.is_condition);
        if model.is_some() && self.project.declared.is_guessed(&spell(id)) {
            let message = format!("`{}` has a model, but its guessed declaration is followed", excerpt(id));
            let help =
                "delete that to have it written from the model, or delete the comment above it to keep it";
            self.findings.push(Finding::new(Code::Guessed, element.span, message).help(help));
        }
        for port in &mut node.ports {
            let Some(known) = model.as_ref().and_then(|model| model.port(&port.name)) else { continue };
            match &port.value {
                Given::Text(text) if text.is_empty() => {}
                Given::Text(text) if known.direction != Direction::Out => {
                    if let Some(ty) = known.ty.as_ref().filter(|ty| ty.is_number() && !ty.reads(text)) {
                        let message = format!(
                            "`{}` is not of its model's type, `{}`, so it is left to the host",
                            excerpt(text),
                            ty.name()
                        );
                        self.findings.push(Finding::new(Code::Guessed, port.span, message));
                    }
                }
                Given::Text(name) if self.is_version_4 => {
                    let message = format!(
                        "`{}` is an output, and with no braces it writes nothing",
                        excerpt(&port.name)
                    );
                    let help = format!("did you mean `{{{}}}`?", excerpt(name));
                    self.findings.push(Finding::new(Code::Guessed, port.span, message).help(help));
                    port.value = Given::Text(String::new());
                }
                Given::Text(name) => port.value = Given::Key(Key::new(name)),
                Given::Key(_) => {}
            }
        }
        // Other defaults stand in the declaration.
        self.add_defaults(node, model.as_deref(), |text| text.starts_with('{'))
    }

    fn subtree(&mut self, node: &mut Node, element: &Element, id: &str) -> Result<(), Finding> {
        let mut flags = Ports::new(element, id, self.findings);
        let is_shared = flags.flag("__shared_blackboard", false)?;
        let (shares_all, shares_public) =
            (flags.flag("__autoremap", false)? || is_shared, flags.flag("_autoremap", false)?);
        let is_outdated =
            self.project.document(self.document).states_version_4() && element.name != "SubTreePlus";
        if shares_all && is_outdated {
            let message = "version 4 passes over version 3's way of sharing keys, and so does this";
            self.findings.push(
                Finding::new(Code::Guessed, element.span, message)
                    .help("to share them, write `_autoremap=\"true\"`"),
            );
        }
        let shares_keys = match (shares_all && !is_outdated, shares_public) {
            (true, _) => Sharing::All,
            (_, true) => Sharing::Public,
            _ => Sharing::None,
        };
        if !is_shared || is_outdated {
            node.ports = given_ports(element);
        }
        if !self.is_version_4 && element.name != "SubTreePlus" {
            node.ports.iter_mut().for_each(|port| self.take_as_key(port));
        }
        let declared = self.project.declared.signature(&spell(id)).map(|it| it.span);
        let Some(found) = self.project.find_tree(id, self.document)? else {
            if declared.is_none() {
                let lost = if shares_keys == Sharing::None {
                    ""
                } else {
                    ", which gets only the keys that are named here"
                };
                let message = format!("there is no tree `{}`, so it becomes an action{lost}", excerpt(id));
                let elsewhere = "if it is in another file, name that or its folder with `--with`";
                let help = self.project.suggest_tree(id).unwrap_or(elsewhere.to_owned());
                self.findings.push(Finding::new(Code::Guessed, element.span, message).help(help));
            }
            return self.call(node, element, id);
        };
        if let Some(declaration) = declared {
            let message =
                format!("the tree `{}` is used, and not what is declared under that name", excerpt(id));
            self.findings.push(
                Finding::new(Code::Guessed, element.span, message)
                    .also(declaration, "delete this if nothing needs it"),
            );
        }
        node.kind = Kind::Subtree { tree: (self.number)(found), shares_keys };
        if self.is_version_4 && shares_keys == Sharing::None {
            self.add_defaults(node, self.project.model_of_tree(found).as_deref(), |_| true)?;
        }
        Ok(())
    }

    fn add_defaults(
        &mut self,
        node: &mut Node,
        model: Option<&Model>,
        applies: fn(&str) -> bool,
    ) -> Result<(), Finding> {
        let given = node.ports.len();
        for port in model.iter().flat_map(|model| &model.ports) {
            let is_left_out = || node.ports[..given].iter().all(|given| given.name != port.name);
            if let Some(text) = port.default.as_deref().filter(|text| applies(text) && is_left_out()) {
                // A long one counts as several.
                self.project.count_elements(1 + text.len() / 100, node.span)?;
                node.ports.push(Port {
                    name: port.name.clone(),
                    value: ports::given(&port.name, text),
                    span: node.span,
                });
            }
        }
        Ok(())
    }

    /// A port of version 3's `SubTree` names a key even with no braces.
    fn take_as_key(&mut self, port: &mut Port) {
        let Given::Text(text) = &port.value else { return };
        let is_word = text.chars().all(|c| c.is_alphanumeric() || c == '_');
        if !is_word || Type::Float.reads(text) || Type::Bool.reads(text) {
            let message = format!(
                "`{}` is taken as a value, though version 3 looks for a key of that name",
                excerpt(text)
            );
            self.findings.push(Finding::new(Code::Guessed, port.span, message));
        } else if !text.is_empty() {
            port.value = Given::Key(Key::new(text));
        }
    }
}

fn require_children(element: &Element, id: &str, wanted: RangeInclusive<usize>) -> Result<(), Finding> {
    let (found, (least, most)) = (element.children.len(), wanted.into_inner());
    let wanted = match most {
        _ if (least..=most).contains(&found) => return Ok(()),
        0 => "no node".to_owned(),
        usize::MAX => format!("at least {}", count(least, "node")),
        _ if least == most => count(least, "node"),
        _ => format!("{least} or {most} nodes"),
    };
    Err(cannot_import(element.span, format!("`{}` must hold {wanted}, but holds {found}", excerpt(id))))
}
