//! Whether a registered leaf fits its declaration, and how values cross between the two.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use super::catalog::Offer;
use super::declarations::snake_case;
use super::literals::Literals;
use super::port::{Codec, Passing, Port, Ports};
use super::{LeafParameter, LeafType};
use crate::base::arithmetic::Word;
use crate::base::diagnostic::{Code, Finding};
use crate::base::source::Span;
use crate::base::words::count;
use crate::front::ir::{self, Leaf, Local, Named, Role, Type};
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
        let (name, signature) = (&leaf.name, &offer.signature);
        if let Some(fault) = offer.fault.clone().or_else(|| offer.fault_of_defaults()) {
            return Err(link_error(name.span, format!("the host's `{name}` cannot be used")).help(fault));
        }
        let result = match (leaf.result, signature.result()) {
            (None, None) if !signature.is_event() => Codec::Plain,
            (Some(ty), Some(hosts)) => {
                let (trees, whole) = (codecs.program.type_name(ty), signature.result_name());
                let codec = if (ty.is_list() || signature.is_list()) && trees != whole {
                    Err(other_type(&trees, &whole))
                } else {
                    codecs.between(ty.element().unwrap_or(ty), hosts)
                };
                codec.map_err(|how| differs(name, offer, name.span, format!("its result {how}")))?
            }
            _ => {
                let article = if signature.word() == "condition" { "a" } else { "an" };
                return Err(differs(
                    name,
                    offer,
                    name.span,
                    format!("there it is {article} {}", signature.word()),
                ));
            }
        };
        Ok(Fit { place, offer, parameters: parameters(codecs, name, &leaf.parameters, offer)?, result })
    }

    /// Those of the site with that number.
    pub fn ports(&self, site: &Site, number: usize) -> Ports {
        let port = |(index, (&operand, codec)): (usize, (&Operand, &Codec))| Port {
            operand,
            codec: codec.clone(),
            passing: if has_bit(site.absent, index) { Passing::Absent } else { Passing::Given },
        };
        Ports {
            arguments: site.arguments.iter().zip(&self.parameters).enumerate().map(port).collect(),
            own: Port {
                operand: Operand::Slot(site.slot),
                codec: self.result.clone(),
                passing: Passing::Given,
            },
            part: site.part,
            site: number,
        }
    }

    pub fn ports_for_hook(&self, site: &Site, number: usize) -> Ports {
        let parameters = &self.offer.signature.parameters;
        self.ports(site, number).for_hook(|index| parameters[index].is_out && !has_bit(site.discarded, index))
    }
}

fn has_bit(bits: impl Into<u64>, index: usize) -> bool {
    bits.into().checked_shr(index as u32).is_some_and(|rest| rest & 1 == 1)
}

/// The codecs of the parameters that a leaf or an event declares, if the host's agree.
pub(super) fn parameters(
    codecs: &Codecs,
    name: &Named,
    declared: &[Local],
    offer: &Offer,
) -> Result<Vec<Codec>, Finding> {
    let takes = offer.signature.parameters.len();
    if takes != declared.len() {
        return Err(differs(name, offer, name.span, format!("there it takes {}", count(takes, "argument"))));
    }
    // Arguments cross by position, so these would be swapped.
    for (listed, in_its_place) in offer.listed.iter().zip(declared) {
        if in_its_place.name.text != listed.name
            && let Some(moved) = declared.iter().find(|other| other.name.text == listed.name)
        {
            return Err(differs(
                name,
                offer,
                moved.name.span,
                format!("`{}` is in another place there", listed.name),
            ));
        }
    }
    let codec = |(declared, hosts): (&Local, &LeafParameter)| {
        let differs =
            |how: String| differs(name, offer, declared.name.span, format!("`{}` {how}", declared.name));
        if hosts.is_out != (declared.role == Role::Out) {
            return Err(differs(format!("is {}`out` there", if hosts.is_out { "" } else { "not " })));
        }
        let codec = codecs.between(declared.ty, &hosts.ty).map_err(differs)?;
        if hosts.is_optional != declared.is_optional {
            return Err(differs(format!(
                "{} be left out there",
                if hosts.is_optional { "may" } else { "cannot" }
            )));
        }
        Ok(codec)
    };
    declared.iter().zip(&offer.signature.parameters).map(codec).collect()
}

fn differs(name: &Named, offer: &Offer, span: Span, how: String) -> Finding {
    link_error(span, format!("`{name}` does not match the host's: {how}"))
        .help(format!("the host has `{}`", offer.declaration()))
}

fn other_type(trees: &str, hosts: &str) -> String {
    format!("is `{trees}` here, but `{hosts}` in the host")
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
            _ => Err(other_type(&program.type_name(ty), hosts.name())),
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

pub fn link_error(span: Span, message: String) -> Finding {
    Finding::new(Code::Link, span, message)
}
