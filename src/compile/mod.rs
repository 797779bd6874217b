//! One entry of a typed program to bytecode. Of hosts it knows only the [`Target`].
//!
//! `expand` inlines every call into a [`Plan`], `survey` has `description` say what each node needs,
//! `layout` gives it those words and points, `emit` writes instructions, and `optimize` tidies them.

mod assembler;
mod cleanups;
mod description;
mod emit;
mod ending;
mod expand;
mod layout;
#[cfg(feature = "tools")]
pub mod listing;
mod optimize;
mod plan;
mod precision;
mod readings;
mod rests;
mod survey;

pub use description::{Children, Field, Halting, Life};
pub use ending::Ending;
pub use expand::{expand, expand_tree};
pub use layout::lay_out;
#[cfg(any(test, feature = "tools"))]
pub use layout::width;
pub use plan::{NodeId, Plan, PlanLocal, PlanNode, Standing};
pub use readings::{Form, Phrase, Readings, Role, Term};
#[cfg(feature = "tools")]
pub use survey::survey;

use crate::base::arithmetic::{Word, int};
use crate::base::diagnostic::Finding;
use crate::base::limits;
use crate::front::ir::{Expr, ExprKind, Program, Type};
use crate::runtime;

/// What compiling needs to know of a host.
#[derive(Clone, Debug)]
pub struct Target {
    /// For each host type.
    pub type_words: Vec<usize>,
    pub leaves: Vec<LeafTraits>,
}

#[derive(Clone, Debug, Default)]
pub struct LeafTraits {
    /// Of an action's own data.
    pub data_words: usize,
    pub has_halt_hook: bool,
    /// For each parameter. Those that are not listed accept anything.
    pub parameters: Vec<Accepts>,
    /// Even when it accepts its arguments.
    pub may_give_no_value: bool,
    pub gives_f32: bool,
}

impl LeafTraits {
    pub fn accepts(&self, parameter: usize) -> Accepts {
        self.parameters.get(parameter).copied().unwrap_or(Accepts::Anything)
    }
}

/// A leaf is not called with a value that one of its parameters does not accept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Accepts {
    Anything,
    /// Any number, which it rounds.
    AsF32,
    NotNone,
    /// The integers from one to the other.
    Range(i64, i64),
}

impl Accepts {
    /// Given the words of a value.
    pub fn refuses(self, mut value: impl Iterator<Item = Word>) -> bool {
        match self {
            Accepts::Anything | Accepts::AsF32 => false,
            Accepts::NotNone => value.all(|word| word == 0),
            Accepts::Range(least, greatest) => value.any(|word| !(least..=greatest).contains(&int(word))),
        }
    }

    pub fn may_refuse(self, argument: &Expr) -> bool {
        match self {
            _ if matches!(argument.kind, ExprKind::Absent) => false,
            Accepts::Anything | Accepts::AsF32 => false,
            Accepts::NotNone => true,
            Accepts::Range(..) => {
                argument.as_constant().is_none_or(|value| self.refuses([value].into_iter()))
            }
        }
    }
}

impl Target {
    /// Stands in where there is no host: every action has a halt hook, and every value is one word.
    pub fn without_host(program: &Program) -> Target {
        let leaf = LeafTraits { has_halt_hook: true, ..LeafTraits::default() };
        Target { type_words: vec![1; program.host_types.len()], leaves: vec![leaf; program.leaves.len()] }
    }

    pub fn width(&self, ty: Type) -> usize {
        if let Type::Host(id) = ty { self.type_words[id.index()] } else { 1 }
    }
}

/// Words, points and sites are the same for all, so the code for any can tick any agent.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Ticking,
    /// With [`runtime::Bytecode::lone_halts`].
    Reloading,
    /// With those, and a [`runtime::Note`] wherever something happens.
    Observing,
    /// As for ticking, with a [`runtime::Note::Ended`] wherever a node's words cease to be live.
    Proving,
}

impl Purpose {
    fn has_lone_halts(self) -> bool {
        matches!(self, Purpose::Reloading | Purpose::Observing)
    }
}

/// The plan must have been laid out for the same target. Only code for observing has readings.
pub fn compile(
    program: &Program,
    plan: &Plan,
    target: &Target,
    purpose: Purpose,
) -> Result<(runtime::Bytecode, Readings), Finding> {
    assemble(program, plan, target, purpose).map(|(assembly, readings)| (assembly.code, readings))
}

/// With the node that each instruction came from.
#[cfg(feature = "tools")]
pub fn compile_for_proving(
    program: &Program,
    plan: &Plan,
    target: &Target,
) -> Result<(runtime::Bytecode, Vec<NodeId>), Finding> {
    assemble(program, plan, target, Purpose::Proving).map(|(assembly, _)| (assembly.code, assembly.origins))
}

fn assemble(
    program: &Program,
    plan: &Plan,
    target: &Target,
    purpose: Purpose,
) -> Result<(assembler::Assembly, Readings), Finding> {
    let (mut assembly, readings) = program.with_stack(|| emit::emit(program, plan, target, purpose));
    if assembly.code.initial.len() * 8 > limits::STATE_BYTES {
        return Err(limits::too_much_state(plan.span));
    }
    optimize::optimize(&mut assembly);
    if purpose == Purpose::Ticking {
        assembly.code.rests = program.with_stack(|| rests::rests(plan));
    }
    Ok((assembly, readings))
}
