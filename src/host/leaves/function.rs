//! Turns a closure with typed arguments into one that the interpreter can call.

use std::sync::Arc;

use super::Context;
use super::list::{self, List, Listed};
use super::parameter::{Parameter, Wants};
use super::port::Port;
use super::sites::{BoundAction, BoundHook, BoundInput, action_site, input_site};
use super::value::Value;
use crate::base::Status;
use crate::base::arithmetic::Word;
use crate::runtime::{Part, Store};

/// A closure that can be an action or a halt hook: see [`Host`](crate::Host). `Marker` is inferred.
///
/// Its methods are no part of the API, so it cannot be implemented by hand.
#[diagnostic::on_unimplemented(
    message = "this closure cannot be an action",
    note = "write the type of every argument, starting with `&mut` and the host's context",
    note = "for an `InWorld` host, that context is a `btlang::Member`",
    note = "the others can be a `btlang::Value`, `&str`, `&mut` a value (for `out`), or a `btlang::Run`",
    note = "a method of a context that borrows must be wrapped in a closure",
    note = "it must return `Status`, `bool` or nothing, and be `Fn + Send + Sync + 'static`"
)]
pub trait ActionFn<C: Context + ?Sized, Marker>: Send + Sync + 'static {
    /// What it returns.
    type Output: Into<Status>;

    #[doc(hidden)]
    fn wants() -> Vec<Wants>;

    /// `ports` has one for each of `wants`. `halt` is called if a running action must fail for want of a value.
    #[doc(hidden)]
    fn bind(self: Arc<Self>, ports: &[Port], halt: Option<BoundHook<C>>) -> BoundAction<C>;

    #[doc(hidden)]
    fn bind_as_hook(self: Arc<Self>, ports: &[Port]) -> BoundHook<C>;
}

/// A closure that can be an input or a condition: see [`Host`](crate::Host). `Marker` is inferred.
///
/// Its methods are no part of the API, so it cannot be implemented by hand.
#[diagnostic::on_unimplemented(
    message = "this closure cannot be an input or a condition",
    note = "write the type of every argument, starting with `&` and the host's context",
    note = "for an `InWorld` host, that context is a `btlang::Member`",
    note = "the others can be a `btlang::Value` or `&str`",
    note = "it must return a `btlang::Value`, and be `Fn + Send + Sync + 'static`"
)]
pub trait InputFn<C: Context + ?Sized, Marker>: Send + Sync + 'static {
    /// What it returns.
    type Output: Value;

    #[doc(hidden)]
    fn wants() -> Vec<Wants>;

    #[doc(hidden)]
    fn bind(self: Arc<Self>, ports: &[Port], result: Port) -> BoundInput<C>;
}

/// A closure that can be a list: see [`Host::list`](crate::Host::list). `Marker` is inferred.
///
/// Its methods are no part of the API, so it cannot be implemented by hand.
#[diagnostic::on_unimplemented(
    message = "this closure cannot be a list",
    note = "write the type of every argument, starting with `&` and the host's context, and ending with a `btlang::List<T>`",
    note = "for an `InWorld` host, that context is a `btlang::Member`",
    note = "those between can be a `btlang::Value` or `&str`",
    note = "it must return what `List::of` or `List::from_fn` gives, and be `Fn + Send + Sync + 'static`"
)]
pub trait ListFn<C: Context + ?Sized, Marker>: Send + Sync + 'static {
    /// What the list holds.
    type Element: Value;

    #[doc(hidden)]
    fn wants() -> Vec<Wants>;

    #[doc(hidden)]
    fn bind(self: Arc<Self>, ports: &[Port], result: Port, part: Part) -> BoundInput<C>;
}

/// For an action that cannot be given its arguments, or cannot hand back what it wrote.
#[cold]
pub(super) fn fail<C: Context + ?Sized>(
    halt: Option<&BoundHook<C>>,
    is_running: bool,
    context: &mut C::Lent<'_>,
    words: &mut [Word],
    store: &Store,
) -> Status {
    if is_running && let Some(halt) = halt {
        halt(context, words, store);
    }
    Status::Failure
}

fn each_port<const N: usize>(ports: &[Port]) -> [Port; N] {
    ports.as_array().expect("linking gives every parameter a port").clone()
}

/// Only tells the compiler the closure's signature.
fn acting<C: Context + ?Sized, F: Fn(&mut C::Lent<'_>, &mut [Word], &Store, bool) -> Status>(action: F) -> F {
    action
}

/// The closure that calls an action or a halt hook. Each argument is loaded by the method given, with what follows it.
macro_rules! action {
    ($function:ident, $halt:ident, $($P:ident $held:ident $port:ident $load:ident($($fixed:ident)?)),*) => {
        acting::<C, _>(#[inline(always)] move |context, words, store, resumes| {
            #[inline(always)]
            fn call<L, R, $($P),*>(f: impl Fn(&mut L, $($P),*) -> R, context: &mut L, $($held: $P),*) -> R {
                f(context, $($held),*)
            }
            $(let mut $held = $P::$load($($fixed,)? &$port, words, store, resumes);)*
            let status = if let ($(Some($held),)*) = ($($P::lend(&mut $held),)*) {
                call(&*$function, context, $($held),*).into()
            } else {
                return fail::<C>($halt.as_ref(), resumes, context, words, store);
            };
            if true $(& $P::write_back($held, &$port, words, store))* {
                status
            } else {
                fail::<C>($halt.as_ref(), status == Status::Running, context, words, store)
            }
        })
    };
}

// The first `Fn` bound lets the compiler infer the parameters; the second lets them borrow for one call.
// Both go through a pointer, since a bound on `F` itself is not met by an `impl Fn`.
macro_rules! functions {
    ($($P:ident $M:ident $held:ident $port:ident),*) => {
        #[allow(unused_variables, unused_mut, irrefutable_let_patterns, clippy::too_many_arguments)]
        impl<C, F, R, $($P, $M),*> ActionFn<C, fn($($P, $M),*) -> R> for F
        where
            C: Context + ?Sized,
            F: Send + Sync + 'static,
            Box<F>: Fn(&mut C::Lent<'static>, $($P),*) -> R,
            for<'f> &'f F: Fn(&mut C::Lent<'_>, $(<$P as Parameter<$M>>::Item<'_>),*) -> R,
            R: Into<Status> + 'static,
            $($P: Parameter<$M>, $M: 'static,)*
        {
            type Output = R;

            fn wants() -> Vec<Wants> {
                vec![$($P::wants()),*]
            }

            fn bind(self: Arc<Self>, ports: &[Port], halt: Option<BoundHook<C>>) -> BoundAction<C> {
                let [$($port),*] = each_port(ports);
                match ($($P::fix(&$port),)*) {
                    ($(Some($held),)*) => action_site::<C>(action!(self, halt, $($P $held $port load_fixed($held)),*)),
                    #[allow(unreachable_patterns)]
                    _ => action_site::<C>(action!(self, halt, $($P $held $port load()),*)),
                }
            }

            fn bind_as_hook(self: Arc<Self>, ports: &[Port]) -> BoundHook<C> {
                let ([$($port),*], halt) = (each_port(ports), None);
                let hook = action!(self, halt, $($P $held $port load()),*);
                Arc::new(move |context, words, store| _ = hook(context, words, store, true))
            }
        }

        #[allow(unused_variables, unused_mut, irrefutable_let_patterns, clippy::too_many_arguments)]
        impl<C, F, R, $($P, $M),*> InputFn<C, fn($($P, $M),*) -> R> for F
        where
            C: Context + ?Sized,
            F: Send + Sync + 'static,
            Box<F>: Fn(&C::Lent<'static>, $($P),*) -> R,
            for<'f> &'f F: Fn(&C::Lent<'_>, $(<$P as Parameter<$M>>::Item<'_>),*) -> R,
            R: Value,
            $($P: Parameter<$M>, $M: 'static,)*
        {
            type Output = R;

            fn wants() -> Vec<Wants> {
                vec![$($P::wants()),*]
            }

            fn bind(self: Arc<Self>, ports: &[Port], result: Port) -> BoundInput<C> {
                #[inline(always)]
                fn call<L, R, $($P),*>(f: impl Fn(&L, $($P),*) -> R, context: &L, $($held: $P),*) -> R {
                    f(context, $($held),*)
                }
                let [$($port),*] = each_port(ports);
                input_site::<C>(#[inline(always)] move |context, words, store| {
                    $(let mut $held = $P::load(&$port, words, store, false);)*
                    $(let $held = $P::lend(&mut $held)?;)*
                    result.accept(call(&*self, context, $($held),*), words, store)
                })
            }
        }

        #[allow(unused_variables, unused_mut, clippy::too_many_arguments)]
        impl<C, F, T, $($P, $M),*> ListFn<C, fn($($P, $M),*) -> T> for F
        where
            C: Context + ?Sized,
            F: Send + Sync + 'static,
            Box<F>: Fn(&C::Lent<'static>, $($P,)* List<'static, T>) -> Listed,
            for<'f> &'f F: Fn(&C::Lent<'_>, $(<$P as Parameter<$M>>::Item<'_>,)* List<'_, T>) -> Listed,
            T: Value,
            $($P: Parameter<$M>, $M: 'static,)*
        {
            type Element = T;

            fn wants() -> Vec<Wants> {
                vec![$($P::wants()),*]
            }

            fn bind(self: Arc<Self>, ports: &[Port], result: Port, part: Part) -> BoundInput<C> {
                #[inline(always)]
                fn call<L, Q, $($P),*>(f: impl Fn(&L, $($P,)* Q) -> Listed, context: &L, $($held: $P,)* list: Q) -> Listed {
                    f(context, $($held,)* list)
                }
                let [$($port),*] = each_port(ports);
                input_site::<C>(#[inline(always)] move |context, words, store| {
                    $(let mut $held = $P::load(&$port, words, store, false);)*
                    $(let $held = $P::lend(&mut $held)?;)*
                    let list = List::<T>::new(&result, part, words, store);
                    let value = call(&*self, context, $($held,)* list).0?;
                    Some(result.give(&value, list::width_of(part, T::TYPE.width()), words))
                })
            }
        }
    };
}

/// Calls a macro with these names for each parameter, then without the first, and so on.
macro_rules! of_every_length {
    ($each:ident:) => { $each!(); };
    ($each:ident: [$($first:ident)+] $([$($rest:ident)+])*) => {
        $each!($($first)+ $(, $($rest)+)*);
        of_every_length!($each: $([$($rest)+])*);
    };
}
pub(super) use of_every_length;

of_every_length!(
    functions: [P1 M1 h1 p1] [P2 M2 h2 p2] [P3 M3 h3 p3] [P4 M4 h4 p4] [P5 M5 h5 p5] [P6 M6 h6 p6]
    [P7 M7 h7 p7] [P8 M8 h8 p8] [P9 M9 h9 p9] [P10 M10 h10 p10] [P11 M11 h11 p11] [P12 M12 h12 p12]
);
