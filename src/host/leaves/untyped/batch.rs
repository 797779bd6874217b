//! Untyped leaves that answer for a group. An agent that is ticked alone is a batch of one.

use arrayvec::ArrayVec;

use super::call::{LeafCall, Outcome};
use super::site::{ActionCaller, InputCaller, Site};
use crate::base::Status;
use crate::base::arithmetic::Word;
use crate::host::leaves::function::fail;
use crate::host::leaves::sites::{ActionSite, InputSite};
use crate::host::leaves::{Batch, BatchMut, BoundAction, BoundHook, BoundInput, Context, Plain};
use crate::runtime::{Group, MemberIndex, PointId, Rows, Slot, Store, Threshold, Values, resumes_action};

/// The calls of one batch, in the order of its contexts.
#[doc(hidden)]
pub struct LeafCalls<'a, 'agents> {
    site: &'a Site,
    members: &'a [MemberIndex],
    words: &'a mut [&'agents mut [Word]],
    stores: &'a [&'agents Store],
    are_starting: &'a [bool],
    outcomes: &'a mut [Outcome],
}

impl LeafCalls<'_, '_> {
    /// As [`LeafCall::argument`], of the call at `index`.
    #[inline]
    pub fn argument(&self, index: usize, parameter: usize) -> Plain<'_> {
        let (member, site) = (usize::from(self.members[index]), self.site);
        let (ty, port) = (&site.signature.parameters[parameter].ty, &site.ports.arguments[parameter]);
        Plain::read(ty, port, self.words[member], self.stores[member])
    }

    #[inline]
    pub fn call(&mut self, index: usize) -> LeafCall<'_> {
        let (member, outcome) = (usize::from(self.members[index]), &mut self.outcomes[index]);
        self.site.call(self.words[member], self.stores[member], self.are_starting[index], outcome)
    }
}

impl InputCaller {
    pub fn bind_batch<C: Context + ?Sized>(
        self,
        input: impl Fn(Batch<C::Lent<'_>>, &mut LeafCalls) + Send + Sync + 'static,
    ) -> BoundInput<C> {
        Box::new(BatchInput { site: self.site, input })
    }
}

impl<C: Context + ?Sized> ActionCaller<C> {
    /// `action` writes an answer for each. They begin as failure.
    pub fn bind_batch(
        self,
        action: impl Fn(BatchMut<C::Lent<'_>>, &mut LeafCalls, &mut [Status]) + Send + Sync + 'static,
    ) -> BoundAction<C> {
        Box::new(BatchAction { site: self.site, halt: self.halt, action })
    }
}

/// Those of a group whose arguments the leaf accepts.
struct Accepted<const N: usize> {
    members: ArrayVec<MemberIndex, N>,
    are_starting: ArrayVec<bool, N>,
    outcomes: ArrayVec<Outcome, N>,
}

impl<const N: usize> Accepted<N> {
    fn new() -> Self {
        Accepted { members: ArrayVec::new(), are_starting: ArrayVec::new(), outcomes: ArrayVec::new() }
    }

    fn add(&mut self, member: MemberIndex, is_starting: bool) {
        self.members.push(member);
        self.are_starting.push(is_starting);
        self.outcomes.push(Outcome::default());
    }

    fn calls<'a, 'agents>(
        &'a mut self,
        site: &'a Site,
        rows: &'a mut Rows<'agents, N>,
    ) -> LeafCalls<'a, 'agents> {
        let Accepted { members, are_starting, outcomes } = self;
        LeafCalls { site, members, words: &mut rows.words, stores: &rows.stores, are_starting, outcomes }
    }
}

struct BatchInput<F> {
    site: Site,
    input: F,
}

impl<F> BatchInput<F> {
    /// Each one's value, by member.
    fn ask<L, const N: usize>(
        &self,
        contexts: &[L],
        group: &[MemberIndex],
        rows: &mut Rows<N>,
    ) -> [Option<Word>; N]
    where
        F: Fn(Batch<L>, &mut LeafCalls),
    {
        let (mut accepted, mut values) = (Accepted::new(), [None; N]);
        for &member in group {
            if self.site.prepare(rows.words[usize::from(member)], rows.stores[usize::from(member)], false) {
                accepted.add(member, false);
            }
        }
        if !accepted.members.is_empty() {
            let mut calls = accepted.calls(&self.site, rows);
            (self.input)(Batch { contexts, members: calls.members }, &mut calls);
        }
        for (&member, outcome) in accepted.members.iter().zip(&accepted.outcomes) {
            values[usize::from(member)] = outcome.value;
        }
        values
    }
}

impl<C, F> InputSite<C> for BatchInput<F>
where
    C: Context + ?Sized,
    F: Fn(Batch<C::Lent<'_>>, &mut LeafCalls) + Send + Sync,
{
    fn read(&self, context: &C::Lent<'_>, words: &mut [Word], store: &Store) -> Option<Word> {
        self.ask(std::slice::from_ref(context), &[0], &mut Rows::of_one(words, store))[0]
    }

    fn read_group(
        &self,
        contexts: &[C::Lent<'_>],
        group: &[MemberIndex],
        rows: &mut Rows,
        values: &mut Values,
    ) {
        let given = self.ask(contexts, group, rows);
        values.fill(group, |member| given[member]);
    }

    fn test_group<'g>(
        &self,
        contexts: &[C::Lent<'_>],
        group: &'g mut Group,
        rows: &mut Rows,
        threshold: Threshold,
        when: bool,
    ) -> &'g [MemberIndex] {
        let given = self.ask(contexts, group.members(), rows);
        group.test(threshold, when, |member| given[member])
    }

    fn is_batch(&self) -> bool {
        true
    }
}

struct BatchAction<C: Context + ?Sized, F> {
    site: Site,
    halt: Option<BoundHook<C>>,
    action: F,
}

impl<C, F> BatchAction<C, F>
where
    C: Context + ?Sized,
    F: Fn(BatchMut<C::Lent<'_>>, &mut LeafCalls, &mut [Status]),
{
    /// Each one's answer, by member. `resumes` tells that by an agent's words.
    fn ask<const N: usize>(
        &self,
        contexts: &mut [C::Lent<'_>],
        group: &[MemberIndex],
        rows: &mut Rows<N>,
        resumes: impl Fn(&[Word]) -> bool,
    ) -> [Status; N] {
        let (mut accepted, halt) = (Accepted::new(), self.halt.as_ref());
        for (&member, index) in group.iter().zip(group.iter().copied().map(usize::from)) {
            let (words, store) = (&mut *rows.words[index], rows.stores[index]);
            let resumes = resumes(words);
            if self.site.prepare(words, store, !resumes) {
                accepted.add(member, !resumes);
            } else {
                fail::<C>(halt, resumes, &mut contexts[index], words, store);
            }
        }
        let (mut in_order, mut by_member) = ([Status::Failure; N], [Status::Failure; N]);
        if !accepted.members.is_empty() {
            let mut calls = accepted.calls(&self.site, rows);
            let members = calls.members;
            (self.action)(BatchMut { contexts, members }, &mut calls, &mut in_order[..members.len()]);
        }
        for ((&member, outcome), status) in accepted.members.iter().zip(&accepted.outcomes).zip(in_order) {
            let member = usize::from(member);
            by_member[member] = if outcome.has_written_misfit {
                let is_running = status == Status::Running;
                fail::<C>(halt, is_running, &mut contexts[member], rows.words[member], rows.stores[member])
            } else {
                status
            };
        }
        by_member
    }
}

impl<C, F> ActionSite<C> for BatchAction<C, F>
where
    C: Context + ?Sized,
    F: Fn(BatchMut<C::Lent<'_>>, &mut LeafCalls, &mut [Status]) + Send + Sync,
{
    fn act(&self, context: &mut C::Lent<'_>, words: &mut [Word], store: &Store, resumes: bool) -> Status {
        self.ask(std::slice::from_mut(context), &[0], &mut Rows::of_one(words, store), |_| resumes)[0]
    }

    fn act_group<'g>(
        &self,
        contexts: &mut [C::Lent<'_>],
        group: &'g mut Group,
        rows: &mut Rows,
        position: Slot,
        point: PointId,
    ) -> &'g [MemberIndex] {
        let answers =
            self.ask(contexts, group.members(), rows, |words| resumes_action(words, position, point));
        rows.act(group, position, point, |member, _, _, _| answers[member])
    }

    fn is_batch(&self) -> bool {
        true
    }
}
