//! Events, as a host registers them.

use super::port::Codec;
use super::signature::{LeafKind, LeafParameter, Signature};
use super::value::{RustType, Value, Words, one_word, type_of_variable};
use super::{Binder, Context, Host, RegisteredEvent};
use crate::base::arithmetic::Word;
use crate::runtime::Store;

/// An event's values: `()`, one [`Value`], or a tuple of up to 12. It cannot be implemented by hand.
pub trait EventValues: Values {}

impl<V: Values> EventValues for V {}

/// Private, so it seals the other.
pub trait Values: 'static {
    fn types() -> Vec<RustType>;

    /// `codecs` has one for each of `types`, and `to` has their words, one after another.
    fn write(self, codecs: &[Codec], store: &Store, to: &mut [Word]);
}

/// Gives the words after it.
#[inline]
fn write<'w, T: Value>(value: T, codec: &Codec, store: &Store, to: &'w mut [Word]) -> &'w mut [Word] {
    // Only an integer can fail to fit.
    let encoded: Words = codec.encode_as_written(value, store).unwrap_or(one_word(i64::MAX as Word));
    let (own, rest) = to.split_at_mut(T::TYPE.width());
    own.copy_from_slice(&encoded[..T::TYPE.width()]);
    rest
}

impl<T: Value> Values for T {
    fn types() -> Vec<RustType> {
        <(T,)>::types()
    }

    fn write(self, codecs: &[Codec], store: &Store, to: &mut [Word]) {
        (self,).write(codecs, store, to);
    }
}

macro_rules! tuples {
    ([$($V:ident $index:tt)*] $($Next:ident $next:tt $($rest:tt)*)?) => {
        #[allow(unused_variables)]
        impl<$($V: Value),*> Values for ($($V,)*) {
            fn types() -> Vec<RustType> {
                vec![$(type_of_variable::<$V>()),*]
            }

            fn write(self, codecs: &[Codec], store: &Store, to: &mut [Word]) {
                $(let to = write(self.$index, &codecs[$index], store, to);)*
            }
        }
        tuples!(after [$($V $index)*] $($Next $next $($rest)*)?);
    };
    (after [$($done:tt)*]) => {};
    (after [$($done:tt)*] $Next:ident $next:tt $($rest:tt)*) => {
        tuples!([$($done)* $Next $next] $($rest)*);
    };
}

tuples!([] A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11);

impl<C: Context + ?Sized> Host<C> {
    /// Registers an `event` whose values are `V`. After its name and parameters can come its `keep` and `for`.
    ///
    /// [`Host::declarations`] then has it, and linking refuses a declaration with other values. To send one, ask
    /// [`Behavior::event`](crate::Behavior::event) for a handle.
    ///
    /// ```
    /// let mut host = btlang::Host::<()>::new();
    /// host.event::<(f32, bool)>("hit(damage, from_behind) keep 4 for 3s");
    /// assert_eq!(host.declarations(), "event hit(damage: float, from_behind: bool) keep 4 for 3s\n");
    /// ```
    pub fn event<V: EventValues>(&mut self, heading: &str) -> RegisteredEvent<'_> {
        let parameter = |ty: RustType| LeafParameter { ty: ty.into(), is_out: false, is_optional: false };
        let parameters = V::types().into_iter().map(parameter).collect();
        let (offer, _) =
            self.register(heading, Signature { parameters, kind: LeafKind::Event }, Binder::Event);
        RegisteredEvent(&mut offer.doc)
    }
}
