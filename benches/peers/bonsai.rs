//! The tree workloads in bonsai-bt.
//!
//! It has no reactive choice that keeps a branch's progress, so each guarded branch races against
//! an action that runs while that branch is the chosen one. The choice is made once a tick.

use bonsai_bt::{ActionArgs, BT, Behavior, Event, Status};

use crate::hand::npc_branch;
use crate::npc::Npc;
use crate::trees::{Frame, Leaf, Tree, Workload, one_by_one, threshold};

#[derive(Clone)]
enum Action {
    Leaf(Leaf),
    WhileChosen(usize),
}

fn behavior(tree: &Tree) -> Behavior<Action> {
    let all = |children: &[Tree]| children.iter().map(behavior).collect();
    match tree {
        Tree::Leaf(leaf) => Behavior::Action(Action::Leaf(*leaf)),
        Tree::Sequence(children) => Behavior::Sequence(all(children)),
        Tree::Selector(children) => Behavior::Select(all(children)),
        Tree::Guarded(branches) => {
            let race = |(index, (_, body)): (usize, &(_, Vec<Tree>))| {
                Behavior::Race(vec![
                    Behavior::Action(Action::WhileChosen(index)),
                    Behavior::Sequence(all(body)),
                ])
            };
            Behavior::Select(branches.iter().enumerate().map(race).collect())
        }
    }
}

pub fn frame(workload: Workload, count: usize) -> Frame {
    let (behavior, event) = (behavior(&workload.tree()), Event::zero_dt_args());
    one_by_one(workload, (0..count).map(|_| BT::new(behavior.clone(), ())).collect(), move |tree, npc| {
        let chosen = if workload == Workload::Npc { npc_branch(&crate::hand::Inlined, npc) } else { None };
        // A switch to an earlier branch fails the selector, which must then start over.
        for _ in 0..2 {
            let status = tree
                .tick(&event, &mut |call: ActionArgs<Event, Action>, _| (act(call.action, npc, chosen), 0.0));
            if !matches!(status, Some((Status::Running, _))) {
                tree.reset_bt();
            }
            if !matches!(status, Some((Status::Failure, _))) || chosen.is_none() {
                break;
            }
        }
    })
}

fn act(action: &Action, npc: &mut Npc, chosen: Option<usize>) -> Status {
    let (holds, when_true, when_false) = match *action {
        Action::WhileChosen(branch) => (chosen == Some(branch), Status::Running, Status::Failure),
        Action::Leaf(Leaf::Above(slot, k)) => {
            (npc.above(slot, threshold(k)), Status::Success, Status::Failure)
        }
        Action::Leaf(Leaf::Below(slot, k)) => {
            (npc.below(slot, threshold(k)), Status::Success, Status::Failure)
        }
        Action::Leaf(Leaf::Work(id, ticks)) => (npc.work(id, ticks), Status::Success, Status::Running),
        Action::Leaf(leaf @ (Leaf::Instant(id) | Leaf::Forever(id))) => {
            npc.mix(id);
            (matches!(leaf, Leaf::Instant(_)), Status::Success, Status::Running)
        }
    };
    if holds { when_true } else { when_false }
}
