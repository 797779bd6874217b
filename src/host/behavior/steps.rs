//! A plain tick. Linking makes a closure of each instruction, and each closure calls the next.
//!
//! So a leaf is inlined into its instruction, constants are at hand, and the processor learns each one's branches apart.

use std::marker::PhantomData;
use std::sync::Arc;

use super::{Behavior, Closures, Lookout, World};
use crate::base::Status;
use crate::base::arithmetic::Word;
use crate::host::leaves::{BoundAction, Context};
use crate::runtime::{self, Bytecode, Displaced, Flow, Op, Pc, Point, Specializer, Store};

/// How many steps may call one another before they return. The calls are jumps where the compiler
/// can make them so, but Rust does not promise that.
const LONGEST_CHAIN: u8 = 48;

/// What an instruction does. The last argument is its own step.
pub type Work<C> =
    Box<dyn Fn(&mut <C as Context>::Lent<'_>, &mut [Word], &mut Frame<C>, &Step<C>) -> Outcome + Send + Sync>;

/// A place in the [`Steps`] at which to go on, or an answer's number counted back from the end.
/// With an enum here, no call becomes a jump.
type Outcome = usize;

const ANSWERS: [Status; 3] = [Status::Success, Status::Failure, Status::Running];

pub struct Step<C: Context + ?Sized> {
    work: Work<C>,
    /// The next instruction, and the instruction's own target.
    ways: [Way<C>; 2],
    after: Pc,
    /// How many can follow it in one chain.
    followers: u8,
}

struct Way<C: Context + ?Sized> {
    /// Nothing if it leads back, or would make the chain too long.
    step: Option<Arc<Step<C>>>,
    place: Outcome,
}

pub struct Steps<C: Context + ?Sized> {
    /// The one at which each point resumes, and then one for each instruction.
    all: Vec<Arc<Step<C>>>,
    /// For each point, up to the last that has one.
    unwatched: Vec<Option<UnwatchedAction<C>>>,
}

/// One that nothing watches over, so that a tick needs no step for as long as it runs.
struct UnwatchedAction<C: Context + ?Sized> {
    action: BoundAction<C>,
    success: Outcome,
    failure: Outcome,
}

/// What the steps of one tick share.
pub struct Frame<'a, C: Context + ?Sized> {
    behavior: &'a Behavior<C>,
    pub store: &'a Store,
    pub displaced: Displaced,
}

impl<'a, C: Context + ?Sized> Frame<'a, C> {
    #[inline(always)]
    pub fn code(&self) -> &'a Bytecode {
        &self.behavior.compiled.code
    }
}

impl<C: Context + ?Sized> Behavior<C> {
    /// One tick, once the clock has been moved on.
    #[inline(always)]
    pub(super) fn tick_steps(&self, words: &mut [Word], store: &Store, context: &mut C::Lent<'_>) -> Status {
        let mut start = words[usize::from(runtime::ROOT)] as Outcome;
        if let Some(Some(unwatched)) = self.steps.unwatched.get(start) {
            start = match unwatched.action.act(context, words, store, true) {
                Status::Running => return Status::Running,
                Status::Success => unwatched.success,
                Status::Failure => unwatched.failure,
            };
        }
        self.go_on(start, Displaced::NONE, words, store, context)
    }

    /// As [`runtime::run`], where `displaced` may have been set aside already.
    pub(super) fn run_steps(
        &self,
        start: Pc,
        displaced: Displaced,
        words: &mut [Word],
        store: &Store,
        context: &mut C::Lent<'_>,
    ) -> Status {
        self.go_on(place_of(&self.compiled.code, start), displaced, words, store, context)
    }

    #[inline(always)]
    fn go_on(
        &self,
        mut outcome: Outcome,
        displaced: Displaced,
        words: &mut [Word],
        store: &Store,
        context: &mut C::Lent<'_>,
    ) -> Status {
        let mut frame = Frame { behavior: self, store, displaced };
        while let Some(step) = self.steps.all.get(outcome) {
            outcome = (step.work)(context, words, &mut frame, step);
        }
        ANSWERS[!outcome]
    }
}

#[inline(always)]
fn place_of(code: &Bytecode, pc: Pc) -> Outcome {
    code.points.len() + pc as usize
}

impl<C: Context + ?Sized> Steps<C> {
    pub const NONE: Steps<C> = Steps { all: Vec::new(), unwatched: Vec::new() };

    pub fn new(code: &Bytecode, closures: &Closures<C>) -> Steps<C> {
        let mut steps: Vec<Option<Arc<Step<C>>>> = vec![None; code.ops.len()];
        // What is set aside is linked again, once the straight path to which it leads back is there.
        let (all, aside) = (0..code.ops.len(), code.first_aside as usize..code.ops.len());
        for pc in all.rev().chain(aside.rev()) {
            steps[pc] = Some(link(pc, &steps, code, closures));
        }
        let resuming = code.points.iter().map(|point| &steps[point.resume as usize]);
        Steps {
            all: resuming.chain(&steps).flatten().cloned().collect(),
            unwatched: unwatched_actions(code, closures),
        }
    }
}

/// The step for one instruction, which leads to those of the `linked` that it can.
fn link<C: Context + ?Sized>(
    pc: usize,
    linked: &[Option<Arc<Step<C>>>],
    code: &Bytecode,
    closures: &Closures<C>,
) -> Arc<Step<C>> {
    let (mut op, after) = (code.ops[pc], pc as Pc + 1);
    let mut ways = [op.goes_on().then_some(after), op.target()];
    // Most guards do not hold, so that way is kept straight.
    if let Op::JumpIfInput { when: when @ false, .. } = &mut op {
        *when = true;
        ways.reverse();
    }
    let lookout = ways[0].and_then(|unmet| Lookout::after(op, unmet, code));
    let of_leaf = work_of_leaf(op, lookout, code, closures);
    if let (Some(lookout), Some(_)) = (lookout, &of_leaf) {
        ways[0] = Some(lookout.halt + 1);
    }
    let ways = ways.map(|to| Way {
        step: to.and_then(|to| linked[to as usize].clone()).filter(|step| step.followers < LONGEST_CHAIN),
        place: place_of(code, to.unwrap_or(after)),
    });
    let followers = ways.iter().flat_map(|way| &way.step).map(|step| step.followers + 1).max().unwrap_or(0);
    match (op, ways.each_ref().map(|way| &way.step)) {
        (Op::Formula { .. }, [Some(then), _]) | (Op::Jump { .. }, [_, Some(then)]) => then.clone(),
        _ => {
            let work = of_leaf.unwrap_or_else(|| runtime::specialize(op, WorkOf::<C>(PhantomData)));
            Arc::new(Step { work, ways, after, followers })
        }
    }
}

fn unwatched_actions<C: Context + ?Sized>(
    code: &Bytecode,
    closures: &Closures<C>,
) -> Vec<Option<UnwatchedAction<C>>> {
    let at = |(own, &Point { resume, .. })| match code.ops[resume as usize] {
        Op::Act { ends_tick: true, position: runtime::ROOT, site, point, target } if point == own => {
            Some(UnwatchedAction {
                action: closures.actions[site as usize].copy()?,
                success: place_of(code, resume + 1),
                failure: place_of(code, target),
            })
        }
        _ => None,
    };
    let mut actions: Vec<_> = (0..).zip(&code.points).map(at).collect();
    while actions.pop_if(|action| action.is_none()).is_some() {}
    actions
}

fn work_of_leaf<C: Context + ?Sized>(
    op: Op,
    lookout: Option<Lookout>,
    code: &Bytecode,
    closures: &Closures<C>,
) -> Option<Work<C>> {
    match op {
        Op::Act { site, .. } => closures.actions[site as usize].work(op),
        Op::Read { site, .. } | Op::JumpIfInput { site, .. } => {
            closures.inputs[site as usize].work(op, code.inputs[site as usize].threshold, lookout)
        }
        _ => None,
    }
}

/// Runs an `instruction`, which is told the place after its own, and goes on where that leads.
pub fn work<C: Context + ?Sized>(
    instruction: impl Fn(&mut C::Lent<'_>, &mut [Word], &mut Frame<C>, Pc) -> Flow + Send + Sync + 'static,
) -> Work<C> {
    Box::new(move |context, words, frame, own| match instruction(context, words, frame, own.after) {
        Flow::Next | Flow::JumpIf(false, _) => own.ways[0].take(context, words, frame),
        Flow::JumpIf(true, _) => own.ways[1].take(context, words, frame),
        Flow::Resume(point) => point as usize,
        Flow::Jump(pc) => place_of(frame.code(), pc),
        Flow::Finish(status) => !(status as usize),
    })
}

impl<C: Context + ?Sized> Way<C> {
    #[inline(always)]
    fn take(&self, context: &mut C::Lent<'_>, words: &mut [Word], frame: &mut Frame<C>) -> Outcome {
        let Some(step) = &self.step else {
            std::hint::cold_path();
            return self.place;
        };
        (step.work)(context, words, frame, step)
    }
}

struct WorkOf<C: ?Sized>(PhantomData<C>);

impl<C: Context + ?Sized> Specializer for WorkOf<C> {
    type Output = Work<C>;

    fn with(self, op: impl Fn() -> Op + Send + Sync + 'static) -> Work<C> {
        work(
            #[inline(always)]
            move |context, words, frame, next| {
                let mut world = World::new(&frame.behavior.closures, context, frame.store);
                runtime::execute(frame.code(), op(), next, words, &mut frame.displaced, &mut world)
            },
        )
    }
}
