//! One expression in a new agent, where every input has its type's default.

use std::sync::Arc;

use super::script::Script;
use super::{Stage, stand_ins};
use crate::base::arithmetic::Word;
use crate::base::diagnostic::Finding;
use crate::base::source::Span;
use crate::compile::{self, Plan};
use crate::front::ir::{Expr, ExprKind, Id, Leaf, Place, Program, StandIns, Type};
use crate::host::explain::Call;
use crate::host::trace::Event;

pub struct Evaluated {
    /// Its value, or the elements of a list. Nothing if any has no value.
    pub values: Option<Vec<Word>>,
    /// Those that it names.
    pub inputs: Vec<Id<Leaf>>,
}

pub fn evaluate(
    program: &Arc<Program>,
    expr: &Expr,
    mut on_table: impl FnMut(Call, Option<Word>),
) -> Result<Evaluated, Finding> {
    let of = |kind, operands, ty| Expr { kind, operands, ty, span: expr.span, ..Expr::default() };
    let index = of(ExprKind::Read(Place::Global(Id::new(program.variables.len()))), Vec::new(), Type::Int);
    let probes = match expr.ty.element() {
        Some(ty) => vec![
            of(ExprKind::Count, vec![expr.clone()], Type::Int),
            of(ExprKind::Index, vec![expr.clone(), index], ty),
        ],
        None => vec![expr.clone()],
    };
    let (host, plan) = (
        stand_ins::host(program),
        compile::expand(program, None, &probes, &StandIns::default(), Span::default()),
    );
    let behavior = Stage::new(program, &host).link(Plan { extra_variables: probes.len() - 1, ..plan })?;
    let (compiled, mut agent) = (&behavior.compiled, behavior.spawn(0));
    let mut observer = |event: Event| {
        if let Event::Inferred(inference) = event {
            on_table(inference.call, inference.result);
        }
    };
    let first = behavior.probe(0, &agent, &mut Script::default(), Some(&mut observer));
    let element = |index| {
        agent.words_mut(compiled.id)[usize::from(compiled.plan.globals[program.variables.len()])] = index;
        behavior.probe(1, &agent, &mut Script::default(), Some(&mut observer))
    };
    let values = match first {
        Some(length) if expr.ty.is_list() => (0..length).map(element).collect(),
        value => value.map(|value| vec![value]),
    };
    Ok(Evaluated { values, inputs: compiled.plan.leaves.iter().map(|&(leaf, _)| leaf).collect() })
}
