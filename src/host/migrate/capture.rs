//! An agent's words to its [`State`], field by field. Nodes are numbered as in the plan.

use std::borrow::Cow;
use std::collections::VecDeque;

use foldhash::HashMap;

use super::object::{SavedObject, type_name_of_action};
use super::state::{Afterwards, Kept, NodeIndex, Progress, State, Waiting};
use super::value::Value;
use crate::base::arithmetic::{Word, int};
use crate::compile::{Ending, Field, Halting, Life, NodeId, PlanNode, Standing};
use crate::front::ir::{Event, NodeKind, Type};
use crate::host::behavior::Compiled;
use crate::host::leaves::ActionData;
use crate::runtime::{self, Object, Operand, PointId, Queue, Slot, Store, Stored};

pub fn capture<'a>(compiled: &'a Compiled, words: &[Word], store: &Store) -> State<'a> {
    let Compiled { program, plan, .. } = compiled;
    let mut reader = Reader { compiled, words, store, objects: Vec::new(), places: HashMap::default() };
    let at = |slot: Slot| words[usize::from(slot)];
    let variables = (program.variables.iter().zip(&plan.globals))
        .map(|((_, variable), &slot)| reader.value(variable.ty, Operand::Slot(slot)))
        .collect();
    let queues =
        plan.queues.iter().map(|(event, queue)| reader.waiting(&program.events[*event], queue)).collect();
    let mut lasting = Vec::new();
    for &id in &compiled.identities().lasting {
        reader.fields(id, Life::Agent, |kept| lasting.push((id as NodeIndex, kept)));
    }
    let running = plan.running(0, words).into_iter();
    State {
        clock: int(at(runtime::CLOCK)),
        seed: at(runtime::SEED),
        draws: at(runtime::DRAWS),
        variables,
        queues,
        lasting,
        running: running.map(|(id, _)| (id as NodeIndex, reader.progress(id))).collect(),
        objects: reader.objects,
    }
}

struct Reader<'a, 'agent> {
    compiled: &'a Compiled,
    words: &'agent [Word],
    store: &'agent Store,
    /// In the order in which they are met, so that agents that are alike save alike.
    objects: Vec<SavedObject>,
    /// Among those, by handle and type name.
    places: HashMap<(Word, String), u32>,
}

impl<'a> Reader<'a, '_> {
    fn value(&mut self, ty: Type, operand: Operand) -> Value<'a> {
        let (compiled, word) = (self.compiled, operand.get(self.words));
        if compiled.is_stored(ty) {
            match self.store.get(word) {
                Some(Stored::Text(text)) => return Value::String(text.to_string().into()),
                Some(Stored::Object(object)) => {
                    return Value::Object(self.place(word, &compiled.program.type_name(ty), object));
                }
                None => {}
            }
        }
        let mut value = Value::of(&compiled.program, ty, word);
        if let (Value::Host { bytes, .. }, Some(layout)) = (&mut value, compiled.layout(ty)) {
            *bytes = compiled.bytes_of(ty, operand, self.words);
            layout.settle_nans(bytes.as_deref_mut().unwrap_or_default());
        }
        value
    }

    fn place(&mut self, handle: Word, type_name: &str, object: Object) -> u32 {
        *self.places.entry((handle, type_name.to_owned())).or_insert_with(|| {
            self.objects.push(SavedObject::new(type_name, object));
            self.objects.len() as u32 - 1
        })
    }

    fn waiting(&mut self, event: &Event, queue: &Queue) -> VecDeque<Waiting<'a>> {
        let (mut waiting, words) = (VecDeque::new(), self.words);
        for age_rank in 0..queue.len(words) {
            let (mut slot, mut values) = (queue.values(words, age_rank).start, Vec::new());
            for parameter in event.parameters.iter() {
                values.push(self.value(parameter.ty, Operand::Slot(slot as Slot)));
                slot += self.compiled.target.width(parameter.ty);
            }
            waiting.push_back(Waiting { since: queue.since(words, age_rank), values });
        }
        waiting
    }

    fn progress(&mut self, id: NodeId) -> Progress<'a> {
        let (compiled, node) = (self.compiled, &self.compiled.plan.nodes[id]);
        match node.standing(self.words) {
            Standing::Idle | Standing::Restarting => return Progress::Restarts,
            Standing::HeldBack => return Progress::HeldBack,
            Standing::Running => {}
        }
        let mut kept = Vec::new();
        self.fields(id, Life::Run, |field| kept.push(field));
        match node.description.halting {
            // With no program to halt under, `restore` needs to know what this would have done.
            Halting::RunsCleanup(_) => {
                kept.push(Kept::Cleanup(Some(Cow::Borrowed(&compiled.identities().cleanups[&id]))))
            }
            Halting::BeginsSlowCleanup(_)
                if compiled.plan.nodes[node.children[0]].standing(self.words) != Standing::Idle =>
            {
                kept.push(Kept::SlowCleanup(Cow::Borrowed(&compiled.identities().slow_cleanups[&id])))
            }
            Halting::Nothing
            | Halting::CallsHook(_)
            | Halting::BeginsCooldown
            | Halting::BeginsSlowCleanup(_) => {}
        }
        if node.is_slow && compiled.plan.is_stopping(id, self.words) {
            kept.push(Kept::Stopping);
        }
        Progress::GoesOn(kept)
    }

    fn fields(&mut self, id: NodeId, life: Life, mut keep: impl FnMut(Kept<'a>)) {
        let node = &self.compiled.plan.nodes[id];
        for &(field, slot) in &node.description.fields {
            if field.life() == life
                && let Some(kept) = self.field(node, field, slot)
            {
                keep(kept);
            }
        }
    }

    /// Nothing if there is nothing to keep.
    fn field(&mut self, node: &PlanNode, field: Field, slot: Slot) -> Option<Kept<'a>> {
        let (compiled, words) = (self.compiled, self.words);
        let own = &words[usize::from(slot)..];
        Some(match field {
            // These follow from which children run, are stopping or have finished.
            Field::Position
            | Field::SlowPositions(_)
            | Field::StoppingChild
            | Field::Tally(_)
            | Field::Furthest => return None,
            Field::PendingEnding => Kept::Waits(match Ending::of(own[0]) {
                Ending::Undecided | Ending::Halted | Ending::HaltedAlone => return None,
                Ending::Succeeded => Afterwards::Succeeds,
                Ending::Failed => Afterwards::Fails,
                Ending::GoesOn(link) if matches!(node.kind, NodeKind::Choice(_)) => {
                    Afterwards::LooksAgain(node.children[link] as NodeIndex)
                }
                Ending::GoesOn(_) => Afterwards::GoesOn,
            }),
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
            Field::Held(ty) => Kept::Held(self.value(ty, Operand::Slot(slot))),
            Field::NextChild | Field::Index { is_remembered: true } if own[0] == 0 => return None,
            Field::NextChild => Kept::NextChild(node.children[own[0] as usize] as NodeIndex),
            Field::Index { .. } => Kept::Index(int(own[0])),
            Field::Length => Kept::Length(int(own[0])),
            Field::Local(local, ty) | Field::KeptLocal(local, ty) => {
                let name = &compiled.plan.declaration(&compiled.program, local).name.text;
                Kept::Local(name.into(), self.value(ty, compiled.plan.locals[local].value))
            }
            Field::Data(leaf) => match &compiled.host.action_data[leaf.index()] {
                ActionData::Bytes(layout) => Kept::Data(
                    bytemuck::cast_slice(own)[..layout.bytes].to_vec(),
                    Some(Cow::Borrowed(layout)),
                ),
                ActionData::Object(_) => Kept::Object(match self.store.get(own[0]) {
                    Some(Stored::Object(object)) => {
                        Some(self.place(own[0], &type_name_of_action(&compiled.program.leaves[leaf]), object))
                    }
                    Some(Stored::Text(_)) | None => None,
                }),
            },
        })
    }
}

fn marked(node: &PlanNode, positions: &[Word], mark: PointId) -> Vec<NodeIndex> {
    let children = node.children.iter().zip(positions).filter(|(_, position)| **position == Word::from(mark));
    children.map(|(&child, _)| child as NodeIndex).collect()
}
