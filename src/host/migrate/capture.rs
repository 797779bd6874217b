//! An agent's words to its [`State`], field by field. Nodes are numbered as in the plan.

use std::borrow::Cow;
use std::collections::VecDeque;

use super::state::{Kept, NodeIndex, Progress, State, Waiting};
use super::value::Value;
use crate::base::arithmetic::{Word, int};
use crate::compile::{Field, Halting, Life, NodeId, PlanNode, Standing};
use crate::front::ir::Event;
use crate::host::behavior::Compiled;
use crate::runtime::{self, Operand, PointId, Queue, Slot};

pub fn capture<'a>(compiled: &'a Compiled, words: &[Word]) -> State<'a> {
    let Compiled { program, plan, .. } = compiled;
    let at = |slot: Slot| words[usize::from(slot)];
    let variables = (program.variables.iter().zip(&plan.globals))
        .map(|((_, variable), &slot)| Value::read(compiled, variable.ty, Operand::Slot(slot), words));
    let mut lasting = Vec::new();
    for &id in &compiled.identities().lasting {
        read_fields(compiled, id, Life::Agent, words, |kept| lasting.push((id as NodeIndex, kept)));
    }
    let running = plan.running(0, words).into_iter();
    State {
        clock: int(at(runtime::CLOCK)),
        seed: at(runtime::SEED),
        draws: at(runtime::DRAWS),
        variables: variables.collect(),
        queues: plan
            .queues
            .iter()
            .map(|(event, queue)| waiting(compiled, &program.events[*event], queue, words))
            .collect(),
        lasting,
        running: running.map(|(id, _)| (id as NodeIndex, progress(compiled, id, words))).collect(),
    }
}

fn waiting<'a>(
    compiled: &'a Compiled,
    event: &Event,
    queue: &Queue,
    words: &[Word],
) -> VecDeque<Waiting<'a>> {
    let mut waiting = VecDeque::new();
    for age_rank in 0..queue.len(words) {
        let (mut slot, mut values) = (queue.values(words, age_rank).start, Vec::new());
        for parameter in event.parameters.iter() {
            values.push(Value::read(compiled, parameter.ty, Operand::Slot(slot as Slot), words));
            slot += compiled.target.width(parameter.ty);
        }
        waiting.push_back(Waiting { since: queue.since(words, age_rank), values });
    }
    waiting
}

fn progress<'a>(compiled: &'a Compiled, id: NodeId, words: &[Word]) -> Progress<'a> {
    let node = &compiled.plan.nodes[id];
    match node.standing(words) {
        Standing::Idle | Standing::Restarting => return Progress::Restarts,
        Standing::Running => {}
    }
    let mut kept = Vec::new();
    read_fields(compiled, id, Life::Run, words, |field| kept.push(field));
    match node.description.halting {
        // With no program to halt under, `restore` needs to know what this would have done.
        Halting::RunsCleanup(_) => {
            kept.push(Kept::Cleanup(Some(Cow::Borrowed(&compiled.identities().cleanups[&id]))))
        }
        Halting::Nothing | Halting::CallsHook(_) | Halting::BeginsCooldown => {}
    }
    Progress::GoesOn(kept)
}

fn read_fields<'a>(
    compiled: &'a Compiled,
    id: NodeId,
    life: Life,
    words: &[Word],
    mut keep: impl FnMut(Kept<'a>),
) {
    let node = &compiled.plan.nodes[id];
    for &(field, slot) in &node.description.fields {
        if field.life() == life
            && let Some(kept) = read(compiled, node, field, slot, words)
        {
            keep(kept);
        }
    }
}

/// Nothing if there is nothing to keep.
fn read<'a>(
    compiled: &'a Compiled,
    node: &PlanNode,
    field: Field,
    slot: Slot,
    words: &[Word],
) -> Option<Kept<'a>> {
    let own = &words[usize::from(slot)..];
    Some(match field {
        // These follow from which children run or have finished.
        Field::Position | Field::Tally(_) | Field::Furthest => return None,
        Field::Ranked | Field::Scores | Field::Ending | Field::Fresh => {
            unreachable!("{field:?} does not outlast a tick")
        }
        Field::Positions => Kept::Finished {
            succeeded: marked(node, own, runtime::SUCCEEDED),
            failed: marked(node, own, runtime::FAILED),
        },
        Field::Deadline => Kept::Deadline(int(own[0])),
        Field::Rounds => Kept::Rounds(int(own[0])),
        Field::CooldownLength => Kept::CooldownLength(int(own[0])),
        Field::CooldownEnd if int(own[0]) <= int(words[usize::from(runtime::CLOCK)]) => return None,
        Field::CooldownEnd => Kept::CooldownEnd(int(own[0])),
        Field::Shuffled => {
            let children = |places: &[u16]| {
                places.iter().map(|&place| node.children[usize::from(place)] as NodeIndex).collect()
            };
            let (tried, to_come) = runtime::read_order(own, node.children.len());
            Kept::Order { tried: children(tried), to_come: children(to_come) }
        }
        Field::Held(ty) => Kept::Held(Value::read(compiled, ty, Operand::Slot(slot), words)),
        Field::NextChild | Field::Index { is_remembered: true } if own[0] == 0 => return None,
        Field::NextChild => Kept::NextChild(node.children[own[0] as usize] as NodeIndex),
        Field::Index { .. } => Kept::Index(int(own[0])),
        Field::Length => Kept::Length(int(own[0])),
        Field::Local(local, ty) | Field::KeptLocal(local, ty) => {
            let name = &compiled.plan.declaration(&compiled.program, local).name.text;
            Kept::Local(name.into(), Value::read(compiled, ty, compiled.plan.locals[local].value, words))
        }
        Field::Data(leaf) => {
            let layout = &compiled.host.action_data[leaf.index()];
            Kept::Data(bytemuck::cast_slice(own)[..layout.bytes].to_vec(), Some(Cow::Borrowed(layout)))
        }
    })
}

fn marked(node: &PlanNode, positions: &[Word], mark: PointId) -> Vec<NodeIndex> {
    let children = node.children.iter().zip(positions).filter(|(_, position)| **position == Word::from(mark));
    children.map(|(&child, _)| child as NodeIndex).collect()
}
