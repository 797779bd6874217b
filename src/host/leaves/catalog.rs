//! What a host has registered, apart from the code to call. Linking needs no more until its last step.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use super::heading::{Heading, ListedParameter};
use super::signature::{LeafKind, LeafType, Signature};

#[derive(Default)]
pub struct Catalog {
    /// In the order of registering. One that has been replaced keeps its place.
    offers: Vec<Offer>,
    by_name: HashMap<String, usize>,
    /// Among the offers.
    sensors: Range<usize>,
}

pub struct Offer {
    pub name: String,
    /// As many of the parameters as were given names.
    pub listed: Vec<ListedParameter>,
    /// An event's `keep` and `for`.
    pub options: String,
    pub doc: String,
    pub signature: Arc<Signature>,
    /// What is wrong with the host's code, whatever a tree declares.
    pub fault: Option<String>,
    pub repeated: Option<Repeated>,
}

/// What the host has registered more than once, which linking refuses.
#[derive(Clone, Copy)]
pub enum Repeated {
    Name,
    HaltHook,
}

impl Offer {
    pub fn add_halt_hook(&mut self, fault: Option<String>) {
        if let LeafKind::Action { has_halt_hook, .. } = &mut Arc::make_mut(&mut self.signature).kind
            && std::mem::replace(has_halt_hook, true)
        {
            self.repeated.get_or_insert(Repeated::HaltHook);
        }
        self.fault = self.fault.take().or(fault);
    }

    /// Where its heading and its closure disagree on what may be left out.
    pub fn fault_of_defaults(&self) -> Option<String> {
        let mut paired = self.listed.iter().zip(&self.signature.parameters);
        paired.find_map(|(ListedParameter { name, default }, parameter)| {
            match (default.as_deref()?, &parameter.ty) {
                _ if parameter.is_out || self.signature.is_event() => None,
                ("none", LeafType::Host { .. }) => None,
                ("none", _) if !parameter.is_optional => {
                    Some(format!("`{name} = none` may be left out, so the host must take it as optional"))
                }
                (other, _) if other != "none" && parameter.is_optional => Some(format!(
                    "the host takes `{name}` as optional, so the default is `none`, not `{other}`"
                )),
                _ => None,
            }
        })
    }
}

impl Catalog {
    /// `heading` is a name, perhaps with a list of parameters.
    pub fn add(&mut self, heading: &str, signature: Signature) -> &mut Offer {
        let Heading { name, parameters: listed, options } = Heading::new(heading, signature.is_event());
        let repeated = self.by_name.insert(name.clone(), self.offers.len()).map(|_| Repeated::Name);
        let signature = Arc::new(signature);
        self.offers.push_mut(Offer {
            name,
            listed,
            options,
            doc: String::new(),
            signature,
            fault: None,
            repeated,
        })
    }

    /// Makes the last so many offers the sensors, in place of any others.
    pub fn replace_sensors(&mut self, count: usize) {
        let old = std::mem::replace(&mut self.sensors, self.offers.len() - count..self.offers.len());
        self.by_name.retain(|_, index| !old.contains(index) || self.offers[*index].repeated.is_some());
    }

    /// With its place.
    pub fn find(&self, name: &str) -> Option<(usize, &Offer)> {
        self.by_name.get(name).map(|&index| (index, &self.offers[index]))
    }

    /// Those that have not been replaced.
    pub fn offers(&self) -> impl Iterator<Item = &Offer> + Clone {
        let is_current = |(index, offer): &(usize, &Offer)| self.by_name.get(&offer.name) == Some(index);
        self.offers.iter().enumerate().filter(is_current).map(|(_, offer)| offer)
    }

    /// Of every parameter and result.
    pub fn types(&self) -> impl Iterator<Item = &LeafType> {
        self.offers().flat_map(|offer| offer.signature.types())
    }
}
