//! Whether a registered leaf fits its declaration, and how values cross between the two.

use std::sync::Arc;

use super::declarations::snake_case;
use super::parameter::Wants;
use super::port::{Codec, Port};
use super::value::RustType;
use super::{BoundAction, Context, Kind, Layout, Registered};
use crate::base::diagnostic::{Code, Finding};
use crate::base::source::Span;
use crate::base::words::count;
use crate::compile::{Accepts, LeafTraits};
use crate::front::ir::{self, Leaf, Role, Type};
use crate::runtime::{Operand, Site};

/// A registered leaf that fits its declaration.
pub(super) struct Match<'a, C: Context + ?Sized> {
    pub registered: &'a Registered<C>,
    parameters: Vec<Codec>,
    pub result: Codec,
}

impl<'a, C: Context + ?Sized> Match<'a, C> {
    pub fn new(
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
                let kind = kind_word(matches!(rust, Some(RustType::Bool)), rust.is_some());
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
        // Arguments cross by position, so these would be swapped.
        for ((name, _), declared) in registered.listed().zip(leaf.parameters.iter()) {
            let elsewhere = leaf.parameters.iter().find(|other| other.name.text == name);
            if let Some(moved) = elsewhere.filter(|_| declared.name.text != name) {
                return Err(differs(moved.name.span, format!("`{name}` is in another place there")));
            }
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

    pub fn traits(&self) -> LeafTraits {
        let (kind, result) = (&self.registered.kind, self.registered.result());
        let exceeds_int =
            matches!(result, Some(RustType::Int { greatest, .. }) if greatest > i64::MAX.into());
        LeafTraits {
            data_words: self.data().bytes.div_ceil(8),
            has_halt_hook: matches!(kind, Kind::Action { halt: Some(_), .. }),
            parameters: self.registered.parameters().map(|(ty, _)| accepts(ty)).collect(),
            may_give_no_value: exceeds_int || matches!(kind, Kind::Input { is_optional: true, .. }),
            gives_f32: result.is_some_and(RustType::is_f32),
            sensor: if let Kind::Sensor(index) = *kind { Some(index) } else { None },
        }
    }

    /// Of an action's own data.
    pub fn data(&self) -> Layout {
        run_of(&self.registered.wants).map(|(layout, _)| layout.clone()).unwrap_or_default()
    }

    pub fn ports(&self, wants: &[Wants], site: &Site) -> Vec<Port> {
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

    pub fn halt(&self, site: &Site) -> Option<BoundAction<C>> {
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

/// The layout and the name of an action's own data.
fn run_of(wants: &[Wants]) -> Option<(&Layout, &'static str)> {
    wants
        .iter()
        .find_map(|wants| if let Wants::Run { layout, name } = wants { Some((layout, *name)) } else { None })
}

fn accepts(ty: RustType) -> Accepts {
    match ty {
        RustType::Host { accepts_none: false, .. } => Accepts::NotNone,
        RustType::Int { least, greatest, .. } if least > i64::MIN.into() => {
            Accepts::Range(least as i64, greatest.min(i64::MAX.into()) as i64)
        }
        RustType::Float { is_f32: true } => Accepts::AsF32,
        _ => Accepts::Anything,
    }
}

/// How values cross between these two types, or how they differ: "is an `int` there".
pub fn codec(program: &ir::Program, ty: Type, rust: RustType) -> Result<Codec, String> {
    match (ty, rust) {
        (Type::Bool, RustType::Bool)
        | (Type::Int, RustType::Int { .. })
        | (Type::Float, RustType::Float { .. }) => Ok(Codec::Plain),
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
        _ => Err(format!("is `{}` here, but `{}` in the host", program.type_name(ty), rust.name())),
    }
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
