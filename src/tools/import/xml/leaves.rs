//! The parameters of each action: as the user has declared them, or as a model says, or as they are used.

use indexmap::IndexMap;

use super::read::{Direction, Project, Signature};
use super::tree::{Given, Kind, Node, Port, Tree};
use super::ty::Type;
use crate::base::diagnostic::{Code, Finding};
use crate::base::limits;
use crate::base::source::Span;
use crate::base::words::excerpt;
use crate::front::syntax::vocabulary::NODE_WORDS;
use crate::tools::import::names::{Names, spell};
use crate::tools::import::notes::cannot_import;

/// Ours, which the result uses, so that nothing of theirs may hide them.
pub const BUILT_IN: [&str; 6] = ["main", "now", "abs", "round", "clamp", "lerp"];

/// By their IDs, in the order of first use.
pub type Leaves = IndexMap<String, Leaf>;

pub struct Leaf {
    pub name: String,
    /// Its first use.
    pub span: Span,
    pub uses: usize,
    pub declared: Option<Signature>,
    pub description: Option<String>,
    /// By their ports' names.
    pub parameters: IndexMap<String, Parameter>,
}

pub struct Parameter {
    pub name: String,
    pub direction: Direction,
    /// Nothing if it must be inferred.
    pub ty: Option<Type>,
    pub default: Option<String>,
    pub description: String,
    /// Whether there is neither a model nor a declaration of it.
    pub is_guessed: bool,
    /// Whether it is declared a second time, for a key of another type.
    pub has_other_form: bool,
}

pub fn gather(trees: &[Tree], order: &[usize], project: &Project) -> Result<Leaves, Vec<Finding>> {
    let mut order = order.to_vec();
    order.sort_unstable();
    let mut uses: IndexMap<&str, Vec<&Node>> = IndexMap::new();
    for node in order.iter().flat_map(|&tree| trees[tree].root.all()).filter(|node| node.kind == Kind::Call) {
        uses.entry(&node.id).or_default().push(node);
    }
    let ids: Vec<&str> = uses.keys().copied().collect();
    // A name that is declared as a leaf is not taken, so that a later import comes to the same ones.
    let is_usable =
        |name: &str| project.declared.get(name).is_none() || project.declared.signature(name).is_some();
    let names =
        Names::without(NODE_WORDS.into_iter().chain(BUILT_IN)).claim_all_where(&ids, spell, is_usable);
    let (mut leaves, mut errors) = (Leaves::new(), Vec::new());
    for ((id, nodes), name) in uses.into_iter().zip(names) {
        let mut ports: IndexMap<&str, Vec<&Port>> = IndexMap::new();
        let model = project.model(id);
        let modelled = || model.iter().flat_map(|model| &model.ports);
        for port in nodes.iter().flat_map(|node| &node.ports) {
            ports.entry(&port.name).or_default().push(port);
        }
        for port in modelled() {
            ports.entry(&port.name).or_default();
        }
        let declared = project.declared.signature(&name).cloned();
        let port_names = Names::without([]).claim_all(&ports.keys().copied().collect::<Vec<_>>(), spell);
        let mut ports: Vec<_> = ports.into_iter().zip(port_names).collect();
        if declared.is_some() || ports.len() > limits::PARAMETERS {
            ports.retain(|((_, given), _)| !given.is_empty());
        }
        if ports.len() > limits::PARAMETERS {
            errors.push(too_many_ports(id, nodes[0].span));
            continue;
        }
        let mut parameters = IndexMap::new();
        for ((port, given), port_name) in ports {
            let mut parameter = guess(port_name, &given);
            if let Some(known) = modelled().find(|known| known.name == port) {
                parameter.follow(known, &given);
            }
            if let Some(signature) = &declared {
                errors.extend(parameter.obey(signature, &name, given[0]).err());
            }
            parameters.insert(port.to_owned(), parameter);
        }
        let description = model.as_ref().and_then(|model| model.description.clone());
        leaves.insert(
            id.to_owned(),
            Leaf { name, span: nodes[0].span, uses: nodes.len(), declared, description, parameters },
        );
    }
    if errors.is_empty() { Ok(leaves) } else { Err(errors) }
}

pub fn too_many_ports(id: &str, span: Span) -> Finding {
    Finding::new(
        Code::Limit,
        span,
        format!("`{}` is given more than {} ports or keys", excerpt(id), limits::PARAMETERS),
    )
}

fn texts<'a>(given: &[&'a Port]) -> impl Iterator<Item = &'a str> {
    given.iter().filter_map(|port| match &port.value {
        Given::Text(text) => Some(text.as_str()),
        Given::Key(_) => None,
    })
}

fn has_key(given: &[&Port]) -> bool {
    texts(given).count() < given.len()
}

/// A port that is only ever given keys may well write them. Groot saves one that is left out as empty.
fn guess(name: String, given: &[&Port]) -> Parameter {
    let may_write = has_key(given) && texts(given).all(str::is_empty);
    let direction = if may_write { Direction::Both } else { Direction::In };
    Parameter {
        name,
        direction,
        ty: None,
        default: None,
        description: String::new(),
        is_guessed: true,
        has_other_form: false,
    }
}

impl Parameter {
    pub fn writes(&self) -> bool {
        self.direction != Direction::In
    }

    /// What is written cannot be converted on its way, so each further type has a parameter of this name.
    pub fn other_form(&self, ty: &Type) -> String {
        format!("{}_{}", self.name, ty.name())
    }

    fn follow(&mut self, model: &super::read::ModelPort, given: &[&Port]) {
        self.is_guessed = false;
        self.description.clone_from(&model.description);
        self.default =
            model.default.clone().filter(|text| model.direction != Direction::Out && !text.starts_with('{'));
        let mut texts =
            texts(given).filter(|text| !text.is_empty()).chain(self.default.as_deref()).peekable();
        let takes_only_text = model.direction != Direction::Out && !has_key(given) && texts.peek().is_some();
        self.direction = if takes_only_text { Direction::In } else { model.direction };
        self.ty = match &model.ty {
            // The host reads it, as their `convertFromString` did.
            Some(ty) if takes_only_text && !texts.all(|text| ty.reads(text)) => {
                (!ty.is_number()).then_some(Type::String)
            }
            ty => ty.clone(),
        };
    }

    fn obey(&mut self, signature: &Signature, leaf: &str, port: &Port) -> Result<(), Finding> {
        let Some(declared) = signature.parameters.iter().find(|declared| declared.name == self.name) else {
            let message = format!("`{leaf}` is declared with no parameter `{}`", excerpt(&self.name));
            return Err(cannot_import(port.span, message).also(signature.span, "add it here"));
        };
        self.is_guessed = false;
        self.has_other_form =
            signature.parameters.iter().any(|other| other.name == self.other_form(&other.ty));
        self.ty = Some(declared.ty.clone());
        self.direction = match (declared.is_out, self.direction) {
            (false, _) => Direction::In,
            (true, Direction::In) => Direction::Both,
            (true, writing) => writing,
        };
        Ok(())
    }
}
