//! A plan without what a slice leaves out. What stands in for that can do all that it can, and perhaps more.
//!
//! It is made of the language's own nodes, so the compiler needs to know nothing of it.

use foldhash::HashMap;

use super::relevance::may_lack_value;
use super::{Answers, Assumptions, Slice, Subject};
use crate::compile::{self, Children, NodeId, Plan, PlanNode};
use crate::front::ir::{Composite, Decorator, Expr, Id, Leaf, NodeKind, Pace, Program, Quorum, Type, View};

/// Also gives what each action that stands in can answer.
pub fn cut(subject: &Subject, plan: &Plan, slice: &Slice) -> (Plan, HashMap<NodeId, Answers>) {
    let (answers, any_action) =
        (answers(subject.program, plan, &subject.assumptions), subject.proof.any_action);
    let mut cutter =
        Cutter { slice, plan, answers, any_action, nodes: Vec::new(), stand_ins: HashMap::default() };
    cutter.copy(0, false);
    let kept = plan.probes.iter().enumerate().filter(|&(place, _)| slice.is_kept.get(place) != Some(&false));
    let mut smaller = Plan {
        nodes: cutter.nodes,
        locals: plan.locals.clone(),
        probes: kept.map(|(_, probe)| probe.clone()).collect(),
        events: plan.events.clone(),
        span: plan.span,
        ..Plan::default()
    };
    compile::survey(&mut smaller);
    (smaller, cutter.stand_ins)
}

/// Of children that must all succeed.
fn all_of(children: impl Iterator<Item = Answers>) -> Answers {
    children.fold(Answers { success: true, running: false, failure: false }, |all, child| Answers {
        success: all.success && child.success,
        running: all.running || child.running,
        failure: all.failure || child.failure,
    })
}

/// Of some of a node's children together, as that node sees them.
fn together(node: &PlanNode, children: impl Iterator<Item = Answers>) -> Answers {
    match node.view() {
        View::Body(_) | View::Composite(Composite { selects: false, .. }, _) => all_of(children),
        View::Composite(..) => all_of(children.map(Answers::inverted)).inverted(),
        View::Parallel(Quorum { to_succeed, .. }, all) if to_succeed == all.len() => all_of(children),
        _ => Answers::ANY,
    }
}

/// For each node.
fn answers(program: &Program, plan: &Plan, assumptions: &Assumptions) -> Vec<Answers> {
    let mut answers = vec![Answers::ANY; plan.nodes.len()];
    for (id, node) in plan.nodes.iter().enumerate().rev() {
        let own = match node.view() {
            View::Action { leaf, .. } => assumptions.answers(leaf),
            View::Scope { body, .. } | View::Parameter { argument: Some(body), .. } => answers[*body],
            View::Invert(body) => answers[*body].inverted(),
            View::Optional(_)
            | View::Succeed
            | View::Assign { .. }
            | View::WaitFor { .. }
            | View::WaitUntil(_) => Answers { failure: false, ..Answers::ANY },
            _ => together(node, node.children.iter().map(|&child| answers[child])),
        };
        let lacks = node.exprs.iter().any(|expr| may_lack_value(program, expr));
        answers[id] = Answers { running: node.can_run, failure: own.failure || lacks, ..own };
    }
    answers
}

struct Cutter<'a> {
    slice: &'a Slice,
    plan: &'a Plan,
    answers: Vec<Answers>,
    any_action: Id<Leaf>,
    nodes: Vec<PlanNode>,
    stand_ins: HashMap<NodeId, Answers>,
}

impl Cutter<'_> {
    fn add(
        &mut self,
        kind: NodeKind,
        like: &PlanNode,
        children: impl FnOnce(&mut Self) -> Vec<NodeId>,
    ) -> NodeId {
        let id = self.nodes.len();
        self.nodes.push(PlanNode { kind, span: like.span, head: like.head, ..PlanNode::default() });
        self.nodes[id].children = children(self);
        id
    }

    fn add_leaf(&mut self, kind: NodeKind, like: &PlanNode) -> NodeId {
        self.add(kind, like, |_| Vec::new())
    }

    fn action(&mut self, like: &PlanNode, answers: Answers) -> NodeId {
        let id = self.add_leaf(NodeKind::Action(self.any_action), like);
        self.stand_ins.insert(id, answers);
        id
    }

    /// To start an action halts a `rival` branch, and what is left out may answer without that. So there it is
    /// `random { 1 => action, 1 => succeed, 1 => fail, 1 => { repeat 2 { succeed }; action } }`.
    fn stand_in(&mut self, like: &PlanNode, answers: Answers, has_rival: bool) -> NodeId {
        if !has_rival {
            return self.action(like, answers);
        }
        let id =
            self.add(NodeKind::Random, like, |it| {
                let mut arms = vec![it.action(like, answers)];
                arms.extend(answers.success.then(|| it.add_leaf(NodeKind::Succeed, like)));
                arms.extend(answers.failure.then(|| it.add_leaf(NodeKind::Fail, like)));
                arms.extend(answers.running.then(|| {
                    it.add(NodeKind::Body, like, |it| vec![it.pause(like), it.action(like, answers)])
                }));
                arms
            });
        let weight = Expr::constant(1f64.to_bits(), Type::Float, like.head);
        self.nodes[id].exprs = vec![weight; self.nodes[id].children.len()];
        id
    }

    /// It runs for one tick, however short.
    fn pause(&mut self, like: &PlanNode) -> NodeId {
        let id =
            self.add(NodeKind::Repeat(Pace::NextTick), like, |it| vec![it.add_leaf(NodeKind::Succeed, like)]);
        self.nodes[id].exprs = vec![Expr::constant(2, Type::Int, like.head)];
        id
    }

    fn copy(&mut self, original: NodeId, has_rival: bool) -> NodeId {
        let (node, groups) = (&self.plan.nodes[original], self.slice.groups.get(&original));
        let has_rival = has_rival || node.description.children == Children::Preempting;
        // With a count of its own, no one action can stand for several. It becomes a race that anything may end.
        let has_count =
            matches!(node.kind, NodeKind::Parallel(count) if groups.is_some() && count < node.children.len());
        let id = self.add(node.kind.clone(), node, |cutter| {
            let (mut children, mut next) = (Vec::new(), 0);
            let mut groups = groups.into_iter().flatten().peekable();
            while let Some(&child) = node.children.get(next) {
                let group = groups.next_if(|group| group.start == next);
                next = group.map_or(next + 1, |group| group.end);
                children.push(match group {
                    Some(group) => {
                        let answers =
                            together(node, node.children[group.clone()].iter().map(|&it| cutter.answers[it]));
                        cutter.stand_in(node, answers, has_rival)
                    }
                    None if has_count => cutter.add(NodeKind::Body, node, |cutter| {
                        let optional = NodeKind::Decorator(Decorator::Optional);
                        let own = cutter.add(optional, node, |it| vec![it.copy(child, has_rival)]);
                        vec![own, cutter.stand_in(node, Answers::ANY, has_rival)]
                    }),
                    None => cutter.copy(child, has_rival),
                });
            }
            children
        });
        let copy = &mut self.nodes[id];
        copy.exprs = node.exprs.clone();
        if has_count {
            copy.kind = NodeKind::Race;
        } else if let (NodeKind::Parallel(count), Some(_)) = (&mut copy.kind, groups) {
            *count = copy.children.len();
        }
        id
    }
}
