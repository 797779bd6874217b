//! After a guard that does not hold comes the halt of its body, which mostly finds nothing to halt.
//! The guard's own step looks for that, and so passes over a step.

use crate::base::arithmetic::Word;
use crate::runtime::{Bytecode, Displaced, Flow, Op, Pc, Points, Slot, point_in};

#[derive(Clone, Copy)]
pub struct Lookout {
    position: Slot,
    points: Points,
    pub halt: Pc,
}

impl Lookout {
    /// For a test of an input that leads to `unmet` if it does not hold.
    pub fn after(test: Op, unmet: Pc, code: &Bytecode) -> Option<Lookout> {
        match (test, code.ops[unmet as usize]) {
            (Op::JumpIfInput { .. }, Op::Halt { position, points } | Op::Abandon { position, points }) => {
                Some(Lookout { position, points, halt: unmet })
            }
            _ => None,
        }
    }

    /// Here the next instruction is the one after the halt.
    #[inline(always)]
    pub fn flow(self, words: &[Word], displaced: Displaced) -> Flow {
        if self.points.contains(point_in(words, self.position)) || displaced != Displaced::NONE {
            std::hint::cold_path();
            return Flow::Jump(self.halt);
        }
        Flow::Next
    }
}
