//! Holds a host's leaves against a program's declarations, then compiles one entry for them.

use std::collections::HashMap;
use std::sync::Arc;

use super::declarations::snake_case;
use super::parameter::{Codec, Port, Wants};
use super::value::RustType;
use super::{BoundAction, Context, Host, Kind, Registered};
use crate::Program;
use crate::behavior::{Behavior, Bound, Compiled};
use crate::compile::{self, LeafTraits, Plan, Target, Tracing};
use crate::diagnostic::{Code, Diagnostics, Finding};
use crate::ir::{self, Leaf, Role, Type};
use crate::source::Span;
use crate::vm::{self, Operand, Site};
use crate::words::{all_of, count, nearest};

impl<C: Context + ?Sized> Host<C> {
    /// Compiles the tree named `entry` for this host. Link again for each kind of agent: the
    /// behaviors share the program and the host's closures.
    ///
    /// # Errors
    ///
    /// Every leaf that the entry can reach and that the host lacks or types differently, all at
    /// once and with the code `link`. Also an entry that does not exist, or needs arguments.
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
        let type_bytes =
            ir.host_types.iter().map(|(_, ty)| self.host_type_bytes(&ty.name.text).next()).collect();
        Ok(Behavior::new(Compiled::new(program.ir.clone(), plan, target, type_bytes, code), bound))
    }

    fn match_leaves(
        &self,
        program: &ir::Program,
        plan: &Plan,
    ) -> Result<(Target, Matches<'_, C>), Vec<Finding>> {
        let by_name: HashMap<&str, &Registered<C>> =
            self.leaves.iter().map(|leaf| (leaf.name.as_str(), leaf)).collect();
        let strings: Arc<[String]> = program.strings.clone().into();
        let (mut target, mut matches, mut findings) = (Target::scripted(program), HashMap::new(), Vec::new());
        for (id, ty) in program.host_types.iter() {
            let mut sizes = self.host_type_bytes(&ty.name.text);
            let bytes = sizes.next().unwrap_or(0);
            target.type_words[id.index()] = bytes / 8 + 1;
            if sizes.any(|other| other != bytes) {
                let finding =
                    link_error(ty.name.span, format!("the host has two different types named `{}`", ty.name));
                findings.push(finding.help("give each its own `HostType::NAME`"));
            }
        }
        for &(id, first_use) in &plan.leaves {
            let leaf = &program.leaves[id];
            let found = match by_name.get(leaf.name.text.as_str()) {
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
        if findings.is_empty() { Ok((target, matches)) } else { Err(findings) }
    }

    fn host_type_bytes(&self, wanted: &str) -> impl Iterator<Item = usize> {
        self.types().filter_map(move |ty| match ty {
            RustType::Host { name, bytes, .. } if name == wanted => Some(bytes),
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

    fn bind(&self, code: &vm::Code, matches: &Matches<C>) -> Bound<C> {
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
type Matches<'a, C> = HashMap<usize, Match<'a, C>>;

/// A registered leaf that fits its declaration.
struct Match<'a, C: Context + ?Sized> {
    registered: &'a Registered<C>,
    parameters: Vec<Codec>,
    result: Codec,
}

impl<'a, C: Context + ?Sized> Match<'a, C> {
    fn new(
        program: &ir::Program,
        leaf: &Leaf,
        registered: &'a Registered<C>,
        strings: &Arc<[String]>,
    ) -> Result<Self, Finding> {
        let differs = |span: Span, how: String| {
            link_error(span, format!("`{}` does not match the host's: {how}", leaf.name))
                .help(format!("the host has `{}`", registered.declaration()))
        };
        if let Some(fault) = registered.fault() {
            return Err(
                link_error(leaf.name.span, format!("the host's `{}` cannot be used", leaf.name)).help(fault)
            );
        }
        let result = match (leaf.result, registered.result()) {
            (None, None) => Codec::Plain,
            (Some(ty), Some(rust)) => codec(program, ty, rust)
                .map_err(|how| differs(leaf.name.span, format!("its result {how}")))?,
            (_, rust) => {
                let kind = kind_word(rust == Some(RustType::Bool), rust.is_some());
                return Err(differs(
                    leaf.name.span,
                    format!("there it is {} {kind}", if kind == "condition" { "a" } else { "an" }),
                ));
            }
        };
        let takes = registered.parameters().count();
        if takes != leaf.parameters.len() {
            return Err(differs(leaf.name.span, format!("there it takes {}", count(takes, "argument"))));
        }
        let parameter = |(declared, (rust, is_out)): (&ir::Local, (RustType, bool))| {
            let differs = |how: String| differs(declared.name.span, format!("`{}` {how}", declared.name));
            match (rust, declared.ty) {
                _ if is_out != (declared.role == Role::Out) => {
                    Err(differs(format!("is {}`out` there", if is_out { "" } else { "not " })))
                }
                (RustType::String, Type::String) => Ok(Codec::Strings(strings.clone())),
                _ => codec(program, declared.ty, rust).map_err(differs),
            }
        };
        let parameters =
            leaf.parameters.iter().zip(registered.parameters()).map(parameter).collect::<Result<_, _>>()?;
        Ok(Match { registered, parameters, result })
    }

    fn traits(&self) -> LeafTraits {
        let refuses = |(_, (ty, _)): &(usize, (RustType, bool))| {
            matches!(ty, RustType::Host { accepts_none: false, .. })
        };
        LeafTraits {
            data_words: run_of(&self.registered.wants).map_or(0, |(bytes, _)| bytes.div_ceil(8)),
            has_halt_hook: matches!(self.registered.kind, Kind::Action { halt: Some(_), .. }),
            refuses_none: self
                .registered
                .parameters()
                .enumerate()
                .filter(refuses)
                .map(|(index, _)| index)
                .collect(),
            sensor: if let Kind::Sensor(index) = self.registered.kind { Some(index) } else { None },
        }
    }

    fn ports(&self, wants: &[Wants], site: &Site) -> Vec<Port> {
        let mut arguments = site
            .arguments
            .iter()
            .zip(&self.parameters)
            .map(|(&operand, codec)| Port { operand, codec: codec.clone() });
        let run = || Some(Port { operand: Operand::Slot(site.slot), codec: Codec::Plain });
        wants
            .iter()
            .filter_map(|wants| if matches!(wants, Wants::Run { .. }) { run() } else { arguments.next() })
            .collect()
    }

    fn halt(&self, site: &Site) -> Option<BoundAction<C>> {
        let Kind::Action { halt: Some((wants, bind)), .. } = &self.registered.kind else { return None };
        Some(bind(&self.ports(wants, site), None))
    }
}

impl<C: Context + ?Sized> Registered<C> {
    /// What is wrong with the closures themselves, whatever the tree declares.
    fn fault(&self) -> Option<String> {
        let runs = self.wants.len() - self.parameters().count();
        let out_of_host_type = self
            .parameters()
            .find(|(ty, is_out)| *is_out && matches!(ty, RustType::Host { accepts_none: false, .. }));
        match &self.kind {
            Kind::Input { .. } if runs > 0 || self.parameters().any(|(_, is_out)| is_out) => {
                Some("an input changes nothing, so its closure cannot take a `Run` or a `&mut`".into())
            }
            _ if runs > 1 => Some("its closure takes more than one `Run`".into()),
            Kind::Action { halt: Some((wants, _)), .. }
                if wants.len() > 1 || wants.len() == 1 && (run_of(wants).is_none() || run_of(wants) != run_of(&self.wants)) =>
            {
                Some("after the context, a halt hook can take only the same `Run` as its action; keep what it needs there".into())
            }
            _ => out_of_host_type.map(|(ty, _)| format!("an `out` variable may hold `none`, so take `&mut Option<{}>`", ty.name())),
        }
    }
}

/// The size and name of an action's own data.
fn run_of(wants: &[Wants]) -> Option<(usize, &'static str)> {
    wants
        .iter()
        .find_map(|wants| if let Wants::Run { bytes, name } = *wants { Some((bytes, name)) } else { None })
}

/// How values cross between these two types, or how they differ: "is an `int` there".
pub fn codec(program: &ir::Program, ty: Type, rust: RustType) -> Result<Codec, String> {
    match (ty, rust) {
        (Type::Bool, RustType::Bool) | (Type::Int, RustType::Int) | (Type::Float, RustType::Float) => {
            Ok(Codec::Plain)
        }
        (Type::Duration, RustType::Duration) => Ok(Codec::Plain),
        (Type::Host(id), RustType::Host { name, .. }) if program.host_types[id].name.text == name => {
            Ok(Codec::Plain)
        }
        (Type::Enum(id), RustType::Enum { name, members }) if program.enums[id].name.text == name => {
            let ours: Vec<String> =
                program.enums[id].members.iter().map(|member| snake_case(&member.text)).collect();
            let theirs: Vec<String> = members.iter().map(|member| snake_case(member)).collect();
            let places = |from: &[String], to: &[String], whose: &str| {
                let place =
                    |member: &String| to.iter().position(|other| other == member).map(|place| place as u64);
                from.iter()
                    .map(|member| {
                        place(member).ok_or_else(|| format!("is a `{name}`, but {whose} has no `{member}`"))
                    })
                    .collect::<Result<_, _>>()
            };
            Ok(Codec::Members(Arc::new([
                places(&ours, &theirs, "the host's")?,
                places(&theirs, &ours, "the tree's")?,
            ])))
        }
        _ => Err(format!("is `{}` there, not `{}`", rust.name(), program.type_name(ty))),
    }
}

fn kind_word(is_bool: bool, has_result: bool) -> &'static str {
    match (has_result, is_bool) {
        (false, _) => "action",
        (true, true) => "condition",
        (true, false) => "input",
    }
}

pub fn link_error(span: Span, message: String) -> Finding {
    Finding::new(Code::Link, span, message)
}
