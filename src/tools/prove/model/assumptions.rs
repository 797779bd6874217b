//! A block's assumptions, taken apart.

use foldhash::HashMap;

use crate::base::Status;
use crate::front::ir::{Expr, ExprKind, Id, Leaf, Program, Proof, Question};

#[derive(Default)]
pub struct Assumptions {
    /// Each can be left out by itself, where it has no bearing.
    pub conditions: Vec<Expr>,
    /// What is said by `not failed(walk)` and `not succeeded(walk)`, so that no search tries the rest.
    answers: HashMap<Id<Leaf>, Answers>,
}

/// Those that something can give. Running is ruled out only for nodes that cannot run.
#[derive(Clone, Copy)]
pub struct Answers {
    pub success: bool,
    pub running: bool,
    pub failure: bool,
}

impl Answers {
    pub const ANY: Answers = Answers { success: true, running: true, failure: true };

    /// A counterexample has the earlier ones where it can.
    pub fn list(self) -> impl Iterator<Item = Status> + Clone {
        let all = [
            (self.success, Status::Success),
            (self.running, Status::Running),
            (self.failure, Status::Failure),
        ];
        all.into_iter().filter_map(|(is_possible, status)| is_possible.then_some(status))
    }

    pub fn inverted(self) -> Answers {
        Answers { success: self.failure, failure: self.success, ..self }
    }
}

impl Assumptions {
    pub fn of(program: &Program, proof: &Proof) -> Assumptions {
        let (mut assumptions, mut pending) =
            (Assumptions::default(), Vec::from_iter(proof.assumptions.iter().rev()));
        while let Some(condition) = pending.pop() {
            let denied = match (&condition.kind, &condition.operands[..]) {
                (ExprKind::All, parts) => {
                    pending.extend(parts.iter().rev());
                    continue;
                }
                (ExprKind::Not, [Expr { kind: ExprKind::Input(input), .. }]) => program.questions.get(input),
                _ => None,
            };
            match denied {
                Some(&(Question::Failed, action)) => assumptions.of_action(action).failure = false,
                Some(&(Question::Succeeded, action)) => assumptions.of_action(action).success = false,
                _ => assumptions.conditions.push(condition.clone()),
            }
        }
        assumptions
    }

    fn of_action(&mut self, action: Id<Leaf>) -> &mut Answers {
        self.answers.entry(action).or_insert(Answers::ANY)
    }

    pub fn answers(&self, action: Id<Leaf>) -> Answers {
        self.answers.get(&action).copied().unwrap_or(Answers::ANY)
    }
}
