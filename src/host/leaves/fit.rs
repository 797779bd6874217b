//! Whether a registered leaf fits its declaration, and how values cross between the two.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use super::LeafType;
use super::catalog::Offer;
use super::declarations::snake_case;
use super::literals::Literals;
use super::port::{Codec, Passing, Port, Ports};
use crate::base::arithmetic::Word;
use crate::base::diagnostic::{Code, Finding};
use crate::base::source::Span;
use crate::base::words::count;
use crate::front::ir::{self, Leaf, Named, Role, Type};
use crate::runtime::{Operand, Site};

/// A registered leaf that fits its declaration.
pub(super) struct Fit<'a> {
    /// In the catalog.
    pub place: usize,
    pub offer: &'a Offer,
    parameters: Vec<Codec>,
    result: Codec,
}

impl<'a> Fit<'a> {
    pub fn new(codecs: &Codecs, leaf: &Leaf, place: usize, offer: &'a Offer) -> Result<Self, Finding> {
        let differs = |span: Span, how: String| {
            link_error(span, format!("`{}` does not match the host's: {how}", leaf.name))
                .help(format!("the host has `{}`", offer.declaration()))
        };
        if let Some(fault) = &offer.fault {
            let message = format!("the host's `{}` cannot be used", leaf.name);
            return Err(link_error(leaf.name.span, message).help(fault.clone()));
        }
        let result = match (leaf.result, offer.signature.result()) {
            (None, None) => Codec::Plain,
            (Some(ty), Some(hosts)) => codecs
                .between(ty, hosts)
                .map_err(|how| differs(leaf.name.span, format!("its result {how}")))?,
            (_, hosts) => {
                let kind = kind_word(matches!(hosts, Some(LeafType::Bool)), hosts.is_some());
                let article = if kind == "condition" { "a" } else { "an" };
                return Err(differs(leaf.name.span, format!("there it is {article} {kind}")));
            }
        };
        let takes = offer.signature.parameters.len();
        if takes != leaf.parameters.len() {
            return Err(differs(leaf.name.span, format!("there it takes {}", count(takes, "argument"))));
        }
        // Arguments cross by position, so these would be swapped.
        for ((name, _), declared) in offer.listed().zip(leaf.parameters.iter()) {
            if declared.name.text != name
                && let Some(moved) = leaf.parameters.iter().find(|other| other.name.text == name)
            {
                return Err(differs(moved.name.span, format!("`{name}` is in another place there")));
            }
        }
        let mut parameters = Vec::new();
        for (declared, hosts) in leaf.parameters.iter().zip(&offer.signature.parameters) {
            let differs = |how: String| differs(declared.name.span, format!("`{}` {how}", declared.name));
            if hosts.is_out != (declared.role == Role::Out) {
                return Err(differs(format!("is {}`out` there", if hosts.is_out { "" } else { "not " })));
            }
            parameters.push(codecs.between(declared.ty, &hosts.ty).map_err(differs)?);
        }
        Ok(Fit { place, offer, parameters, result })
    }

    pub fn ports(&self, site: &Site) -> Ports {
        let port = |(&operand, codec): (&Operand, &Codec)| Port {
            operand,
            codec: codec.clone(),
            passing: Passing::Given,
        };
        Ports {
            arguments: site.arguments.iter().zip(&self.parameters).map(port).collect(),
            own: port((&Operand::Slot(site.slot), &self.result)),
        }
    }

    pub fn ports_for_hook(&self, site: &Site) -> Ports {
        self.ports(site).for_hook(|index| self.offer.signature.parameters[index].is_out)
    }
}

/// Makes the codecs of one program.
pub struct Codecs {
    program: Arc<ir::Program>,
    literals: OnceLock<Arc<Literals>>,
}

impl Codecs {
    pub fn new(program: &Arc<ir::Program>) -> Codecs {
        Codecs { program: program.clone(), literals: OnceLock::new() }
    }

    pub fn literals(&self) -> &Arc<Literals> {
        self.literals.get_or_init(|| Arc::new(Literals::new(&self.program)))
    }

    /// How values cross between these two types, or how they differ: "is an `int` there".
    pub fn between(&self, ty: Type, hosts: &LeafType) -> Result<Codec, String> {
        let program = &self.program;
        match (ty, hosts) {
            (Type::Bool, LeafType::Bool)
            | (Type::Int, LeafType::Int { .. })
            | (Type::Float, LeafType::Float { .. })
            | (Type::Duration, LeafType::Duration) => Ok(Codec::Plain),
            (Type::String, LeafType::String) => Ok(Codec::Strings(self.literals().clone())),
            (Type::Host(_), LeafType::Host { values, .. }) if program.type_name(ty) == values.name => {
                Ok(Codec::Plain)
            }
            (Type::Enum(id), LeafType::Enum { name, members }) if program.type_name(ty) == *name => {
                pair_members(name, &program.enums[id].members, members)
            }
            _ => Err(format!("is `{}` here, but `{}` in the host", program.type_name(ty), hosts.name())),
        }
    }
}

fn pair_members(name: &str, trees: &[Named], hosts: &[String]) -> Result<Codec, String> {
    if trees.iter().map(|member| &member.text).eq(hosts) {
        return Ok(Codec::Plain);
    }
    let trees: Vec<String> = trees.iter().map(|member| snake_case(&member.text)).collect();
    let hosts: Vec<String> = hosts.iter().map(|member| snake_case(member)).collect();
    let places = |from: &[String], to: &[String], whose: &str| -> Result<Vec<Word>, String> {
        let places: HashMap<&String, usize> =
            to.iter().enumerate().rev().map(|(place, it)| (it, place)).collect();
        let place = |member| match places.get(member) {
            Some(&place) => Ok(place as Word),
            None => Err(format!("is a `{name}`, but {whose} has no `{member}`")),
        };
        from.iter().map(place).collect()
    };
    Ok(Codec::Members(Arc::new([
        places(&trees, &hosts, "the host's")?,
        places(&hosts, &trees, "the tree's")?,
    ])))
}

pub fn kind_word(is_bool: bool, has_result: bool) -> &'static str {
    match (has_result, is_bool) {
        (false, _) => "action",
        (true, true) => "condition",
        (true, false) => "input",
    }
}

pub fn link_error(span: Span, message: String) -> Finding {
    Finding::new(Code::Link, span, message)
}
