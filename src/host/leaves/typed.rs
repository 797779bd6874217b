//! The signatures of Rust closures, and the mistakes that their types let through.

use super::Layout;
use super::parameter::Wants;
use super::port::{Port, Ports};
use super::signature::{LeafKind, LeafParameter, Signature};
use super::value::RustType;

pub fn action_signature(wants: &[Wants]) -> Signature {
    let data = run_of(wants).map(|(layout, _)| layout.clone()).unwrap_or_default();
    Signature { parameters: parameters(wants), kind: LeafKind::Action { data, has_halt_hook: false } }
}

pub fn input_signature(wants: &[Wants], result: RustType, may_give_no_value: bool) -> Signature {
    Signature {
        parameters: parameters(wants),
        kind: LeafKind::Input { result: result.into(), may_give_no_value },
    }
}

fn parameters(wants: &[Wants]) -> Vec<LeafParameter> {
    let parameter = |wants: &Wants| match *wants {
        Wants::Value(ty) => Some(LeafParameter { ty: ty.into(), is_out: false }),
        Wants::Out(ty) => Some(LeafParameter { ty: ty.into(), is_out: true }),
        Wants::Run { .. } => None,
    };
    wants.iter().filter_map(parameter).collect()
}

/// One for each of `wants`.
pub fn ports_for(wants: &[Wants], ports: &Ports) -> Vec<Port> {
    let mut arguments = ports.arguments.iter();
    let port =
        |wants: &Wants| if let Wants::Run { .. } = wants { Some(&ports.own) } else { arguments.next() };
    wants.iter().filter_map(port).cloned().collect()
}

pub fn fault_of_action(wants: &[Wants]) -> Option<String> {
    if wants.iter().filter(|wants| matches!(wants, Wants::Run { .. })).count() > 1 {
        return Some("its closure takes more than one `Run`".into());
    }
    wants.iter().find_map(|wants| {
        let Wants::Out(RustType::Host { accepts_none: false, name, .. }) = wants else { return None };
        Some(format!("an `out` variable may hold `none`, so take `&mut Option<{name}>`"))
    })
}

pub fn fault_of_input(wants: &[Wants]) -> Option<String> {
    if wants.iter().all(|wants| matches!(wants, Wants::Value(_))) {
        return None;
    }
    Some("an input changes nothing, so its closure cannot take a `Run` or a `&mut`".into())
}

pub fn fault_of_hook(hook: &[Wants], action: &[Wants]) -> Option<String> {
    match hook {
        [] => None,
        [Wants::Run { .. }] if run_of(hook) == run_of(action) => None,
        _ => Some(
            "after the context, a halt hook can take only the same `Run` as its action; keep what it needs there".into(),
        ),
    }
}

/// The layout and the name of an action's own data.
fn run_of(wants: &[Wants]) -> Option<(&Layout, &'static str)> {
    wants
        .iter()
        .find_map(|wants| if let Wants::Run { layout, name } = wants { Some((layout, *name)) } else { None })
}
