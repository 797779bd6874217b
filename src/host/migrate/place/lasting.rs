//! What nodes keep whether they run or not, to their words.

use super::Placer;
use crate::base::arithmetic::Word;
use crate::compile::{Field, Life, PlanNode};
use crate::host::migrate::cleanup::Variable;
use crate::host::migrate::state::{Kept, NodeIndex};
use crate::runtime::Slot;

/// The old nodes of which something has no place. Locals are among the placer's lost variables.
#[derive(Default)]
pub struct Dropped {
    pub cooldowns: Vec<NodeIndex>,
    pub memories: Vec<NodeIndex>,
}

impl Placer<'_> {
    pub(super) fn all_lasting(&mut self) -> Dropped {
        let mut dropped = Dropped::default();
        for &(old, ref kept) in &self.state.lasting {
            let heir = self.pairing.heir(old).map(|id| &self.new.plan.nodes[id]);
            if heir.is_some_and(|node| self.lasting(old, node, kept)) {
                continue;
            }
            if let Kept::Local(name, _) = kept {
                self.lost.insert(Variable::Local { call: old, name: name.to_string() });
            } else if let Kept::CooldownEnd(_) = kept {
                dropped.cooldowns.push(old);
            } else {
                dropped.memories.push(old);
            }
        }
        dropped
    }

    /// Whether one of the node's fields takes it.
    fn lasting(&mut self, old: NodeIndex, node: &PlanNode, kept: &Kept) -> bool {
        let mut fields = node.description.fields.iter().filter(|(field, _)| field.life() == Life::Agent);
        fields.any(|&(field, slot)| self.lasting_field(old, node, field, slot, kept))
    }

    fn lasting_field(
        &mut self,
        old: NodeIndex,
        node: &PlanNode,
        field: Field,
        slot: Slot,
        kept: &Kept,
    ) -> bool {
        match (field, kept) {
            // Several may have become one.
            (Field::CooldownEnd, &Kept::CooldownEnd(end)) => {
                self.set(slot, end.max(self.words[usize::from(slot)] as i64) as Word)
            }
            (Field::KeptLocal(local, ty), Kept::Local(name, value)) => {
                let declared = self.new.plan.declaration(&self.new.program, local);
                return declared.name.text == *name && self.value(value, ty, slot);
            }
            (Field::NextChild, &Kept::NextChild(child)) => match self.remembered_place(old, node, child) {
                Some(place) => self.set(slot, place as Word),
                None => return false,
            },
            (Field::Index { .. }, &Kept::Index(index @ 0..)) => self.set(slot, index as Word),
            _ => return false,
        }
        true
    }

    fn remembered_place(&self, old: NodeIndex, node: &PlanNode, child: NodeIndex) -> Option<usize> {
        if self.pairing.nodes[old as usize].is_some() {
            return self.place_among(node, child);
        }
        // It was found by its text, so its children are the same.
        let earlier = self.old.nodes.get(old as usize + 1..child as usize)?;
        Some(earlier.iter().filter(|it| it.parent == old).count())
            .filter(|&place| place < node.children.len())
    }
}
