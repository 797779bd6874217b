//! The signatures of Rust closures, and the mistakes that their types let through.

use super::Layout;
use super::parameter::Wants;
use super::port::{Port, Ports};
use super::signature::{ActionData, LeafKind, LeafParameter, Signature};
use super::value::{RustType, Value};

pub fn action_signature(wants: &[Wants]) -> Signature {
    let data = ActionData::Bytes(run_of(wants).map(|(layout, _)| layout.clone()).unwrap_or_default());
    Signature { parameters: parameters(wants), kind: LeafKind::Action { data, has_halt_hook: false } }
}

pub fn input_signature<T: Value>(wants: &[Wants], is_list: bool) -> Signature {
    let kind = LeafKind::Input { result: T::TYPE.into(), is_list, may_give_no_value: T::NO_VALUE.is_some() };
    Signature { parameters: parameters(wants), kind }
}

fn parameters(wants: &[Wants]) -> Vec<LeafParameter> {
    let parameter = |wants: &Wants| match *wants {
        Wants::Value { ty, is_optional } => Some(LeafParameter { ty: ty.into(), is_out: false, is_optional }),
        Wants::Out(ty, _) => Some(LeafParameter { ty: ty.into(), is_out: true, is_optional: false }),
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

/// One for each of a halt hook's `wants`.
pub fn ports_for_hook(wants: &[Wants], action: &Signature, ports: &Ports) -> Vec<Port> {
    let written = ports.arguments.iter().zip(&action.parameters).filter(|(_, parameter)| parameter.is_out);
    let arguments = written.map(|(port, _)| port.clone()).collect();
    ports_for(wants, &Ports { arguments, ..ports.clone() })
}

pub fn fault_of_action(wants: &[Wants]) -> Option<String> {
    if wants.iter().filter(|wants| matches!(wants, Wants::Run { .. })).count() > 1 {
        return Some("its closure takes more than one `Run`".into());
    }
    wants.iter().find_map(|wants| {
        let Wants::Out(ty @ RustType::Host { accepts_none: false, .. }, _) = wants else { return None };
        Some(format!("an `out` variable may hold `none`, so take `&mut {}`", ty.accepting_none()))
    })
}

pub fn fault_of_input(wants: &[Wants]) -> Option<String> {
    if wants.iter().all(|wants| matches!(wants, Wants::Value { .. })) {
        return None;
    }
    Some("an input changes nothing, so its closure cannot take a `Run` or a `&mut`".into())
}

pub fn fault_of_hook(hook: &[Wants], action: &[Wants]) -> Option<String> {
    let (written, runs) = (outs_of(hook), usize::from(run_of(hook).is_some()));
    let is_sound = hook.len() == written.len() + runs
        && (runs == 0 || run_of(hook) == run_of(action))
        && (written.is_empty() || written == outs_of(action));
    if is_sound {
        return None;
    }
    let fault = if outs_of(action).is_empty() {
        "after the context, a halt hook can take only the same `Run` as its action; keep what it needs there"
    } else {
        "after the context, a halt hook can take only the same `Run` as its action, and all of its `&mut` parameters in their order"
    };
    Some(fault.into())
}

/// The names of their Rust types.
fn outs_of(wants: &[Wants]) -> Vec<&'static str> {
    wants
        .iter()
        .filter_map(|wants| if let Wants::Out(_, name) = wants { Some(*name) } else { None })
        .collect()
}

/// The layout and the name of an action's own data.
fn run_of(wants: &[Wants]) -> Option<(&Layout, &'static str)> {
    wants
        .iter()
        .find_map(|wants| if let Wants::Run { layout, name } = wants { Some((layout, *name)) } else { None })
}
