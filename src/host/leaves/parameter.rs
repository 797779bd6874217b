//! What a leaf's closure can ask for, and how each gets it from an agent's words.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;

use super::Layout;
use super::port::{Passing, Port};
use super::value::{RustType, Value, Words, one_word, type_of_variable};
use crate::base::arithmetic::Word;
use crate::base::text::LentText;
use crate::runtime::{NO_STORE, Operand, Store};

/// An action's view of its own run, from its start to its ending. Take it as an argument anywhere
/// after the context; it stands for no `.bt` parameter.
///
/// It dereferences to the action's own data, which is kept inside the agent and is all zeros at the start.
/// That must be [`Pod`]: a number, an array of numbers, or a struct that derives it.
///
/// ```
/// use btlang::{Host, Run, Status};
///
/// let mut host = Host::<Vec<u32>>::new();
/// host.action("count_to", |_: &mut Vec<u32>, mut count: Run<u32>, goal: u32| {
///     *count += 1;
///     if *count < goal { Status::Running } else { Status::Success }
/// })
/// .on_halt(|interrupted_at: &mut Vec<u32>, count: Run<u32>| interrupted_at.push(*count));
///
/// #[derive(Clone, Copy, btlang::Pod, btlang::Zeroable)]
/// #[bytemuck(crate = "btlang::bytemuck")] // unless you depend on `bytemuck` yourself
/// #[repr(C)]
/// struct Climb {
///     rung: u32,
///     grip: f32,
/// }
/// host.action("climb", |_: &mut Vec<u32>, mut climb: Run<Climb>| climb.rung += 1);
/// ```
#[derive(Debug)]
pub struct Run<'a, T: Pod = ()> {
    is_starting: bool,
    data: &'a mut T,
}

impl<T: Pod> Run<'_, T> {
    /// Whether this call starts the action, rather than resumes or halts it.
    pub fn is_starting(&self) -> bool {
        self.is_starting
    }
}

impl<T: Pod> Deref for Run<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.data
    }
}

impl<T: Pod> DerefMut for Run<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        self.data
    }
}

/// One parameter of a closure, as linking sees it.
#[derive(Clone, Debug)]
pub enum Wants {
    Value {
        ty: RustType,
        is_optional: bool,
    },
    /// With the name of the Rust type.
    Out(RustType, &'static str),
    Run {
        layout: Layout,
        name: &'static str,
    },
}

/// The marker keeps the implementations apart, and is inferred.
pub trait Parameter<Marker>: 'static {
    /// The same type, borrowing for one call.
    type Item<'call>;
    /// What the argument borrows from.
    type Held<'port>;

    fn wants() -> Wants;

    /// Nothing for a `none` or an integer that the type has no place for.
    fn load<'port>(
        port: &'port Port,
        words: &mut [Word],
        store: &Store,
        resumes: bool,
    ) -> Option<Self::Held<'port>>;

    /// What `load_fixed` needs. Nothing for a value that is not a constant, or does not fit.
    fn fix(_: &Port) -> Option<Word> {
        Some(0)
    }

    /// As `load`, with the work that `fix` has done left out.
    #[inline(always)]
    fn load_fixed<'port>(
        _fixed: Word,
        port: &'port Port,
        words: &mut [Word],
        store: &Store,
        resumes: bool,
    ) -> Option<Self::Held<'port>> {
        Self::load(port, words, store, resumes)
    }

    fn lend<'call>(held: &'call mut Option<Self::Held<'_>>) -> Option<Self::Item<'call>>;

    /// False if the closure has written what `.bt` has no value for.
    #[inline(always)]
    fn write_back(_held: Option<Self::Held<'_>>, _port: &Port, _words: &mut [Word], _store: &Store) -> bool {
        true
    }
}

pub struct ByValue;
pub struct ByOut<T>(PhantomData<T>);
pub struct ByText;
pub struct ByRun;

impl<T: Value> Parameter<ByValue> for T {
    type Item<'call> = T;
    type Held<'port> = T;

    fn wants() -> Wants {
        Wants::Value { ty: T::TYPE, is_optional: T::NO_VALUE.is_some() }
    }

    #[inline(always)]
    fn load(port: &Port, words: &mut [Word], store: &Store, _: bool) -> Option<T> {
        match T::NO_VALUE {
            Some(absent) if port.passing == Passing::Absent => Some(absent()),
            _ => port.codec.decode(port.operand, words, store),
        }
    }

    fn fix(port: &Port) -> Option<Word> {
        let (Operand::Constant(word), Passing::Given, false) =
            (port.operand, port.passing, T::TYPE.is_stored())
        else {
            return None;
        };
        port.codec.decode::<T>(port.operand, &[], &NO_STORE).map(|_| port.codec.hosts_member(word))
    }

    #[inline(always)]
    fn load_fixed(fixed: Word, _: &Port, _: &mut [Word], _: &Store, _: bool) -> Option<T> {
        T::decode_fitting(fixed)
    }

    #[inline(always)]
    fn lend(held: &mut Option<T>) -> Option<T> {
        held.take()
    }
}

impl Parameter<ByText> for &'static str {
    type Item<'call> = &'call str;
    type Held<'port> = LentText<'port>;

    fn wants() -> Wants {
        Wants::Value { ty: RustType::String, is_optional: false }
    }

    #[inline]
    fn load<'port>(port: &'port Port, words: &mut [Word], store: &Store, _: bool) -> Option<LentText<'port>> {
        Some(port.codec.text(port.operand.get(words), store))
    }

    #[inline]
    fn lend<'call>(held: &'call mut Option<LentText>) -> Option<&'call str> {
        held.as_deref()
    }
}

impl Parameter<ByText> for Option<&'static str> {
    type Item<'call> = Option<&'call str>;
    type Held<'port> = Option<LentText<'port>>;

    fn wants() -> Wants {
        Wants::Value { ty: RustType::String, is_optional: true }
    }

    #[inline]
    fn load<'port>(
        port: &'port Port,
        words: &mut [Word],
        store: &Store,
        _: bool,
    ) -> Option<Self::Held<'port>> {
        if port.passing == Passing::Absent {
            return Some(None);
        }
        Some(Some(port.codec.text(port.operand.get(words), store)))
    }

    #[inline]
    fn lend<'call>(held: &'call mut Option<Option<LentText>>) -> Option<Option<&'call str>> {
        held.as_ref().map(Option::as_deref)
    }
}

impl<T: Value> Parameter<ByOut<T>> for &'static mut T {
    type Item<'call> = &'call mut T;
    /// With the words that it would have if left alone.
    type Held<'port> = (T, Words);

    fn wants() -> Wants {
        Wants::Out(type_of_variable::<T>(), std::any::type_name::<T>())
    }

    #[inline]
    fn load(port: &Port, words: &mut [Word], store: &Store, _: bool) -> Option<(T, Words)> {
        let value = || match port.codec.decode::<T>(port.operand, words, store) {
            None if port.passing == Passing::ToHook => T::decode(|_| 0),
            decoded => decoded,
        };
        if T::TYPE.is_stored() {
            store.make_room(words);
            return Some((value()?, one_word(port.operand.get(words))));
        }
        Some((value()?, port.codec.encode(value()?, store)?))
    }

    #[inline]
    fn lend<'call>(held: &'call mut Option<Self::Held<'_>>) -> Option<&'call mut T> {
        held.as_mut().map(|(value, _)| value)
    }

    /// Only if it changed: Rust's type may be narrower, and two arguments may be one variable.
    #[inline]
    fn write_back(held: Option<(T, Words)>, port: &Port, words: &mut [Word], store: &Store) -> bool {
        let Some((value, before)) = held else { return true };
        let Some(after) = port.codec.encode(value, store) else { return false };
        if after != before {
            port.write(&after[..T::TYPE.width()], words);
        }
        true
    }
}

impl<T: Pod> Parameter<ByRun> for Run<'static, T> {
    type Item<'call> = Run<'call, T>;
    type Held<'port> = (bool, T);

    fn wants() -> Wants {
        Wants::Run { layout: Layout::of::<T>(&[]), name: std::any::type_name::<T>() }
    }

    #[inline]
    fn load(port: &Port, words: &mut [Word], _: &Store, resumes: bool) -> Option<(bool, T)> {
        let stored = &bytemuck::cast_slice(port.words(words))[..size_of::<T>()];
        Some((!resumes, if resumes { bytemuck::pod_read_unaligned(stored) } else { T::zeroed() }))
    }

    #[inline]
    fn lend<'call>(held: &'call mut Option<(bool, T)>) -> Option<Run<'call, T>> {
        held.as_mut().map(|(is_starting, data)| Run { is_starting: *is_starting, data })
    }

    #[inline]
    fn write_back(held: Option<(bool, T)>, port: &Port, words: &mut [Word], _: &Store) -> bool {
        if let Some((_, data)) = held {
            bytemuck::cast_slice_mut(port.words(words))[..size_of::<T>()]
                .copy_from_slice(bytemuck::bytes_of(&data));
        }
        true
    }
}
