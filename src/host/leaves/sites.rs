//! One call of a leaf, in each form that is run: alone, as a step, and for a group. The host's closure is inlined into each.

use super::Context;
use crate::base::Status;
use crate::base::arithmetic::Word;
use crate::host::behavior::{Lookout, Work, work};
use crate::runtime::{self, Flow, Group, MemberIndex, Op, Pc, PointId, Rows, Slot, Store, Threshold, Values};

#[doc(hidden)]
pub type BoundAction<C> = Box<dyn ActionSite<C>>;
#[doc(hidden)]
pub type BoundInput<C> = Box<dyn InputSite<C>>;
/// An action's halt hook.
pub type BoundHook<C> =
    std::sync::Arc<dyn Fn(&mut <C as Context>::Lent<'_>, &mut [Word], &Store) + Send + Sync>;

pub trait ActionSite<C: Context + ?Sized>: Send + Sync {
    fn act(&self, context: &mut C::Lent<'_>, words: &mut [Word], store: &Store, resumes: bool) -> Status;

    /// For its [`Op::Act`], if it has a faster one than a call of `act`.
    fn work(&self, _: Op) -> Option<Work<C>> {
        None
    }

    /// For whoever would reach it by fewer pointers, if that is worth while.
    fn copy(&self) -> Option<BoundAction<C>> {
        None
    }

    /// As [`runtime::Members::act`].
    fn act_group<'g>(
        &self,
        contexts: &mut [C::Lent<'_>],
        group: &'g mut Group,
        rows: &mut Rows,
        position: Slot,
        point: PointId,
    ) -> &'g [MemberIndex];

    /// Whether a call costs about the same for any number of agents.
    fn is_batch(&self) -> bool {
        false
    }
}

pub trait InputSite<C: Context + ?Sized>: Send + Sync {
    /// If there is a value, this gives the first word, and leaves any others at its port.
    fn read(&self, context: &C::Lent<'_>, words: &mut [Word], store: &Store) -> Option<Word>;

    /// For its [`Op::Read`] or [`Op::JumpIfInput`], if it has a faster one than a call of `read`. That heeds the lookout.
    fn work(&self, _: Op, _: Threshold, _: Option<Lookout>) -> Option<Work<C>> {
        None
    }

    /// As [`runtime::Members::read`].
    fn read_group(
        &self,
        contexts: &[C::Lent<'_>],
        group: &[MemberIndex],
        rows: &mut Rows,
        values: &mut Values,
    );

    /// As [`runtime::Members::test`].
    fn test_group<'g>(
        &self,
        contexts: &[C::Lent<'_>],
        group: &'g mut Group,
        rows: &mut Rows,
        threshold: Threshold,
        when: bool,
    ) -> &'g [MemberIndex];

    /// Whether a call costs about the same for any number of agents.
    fn is_batch(&self) -> bool {
        false
    }
}

pub fn action_site<C: Context + ?Sized>(
    act: impl Fn(&mut C::Lent<'_>, &mut [Word], &Store, bool) -> Status + Clone + Send + Sync + 'static,
) -> BoundAction<C> {
    Box::new(OneByOne(act))
}

pub fn input_site<C: Context + ?Sized>(
    read: impl Fn(&C::Lent<'_>, &mut [Word], &Store) -> Option<Word> + Clone + Send + Sync + 'static,
) -> BoundInput<C> {
    Box::new(OneByOne(read))
}

/// A leaf that answers for one agent at a time.
struct OneByOne<F>(F);

impl<C, F> ActionSite<C> for OneByOne<F>
where
    C: Context + ?Sized,
    F: Fn(&mut C::Lent<'_>, &mut [Word], &Store, bool) -> Status + Clone + Send + Sync + 'static,
{
    fn act(&self, context: &mut C::Lent<'_>, words: &mut [Word], store: &Store, resumes: bool) -> Status {
        self.0(context, words, store, resumes)
    }

    fn copy(&self) -> Option<BoundAction<C>> {
        Some(action_site(self.0.clone()))
    }

    fn work(&self, op: Op) -> Option<Work<C>> {
        let Op::Act { ends_tick, position, point, target, .. } = op else { return None };
        let action = self.0.clone();
        Some(work(
            #[inline(always)]
            move |context, words, frame, _| {
                let resumes = runtime::begin_action(words, position, point);
                let status = action(context, words, frame.store, resumes);
                runtime::after_action(frame.code(), status, ends_tick, point, target, &frame.displaced)
            },
        ))
    }

    fn act_group<'g>(
        &self,
        contexts: &mut [C::Lent<'_>],
        group: &'g mut Group,
        rows: &mut Rows,
        position: Slot,
        point: PointId,
    ) -> &'g [MemberIndex] {
        rows.act(
            group,
            position,
            point,
            #[inline(always)]
            |member, words, store, resumes| self.0(&mut contexts[member], words, store, resumes),
        )
    }
}

impl<C, F> InputSite<C> for OneByOne<F>
where
    C: Context + ?Sized,
    F: Fn(&C::Lent<'_>, &mut [Word], &Store) -> Option<Word> + Clone + Send + Sync + 'static,
{
    fn read(&self, context: &C::Lent<'_>, words: &mut [Word], store: &Store) -> Option<Word> {
        self.0(context, words, store)
    }

    fn work(&self, op: Op, threshold: Threshold, lookout: Option<Lookout>) -> Option<Work<C>> {
        let read = self.0.clone();
        match op {
            Op::Read { to, target, .. } => Some(work(
                #[inline(always)]
                move |context, words, frame, _| {
                    runtime::keep(read(context, words, frame.store), to, target, words)
                },
            )),
            // Each kind has its own copy, since the processor waits on this test whenever it has guessed wrong.
            Op::JumpIfInput { when: true, target, .. } => Some(match threshold {
                Threshold::AtMost(limit) => {
                    testing::<C>(read, move || Threshold::AtMost(limit), target, lookout)
                }
                Threshold::AtLeast(limit) => {
                    testing::<C>(read, move || Threshold::AtLeast(limit), target, lookout)
                }
                Threshold::Stretch { first, more } => {
                    testing::<C>(read, move || Threshold::Stretch { first, more }, target, lookout)
                }
            }),
            _ => None,
        }
    }

    fn read_group(
        &self,
        contexts: &[C::Lent<'_>],
        group: &[MemberIndex],
        rows: &mut Rows,
        values: &mut Values,
    ) {
        values.fill(
            group,
            #[inline(always)]
            |member| self.0(&contexts[member], rows.words[member], rows.stores[member]),
        );
    }

    fn test_group<'g>(
        &self,
        contexts: &[C::Lent<'_>],
        group: &'g mut Group,
        rows: &mut Rows,
        threshold: Threshold,
        when: bool,
    ) -> &'g [MemberIndex] {
        group.test(
            threshold,
            when,
            #[inline(always)]
            |member| self.0(&contexts[member], rows.words[member], rows.stores[member]),
        )
    }
}

fn testing<C: Context + ?Sized>(
    read: impl Fn(&C::Lent<'_>, &mut [Word], &Store) -> Option<Word> + Send + Sync + 'static,
    threshold: impl Fn() -> Threshold + Send + Sync + 'static,
    target: Pc,
    lookout: Option<Lookout>,
) -> Work<C> {
    let Some(lookout) = lookout else {
        return work(
            #[inline(always)]
            move |context, words, frame, _| {
                Flow::JumpIf(threshold().admits(read(context, words, frame.store)), target)
            },
        );
    };
    work(
        #[inline(always)]
        move |context, words, frame, _| {
            if threshold().admits(read(context, words, frame.store)) {
                Flow::JumpIf(true, target)
            } else {
                lookout.flow(words, frame.displaced)
            }
        },
    )
}
