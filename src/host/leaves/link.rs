//! Holds a host's leaves against a program's declarations, then compiles one entry for them.

use std::collections::HashMap;
use std::sync::Arc;

use super::constants::misfits;
use super::fit::{Match, kind_word, link_error};
use super::port::Port;
use super::value::RustType;
use super::{Context, Host, Kind, Layout, Registered, Repeated};
use crate::base::diagnostic::{Diagnostics, Finding};
use crate::base::source::Span;
use crate::base::words::{all_of, nearest};
use crate::compile::{self, Plan, Target, Tracing};
use crate::front::ir::{self, Leaf, Type};
use crate::host::Program;
use crate::host::behavior::{Behavior, Bound, Compiled, HostBytes, KnownType};
use crate::runtime::{self, Operand};

impl<C: Context + ?Sized> Host<C> {
    /// Compiles the tree named `entry` for this host. Link again for each kind of agent: the
    /// behaviors share the program and the host's closures.
    ///
    /// # Errors
    ///
    /// Every leaf that the entry can reach and that the host lacks or types differently, all at
    /// once and with the code `link`. So too a constant that does not fit the host's integer, and any
    /// leaf or halt hook that was registered twice. Also an entry that does not exist, or needs arguments.
    pub fn link(&self, program: &Program, entry: &str) -> Result<Behavior<C>, Diagnostics> {
        let ir = &*program.ir;
        let report = |findings| Diagnostics::new(findings, &ir.sources);
        let mut plan =
            compile::expand_tree(ir, program.entry(entry).map_err(|finding| report(vec![finding]))?);
        let (target, leaves) = self.match_leaves(ir, &plan).map_err(report)?;
        let compiled = compile::lay_out(ir, &mut plan, &target)
            .and_then(|()| compile::compile(ir, &plan, &target, Tracing::Off));
        let code = compiled.map_err(|finding| report(vec![finding]))?;
        let bound = self.bind(&code, &leaves);
        let data = |id: ir::Id<Leaf>| leaves.get(&id.index()).map_or_else(Layout::default, Match::data);
        let host_bytes = HostBytes {
            types: ir.host_types.iter().map(|(_, ty)| self.host_types_named(&ty.name.text).next()).collect(),
            action_data: ir.leaves.ids().map(data).collect(),
        };
        Ok(Behavior::new(Compiled::new(program.ir.clone(), plan, target, host_bytes, code), bound))
    }

    fn match_leaves(
        &self,
        program: &ir::Program,
        plan: &Plan,
    ) -> Result<(Target, Matches<'_, C>), Vec<Finding>> {
        let by_name: HashMap<&str, &Registered<C>> =
            self.leaves.iter().map(|leaf| (leaf.name.as_str(), leaf)).collect();
        let strings: Arc<[String]> = program.strings.clone().into();
        let (mut target, mut matches, mut findings) =
            (Target::scripted(program), HashMap::new(), self.repeats(program));
        for (id, ty) in program.host_types.iter() {
            let mut named = self.host_types_named(&ty.name.text);
            let first = named.next();
            target.type_words[id.index()] = first.as_ref().map_or(0, |first| first.layout.bytes) / 8 + 1;
            if first.is_some_and(|first| named.any(|other| other.id != first.id)) {
                let finding =
                    link_error(ty.name.span, format!("the host has two different types named `{}`", ty.name));
                findings.push(finding.help("give each its own `HostType::NAME`"));
            }
        }
        for &(id, first_use) in &plan.leaves {
            let leaf = &program.leaves[id];
            let found = match by_name.get(leaf.name.text.as_str()) {
                Some(registered) if registered.repeated.is_some() => continue,
                Some(registered) => Match::new(program, leaf, registered, &strings),
                None => Err(self.missing(leaf)),
            };
            match found {
                Ok(found) => {
                    target.leaves[id.index()] = found.traits();
                    matches.insert(id.index(), found);
                }
                Err(finding) => findings.push(finding.also(first_use, "used here")),
            }
        }
        findings.extend(misfits(program, plan, &matches));
        if findings.is_empty() { Ok((target, matches)) } else { Err(findings) }
    }

    /// Whether or not this entry reaches them, since the mistake is the host's.
    fn repeats(&self, program: &ir::Program) -> Vec<Finding> {
        let finding = |leaf: &Registered<C>| {
            let (name, declared) = (&leaf.name, program.find(&program.leaves, &leaf.name, |it| &it.name));
            let span = declared.map_or(Span::default(), |id| program.leaves[id].name.span);
            Some(match leaf.repeated? {
                Repeated::Name => link_error(span, format!("the host registers `{name}` twice"))
                    .help("remove one of the two, or give it another name"),
                Repeated::HaltHook => link_error(span, format!("the host gives `{name}` two halt hooks"))
                    .help("call `on_halt` once, with a closure that does the work of both"),
            })
        };
        self.leaves.iter().filter_map(finding).collect()
    }

    fn host_types_named(&self, wanted: &str) -> impl Iterator<Item = KnownType> {
        self.types().filter_map(move |ty| match ty {
            RustType::Host { name, id, layout, .. } if name == wanted => {
                Some(KnownType { id, layout: layout() })
            }
            _ => None,
        })
    }

    fn missing(&self, leaf: &Leaf) -> Finding {
        let finding = link_error(
            leaf.name.span,
            format!(
                "the host has no {} `{}`",
                kind_word(leaf.result == Some(Type::Bool), leaf.result.is_some()),
                leaf.name
            ),
        );
        let alike = self
            .leaves
            .iter()
            .filter(|own| own.result().is_some() == leaf.result.is_some())
            .map(|own| own.name.as_str());
        match nearest(&leaf.name.text, alike.clone()) {
            Some(meant) => finding.did_you_mean(meant),
            None if alike.clone().next().is_none() => {
                finding.help("register it with the host before linking")
            }
            None => finding.help(format!("it has {}", all_of(alike))),
        }
    }

    fn bind(&self, code: &runtime::Code, matches: &Matches<C>) -> Bound<C> {
        let mut bound = Bound {
            actions: Vec::new(),
            halts: Vec::new(),
            inputs: Vec::new(),
            sensors: self.sensors.clone(),
        };
        for site in &code.actions {
            let found = &matches[&site.leaf];
            if let Kind::Action { bind, .. } = &found.registered.kind {
                bound.actions.push(bind(&found.ports(&found.registered.wants, site), found.halt(site)));
                bound.halts.push(found.halt(site));
            }
        }
        for site in &code.inputs {
            let found = &matches[&site.leaf];
            if let Kind::Input { bind, .. } = &found.registered.kind {
                let result = Port { operand: Operand::Slot(site.slot), codec: found.result.clone() };
                bound.inputs.push(bind(&found.ports(&found.registered.wants, site), result));
            }
        }
        bound
    }
}

/// By the index of the declaration.
pub(super) type Matches<'a, C> = HashMap<usize, Match<'a, C>>;
