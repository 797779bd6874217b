//! Turns the elements of one `BehaviorTree` into nodes.

use std::ops::RangeInclusive;

use super::element::Element;
use super::model::{Direction, Model};
use super::ports::{self, Ports};
use super::project::{Project, TreeId};
use super::{builtin, script};
use crate::base::diagnostic::{Code, Finding};
use crate::base::words::{count, excerpt, nearest};
use crate::tools::import::names::{Names, spell};
use crate::tools::import::notes::cannot_import;
use crate::tools::import::xml::tree::{Given, Guard, Hook, Key, Kind, Node, Port, Sharing, Tree};
use crate::tools::import::xml::ty::{Type, truth};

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
    let mut reader = Reader { project, document: id.document, is_version_4, number, findings };
    let mut root = match &element.children[..] {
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
    Tree {
        id: name.to_owned(),
        span: element.span,
        comments: element.comments.clone(),
        description: description.or(model.as_ref().and_then(|model| model.description.clone())),
        model,
        root,
    }
}

struct Reader<'a, 'b> {
    project: &'a mut Project<'b>,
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
            node.id = self.project.stand_in(id, children)?.ok_or_else(|| self.unknown_node(element, id))?;
        } else if matches!(element.name.as_str(), "Control" | "Decorator") {
            require_children(element, id, 1..=usize::MAX)?;
        } else if self.project.has_own_tree(id) && self.project.model(id).is_none() {
            // Version 3 lets a tree's name stand as a tag.
            return self.subtree(node, element, id);
        }
        self.call(node, element, id);
        Ok(())
    }

    fn call(&mut self, node: &mut Node, element: &Element, id: &str) {
        let model = self.project.model(id);
        node.is_condition =
            element.name == "Condition" || model.as_ref().is_some_and(|model| model.is_condition);
        node.ports = given_ports(element);
        for port in &mut node.ports {
            let direction = model.as_ref().and_then(|model| model.port(&port.name)).map(|it| it.direction);
            match &port.value {
                Given::Text(name) if direction != Some(Direction::Out) || name.is_empty() => {}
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
        add_defaults(node, model.as_deref(), |value| matches!(value, Given::Key(_)));
    }

    fn subtree(&mut self, node: &mut Node, element: &Element, id: &str) -> Result<(), Finding> {
        let Some(found) = self.project.find_tree(id, self.document)? else {
            if self.project.declared.signature(&spell(id)).is_none() {
                let message = format!("there is no tree `{}`, so it becomes an action", excerpt(id));
                let help = match nearest(id, self.project.own_tree_ids()) {
                    Some(meant) => format!("did you mean `{meant}`?"),
                    None => "if it is in another file, name that or its folder with `--with`".to_owned(),
                };
                self.findings.push(Finding::new(Code::Guessed, element.span, message).help(help));
            }
            self.call(node, element, id);
            return Ok(());
        };
        let is_set = |name| element.value(name).and_then(truth) == Some(true);
        let is_shared = is_set("__shared_blackboard");
        let shares_keys = match () {
            () if is_shared || is_set("__autoremap") => Sharing::All,
            () if is_set("_autoremap") => Sharing::Public,
            () => Sharing::None,
        };
        node.kind = Kind::Subtree { tree: (self.number)(found), shares_keys };
        if !is_shared {
            node.ports = given_ports(element);
        }
        if !self.is_version_4 && element.name != "SubTreePlus" {
            for port in &mut node.ports {
                let Given::Text(text) = &port.value else { continue };
                if text.contains(|c: char| !c.is_alphanumeric() && c != '_')
                    || text.is_empty()
                    || Type::Float.reads(text)
                    || Type::Bool.reads(text)
                {
                    let message = format!(
                        "`{}` is taken as a value, though version 3 looks for a key of that name",
                        excerpt(text)
                    );
                    self.findings.push(Finding::new(Code::Guessed, port.span, message));
                } else {
                    port.value = Given::Key(Key::new(text));
                }
            }
        } else if self.is_version_4 && shares_keys == Sharing::None {
            add_defaults(node, self.project.model_of_tree(found).as_ref(), |_| true);
        }
        Ok(())
    }

    fn unknown_node(&mut self, element: &Element, id: &str) -> Finding {
        let (model, mut names) = (self.project.model(id), Names::without([]));
        let mut parameters = Vec::new();
        for port in given_ports(element) {
            let known = model.as_ref().and_then(|model| model.port(&port.name));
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
            "write what it does in a `.bt` file, and name that with `--with`:\n\n{types}tree {name}({head}) {{\n  {body}\n}}"
        );
        let message = format!(
            "`{}` has children, but is no node of BehaviorTree.CPP or Nav2 that is known here",
            excerpt(id)
        );
        cannot_import(element.span, message).help(help)
    }
}

fn given_ports(element: &Element) -> Vec<Port> {
    let attributes = element.attributes.iter().filter(|it| ports::is_port(&it.name));
    attributes
        .map(|it| Port { name: it.name.clone(), value: ports::given(&it.name, &it.value), span: it.span })
        .collect()
}

fn add_defaults(node: &mut Node, model: Option<&Model>, applies: fn(&Given) -> bool) {
    for port in model.iter().flat_map(|model| &model.ports) {
        let default = port.default.as_ref().map(|text| ports::given(&port.name, text)).filter(applies);
        if let Some(value) = default.filter(|_| node.ports.iter().all(|given| given.name != port.name)) {
            node.ports.push(Port { name: port.name.clone(), value, span: node.span });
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
