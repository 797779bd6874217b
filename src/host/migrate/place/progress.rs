//! What one node has kept to its words, field by field. Nothing comes of what does not fit the node.

use foldhash::HashMap;

use super::Placer;
use crate::base::arithmetic::{Word, int};
use crate::compile::{Ending, Field, Halting, Life, PlanNode};
use crate::front::ir::{Expr, Leaf, Pace, Type, View};
use crate::host::leaves::{ActionData, Layout, ObjectType};
use crate::host::migrate::cleanup::{Step, Variable};
use crate::host::migrate::object::type_name_of_action;
use crate::host::migrate::state::{Kept, NodeIndex, Progress};
use crate::host::migrate::value::Value;
use crate::runtime::{self, Operand, PointId, Slot, Stored, Tally};

/// Of one node's children, those that run.
#[derive(Clone, Copy, Default)]
pub struct RunningChildren {
    pub count: usize,
    pub last: Option<NodeIndex>,
    /// The same of those among them that are stopping.
    pub stopping: usize,
    pub last_stopping: Option<NodeIndex>,
}

/// What an old node brings to its counterpart.
struct Source<'a> {
    kept: &'a [Kept<'a>],
    /// Those that have not been placed yet.
    locals: HashMap<&'a str, &'a Value<'a>>,
    children: RunningChildren,
    ending: Ending,
}

macro_rules! find {
    ($kept:expr, $pattern:pat => $found:expr) => {
        $kept.iter().find_map(|kept| if let $pattern = kept { Some($found) } else { None })
    };
}

impl Placer<'_> {
    /// Makes one node run.
    pub(super) fn node(
        &mut self,
        old: NodeIndex,
        progress: &Progress,
        children: RunningChildren,
    ) -> Option<()> {
        let id = self.pairing.nodes[old as usize].filter(|_| self.pairing.goes_on[old as usize])?;
        let node = &self.new.plan.nodes[id];
        let kept = match progress {
            Progress::Restarts => return None,
            Progress::HeldBack => {
                return node.held_point().map(|point| self.set(node.position, point.into()));
            }
            Progress::GoesOn(kept) => kept,
        };
        let afterwards = find!(kept, Kept::Waits(afterwards) => *afterwards);
        let ending = self.ending(node, progress.is_stopping(), afterwards, children)?;
        if let Some(point) = node.point() {
            self.set(node.position, point.into());
        }
        let mut source = Source { kept, locals: HashMap::default(), children, ending };
        for kept in kept {
            if let Kept::Local(name, value) = kept {
                source.locals.insert(name, value);
            }
        }
        for &(field, slot) in node.description.fields.iter().filter(|(field, _)| field.life() == Life::Run) {
            self.field(node, field, slot, &mut source)?;
        }
        // A save does not name a first child, which an edit may have put others before.
        if let Some(&(_, slot)) = node.description.fields.iter().find(|(field, _)| *field == Field::NextChild)
        {
            self.set(slot, self.place_among(node, children.last?)? as Word);
        }
        // A cleanup that is yet to begin must do just what the old one would have, to the same values.
        match node.description.halting {
            Halting::RunsCleanup(_) => {
                if let Some(steps) = find!(kept, Kept::Cleanup(steps) => steps)? {
                    let mut steps = steps.to_vec();
                    self.renumber(steps.iter_mut().flat_map(Step::variables_mut))?;
                    (steps == self.new.identities().cleanups[&id]).then_some(())?;
                }
            }
            Halting::BeginsSlowCleanup(_) if self.is_in_body(node, children) => {
                let mut cleanup = find!(kept, Kept::SlowCleanup(cleanup) => cleanup.clone().into_owned())?;
                self.renumber(cleanup.variables_mut())?;
                (cleanup == self.new.identities().slow_cleanups[&id]).then_some(())?;
            }
            Halting::Nothing
            | Halting::CallsHook(_)
            | Halting::BeginsCooldown
            | Halting::BeginsSlowCleanup(_) => {}
        }
        self.lost.extend(
            source.locals.into_keys().map(|name| Variable::Local { call: old, name: name.to_owned() }),
        );
        Some(())
    }

    fn field(&mut self, node: &PlanNode, field: Field, slot: Slot, source: &mut Source) -> Option<()> {
        let kept = source.kept;
        match field {
            // The running child writes it.
            Field::Position | Field::SlowPositions(_) => {}
            Field::PendingEnding => self.set(slot, source.ending.word()),
            Field::StoppingChild => {
                let place = source.children.last_stopping.and_then(|child| self.place_among(node, child));
                self.set(slot, place.map_or(0, |place| place as Word + 1));
            }
            // It will tick no more children.
            Field::Tally(_) | Field::Furthest if source.ending != Ending::Undecided => {}
            Field::Ranked | Field::Scores | Field::Ending | Field::Fresh => {
                unreachable!("{field:?} does not outlast a tick")
            }
            Field::CooldownEnd | Field::KeptLocal(..) | Field::NextChild => {
                unreachable!("{field:?} outlasts a run")
            }
            Field::Furthest => self.set(slot, self.place_among(node, source.children.last?)? as Word),
            Field::Index { .. } => self.set(slot, find!(kept, Kept::Index(index @ 0..) => *index)? as Word),
            Field::Length => self.set(slot, find!(kept, Kept::Length(length) => *length)? as Word),
            Field::Positions => {
                let (succeeded, failed) =
                    find!(kept, Kept::Finished { succeeded, failed } => (succeeded, failed))?;
                self.mark(node, succeeded, runtime::SUCCEEDED)?;
                self.mark(node, failed, runtime::FAILED)?;
            }
            Field::Tally(quorum) => {
                let tally = self.tally(node);
                if tally.succeeded as usize >= quorum.to_succeed || tally.failed as usize >= quorum.to_fail {
                    return None;
                }
                self.set(slot, tally.word());
            }
            Field::Deadline => self.set(slot, find!(kept, Kept::Deadline(time) => *time)? as Word),
            Field::Rounds => {
                let left = find!(kept, Kept::Rounds(left @ 1..) => *left)?;
                self.set(slot, most_rounds(node).min(left as Word));
            }
            Field::CooldownLength => {
                self.set(slot, find!(kept, Kept::CooldownLength(time) => *time)? as Word)
            }
            Field::Shuffled => {
                let (tried, to_come) = find!(kept, Kept::Order { tried, to_come } => (tried, to_come))?;
                self.order(node, slot, tried, source.children.last?, to_come)?;
            }
            Field::Held(ty) => {
                if !find!(kept, Kept::Held(held) => held).is_some_and(|held| self.value(held, ty, slot)) {
                    self.set(
                        slot,
                        source.children.last.and_then(|arm| self.first_pattern(node, arm)).unwrap_or(0),
                    );
                }
            }
            Field::Local(local, ty) => self.local(node, local, ty, &mut source.locals)?,
            Field::Data(leaf) => match &self.new.host.action_data[leaf.index()] {
                ActionData::Bytes(layout) => {
                    let (data, written_as) =
                        find!(kept, Kept::Data(data, layout) => (data, layout.as_deref()))?;
                    if !fits(data, written_as, layout) {
                        return None;
                    }
                    bytemuck::cast_slice_mut(&mut self.words[usize::from(slot)..])[..data.len()]
                        .copy_from_slice(data);
                }
                ActionData::Object(ty) => {
                    let handle = match *find!(kept, Kept::Object(place) => place)? {
                        Some(place) => self.object_of_action(&self.new.program.leaves[leaf], &**ty, place)?,
                        None => 0,
                    };
                    self.set(slot, handle);
                }
            },
        }
        Some(())
    }

    /// Its handle.
    fn object_of_action(&self, action: &Leaf, ty: &dyn ObjectType, place: u32) -> Option<Word> {
        let saved = self
            .state
            .objects
            .get(place as usize)
            .filter(|it| it.type_name == type_name_of_action(action))?;
        self.store.make_room(self.words);
        self.store.add(Stored::Object(saved.revive(ty)?))
    }

    /// To those of the new program. Nothing if one has lost its value.
    fn renumber<'v>(&self, variables: impl Iterator<Item = &'v mut Variable>) -> Option<()> {
        for variable in variables {
            if self.lost.contains(variable) {
                return None;
            }
            match variable {
                Variable::Global(index) => *index = (*self.pairing.variables.get(*index as usize)?)? as u32,
                Variable::Local { call, .. } => *call = self.pairing.nodes[*call as usize]? as NodeIndex,
            }
        }
        Some(())
    }

    /// A new local takes its first value if that is a constant. Any other needs the call to start again.
    fn local(
        &mut self,
        call: &PlanNode,
        local: usize,
        ty: Type,
        unplaced: &mut HashMap<&str, &Value>,
    ) -> Option<()> {
        let plan = &self.new.plan;
        let name = plan.declaration(&self.new.program, local).name.text.as_str();
        if let Operand::Slot(slot) = plan.locals[local].value
            && !unplaced.get(name).is_some_and(|value| self.value(value, ty, slot))
        {
            let View::Scope { locals, values, .. } = call.view() else { return None };
            self.set(slot, values[locals.binary_search(&local).ok()?].as_constant()?);
        } else {
            unplaced.remove(name);
        }
        Some(())
    }

    /// Of the arm of a `match` that an old node has become.
    fn first_pattern(&self, node: &PlanNode, arm: NodeIndex) -> Option<Word> {
        let View::Match(matching) = node.view() else { return None };
        matching.patterns[self.place_among(node, arm)?].as_ref()?.first().copied()
    }

    /// Children that are new come last.
    fn order(
        &mut self,
        node: &PlanNode,
        slot: Slot,
        tried: &[NodeIndex],
        running: NodeIndex,
        to_come: &[NodeIndex],
    ) -> Option<()> {
        let running = self.place_among(node, running)?;
        let (mut order, mut is_listed) = (Vec::new(), vec![false; node.children.len()]);
        let mut list = |place: usize| {
            if !std::mem::replace(&mut is_listed[place], true) {
                order.push(place as u16);
            }
            order.len()
        };
        for place in tried.iter().filter_map(|&child| self.place_among(node, child)) {
            if place != running {
                list(place);
            }
        }
        let cursor = list(running);
        for place in
            to_come.iter().filter_map(|&child| self.place_among(node, child)).chain(0..node.children.len())
        {
            list(place);
        }
        runtime::write_order(&mut self.words[usize::from(slot)..], cursor, &order);
        Some(())
    }

    /// Those that are left of a `parallel`'s finished children. Children that are new start on the next tick.
    fn mark(&mut self, node: &PlanNode, finished: &[NodeIndex], mark: PointId) -> Option<()> {
        for &child in finished {
            let Some(place) = self.place_among(node, child) else { continue };
            let position = self.new.plan.nodes[node.children[place]].position;
            if self.state.entry_of(child).is_some()
                || self.words[usize::from(position)] != Word::from(runtime::IDLE)
            {
                return None;
            }
            self.set(position, mark.into());
        }
        Some(())
    }

    fn tally(&self, node: &PlanNode) -> Tally {
        let positions = &self.words[usize::from(node.slot(Field::Positions))..][..node.children.len()];
        let count =
            |mark: PointId| positions.iter().filter(|&&position| position == Word::from(mark)).count() as u32;
        Tally { succeeded: count(runtime::SUCCEEDED), failed: count(runtime::FAILED) }
    }

    /// Which child of `parent` an old node has become.
    pub(super) fn place_among(&self, parent: &PlanNode, child: NodeIndex) -> Option<usize> {
        parent.children.binary_search(&self.pairing.nodes[child as usize]?).ok()
    }
}

/// Those that may all go in one tick are limited by the program's size, whatever was left of another count.
fn most_rounds(node: &PlanNode) -> Word {
    if let View::Rounds(rounds) = node.view()
        && rounds.pace == Pace::AtOnce
    {
        return rounds.count.and_then(Expr::as_constant).map_or(1, |count| int(count).max(1) as Word);
    }
    Word::MAX
}

/// Whether an action's data means the same under its new layout.
fn fits(data: &[u8], written_as: Option<&Layout>, layout: &Layout) -> bool {
    if written_as.is_some() {
        return layout.can_read(data, written_as);
    }
    data.len() == layout.bytes.next_multiple_of(8) && data[layout.bytes..].iter().all(|&byte| byte == 0)
}
