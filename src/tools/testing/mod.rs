//! Runs `test` blocks: one more host, whose leaves follow a script.

mod by_arguments;
#[cfg(feature = "tools")]
mod evaluate;
mod failure;
mod matching;
#[cfg(feature = "tools")]
mod recording;
mod runner;
mod script;
mod sharing;
mod stand_ins;

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

#[cfg(feature = "tools")]
pub use evaluate::evaluate;
#[cfg(feature = "tools")]
pub use recording::{Recording, Shot, record};
use runner::{Audience, Occasion, Runner};
use script::Script;
#[cfg(feature = "tools")]
pub use script::comparable;
use sharing::Group;

use crate::base::diagnostic::{Diagnostics, Finding};
use crate::base::limits;
use crate::base::source::Span;
use crate::compile::{self, Plan};
use crate::front::ir::{self, Id, Test};
use crate::host::leaves::Linker;
use crate::host::trace::{Event, Observer};
use crate::host::{Behavior, Host, Program};

impl Program {
    /// Runs the `test` blocks of the file that was loaded, as `btc test` does, and says how many passed.
    /// Those of its imports are not run, so assert that there are some.
    ///
    /// ```
    /// let program = btlang::Program::parse(r#"
    ///     action knock
    ///     test "it tries twice" {
    ///         run retry 2 { knock }
    ///         given knock = failure
    ///         tick -> running [knock]
    ///         tick -> failure [knock]
    ///     }
    /// "#)?;
    /// assert_eq!(program.run_tests()?, 1);
    /// # Ok::<(), btlang::Diagnostics>(())
    /// ```
    ///
    /// # Errors
    ///
    /// A diagnostic for each test that fails, with the code `test-failed`.
    pub fn run_tests(&self) -> Result<usize, Diagnostics> {
        let failures = run(&self.ir, &Vec::from_iter(&self.ir.tests), None);
        if failures.is_empty() {
            Ok(self.ir.tests.len())
        } else {
            Err(Diagnostics::new(
                failures.into_iter().map(|(_, failure)| failure).collect(),
                &self.ir.sources,
            ))
        }
    }
}

/// The heads of the nodes that tests have entered, the rules that have fired, and the `else`s that have answered.
#[derive(Default)]
pub struct Coverage {
    pub reached: HashSet<Span>,
}

impl Observer for Coverage {
    fn observe(&mut self, event: Event<'_>) {
        if let Event::Entered(node) = event {
            self.reached.insert(node.head());
        } else if let Event::Inferred(inference) = event {
            let table = inference.call.table();
            let mut fired = inference.call.fired().map(|(rule, _)| table.rule_spans[rule]).peekable();
            if let (None, Some(otherwise)) = (fired.peek(), &table.otherwise) {
                self.reached.insert(otherwise.span);
            }
            self.reached.extend(fired);
        }
    }
}

impl Audience for Option<&mut Coverage> {
    fn observer(&mut self, _: Occasion) -> Option<&mut dyn Observer> {
        self.as_deref_mut().map(|coverage| coverage as _)
    }
}

/// Gives those that fail, each with a finding that points into it.
pub fn run<'t>(
    program: &Arc<ir::Program>,
    tests: &[&'t Test],
    mut coverage: Option<&mut Coverage>,
) -> Vec<(&'t Test, Finding)> {
    if tests.is_empty() {
        return Vec::new();
    }
    let host = stand_ins::host(program);
    let stage = Stage::new(program, &host);
    let mut failures = Vec::new();
    program.with_stack(|| {
        for group in sharing::groups(program, tests) {
            stage.run(&group, &mut coverage, &mut failures);
        }
    });
    failures
}

/// What all the tests of a program share.
struct Stage<'a> {
    program: &'a ir::Program,
    host: &'a Host<Script>,
    linker: Linker<'a>,
}

impl<'a> Stage<'a> {
    fn new(program: &'a Arc<ir::Program>, host: &'a Host<Script>) -> Stage<'a> {
        let leaves: Vec<_> = program.leaves.iter().map(|(id, leaf)| (id, leaf.name.span)).collect();
        Stage { program, host, linker: host.linker(program, &leaves) }
    }

    fn run<'t>(
        &self,
        group: &Group<'t>,
        audience: &mut dyn Audience,
        failures: &mut Vec<(&'t Test, Finding)>,
    ) {
        let stand_ins = &group.tests[0].0.stand_ins;
        let plan = compile::expand(self.program, group.run.as_ref(), &[], stand_ins, Span::default());
        let probes =
            |test: &Test| compile::expand(self.program, None, &test.probes, stand_ins, test.name.span);
        // A probe reads the tree's agent, so both must have the same queues.
        let mut events = BTreeSet::from_iter(plan.events.iter().map(|event| event.index()));
        if self.program.events.len() > events.len() {
            events.extend(group.tests.iter().flat_map(|(test, _)| probes(test).events).map(Id::index));
        }
        let with_queues = |plan| Plan { events: events.iter().copied().map(Id::new).collect(), ..plan };
        let tree = self.link(with_queues(Plan { extra_variables: group.variables(), ..plan }));
        for &(test, ref constants) in &group.tests {
            match (&tree, self.link(with_queues(probes(test)))) {
                (Ok(tree), Ok(probes)) => {
                    let outcome = Runner::new(test, constants, tree, &probes, audience).run();
                    failures.extend(outcome.err().map(|failure| (test, failure)));
                }
                // A constant takes no words, and nor does another test's queue, so alone it may fit.
                (Err(_), _) if group.tests.len() > 1 => self.run(&Group::of_one(test), audience, failures),
                (Err(_), _) | (_, Err(_)) => failures.push((test, limits::too_much_state(test.name.span))),
            }
        }
    }

    /// Every leaf fits, so it can only be too large.
    fn link(&self, plan: Plan) -> Result<Behavior<Script>, Finding> {
        self.host.link_plan(&self.linker, plan).map_err(|mut findings| findings.remove(0))
    }
}
