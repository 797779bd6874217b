//! What a host has registered, apart from the code to call. Linking needs no more until its last step.

use std::collections::HashMap;
use std::sync::Arc;

use super::signature::{LeafKind, LeafType, Signature};
use crate::front::syntax::ast::Name;

#[derive(Default)]
pub struct Catalog {
    /// In the order of registering. One that has been replaced keeps its place.
    offers: Vec<Offer>,
    by_name: HashMap<String, usize>,
}

pub struct Offer {
    pub name: String,
    /// The names and defaults of the parameters, as they were given.
    pub parameter_list: String,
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
}

impl Catalog {
    /// `heading` is a name, perhaps with a list of parameters.
    pub fn add(&mut self, heading: &str, signature: Signature) -> &mut Offer {
        let (name, list) = heading.split_once('(').unwrap_or((heading, ""));
        let name = Name::new(name.trim(), Default::default()).text.to_string();
        let parameter_list = list.trim_end().strip_suffix(')').unwrap_or(list).to_owned();
        let repeated = self.by_name.insert(name.clone(), self.offers.len()).map(|_| Repeated::Name);
        let signature = Arc::new(signature);
        self.offers.push_mut(Offer {
            name,
            parameter_list,
            doc: String::new(),
            signature,
            fault: None,
            repeated,
        })
    }

    /// In place of any others.
    pub fn add_sensors(&mut self, names: &[&str]) {
        let first_new = self.offers.len();
        for (index, name) in (0..).zip(names) {
            self.add(name, Signature { parameters: Vec::new(), kind: LeafKind::Sensor(index) });
        }
        self.by_name.retain(|_, &mut index| {
            let Offer { signature, repeated, .. } = &self.offers[index];
            index >= first_new || !matches!(signature.kind, LeafKind::Sensor(_)) || repeated.is_some()
        });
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
