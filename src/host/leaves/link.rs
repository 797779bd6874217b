//! Holds a host's leaves against a program's declarations, then compiles one entry for them.

use std::collections::HashMap;
use std::sync::Arc;

use super::catalog::{Catalog, Repeated};
use super::constants::misfits;
use super::fit::{self, Codecs, Fit, link_error};
use super::signature::LeafKind;
use super::{ActionData, Binder, Context, Host, HostValues, LeafType};
use crate::base::diagnostic::{Diagnostics, Finding};
use crate::base::source::Span;
use crate::base::words::{all_of, nearest};
use crate::compile::{self, Plan, Purpose, Target};
use crate::front::ir::{self, Id, Leaf, Type};
use crate::host::Program;
use crate::host::behavior::{Behavior, Closures, Compiled, HostBytes};
use crate::runtime::{Bytecode, Site};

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
        let report = |findings| Diagnostics::new(findings, &program.ir.sources);
        let entry = program.entry(entry).map_err(|finding| report(vec![finding]))?;
        let plan = compile::expand_tree(&program.ir, entry);
        self.link_plan(&self.linker(&program.ir, &plan.leaves), plan).map_err(report)
    }

    /// It can link many plans of one program. They may use only these leaves, each given with a use of it.
    pub(crate) fn linker(&self, program: &Arc<ir::Program>, leaves: &[(Id<Leaf>, Span)]) -> Linker<'_> {
        Linker::new(&self.catalog, program, leaves)
    }

    pub(crate) fn link_plan(&self, linker: &Linker, plan: Plan) -> Result<Behavior<C>, Vec<Finding>> {
        let compiled = linker.compile(plan)?;
        let closures = self.bind(linker, &compiled.code);
        Ok(Behavior::new(compiled, closures))
    }

    fn bind(&self, linker: &Linker, code: &Bytecode) -> Closures<C> {
        let mut closures = Closures { actions: Vec::new(), halts: Vec::new(), inputs: Vec::new() };
        let fit = |site: &Site| linker.fits[site.leaf].as_ref().expect("every leaf of the plan fits");
        for (number, site) in code.actions.iter().chain(&code.inputs).enumerate() {
            let (signature, ports) = (&fit(site).offer.signature, fit(site).ports(site, number));
            match &self.binders[fit(site).place] {
                Binder::Action { bind, halt } => {
                    let halt =
                        halt.as_ref().map(|bind| bind(signature, &fit(site).ports_for_hook(site, number)));
                    closures.actions.push(bind(signature, &ports, halt.clone()));
                    closures.halts.push(halt);
                }
                Binder::Input(bind) => closures.inputs.push(bind(signature, &ports)),
                Binder::Event => unreachable!("no event fits a leaf"),
            }
        }
        closures
    }
}

/// A host's catalog, held against a program's declarations.
pub struct Linker<'a> {
    program: Arc<ir::Program>,
    /// For each declared leaf, if it was asked for and fits.
    fits: Vec<Option<Fit<'a>>>,
    target: Arc<Target>,
    host_bytes: Arc<HostBytes>,
    findings: Vec<Finding>,
}

impl<'a> Linker<'a> {
    fn new(catalog: &'a Catalog, program: &Arc<ir::Program>, leaves: &[(Id<Leaf>, Span)]) -> Linker<'a> {
        let mut findings = repeats(catalog, program);
        let types = host_types(catalog, program, &mut findings);
        let codecs = Codecs::new(program);
        let mut target = Target::without_host(program);
        target.type_words =
            types.iter().map(|ty| ty.as_ref().map_or(0, |it| it.layout.bytes) / 8 + 1).collect();
        let mut action_data = vec![ActionData::default(); program.leaves.len()];
        let mut fits: Vec<Option<Fit>> = program.leaves.ids().map(|_| None).collect();
        for &(id, first_use) in leaves {
            let leaf = &program.leaves[id];
            let found = match catalog.find(&leaf.name.text) {
                Some((_, offer)) if offer.repeated.is_some() => continue,
                Some((place, offer)) => Fit::new(&codecs, leaf, place, offer),
                None => Err(missing(catalog, leaf)),
            };
            match found {
                Ok(fit) => {
                    target.leaves[id.index()] = fit.offer.signature.traits();
                    if let LeafKind::Action { data, .. } = &fit.offer.signature.kind {
                        action_data[id.index()] = data.clone();
                    }
                    fits[id.index()] = Some(fit);
                }
                Err(finding) => findings.push(finding.also(first_use, "used here")),
            }
        }
        for (_, event) in program.events.iter() {
            if let Some((_, offer)) = catalog.find(&event.name.text)
                && offer.signature.is_event()
            {
                findings.extend(fit::parameters(&codecs, &event.name, &event.parameters, offer).err());
            }
        }
        let events =
            catalog.offers().filter(|it| it.signature.is_event()).map(|it| it.name.clone()).collect();
        let (target, host_bytes) =
            (Arc::new(target), Arc::new(HostBytes { types, action_data, codecs, events }));
        Linker { program: program.clone(), fits, target, host_bytes, findings }
    }

    fn compile(&self, mut plan: Plan) -> Result<Compiled, Vec<Finding>> {
        let Linker { program, target, .. } = self;
        let mut findings = self.findings.clone();
        findings.extend(misfits(program, &plan, &self.fits));
        if !findings.is_empty() {
            return Err(findings);
        }
        compile::lay_out(program, &mut plan, target).map_err(|finding| vec![finding])?;
        let code =
            compile::compile(program, &plan, target, Purpose::Ticking).map_err(|finding| vec![finding])?.0;
        Ok(Compiled::new(program.clone(), plan, target.clone(), self.host_bytes.clone(), code))
    }
}

/// Whether or not an entry reaches them, since the mistake is the host's.
fn repeats(catalog: &Catalog, program: &ir::Program) -> Vec<Finding> {
    let mut findings = Vec::new();
    for offer in catalog.offers() {
        let (name, Some(repeated)) = (&offer.name, offer.repeated) else { continue };
        let declared = program.find(&program.leaves, name, |leaf| &leaf.name);
        let span = declared.map_or(Span::default(), |id| program.leaves[id].name.span);
        findings.push(match repeated {
            Repeated::Name => link_error(span, format!("the host registers `{name}` twice"))
                .help("remove one of the two, or give it another name"),
            Repeated::HaltHook => link_error(span, format!("the host gives `{name}` two halt hooks"))
                .help("call `on_halt` once, with a closure that does the work of both"),
        });
    }
    findings
}

/// For each of the program's host types, the host's of that name.
fn host_types(
    catalog: &Catalog,
    program: &ir::Program,
    findings: &mut Vec<Finding>,
) -> Vec<Option<HostValues>> {
    let mut by_name: HashMap<&str, Vec<&HostValues>> = HashMap::new();
    for ty in catalog.types() {
        if let LeafType::Host { values, .. } = ty {
            by_name.entry(&values.name).or_default().push(values);
        }
    }
    let known = |(_, declared): (_, &ir::HostType)| {
        let (first, others) = by_name.get(&*declared.name.text)?.split_first()?;
        if others.iter().any(|other| !other.is_same_type(first)) {
            let message = format!("the host has two different types named `{}`", declared.name);
            findings.push(link_error(declared.name.span, message).help("give each a name of its own"));
        }
        Some((*first).clone())
    };
    program.host_types.iter().map(known).collect()
}

fn missing(catalog: &Catalog, leaf: &Leaf) -> Finding {
    let kind = match leaf.result {
        None => "action",
        Some(Type::Bool) => "condition",
        Some(_) => "input",
    };
    let finding = link_error(leaf.name.span, format!("the host has no {kind} `{}`", leaf.name));
    let leaves = catalog.offers().filter(|offer| !offer.signature.is_event());
    let alike = leaves.filter(|offer| offer.signature.result().is_some() == leaf.result.is_some());
    let names = alike.map(|offer| offer.name.as_str());
    match nearest(&leaf.name.text, names.clone()) {
        Some(meant) => finding.did_you_mean(meant),
        None if names.clone().next().is_none() => finding.help("register it with the host before linking"),
        None => finding.help(format!("it has {}", all_of(names))),
    }
}
