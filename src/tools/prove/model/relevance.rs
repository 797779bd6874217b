//! What a claim can depend on. A value that only ever reaches the host's actions is not among that.

use foldhash::{HashMap, HashSet};

use crate::base::arithmetic::Word;
use crate::compile::{Plan, PlanNode};
use crate::front::ir::{Event, Expr, ExprKind, Id, Leaf, Place, Program, View};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Thing {
    Variable(Place),
    /// With a hash of its arguments, if they are constants. No verdict rests on telling two of these apart.
    Input(Id<Leaf>, Option<u32>),
    /// As asked about by `running` and its like.
    Action(Id<Leaf>),
    Queue(Id<Event>),
    /// Those that its events hold.
    Values(Id<Event>),
    Clock,
}

impl Thing {
    pub fn input(leaf: Id<Leaf>, mut arguments: impl Iterator<Item = Option<Word>>) -> Thing {
        // The same on every platform, since the number of states depends on it.
        let mut hash = crc32fast::Hasher::new();
        let hashed = arguments.try_for_each(|word| word.map(|word| hash.update(&word.to_le_bytes())));
        Thing::Input(leaf, hashed.map(|()| hash.finalize()))
    }
}

pub fn each_part<'e>(expr: &'e Expr, visit: &mut impl FnMut(&'e Expr)) {
    visit(expr);
    expr.operands.iter().for_each(|operand| each_part(operand, visit));
}

pub fn each_mention(program: &Program, expr: &Expr, mut visit: impl FnMut(Thing)) {
    each_part(expr, &mut |part| match part.kind {
        ExprKind::Read(place) => visit(Thing::Variable(place)),
        ExprKind::Input(leaf) => visit(match program.questions.get(&leaf) {
            Some(&(_, action)) => Thing::Action(action),
            None => Thing::input(leaf, part.operands.iter().map(Expr::as_constant)),
        }),
        ExprKind::Waiting(event) => visit(Thing::Queue(event)),
        ExprKind::Now => visit(Thing::Clock),
        _ => {}
    });
}

/// In a proof's world, only a table can have no value.
pub fn may_lack_value(program: &Program, expr: &Expr) -> bool {
    expr.find(&|part| matches!(part.kind, ExprKind::Table(id) if program.engine(id).may_lack_value()))
        .is_some()
}

/// Where the value of one of a node's expressions goes.
pub enum Flow {
    /// It can change what the tree does.
    Steers,
    Into(Thing),
    ToHost,
}

pub fn flows<'n>(program: &Program, node: &'n PlanNode) -> impl Iterator<Item = (&'n Expr, Flow)> {
    node.exprs.iter().enumerate().map(move |(place, expr)| {
        let flow = match node.view() {
            _ if may_lack_value(program, expr) => Flow::Steers,
            View::Action { .. } => Flow::ToHost,
            View::Assign { place, .. } => Flow::Into(Thing::Variable(place)),
            View::Scope { locals, .. } => Flow::Into(Thing::Variable(Place::Local(locals[place]))),
            View::Send { event, .. } => Flow::Into(Thing::Values(event)),
            _ => Flow::Steers,
        };
        (expr, flow)
    })
}

pub struct Relevance<'p> {
    pub things: HashSet<Thing>,
    pub exprs: Vec<&'p Expr>,
}

impl<'p> Relevance<'p> {
    pub fn of(program: &Program, plan: &'p Plan) -> Relevance<'p> {
        let mut exprs = Vec::from_iter(&plan.probes);
        let (mut sources, mut events) = (HashMap::<Thing, Vec<&Expr>>::default(), HashMap::default());
        for node in &plan.nodes {
            for (expr, flow) in flows(program, node) {
                match flow {
                    Flow::Steers => exprs.push(expr),
                    Flow::Into(thing) => sources.entry(thing).or_default().push(expr),
                    Flow::ToHost => {}
                }
            }
            if let View::On { event, names, .. } = node.view() {
                events
                    .extend(names.iter().flatten().map(|&name| (Thing::Variable(Place::Local(name)), event)));
            }
        }
        let (mut things, mut done) = (HashSet::default(), 0);
        while let Some(&expr) = exprs.get(done) {
            done += 1;
            each_mention(program, expr, |thing| {
                for thing in [thing].into_iter().chain(events.get(&thing).map(|&event| Thing::Values(event)))
                {
                    things.insert(thing);
                    exprs.extend(sources.remove(&thing).unwrap_or_default());
                }
            });
        }
        Relevance { things, exprs }
    }
}
