//! How far an agent's nodes have come: what is left of their times and counts.

use super::Moment;
use super::format::Progress;
use crate::base::arithmetic::int;
use crate::compile::{Field, NodeId, Standing};
use crate::runtime::{self, PointId, Slot};

impl Moment<'_> {
    /// Of each node that runs, and of each that keeps something until it next does.
    pub(super) fn progress(self) -> Vec<(NodeId, Progress)> {
        let (plan, mut found) = (&self.compiled.plan, Vec::new());
        for (id, _) in plan.running(0, self.words) {
            let node = &plan.nodes[id];
            match node.standing(self.words) {
                Standing::Idle | Standing::Restarting => {}
                Standing::HeldBack => found.push((id, Progress::HeldBack)),
                Standing::Running => {
                    found.extend(plan.is_stopping(id, self.words).then_some((id, Progress::Stopping)));
                    let fields = node.description.fields.iter();
                    found.extend(
                        fields.filter_map(|&(field, slot)| Some((id, self.of_running(id, field, slot)?))),
                    );
                }
            }
        }
        let lasting = self.compiled.lasting_fields().iter();
        found.extend(lasting.filter_map(|&(id, field, slot)| Some((id, self.of_lasting(field, slot)?))));
        found
    }

    fn of_running(self, id: NodeId, field: Field, slot: Slot) -> Option<Progress> {
        let (node, word) = (&self.compiled.plan.nodes[id], |slot: Slot| self.words[usize::from(slot)]);
        match field {
            Field::Deadline => Some(Progress::TimeLeft(self.time_until(slot))),
            Field::Rounds => Some(Progress::RoundsLeft(word(slot))),
            Field::Index { .. } => {
                Some(Progress::Element { index: word(slot), length: word(node.slot(Field::Length)) })
            }
            Field::Tally(_) => {
                let positions = || (node.slot(Field::Positions)..).take(node.children.len());
                let count =
                    |mark| positions().filter(|&position| word(position) as PointId == mark).count() as u32;
                Some(Progress::Finished {
                    succeeded: count(runtime::SUCCEEDED),
                    failed: count(runtime::FAILED),
                })
            }
            // These show in which children run, in variables, or among the lasting fields.
            Field::Position
            | Field::Positions
            | Field::SlowPositions(_)
            | Field::StoppingChild
            | Field::CooldownLength
            | Field::CooldownEnd
            | Field::Shuffled
            | Field::Ranked
            | Field::Scores
            | Field::Held(_)
            | Field::Local(..)
            | Field::KeptLocal(..)
            | Field::NextChild
            | Field::Furthest
            | Field::Length
            | Field::Fresh
            | Field::Data(_)
            | Field::Ending
            | Field::PendingEnding => None,
        }
    }

    fn of_lasting(self, field: Field, slot: Slot) -> Option<Progress> {
        if field == Field::CooldownEnd {
            return Some(self.time_until(slot)).filter(|&left| left > 0).map(Progress::TimeLeft);
        }
        let is_place = matches!(field, Field::NextChild | Field::Index { .. });
        Some(self.words[usize::from(slot)]).filter(|&place| is_place && place > 0).map(Progress::Remembers)
    }

    fn time_until(self, slot: Slot) -> u64 {
        let [end, now] = [slot, runtime::CLOCK].map(|slot| int(self.words[usize::from(slot)]));
        end.saturating_sub(now).max(0) as u64
    }
}
