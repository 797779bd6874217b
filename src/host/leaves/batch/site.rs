//! One call of a batch leaf. An agent that is ticked alone is a batch of one.

use std::marker::PhantomData;
use std::sync::Arc;

use super::function::{Answers, BatchActionFn, BatchInputFn, Call};
use crate::base::Status;
use crate::base::arithmetic::Word;
use crate::host::leaves::port::Port;
use crate::host::leaves::sites::{ActionSite, InputSite};
use crate::host::leaves::{BoundHook, Context};
use crate::runtime::{Group, MemberIndex, PointId, Rows, Slot, Store, Threshold, Values, resumes_action};

pub struct BatchInput<F, M> {
    pub input: Arc<F>,
    pub ports: Vec<Port>,
    pub result: Port,
    pub marker: PhantomData<fn(M)>,
}

pub struct BatchAction<C: Context + ?Sized, F, M> {
    pub action: Arc<F>,
    pub ports: Vec<Port>,
    pub halt: Option<BoundHook<C>>,
    pub marker: PhantomData<fn(M)>,
}

impl<C: Context + ?Sized, M, F: BatchInputFn<C, M>> InputSite<C> for BatchInput<F, M> {
    fn read(&self, context: &C::Lent<'_>, words: &mut [Word], store: &Store) -> Option<Word> {
        let (mut rows, mut values) = (Rows::of_one(words, store), Answers::new());
        self.input.ask(&self.ports, std::slice::from_ref(context), &[0], &mut rows, &mut values);
        self.result.accept(values.by_member()(0)?, rows.words[0], store)
    }

    fn read_group(
        &self,
        contexts: &[C::Lent<'_>],
        group: &[MemberIndex],
        rows: &mut Rows,
        values: &mut Values,
    ) {
        let mut answers = Answers::new();
        self.input.ask(&self.ports, contexts, group, rows, &mut answers);
        let mut value_of = answers.by_member();
        values.fill(group, |member| {
            self.result.accept(value_of(member)?, rows.words[member], rows.stores[member])
        });
    }

    fn test_group<'g>(
        &self,
        contexts: &[C::Lent<'_>],
        group: &'g mut Group,
        rows: &mut Rows,
        threshold: Threshold,
        when: bool,
    ) -> &'g [MemberIndex] {
        let mut values = Answers::new();
        self.input.ask(&self.ports, contexts, group.members(), rows, &mut values);
        let mut value_of = values.by_member();
        group.test(
            threshold,
            when,
            #[inline(always)]
            |member| self.result.accept(value_of(member)?, rows.words[member], rows.stores[member]),
        )
    }

    fn is_batch(&self) -> bool {
        true
    }
}

impl<C: Context + ?Sized, M, F: BatchActionFn<C, M>> ActionSite<C> for BatchAction<C, F, M> {
    fn act(&self, context: &mut C::Lent<'_>, words: &mut [Word], store: &Store, resumes: bool) -> Status {
        let (mut rows, mut answers) = (Rows::of_one(words, store), Answers::new());
        let call = Call { ports: &self.ports, halt: self.halt.as_ref(), resumes: |_: &[Word]| resumes };
        self.action.act(call, std::slice::from_mut(context), &[0], &mut rows, &mut answers);
        answers.by_member()(0).unwrap_or(Status::Failure)
    }

    fn act_group<'g>(
        &self,
        contexts: &mut [C::Lent<'_>],
        group: &'g mut Group,
        rows: &mut Rows,
        position: Slot,
        point: PointId,
    ) -> &'g [MemberIndex] {
        let resumes = |words: &[Word]| resumes_action(words, position, point);
        let (call, mut answers) =
            (Call { ports: &self.ports, halt: self.halt.as_ref(), resumes }, Answers::new());
        self.action.act(call, contexts, group.members(), rows, &mut answers);
        let mut answer_of = answers.by_member();
        rows.act(group, position, point, |member, _, _, _| answer_of(member).unwrap_or(Status::Failure))
    }

    fn is_batch(&self) -> bool {
        true
    }
}
