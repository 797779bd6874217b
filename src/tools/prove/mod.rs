//! Decides the claims of `prove` blocks, by going through every run of the real bytecode.
//!
//! `model` compiles a claim with its tree, `machine` takes an agent with `symbolic` words through a tick, and `search` does
//! that from every state. `witness` makes a real run of what that finds, and `scribe` a test. `strategy` leads them.
//!
//! Two rules keep a verdict right. A claim holds only if a search that allows at least all that can happen finds nothing.
//! A claim is broken only by a run that the interpreter itself has taken.

mod budget;
mod doubt;
mod hollow;
mod machine;
mod model;
mod scribe;
mod search;
mod strategy;
mod symbolic;
mod verdict;
mod witness;

use std::path::Path;

use budget::Meter;
pub use budget::{Budget, Progress};
use model::{Aim, Assumptions, Subject};
use strategy::{Answer, Reach};
pub use verdict::{Counterexample, Outcome, Verdict};

use super::testing::{self, Recording};
use crate::base::diagnostic::{Code, Finding};
use crate::base::source::{Sources, Span};
use crate::front::ir::{Claim, ClaimKind, Expr, Program, Proof, Test, Type};
use crate::front::load::Root;
use crate::host::ProgramBuilder;

/// An error if no run meets the assumptions, or an agent would be too large. `report` hears of long work.
pub fn prove<'a>(
    program: &Program,
    proof: &'a Proof,
    budget: Budget,
    report: &mut dyn FnMut(Progress),
) -> Result<Outcome<'a>, Finding> {
    let subject = Subject {
        program,
        proof,
        assumptions: Assumptions::of(program, proof),
        usual_list_length: budget.list_length,
    };
    program.with_stack(|| {
        let mut meter = Meter::new(budget, report);
        let mut outcome = Outcome {
            proof,
            verdicts: Vec::new(),
            states: 0,
            steps: 0,
            list_length: None,
            notes: Vec::new(),
        };
        let doubt = meter.with_part(4, |meter| first_tick(&subject, meter))?;
        for (number, claim) in (1..).zip(&proof.claims) {
            let parts = if number == proof.claims.len() { 1 } else { 2 };
            let answer = meter.with_part(parts, |meter| answer(&subject, claim, meter))?;
            outcome.states += answer.states;
            outcome.list_length = outcome.list_length.into_iter().chain(answer.list_length).min();
            outcome.verdicts.push(match (answer.reach, &claim.kind, &doubt) {
                (Reach::Unknown(doubt), ..) => Verdict::Unknown(doubt),
                (Reach::By { run, .. }, ClaimKind::Possibly, _) => Verdict::Holds(Some(run.ticks.len())),
                (Reach::By { run, safe_ticks }, ..) => {
                    let test = scribe::test(program, proof, claim, &run);
                    Verdict::Broken(Some(Counterexample { ticks: run.ticks.len(), safe_ticks, test }))
                }
                (Reach::Never, _, Some(doubt)) => Verdict::Unknown(doubt.clone()),
                (Reach::Never, ClaimKind::Possibly, None) => Verdict::Broken(None),
                (Reach::Never, ..) => Verdict::Holds(None),
            });
        }
        if matches!(outcome.decisive().1, Verdict::Holds(_)) {
            outcome.notes = hollow::notes(&subject, &mut meter)?;
        }
        Ok(Outcome { steps: meter.progress.steps, ..outcome })
    })
}

/// Gives a doubt if it is not known whether any run counts.
fn first_tick(subject: &Subject, meter: &mut Meter) -> Result<Option<doubt::Doubt>, Finding> {
    let Some(first) = subject.proof.assumptions.first() else { return Ok(None) };
    let anything = Expr::constant(1, Type::Bool, Span::default());
    match strategy::reach(subject, Aim::Condition(true), &[&anything], 1, meter)?.reach {
        Reach::By { .. } => Ok(None),
        Reach::Unknown(doubt) => Ok(Some(doubt.of_assumptions(first.span))),
        Reach::Never => {
            let finding = Finding::new(
                Code::AssumesTooMuch,
                first.span,
                "no first tick meets this block's assumptions",
            )
            .help("no run would count, so anything would hold; loosen one, or take one out");
            let others = subject.proof.assumptions.iter().skip(1).take(10);
            Err(others.fold(finding, |finding, other| finding.also(other.span, "together with this")))
        }
    }
}

fn answer(subject: &Subject, claim: &Claim, meter: &mut Meter) -> Result<Answer, Finding> {
    match &claim.kind {
        ClaimKind::Always => strategy::reach_condition(subject, &claim.condition, false, meter),
        ClaimKind::Possibly => strategy::reach_condition(subject, &claim.condition, true, meter),
        ClaimKind::Whenever { trigger, within } => {
            strategy::reach(subject, Aim::Lateness(*within), &[&claim.condition, trigger], usize::MAX, meter)
        }
    }
}

impl Counterexample {
    /// Runs its test in the file that has the block, and keeps at most so many steps.
    /// Nothing unless it fails, as it may not if a name that it needs is hidden there.
    pub fn record<T>(
        &self,
        programs: &ProgramBuilder,
        path: &Path,
        most: usize,
        show: impl FnOnce(&Sources, &Test, &Recording) -> T,
    ) -> Option<T> {
        let program =
            programs.load_amended(Root::File(path), |loaded| loaded.add_counterexample(&self.test)).ok()?.ir;
        let (test, mut recorded) = (program.tests.first()?, None);
        testing::record(&program, &[test], most, |_, recording| recorded = Some(recording));
        let recording =
            recorded.filter(|it| it.failure.as_ref().is_some_and(|it| it.code == Code::TestFailed))?;
        Some(show(&program.sources, test, &recording))
    }
}
