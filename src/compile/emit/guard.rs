//! A `while` that is a whole branch of a reactive node.
//!
//! That node comes to the branch on every tick anyway. So the `while` tests its condition first,
//! and only then looks whether its body is running. A branch that is passed over costs one instruction.

use super::{Emitter, Exits};
use crate::compile::assembler::Label;
use crate::compile::{NodeId, PlanNode};
use crate::runtime::{self, Op, Points};

/// In traced code, the position holds this while the guard halts its own body.
const HALTS_ITS_BODY: Points = Points { first: runtime::FAILED, count: 1 };

/// What a reactive node asks of the guard of the branch at hand.
#[derive(Clone, Copy, Default)]
pub enum NextGuard {
    #[default]
    Plain,
    /// To bind this where it looks at its condition.
    LooksAt(Label),
    /// The running child may still be in its position. This sets it aside.
    Displaces(Op),
    /// It is there, and this halts it if it is another's. The body needs no rejoining.
    TakesOver(Option<Op>),
}

impl Emitter<'_> {
    /// At the top of the `branch`. Entering the nodes down to its `guard` again does nothing, but an observer would hear of it.
    pub(super) fn skip_to_guard(&mut self, branch: &PlanNode, guard: NodeId) {
        if self.is_traced() {
            let (body, target) = (&self.plan.nodes[self.plan.nodes[guard].children[0]], self.out.label());
            self.out.push(Op::JumpIfDisplaced { points: body.points, target });
            self.out.push(Op::Rejoin { position: branch.position, points: branch.points });
            self.next_guard = NextGuard::LooksAt(target);
        }
    }

    pub(super) fn branch_guard(&mut self, node: &PlanNode, if_unmet: Label, exits: Exits) {
        let (body, [unmet, done]) = (node.children[0], [(); 2].map(|()| self.out.label()));
        let PlanNode { position, points, .. } = self.plan.nodes[body];
        let (asked, mark) = (std::mem::take(&mut self.next_guard), |point| Op::Mark { position, point });
        if let NextGuard::LooksAt(looks) = asked {
            self.out.bind(looks);
        }
        self.branch(&node.exprs[0], false, unmet);
        let mut inner = Exits { halted: self.after_halting_body(node, exits), ..exits };
        let rejoin = Op::Rejoin { position, points };
        let (entering, halt) = match asked {
            NextGuard::Plain | NextGuard::LooksAt(_) => (vec![rejoin], Op::Dismiss { points }),
            NextGuard::Displaces(displace) => (vec![displace, rejoin], Op::Abandon { position, points }),
            NextGuard::TakesOver(halt) => (Vec::from_iter(halt), Op::Halt { position, points }),
        };
        self.out.extend(entering);
        if let NextGuard::Displaces(_) | NextGuard::TakesOver(_) = asked {
            // A body that has failed leaves its point behind, which a later branch would take for the running child's.
            inner.failure = self.out.aside([mark(runtime::IDLE)], Op::Jump { target: exits.failure });
        }
        self.node(body, inner);
        self.out.jump(done);
        self.out.bind(unmet);
        if self.is_traced() {
            self.out.extend([mark(HALTS_ITS_BODY.first), halt, mark(runtime::IDLE)]);
        } else if node.halt_matters {
            self.out.push(halt);
        }
        self.out.jump(if_unmet);
        self.out.bind(done);
    }

    /// A guard that halts its body is not halted itself, though only an observer could tell.
    fn after_halting_body(&mut self, node: &PlanNode, exits: Exits) -> Label {
        if !self.is_traced() {
            return exits.halted;
        }
        let position = node.position;
        let by_another = Op::JumpIfAt { when: false, position, points: HALTS_ITS_BODY, target: exits.halted };
        self.out.aside([by_another], Op::Return { position })
    }
}
