//! Works out each node's traits from those of what is inside it.

use super::tree::{Composite, Guard, Hook, Kind, Loop, Node, Status, Traits, Tree};
use crate::base::limits;

/// The most that one loop is written out to: the first of these with which all trees fit.
const EAGER_SIZES: [u64; 3] = [50_000, 5_000, 500];

/// `order` has each tree before all that it uses.
pub fn survey(trees: &mut [Tree], order: &[usize]) {
    let mut of_trees = vec![Traits::default(); trees.len()];
    for eager_size in EAGER_SIZES {
        for &tree in order.iter().rev() {
            visit(&mut trees[tree].root, &of_trees, eager_size);
            of_trees[tree] = trees[tree].root.traits;
        }
        if of_trees.iter().all(|traits| traits.size <= limits::EXPANDED_SIZE) {
            break;
        }
    }
}

fn visit(node: &mut Node, of_trees: &[Traits], eager_size: u64) {
    node.children.iter_mut().for_each(|child| visit(child, of_trees, eager_size));
    let inside: Vec<Traits> = node
        .children
        .iter()
        .map(|child| child.traits)
        .chain(node.subtree().map(|tree| of_trees[tree]))
        .collect();
    let skip = |traits: &[Traits]| traits.iter().any(|traits| traits.skips);
    let skips_within = match node.kind {
        Kind::Composite(Composite::Nonblocking) => false,
        Kind::Composite(_) => inside.iter().all(|traits| traits.skips),
        Kind::IfThenElse | Kind::WhileDoElse => skip(&inside[1..]),
        Kind::Loop(_) => inside[0].skips,
        Kind::Each { if_empty } => if_empty == Status::Skipped,
        Kind::RunOnce { then_skips } => then_skips,
        Kind::Precondition { otherwise, .. } | Kind::Updated { otherwise } => {
            otherwise == Status::Skipped || skip(&inside)
        }
        Kind::Subtree { .. } | Kind::Switch | Kind::Inverter | Kind::Force(_) => skip(&inside),
        Kind::Delay
        | Kind::Timeout
        | Kind::GoalUpdater
        | Kind::Controller(_)
        | Kind::PathLongerOnApproach => skip(&inside),
        _ => false,
    };
    let waits = match node.kind {
        Kind::Call => !node.is_condition,
        Kind::Sleep
        | Kind::Delay
        | Kind::KeepRunningUntilFailure
        | Kind::Each { .. }
        | Kind::Controller(_) => true,
        Kind::Loop(_) => rounds(node).is_none(),
        Kind::Precondition { otherwise, .. } | Kind::Updated { otherwise } => otherwise == Status::Running,
        _ => false,
    };
    // With some to spare, for the nodes that stand for one of theirs and for defaults.
    let own = 8 + node.ports.len() + node.scripts().map(|script| 4 + script.terms().count()).sum::<usize>();
    let round = inside.iter().fold(own as u64, |size, traits| size.saturating_add(traits.size));
    let written_out = round.saturating_mul(match node.kind {
        Kind::Each { .. } => node.operands.len().max(1) as u64,
        _ => rounds(node).unwrap_or(1).max(1) as u64,
    });
    let is_paced = written_out > eager_size && rounds(node).is_some_and(|rounds| rounds > 1);
    node.traits = Traits {
        skips: skips_within
            || node.guards.iter().any(|(guard, _)| matches!(guard, Guard::SkipIf | Guard::While)),
        skips_within,
        runs: waits || is_paced || inside.iter().any(|traits| traits.runs),
        watches_halt: node.hook(Hook::OnHalted).is_some()
            || node.kind == Kind::TryCatch { catches_halt: true }
            || inside.iter().any(|traits| traits.watches_halt),
        size: if is_paced { round } else { written_out },
        is_paced,
    };
}

/// Of a loop whose count is a constant, and not the -1 that means for ever.
pub fn rounds(node: &Node) -> Option<i64> {
    match node.kind {
        Kind::Loop(Loop::Recovery) => node.operands[0].constant().map(|retries| retries.saturating_add(1)),
        Kind::Loop(_) => node.operands[0].constant().filter(|&count| count != -1),
        _ => None,
    }
}
