//! Ticking many agents in one call.

use std::time::Duration;

use super::{Behavior, World};
use crate::base::Status;
use crate::base::arithmetic::Word;
use crate::host::leaves::Context;
use crate::host::leaves::value::nanoseconds;
use crate::runtime::{self, Agent, CROWD, Crowd, NO_STORE, Parts, Pc, Spare, Threshold};

impl<C: Context + ?Sized> Behavior<C> {
    /// Ticks each agent with the context at the same index, and puts its answer there too. Allocates nothing.
    ///
    /// Each agent does exactly what [`Behavior::tick`] would have it do, but different agents' leaves
    /// are called interleaved, in an order that may change between releases. It is fastest for guards on
    /// [`sensors`](crate::Host::sensors), where agents that take the same branch are run together.
    ///
    /// ```
    /// use btlang::{Host, Program, Status};
    ///
    /// let mut host = Host::<[f32; 1]>::new();
    /// host.sensors(["fuel"], |tank| tank);
    /// let behavior = host.link(&Program::parse("input fuel: float\ntree main { fuel > 0 }")?, "main")?;
    ///
    /// let (mut agents, mut answers) = ([0, 1].map(|seed| behavior.spawn(seed)), [Status::Running; 2]);
    /// behavior.tick_crowd(&mut agents, &mut [[0.0], [9.0]], Default::default(), &mut answers);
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
        assert_equal_lengths(agents.len(), contexts.len(), answers.len());
        let step = nanoseconds(step);
        for ((agents, contexts), answers) in
            agents.chunks_mut(CROWD).zip(contexts.chunks_mut(CROWD)).zip(answers.chunks_mut(CROWD))
        {
            // Too few to repay setting up the groups, or each with a store of its own.
            if agents.len() < CROWD / 16 || self.compiled.has_store() {
                let step = Duration::from_nanos(step as u64);
                agents
                    .iter_mut()
                    .zip(contexts)
                    .zip(answers)
                    .for_each(|((agent, context), answer)| *answer = self.tick(agent, context, step));
                continue;
            }
            let mut words: [&mut [Word]; CROWD] = std::array::from_fn(|_| &mut [][..]);
            for (words, agent) in words.iter_mut().zip(agents) {
                *words = agent.words_mut(self.compiled.id);
                runtime::advance_clock(words, step);
            }
            runtime::run_crowd(
                &self.compiled.code,
                &mut words,
                &mut Members { behavior: self, contexts },
                answers,
            );
        }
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

struct Members<'a, 'tick, C: Context + ?Sized> {
    behavior: &'a Behavior<C>,
    contexts: &'a mut [C::Lent<'tick>],
}

impl<C: Context + ?Sized> Crowd for Members<'_, '_, C> {
    #[inline(always)]
    fn action(&mut self, site: usize) -> impl FnMut(usize, &mut [Word], bool) -> Status {
        let (action, contexts) = (&*self.behavior.closures.actions[site], &mut *self.contexts);
        move |member, words, resumes| action(&mut contexts[member], words, &NO_STORE, resumes)
    }

    fn sort_by_sensor<'g>(
        &self,
        group: &'g mut [u16],
        spare: &mut Spare,
        sensor: usize,
        threshold: Threshold,
    ) -> Parts<'g> {
        let sensors = self
            .behavior
            .closures
            .sensors
            .as_ref()
            .expect("only a host with sensors gets code that reads them");
        sensors.sort(self.contexts, group, spare, sensor, threshold)
    }

    fn finish_alone(&mut self, member: usize, words: &mut [Word], start: Pc) -> Status {
        let mut world = World::new(&self.behavior.closures, &mut self.contexts[member], &NO_STORE);
        runtime::run(&self.behavior.compiled.code, start, words, &mut world)
    }
}
