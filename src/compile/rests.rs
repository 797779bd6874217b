//! Works out at which points a tick can only wait, for as long as no event comes.

use super::{Children, Ending, Field, NodeId, Plan, PlanNode};
use crate::base::arithmetic::Comparison;
use crate::front::ir::{Choice, Expr, ExprKind, Order, Unmet, View};
use crate::runtime::{Events, Rest, Slot, event_bit};

/// Something that is certain while none of these events is waiting. Nothing if it is not.
type Quiet<T = ()> = Option<(T, Events)>;

const ALWAYS: Quiet = Some(((), 0));

/// For each point. Empty if no agent can ever sleep.
pub fn rests(plan: &Plan) -> Vec<Option<Rest>> {
    let mut quiet = Survey { plan, answers: vec![None; plan.nodes.len()] };
    for id in (0..plan.nodes.len()).rev() {
        quiet.answers[id] = quiet.answer(&plan.nodes[id]);
    }
    let (mut rests, mut can_sleep) = (vec![None; plan.point_count as usize], false);
    // For each node, whether a tick comes to it with nothing done.
    let mut ways = vec![ALWAYS; plan.nodes.len()];
    for (id, node) in plan.nodes.iter().enumerate() {
        for (&child, way) in node.children.iter().zip(quiet.ways_to_children(node)) {
            ways[child] = both(ways[id], way);
        }
        if let Some((point, ((), events))) = node.point().zip(both(ways[id], quiet.stays_at(node))) {
            rests[point as usize] = Some(rest_of(plan, node, events));
            can_sleep |= !node.supervises();
        }
    }
    if can_sleep { rests } else { Vec::new() }
}

fn rest_of(plan: &Plan, node: &PlanNode, events: Events) -> Rest {
    let field = |wanted| node.find_slot(wanted);
    let each = field(Field::Positions).into_iter().flat_map(|first| (first..).take(node.children.len()));
    Rest {
        events,
        deadline: field(Field::Deadline).or_else(|| awaited_time(plan, node)),
        undecided: field(Field::PendingEnding).map(|slot| (slot, Ending::Undecided.word())),
        inner: each.chain(field(Field::Position)).chain(node.slow_positions()).collect(),
        fills_every_position: node.description.children == Children::Together,
    }
}

/// The variable of a `wait until now >= variable`.
fn awaited_time(plan: &Plan, node: &PlanNode) -> Option<Slot> {
    let View::WaitUntil(Expr { kind: ExprKind::Compare(Comparison::GreaterOrEqualInt), operands, .. }) =
        node.view()
    else {
        return None;
    };
    let (ExprKind::Now, &ExprKind::Read(place)) = (&operands[0].kind, &operands[1].kind) else { return None };
    plan.slot_of(place)
}

fn both<T>(first: Quiet, second: Quiet<T>) -> Quiet<T> {
    let (((), earlier), (value, later)) = (first?, second?);
    Some((value, earlier | later))
}

fn is(wanted: bool, known: Quiet<bool>) -> Quiet {
    known.filter(|&(value, _)| value == wanted).map(|(_, events)| ((), events))
}

fn opposite(known: Quiet<bool>) -> Quiet<bool> {
    known.map(|(value, events)| (!value, events))
}

/// The first of these that is `settling`, or else the opposite of that.
fn in_turn(settling: bool, each: impl Iterator<Item = Quiet<bool>>) -> Quiet<bool> {
    let mut so_far = ALWAYS;
    for known in each {
        if known?.0 == settling {
            return both(so_far, known);
        }
        so_far = both(so_far, is(!settling, known));
    }
    both(so_far, Some((!settling, 0)))
}

struct Survey<'a> {
    plan: &'a Plan,
    /// For each node, whether it succeeds, if it answers at once and does nothing.
    answers: Vec<Quiet<bool>>,
}

#[expect(clippy::wildcard_enum_match_arm, reason = "an agent that is kept awake is only slower")]
impl Survey<'_> {
    fn truth(&self, condition: &Expr) -> Quiet<bool> {
        let each = condition.operands.iter().map(|operand| self.truth(operand));
        match condition.kind {
            ExprKind::Constant(value) => Some((value != 0, 0)),
            ExprKind::Waiting(event) => Some((false, event_bit(self.plan.queue(event)?.0))),
            ExprKind::Not => opposite(self.truth(&condition.operands[0])),
            ExprKind::Bind(_) => self.truth(condition.operands.last()?),
            // Reading changes nothing, so any operand can settle it.
            ExprKind::All | ExprKind::Any => {
                let (settling, each) = (matches!(condition.kind, ExprKind::Any), Vec::from_iter(each));
                let settled = each.iter().flatten().find(|(value, _)| *value == settling).copied();
                settled.or_else(|| in_turn(settling, each.into_iter()))
            }
            _ => None,
        }
    }

    fn answer(&self, node: &PlanNode) -> Quiet<bool> {
        let each = node.children.iter().map(|&child| self.answers[child]);
        let of = |&child: &NodeId| self.answers[child];
        match node.view() {
            View::Succeed => Some((true, 0)),
            View::Fail => Some((false, 0)),
            View::Condition(condition) => self.truth(condition),
            View::On { event, .. } => Some((false, event_bit(self.plan.queue(event)?.0))),
            View::Body(_) | View::Parameter { .. } => in_turn(false, each),
            View::Composite(composite, _) if !matches!(composite.order, Order::Random | Order::Memory) => {
                in_turn(composite.selects, each)
            }
            View::Scope { values, body, .. } if values.iter().all(|it| it.as_constant().is_some()) => {
                of(body)
            }
            View::RestartWhen { body, .. } => of(body),
            View::Invert(body) => opposite(of(body)),
            View::Optional(body) => of(body).map(|(_, events)| (true, events)),
            View::Timeout { body, .. } | View::Cooldown { body, .. } => {
                of(body).filter(|(succeeds, _)| !succeeds)
            }
            View::Choice(choice) => self.answer_of_choice(&choice),
            _ => None,
        }
    }

    fn answer_of_choice(&self, choice: &Choice<NodeId>) -> Quiet<bool> {
        let mut so_far = ALWAYS;
        for link in choice.links() {
            let known = self.truth(link.condition);
            let holds = known?.0;
            so_far = both(so_far, is(holds, known));
            if holds {
                return both(so_far, self.answers[*link.arm]);
            }
        }
        let unmet = Some((choice.unmet() == Unmet::Succeeds, 0));
        both(so_far, choice.otherwise.map_or(unmet, |&otherwise| self.answers[otherwise]))
    }

    /// Whether a tick at its own point has nothing to do but look at its deadline, and resume its children.
    fn stays_at(&self, node: &PlanNode) -> Quiet {
        match node.view() {
            View::WaitForever | View::WaitFor { .. } => ALWAYS,
            View::WaitUntil(_) if awaited_time(self.plan, node).is_some() => ALWAYS,
            View::WaitUntil(condition) => is(false, self.truth(condition)),
            _ if node.supervises() => ALWAYS,
            _ => None,
        }
    }

    /// For each child, whether a tick resumes it with nothing done.
    fn ways_to_children(&self, node: &PlanNode) -> Vec<Quiet> {
        let (mut before, all) = (ALWAYS, |way| vec![way; node.children.len()]);
        if !node.supervises() && !node.description.is_branch_guard {
            return all(ALWAYS);
        }
        match node.view() {
            View::Timeout { .. } | View::Parallel(..) | View::Rounds(_) | View::Finally { .. } => all(ALWAYS),
            View::RestartWhen { condition, .. } => all(is(false, self.truth(condition))),
            View::Composite(composite, children) => {
                let way = |&child: &NodeId| {
                    let after = both(before, is(!composite.selects, self.answers[child]));
                    std::mem::replace(&mut before, after)
                };
                children.iter().map(way).collect()
            }
            View::Choice(choice) => {
                let mut ways = Vec::new();
                for link in choice.links() {
                    let looks =
                        |wanted| if link.follows { is(wanted, self.truth(link.condition)) } else { ALWAYS };
                    ways.push(both(before, looks(true)));
                    before = both(before, looks(false));
                }
                ways.push(before);
                ways
            }
            _ => all(None),
        }
    }
}
