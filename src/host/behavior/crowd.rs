//! Ticking many agents in one call.

use std::borrow::BorrowMut;
use std::time::Duration;

use arrayvec::ArrayVec;

use super::Behavior;
use crate::base::Status;
use crate::base::arithmetic::Word;
use crate::host::leaves::Context;
use crate::host::leaves::value::nanoseconds;
use crate::runtime::{
    self, Agent, CROWD, Columns, Displaced, Group, MemberIndex, Members, Pc, PointId, Rows, Slot, Store,
    Values,
};

/// Fewer do not repay setting up the groups.
const FEWEST_MEMBERS: usize = 32;

/// A smaller group costs more than it saves.
const SMALLEST_GROUP: usize = 4;

impl<C: Context + ?Sized> Behavior<C> {
    /// Ticks each agent with the context at the same index, and puts its answer there too. Allocates nothing.
    ///
    /// Each agent does exactly what [`Behavior::tick`] would have it do, but different agents' leaves
    /// are called interleaved, in an order that may change between releases. Those that take the same
    /// branch are run together, and a [batch leaf](crate::Host::batch_input) answers for them in one call.
    ///
    /// ```
    /// use btlang::{Host, Program, Status};
    ///
    /// let mut host = Host::<f32>::new();
    /// host.input("fuel", |tank: &f32| *tank);
    /// let behavior = host.link(&Program::parse("input fuel: float\ntree main { fuel > 0 }")?, "main")?;
    ///
    /// let (mut agents, mut answers) = ([0, 1].map(|seed| behavior.spawn(seed)), [Status::Running; 2]);
    /// behavior.tick_crowd(&mut agents, &mut [0.0, 9.0], Default::default(), &mut answers);
    /// assert_eq!(answers, [Status::Failure, Status::Success]);
    /// # Ok::<(), btlang::Diagnostics>(())
    /// ```
    ///
    /// # Panics
    ///
    /// If the three slices differ in length.
    pub fn tick_crowd(
        &self,
        agents: &mut [Agent],
        contexts: &mut [C::Lent<'_>],
        step: Duration,
        answers: &mut [Status],
    ) {
        self.untyped_tick_crowd(agents, contexts, step, answers);
    }

    /// The same for agents that need not lie side by side.
    #[doc(hidden)]
    pub fn untyped_tick_crowd(
        &self,
        agents: &mut [impl BorrowMut<Agent>],
        contexts: &mut [C::Lent<'_>],
        step: Duration,
        answers: &mut [Status],
    ) {
        assert_equal_lengths(agents.len(), contexts.len(), answers.len());
        if agents.len() < FEWEST_MEMBERS && !self.has_batch_leaves {
            for ((agent, context), answer) in agents.iter_mut().zip(contexts).zip(answers) {
                *answer = self.tick(agent.borrow_mut(), context, step);
            }
            return;
        }
        let (mut rows, mut columns, step) = (Rows::new(), Columns::new(), nanoseconds(step));
        for ((agents, contexts), answers) in
            agents.chunks_mut(CROWD).zip(contexts.chunks_mut(CROWD)).zip(answers.chunks_mut(CROWD))
        {
            for (member, agent) in agents.iter_mut().enumerate() {
                rows.enter(member, agent.borrow_mut(), self.compiled.id, step);
            }
            self.tick_rows(&mut rows, &mut columns, contexts);
            answers.copy_from_slice(&rows.answers[..answers.len()]);
        }
    }

    /// As [`runtime::run_crowd`].
    pub(crate) fn tick_rows(
        &self,
        rows: &mut Rows,
        columns: &mut Columns,
        contexts: &mut [C::Lent<'_>],
    ) -> ArrayVec<MemberIndex, CROWD> {
        let count = contexts.len();
        let not_acting = runtime::run_crowd(
            &self.compiled.code,
            rows,
            count,
            columns,
            &mut Contexts { behavior: self, contexts },
        );
        if self.compiled.has_store() {
            for (words, store) in rows.words.iter().zip(rows.stores).take(count) {
                self.compiled.release_unused(words, store);
            }
        }
        not_acting
    }

    /// As [`Behavior::tick_crowd`], spread over the threads of the current rayon pool. Needs the feature `parallel`.
    ///
    /// # Panics
    ///
    /// If the three slices differ in length.
    #[cfg(feature = "parallel")]
    pub fn tick_crowd_parallel<'tick>(
        &self,
        agents: &mut [Agent],
        contexts: &mut [C::Lent<'tick>],
        step: Duration,
        answers: &mut [Status],
    ) where
        C::Lent<'tick>: Send,
    {
        use rayon::prelude::*;

        assert_equal_lengths(agents.len(), contexts.len(), answers.len());
        (agents.par_chunks_mut(CROWD), contexts.par_chunks_mut(CROWD), answers.par_chunks_mut(CROWD))
            .into_par_iter()
            .for_each(|(agents, contexts, answers)| self.tick_crowd(agents, contexts, step, answers));
    }
}

#[track_caller]
fn assert_equal_lengths(agents: usize, contexts: usize, answers: usize) {
    assert!(
        agents == contexts && agents == answers,
        "a crowd of {agents} agents has {contexts} contexts and {answers} answers"
    );
}

struct Contexts<'a, 'tick, C: Context + ?Sized> {
    behavior: &'a Behavior<C>,
    contexts: &'a mut [C::Lent<'tick>],
}

impl<C: Context + ?Sized> Members for Contexts<'_, '_, C> {
    fn read(&mut self, site: usize, group: &[MemberIndex], rows: &mut Rows, values: &mut Values) {
        self.behavior.closures.inputs[site].read_group(self.contexts, group, rows, values)
    }

    fn test<'g>(
        &mut self,
        site: usize,
        group: &'g mut Group,
        rows: &mut Rows,
        when: bool,
    ) -> &'g [MemberIndex] {
        let threshold = self.behavior.compiled.code.inputs[site].threshold;
        self.behavior.closures.inputs[site].test_group(self.contexts, group, rows, threshold, when)
    }

    fn act<'g>(
        &mut self,
        site: usize,
        group: &'g mut Group,
        rows: &mut Rows,
        position: Slot,
        point: PointId,
    ) -> &'g [MemberIndex] {
        self.behavior.closures.actions[site].act_group(self.contexts, group, rows, position, point)
    }

    fn act_alone(&mut self, site: usize, member: usize, words: &mut [Word], store: &Store) -> Status {
        self.behavior.closures.actions[site].act(&mut self.contexts[member], words, store, false)
    }

    fn halt(&mut self, site: usize, member: usize, words: &mut [Word], store: &Store) {
        if let Some(hook) = &self.behavior.closures.halts[site] {
            hook(&mut self.contexts[member], words, store);
        }
    }

    fn smallest_group(&self) -> usize {
        if self.behavior.has_batch_leaves { 1 } else { SMALLEST_GROUP }
    }

    fn finish_alone(&mut self, member: usize, rows: &mut Rows, start: Pc, displaced: Displaced) -> Status {
        let (words, store) = (&mut *rows.words[member], rows.stores[member]);
        self.behavior.run_steps(start, displaced, words, store, &mut self.contexts[member])
    }
}
