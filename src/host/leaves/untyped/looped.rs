//! Lets a host in another language write a crowd's loop over a plain leaf, so that its own compiler inlines the leaf.
//!
//! It serves calls whose arguments are constants. Unlike with a batch leaf, a few members still finish alone.

use arrayvec::ArrayVec;

use super::site::{ActionCaller, InputCaller, Site};
use crate::base::Status;
use crate::base::arithmetic::Word;
use crate::host::behavior::{Lookout, Work};
use crate::host::leaves::sites::{ActionSite, InputSite};
use crate::host::leaves::{Batch, BoundAction, BoundInput, Context};
use crate::runtime::{
    CROWD, Group, MemberIndex, Op, PointId, Rows, Slot, Store, Threshold, Values, begin_action,
};

#[doc(hidden)]
pub trait InputLoop<C: Context + ?Sized>: Send + Sync + 'static {
    /// Writes each one's value, if it has one: a `bool` as 0 or 1, an `int`, or a `float`'s bits. Each begins as having one.
    fn run(&self, contexts: Batch<C::Lent<'_>>, values: &mut [Word], have_values: &mut [bool]);
}

#[doc(hidden)]
pub trait ActionLoop<C: Context + ?Sized>: Send + Sync + 'static {
    /// What the host's loop needs for one agent, with room for its answer.
    type Row;

    fn row(&self, context: &C::Lent<'_>, data: &mut [Word], is_starting: bool) -> Self::Row;
    /// The context, here and below, is that of any of them.
    fn run(&self, context: &C::Lent<'_>, rows: &mut [Self::Row]);
    fn answer(&self, context: &C::Lent<'_>, row: &Self::Row) -> Status;
}

impl InputCaller {
    /// `bind` makes what serves one agent.
    pub fn bind_looped<C: Context + ?Sized>(
        self,
        bind: impl FnOnce(InputCaller) -> BoundInput<C>,
        many: impl InputLoop<C>,
    ) -> BoundInput<C> {
        Box::new(LoopedInput { one: bind(self), many })
    }
}

impl<C: Context + ?Sized> ActionCaller<C> {
    /// `bind` makes what serves one agent.
    pub fn bind_looped(
        self,
        bind: impl FnOnce(ActionCaller<C>) -> BoundAction<C>,
        many: impl ActionLoop<C>,
    ) -> BoundAction<C> {
        Box::new(LoopedAction { site: self.site.clone(), one: bind(self), many })
    }
}

struct LoopedInput<C: Context + ?Sized, L> {
    one: BoundInput<C>,
    many: L,
}

impl<C: Context + ?Sized, L: InputLoop<C>> LoopedInput<C, L> {
    /// Each is by place in the group.
    #[inline(always)]
    fn ask(
        &self,
        contexts: &[C::Lent<'_>],
        members: &[MemberIndex],
        values: &mut ArrayVec<Word, CROWD>,
        have: &mut [bool; CROWD],
    ) {
        values.extend(std::iter::repeat_n(0, members.len()));
        if !members.is_empty() {
            self.many.run(Batch { contexts, members }, values, &mut have[..members.len()]);
        }
    }
}

impl<C: Context + ?Sized, L: InputLoop<C>> InputSite<C> for LoopedInput<C, L> {
    fn read(&self, context: &C::Lent<'_>, words: &mut [Word], store: &Store) -> Option<Word> {
        self.one.read(context, words, store)
    }

    fn work(&self, op: Op, threshold: Threshold, lookout: Option<Lookout>) -> Option<Work<C>> {
        self.one.work(op, threshold, lookout)
    }

    fn read_group(&self, contexts: &[C::Lent<'_>], group: &[MemberIndex], _: &mut Rows, values: &mut Values) {
        let (mut words, mut have) = (ArrayVec::new(), [true; CROWD]);
        self.ask(contexts, group, &mut words, &mut have);
        let mut given = words.iter().zip(&have);
        values.fill(group, |_| given.next().and_then(|(&word, has)| has.then_some(word)));
    }

    fn test_group<'g>(
        &self,
        contexts: &[C::Lent<'_>],
        group: &'g mut Group,
        _: &mut Rows,
        threshold: Threshold,
        when: bool,
    ) -> &'g [MemberIndex] {
        let (mut words, mut have) = (ArrayVec::new(), [true; CROWD]);
        self.ask(contexts, group.members(), &mut words, &mut have);
        group.test_all(threshold, when, words.iter().zip(&have).map(|(&word, has)| has.then_some(word)))
    }
}

struct LoopedAction<C: Context + ?Sized, L> {
    site: Site,
    one: BoundAction<C>,
    many: L,
}

impl<C: Context + ?Sized, L: ActionLoop<C>> ActionSite<C> for LoopedAction<C, L> {
    fn act(&self, context: &mut C::Lent<'_>, words: &mut [Word], store: &Store, resumes: bool) -> Status {
        self.one.act(context, words, store, resumes)
    }

    fn work(&self, op: Op) -> Option<Work<C>> {
        self.one.work(op)
    }

    fn copy(&self) -> Option<BoundAction<C>> {
        self.one.copy()
    }

    fn act_group<'g>(
        &self,
        contexts: &mut [C::Lent<'_>],
        group: &'g mut Group,
        agents: &mut Rows,
        position: Slot,
        point: PointId,
    ) -> &'g [MemberIndex] {
        let mut rows = ArrayVec::<_, CROWD>::new();
        rows.extend(group.iter().map(|member| {
            let is_starting = !begin_action(agents.words[member], position, point);
            self.many.row(
                &contexts[member],
                self.site.data_at(agents.words[member], is_starting),
                is_starting,
            )
        }));
        if let Some(first) = group.iter().next() {
            self.many.run(&contexts[first], &mut rows);
        }
        let mut rows = rows.iter();
        group.split(
            #[inline(always)]
            |member| {
                agents.answers[member] =
                    rows.next().map_or(Status::Failure, |row| self.many.answer(&contexts[0], row));
                agents.answers[member] == Status::Running
            },
        )
    }
}
