//! What a batch leaf's closure can ask for: one of a plain closure's arguments for each agent.

use std::ops::{Deref, DerefMut};

use arrayvec::ArrayVec;
use bytemuck::Pod;

use crate::host::leaves::parameter::{ByOut, ByRun, ByValue, Parameter, Run};
use crate::host::leaves::port::Port;
use crate::host::leaves::value::{Value, Words};

/// A [`Run`] for each agent of a batch. It dereferences to their data, which can be 256 bytes each.
#[derive(Debug)]
pub struct Runs<'a, T: Pod = ()> {
    resumes: &'a [bool],
    data: &'a mut [T],
}

impl<T: Pod> Runs<'_, T> {
    /// Whether this call starts the action for the agent at that index, rather than resumes it.
    pub fn is_starting(&self, index: usize) -> bool {
        !self.resumes[index]
    }
}

impl<T: Pod> Deref for Runs<'_, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        self.data
    }
}

impl<T: Pod> DerefMut for Runs<'_, T> {
    fn deref_mut(&mut self) -> &mut [T] {
        self.data
    }
}

pub type Held<'port, P, Marker> = <<P as Column<Marker>>::One as Parameter<Marker>>::Held<'port>;

pub trait Column<Marker>: 'static {
    /// What a plain closure would take in its place.
    type One: Parameter<Marker>;
    type Cell;
    /// The same type, borrowing for one call.
    type Item<'call>;

    /// Whether the closure can change the cells.
    const IS_WRITTEN: bool;

    /// Makes so many cells if all would be the same, and says whether it has.
    fn fill<const N: usize>(_: &Port, _count: usize, _cells: &mut ArrayVec<Self::Cell, N>) -> bool {
        false
    }

    fn cell(held: Held<'_, Self, Marker>) -> Self::Cell;

    fn lend<'call>(cells: &'call mut [Self::Cell], resumes: &'call [bool]) -> Self::Item<'call>;

    /// The reverse of `cell`, after the call.
    fn refill(held: &mut Held<'_, Self, Marker>, cell: Self::Cell);
}

impl<T: Value> Column<ByValue> for &'static [T] {
    type One = T;
    type Cell = T;
    type Item<'call> = &'call [T];

    const IS_WRITTEN: bool = false;

    #[inline(always)]
    fn fill<const N: usize>(port: &Port, count: usize, cells: &mut ArrayVec<T, N>) -> bool {
        let Some(fixed) = T::fix(port) else { return false };
        cells.extend((0..count).filter_map(|_| T::decode_fitting(fixed)));
        true
    }

    #[inline(always)]
    fn cell(held: T) -> T {
        held
    }

    fn lend<'call>(cells: &'call mut [T], _: &[bool]) -> &'call [T] {
        cells
    }

    fn refill(_: &mut T, _: T) {}
}

impl<T: Value> Column<ByOut<T>> for &'static mut [T] {
    type One = &'static mut T;
    type Cell = T;
    type Item<'call> = &'call mut [T];

    const IS_WRITTEN: bool = true;

    fn cell((value, _): (T, Words)) -> T {
        value
    }

    fn lend<'call>(cells: &'call mut [T], _: &[bool]) -> &'call mut [T] {
        cells
    }

    fn refill((value, _): &mut (T, Words), cell: T) {
        *value = cell;
    }
}

impl<T: Pod> Column<ByRun> for Runs<'static, T> {
    type One = Run<'static, T>;
    type Cell = T;
    type Item<'call> = Runs<'call, T>;

    const IS_WRITTEN: bool = size_of::<T>() > 0;

    fn cell((_, data): (bool, T)) -> T {
        // The cells are on the stack.
        const { assert!(size_of::<T>() <= 256, "a batch action's own data is at most 256 bytes") };
        data
    }

    fn lend<'call>(data: &'call mut [T], resumes: &'call [bool]) -> Runs<'call, T> {
        Runs { resumes, data }
    }

    fn refill((_, data): &mut (bool, T), cell: T) {
        *data = cell;
    }
}
