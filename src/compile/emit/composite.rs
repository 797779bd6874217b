//! Nodes that try their children one after another.

use super::{Emitter, Exits};
use crate::base::arithmetic::Word;
use crate::compile::assembler::Label;
use crate::compile::{Field, NodeId, PlanNode};
use crate::runtime::{Op, Slot};

impl Emitter<'_> {
    /// A plain sequence or selector is only jumps.
    pub(super) fn in_turn(&mut self, children: &[NodeId], selects: bool, exits: Exits) {
        let succeeded = self.out.label();
        for &child in children {
            self.child_in_turn(child, selects, succeeded, exits);
        }
        self.end_turns(selects, succeeded, exits);
    }

    /// Runs off the bottom if the next child is to be tried.
    pub(super) fn child_in_turn(&mut self, child: NodeId, selects: bool, succeeded: Label, exits: Exits) {
        if !selects {
            return self.node(child, exits);
        }
        let next = self.out.label();
        self.node(child, Exits { failure: next, ..exits });
        self.out.jump(succeeded);
        self.out.bind(next);
    }

    /// After the last child.
    pub(super) fn end_turns(&mut self, selects: bool, succeeded: Label, exits: Exits) {
        if selects {
            self.out.jump(exits.failure);
        }
        self.out.bind(succeeded);
    }

    pub(super) fn remembering(&mut self, node: &PlanNode, children: &[NodeId], exits: Exits) {
        let (next, starts) = (node.slot(Field::NextChild), self.labels(children.len()));
        self.out.switch(next, &starts);
        for (place, (&child, start)) in children.iter().zip(starts).enumerate() {
            self.out.bind(start);
            self.node(child, exits);
            self.out.push(Op::Set { to: next, value: ((place + 1) % children.len()) as Word });
        }
    }

    pub(super) fn shuffled(&mut self, node: &PlanNode, children: &[NodeId], selects: bool, exits: Exits) {
        let at = node.slot(Field::Shuffled);
        self.out.push(Op::Shuffle { at, count: children.len() as u16 });
        self.in_order(node, children, at, selects, exits);
    }

    /// Tries the children in the order that is stored at `at`.
    pub(super) fn in_order(
        &mut self,
        node: &PlanNode,
        children: &[NodeId],
        at: Slot,
        selects: bool,
        exits: Exits,
    ) {
        let starts = self.labels(children.len());
        let [succeeded, exhausted] = [(); 2].map(|()| self.out.label());
        let (next, to) = (self.out.here(), self.temporary(1));
        self.out.push(Op::Next { to, at, count: starts.len() as u16 });
        self.out.switch(to, &starts);
        self.out.jump(exhausted);
        for (place, start) in starts.into_iter().enumerate() {
            self.out.bind(start);
            if node.supervises() {
                self.branch_in_turn(node, place, selects, succeeded, exits);
            } else {
                self.child_in_turn(children[place], selects, succeeded, exits);
            }
            self.out.jump(next);
        }
        self.out.bind(exhausted);
        self.end_turns(selects, succeeded, exits);
    }
}
