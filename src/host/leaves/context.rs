//! What leaves are given: any type of your own, which may borrow for the length of a tick.

use std::marker::PhantomData;

use crate::host::{InWorld, Member};

/// What a [`Host`](crate::Host) hands to its leaves.
///
/// Every type without a lifetime is one already. For a type that borrows, see [`borrowing!`](crate::borrowing).
pub trait Context: sealed::Sealed + 'static {
    /// The value that one tick gets.
    type Lent<'tick>;
}

mod sealed {
    pub trait Sealed {}
    impl<T> Sealed for T {}
    impl<F> Sealed for super::Borrowing<F> {}
    impl<W: ?Sized, D> Sealed for super::InWorld<W, D> {}
}

impl<T: 'static> Context for T {
    type Lent<'tick> = T;
}

impl<W: ?Sized + 'static, D: 'static> Context for InWorld<W, D> {
    type Lent<'tick> = Member<'tick, W, D>;
}

/// It has no size, which is what tells it apart from a plain context.
#[doc(hidden)]
pub struct Borrowing<F> {
    lends: PhantomData<F>,
    _unsized: [()],
}

#[doc(hidden)]
pub trait Lend<'tick> {
    type Lent;
}

impl<'tick, F: FnOnce(&'tick ()) -> T, T> Lend<'tick> for F {
    // With `T` here, the compiler could not work out the type of a closure's argument from it.
    type Lent = F::Output;
}

impl<F: for<'tick> Lend<'tick> + 'static> Context for Borrowing<F> {
    type Lent<'tick> = <F as Lend<'tick>>::Lent;
}

/// Names a [`Context`] that borrows. Write `'_` for what it borrows: each tick may lend anew.
///
/// ```
/// use btlang::{Host, Program, borrowing};
///
/// struct Turn<'a> {
///     log: &'a mut Vec<String>,
/// }
///
/// let mut host = Host::<borrowing!(Turn<'_>)>::new();
/// host.action("say", |turn: &mut Turn, text: &str| turn.log.push(text.to_owned()));
/// let program = Program::parse("action say(text: string)\ntree main { say(\"halt!\") }")?;
/// let behavior = host.link(&program, "main")?;
///
/// let mut log = Vec::new();
/// behavior.tick(&mut behavior.spawn(0), &mut Turn { log: &mut log }, Default::default());
/// assert_eq!(log, ["halt!"]);
/// # Ok::<(), btlang::Diagnostics>(())
/// ```
#[macro_export]
macro_rules! borrowing {
    ($context:ty) => {
        $crate::__private::Borrowing<fn(&()) -> $context>
    };
}
