//! Calls a closure that takes columns, for a group of agents.

use arrayvec::ArrayVec;

use super::column::Column;
use super::view::{Batch, BatchMut, Replied, Reply};
use crate::base::Status;
use crate::base::arithmetic::Word;
use crate::host::leaves::function::{fail, of_every_length};
use crate::host::leaves::parameter::{Parameter, Wants};
use crate::host::leaves::port::Port;
use crate::host::leaves::value::Value;
use crate::host::leaves::{BoundHook, Context};
use crate::runtime::{CROWD, MemberIndex, Rows};

/// A closure that can be a batch input: see [`Host::batch_input`](crate::Host::batch_input). `Marker` is inferred.
///
/// Its methods are no part of the API, so it cannot be implemented by hand.
#[diagnostic::on_unimplemented(
    message = "this closure cannot be a batch input",
    note = "write the type of every argument, starting with a `btlang::Batch` of the host's context, and ending with a `btlang::Reply<T>`",
    note = "for an `InWorld` host, that context is a `btlang::Member`",
    note = "those between are slices of a `btlang::Value`, such as `&[f32]` or `&[btlang::Text]`",
    note = "it must return what `Reply::of` or `Reply::from_fn` gives, and be `Fn + Send + Sync + 'static`"
)]
pub trait BatchInputFn<C: Context + ?Sized, Marker>: Send + Sync + 'static {
    /// What it gives for each agent.
    type Output: Value;

    #[doc(hidden)]
    fn wants() -> Vec<Wants>;

    #[doc(hidden)]
    fn ask<const N: usize>(
        &self,
        ports: &[Port],
        contexts: &[C::Lent<'_>],
        group: &[MemberIndex],
        rows: &mut Rows<N>,
        values: &mut Answers<Self::Output>,
    );
}

/// A closure that can be a batch action: see [`Host::batch_action`](crate::Host::batch_action). `Marker` is inferred.
///
/// Its methods are no part of the API, so it cannot be implemented by hand.
#[diagnostic::on_unimplemented(
    message = "this closure cannot be a batch action",
    note = "write the type of every argument, starting with a `btlang::BatchMut` of the host's context, and ending with a `btlang::Reply` of `Status`, `bool` or `()`",
    note = "for an `InWorld` host, that context is a `btlang::Member`",
    note = "those between are slices of a `btlang::Value`, `&mut` slices (for `out`), or a `btlang::Runs`",
    note = "it must return what `Reply::of` or `Reply::from_fn` gives, and be `Fn + Send + Sync + 'static`"
)]
pub trait BatchActionFn<C: Context + ?Sized, Marker>: Send + Sync + 'static {
    #[doc(hidden)]
    fn wants() -> Vec<Wants>;

    #[doc(hidden)]
    fn act<const N: usize>(
        &self,
        call: Call<C, impl Fn(&[Word]) -> bool>,
        contexts: &mut [C::Lent<'_>],
        group: &[MemberIndex],
        rows: &mut Rows<N>,
        answers: &mut Answers<Status>,
    );
}

/// What an action needs of the place that calls it.
pub struct Call<'a, C: Context + ?Sized, R> {
    pub ports: &'a [Port],
    pub halt: Option<&'a BoundHook<C>>,
    /// Tells by an agent's words whether it resumes.
    pub resumes: R,
}

/// What has come of a call for a group. Both are in the group's order.
pub struct Answers<T> {
    given: ArrayVec<T, CROWD>,
    /// The leaf has no place for their arguments, so they were no part of the batch.
    refused: ArrayVec<MemberIndex, CROWD>,
}

impl<T> Answers<T> {
    #[inline(always)]
    pub fn new() -> Answers<T> {
        Answers { given: ArrayVec::new(), refused: ArrayVec::new() }
    }

    /// It must be asked for each member of the group in turn.
    #[inline(always)]
    pub fn by_member(&mut self) -> impl FnMut(usize) -> Option<T> {
        let (mut given, mut refused) = (self.given.drain(..), &self.refused[..]);
        move |member| match refused {
            [next, rest @ ..] if usize::from(*next) == member => {
                refused = rest;
                None
            }
            _ => given.next(),
        }
    }
}

/// Declares a column of cells for each parameter, and gives those of the group whose arguments the leaf accepts.
/// `$resumes` is given an agent's words, and `$refuse` what there is to know of one that is left out.
macro_rules! gather {
    ($members:ident, $resuming:ident = $group:ident in $rows:ident, $resumes:expr, $refuse:expr; $($P:ident $held:ident $port:ident $cells:ident),*) => {
        #[inline(always)]
        fn call<B, Q, $($P),*>(f: impl Fn(B, $($P,)* Q) -> Replied, batch: B, $($held: $P,)* reply: Q) {
            _ = f(batch, $($held,)* reply);
        }
        let (mut accepted, mut $resuming) = (ArrayVec::<_, N>::new(), ArrayVec::<_, N>::new());
        $(let mut $cells = ArrayVec::<_, N>::new();)*
        let $members = if true $(&& $P::fill($port, $group.len(), &mut $cells))* { $group } else {
            $($cells.clear();)*
            for &member in $group {
                let (words, store) = (&mut *$rows.words[usize::from(member)], $rows.stores[usize::from(member)]);
                let resumes = $resumes(words);
                let ($(Some($held),)*) = ($($P::One::load($port, words, store, resumes),)*) else {
                    $refuse(member, resumes, words, store);
                    continue;
                };
                $($cells.push($P::cell($held));)*
                accepted.push(member);
                $resuming.push(resumes);
            }
            &accepted
        };
    };
}

// The bounds are as for a plain closure.
macro_rules! functions {
    ($($P:ident $M:ident $held:ident $port:ident $cells:ident),*) => {
        #[allow(unused_variables, unused_mut, irrefutable_let_patterns, clippy::too_many_arguments)]
        impl<C, F, T, $($P, $M),*> BatchInputFn<C, fn($($P, $M),*) -> T> for F
        where
            C: Context + ?Sized,
            F: Send + Sync + 'static,
            Box<F>: Fn(Batch<'_, C::Lent<'static>>, $($P,)* Reply<'static, T>) -> Replied,
            for<'f> &'f F: Fn(Batch<'_, C::Lent<'_>>, $(<$P as Column<$M>>::Item<'_>,)* Reply<'_, T>) -> Replied,
            T: Value,
            $($P: Column<$M>, $M: 'static,)*
        {
            type Output = T;

            fn wants() -> Vec<Wants> {
                vec![$($P::One::wants()),*]
            }

            #[inline(always)]
            fn ask<const N: usize>(
                &self,
                ports: &[Port],
                contexts: &[C::Lent<'_>],
                group: &[MemberIndex],
                rows: &mut Rows<N>,
                values: &mut Answers<T>,
            ) {
                let [$($port),*] = ports else { unreachable!("linking gives every parameter a port") };
                let mut refuse = |member, _, _: &mut [Word], _| values.refused.push(member);
                gather!(members, resuming = group in rows, |_: &[Word]| false, refuse; $($P $held $port $cells),*);
                if !members.is_empty() {
                    let reply = Reply { count: members.len(), answers: &mut values.given };
                    call(self, Batch { contexts, members }, $($P::lend(&mut $cells, &[]),)* reply);
                }
            }
        }

        #[allow(unused_variables, unused_mut, irrefutable_let_patterns, clippy::too_many_arguments)]
        impl<C, F, R, $($P, $M),*> BatchActionFn<C, fn($($P, $M),*) -> R> for F
        where
            C: Context + ?Sized,
            F: Send + Sync + 'static,
            Box<F>: Fn(BatchMut<'_, C::Lent<'static>>, $($P,)* Reply<'static, R>) -> Replied,
            for<'f> &'f F: Fn(BatchMut<'_, C::Lent<'_>>, $(<$P as Column<$M>>::Item<'_>,)* Reply<'_, R>) -> Replied,
            R: Into<Status> + 'static,
            $($P: Column<$M>, $M: 'static,)*
        {
            fn wants() -> Vec<Wants> {
                vec![$($P::One::wants()),*]
            }

            #[inline(always)]
            fn act<const N: usize>(
                &self,
                Call { ports, halt, resumes }: Call<C, impl Fn(&[Word]) -> bool>,
                contexts: &mut [C::Lent<'_>],
                group: &[MemberIndex],
                rows: &mut Rows<N>,
                answers: &mut Answers<Status>,
            ) {
                let [$($port),*] = ports else { unreachable!("linking gives every parameter a port") };
                let mut refuse = |member: MemberIndex, resumes, words: &mut [Word], store| {
                    fail::<C>(halt, resumes, &mut contexts[usize::from(member)], words, store);
                    answers.refused.push(member);
                };
                gather!(members, resuming = group in rows, resumes, refuse; $($P $held $port $cells),*);
                if !members.is_empty() {
                    let mut given = ArrayVec::new();
                    let reply = Reply { count: members.len(), answers: &mut given };
                    call(self, BatchMut { contexts: &mut *contexts, members }, $($P::lend(&mut $cells, &resuming),)* reply);
                    given.drain(..).for_each(|answer| answers.given.push(answer.into()));
                }
                if false $(|| $P::IS_WRITTEN)* {
                    $(let mut $cells = $cells.drain(..);)*
                    for ((&member, resumes), answer) in members.iter().zip(resuming).zip(&mut answers.given) {
                        let member = usize::from(member);
                        let (words, store) = (&mut *rows.words[member], rows.stores[member]);
                        // All before any is written, since two may be one variable.
                        $(let mut $held = if $P::IS_WRITTEN { $P::One::load($port, words, store, resumes) } else { None };)*
                        $(if let Some((held, cell)) = $held.as_mut().zip($cells.next()) {
                            $P::refill(held, cell);
                        })*
                        if !(true $(& $P::One::write_back($held, $port, words, store))*) {
                            let is_running = *answer == Status::Running;
                            *answer = fail::<C>(halt, is_running, &mut contexts[member], words, store);
                        }
                    }
                }
            }
        }
    };
}

of_every_length!(
    functions: [P1 M1 h1 p1 c1] [P2 M2 h2 p2 c2] [P3 M3 h3 p3 c3] [P4 M4 h4 p4 c4] [P5 M5 h5 p5 c5] [P6 M6 h6 p6 c6]
    [P7 M7 h7 p7 c7] [P8 M8 h8 p8 c8] [P9 M9 h9 p9 c9] [P10 M10 h10 p10 c10] [P11 M11 h11 p11 c11] [P12 M12 h12 p12 c12]
);
