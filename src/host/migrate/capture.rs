//! An agent's words to its [`State`]. Nodes are numbered as in the plan.

use std::borrow::Cow;

use super::state::{NodeIndex, Progress, State};
use super::value::Value;
use crate::base::arithmetic::{Word, int};
use crate::compile::NodeId;
use crate::front::ir::{Decorator, NodeKind, Order};
use crate::host::behavior::Compiled;
use crate::runtime::{self, Operand, Slot};

pub fn capture<'a>(compiled: &'a Compiled, words: &[Word]) -> State<'a> {
    let (identities, at) = (compiled.identities(), |slot: Slot| words[usize::from(slot)]);
    let variable = |(id, variable): (crate::front::ir::Id<_>, &crate::front::ir::Variable)| {
        let slot = Operand::Slot(compiled.plan.globals[id.index()]);
        Value::read(compiled, variable.ty, slot, words)
    };
    let cooldowns =
        identities.cooldowns.iter().map(|&id| (id as NodeIndex, int(at(compiled.plan.nodes[id].lasting))));
    State {
        clock: int(at(runtime::CLOCK)),
        seed: at(runtime::SEED),
        draws: at(runtime::DRAWS),
        variables: compiled.program.variables.iter().map(variable).collect(),
        cooldowns: cooldowns.filter(|&(_, ends)| ends > int(at(runtime::CLOCK))).collect(),
        running: compiled
            .running(words)
            .into_iter()
            .map(|(id, _)| (id as NodeIndex, progress(compiled, id, words)))
            .collect(),
    }
}

fn progress<'a>(compiled: &'a Compiled, id: NodeId, words: &[Word]) -> Progress<'a> {
    let node = &compiled.plan.nodes[id];
    let own = &words[usize::from(node.state)..];
    match node.kind {
        _ if compiled.is_restarting(id, words) => Progress::Restarts,
        NodeKind::Action(leaf) => {
            let layout = &compiled.host_bytes.action_data[leaf.index()];
            Progress::Data(bytemuck::cast_slice(own)[..layout.bytes].to_vec(), Cow::Borrowed(layout))
        }
        NodeKind::Finally => Progress::Cleanup(Cow::Borrowed(&compiled.identities().cleanups[&id])),
        NodeKind::Decorator(Decorator::Timeout) => Progress::Number(int(own[1])),
        NodeKind::Wait | NodeKind::Decorator(_) if !node.exprs.is_empty() => Progress::Number(int(own[0])),
        NodeKind::Scope(..) => {
            let locals = compiled.locals(id).map(|(declared, local)| {
                (declared.name.text.as_str().into(), Value::read(compiled, local.ty, local.value, words))
            });
            Progress::Locals(locals.collect())
        }
        NodeKind::Composite(composite) if composite.order == Order::Random => {
            let children = |indices: &[u16]| {
                indices.iter().map(|&index| node.children[usize::from(index)] as NodeIndex).collect()
            };
            let (tried, to_come) = runtime::read_order(own, node.children.len());
            Progress::Order { tried: children(tried), to_come: children(to_come) }
        }
        NodeKind::Parallel(_) | NodeKind::Race => {
            let marked = |mark| {
                node.children
                    .iter()
                    .zip(own)
                    .filter(|(_, word)| **word == Word::from(mark))
                    .map(|(&child, _)| child as NodeIndex)
                    .collect()
            };
            Progress::Finished { succeeded: marked(runtime::SUCCEEDED), failed: marked(runtime::FAILED) }
        }
        NodeKind::Match(_) if node.exprs.len() > 1 => {
            Progress::Held(Value::read(compiled, node.exprs[0].ty, Operand::Slot(node.word(1)), words))
        }
        _ => Progress::Plain,
    }
}
