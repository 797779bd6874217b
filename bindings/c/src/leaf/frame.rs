//! Memory that lasts for one call of a leaf, or for one batch. Each thread reuses its own.

use std::cell::Cell;

use btlang::__private::untyped::{Object, Plain};
use bumpalo::Bump;

use crate::types::Type;
use crate::value::{Held, btl_value};

#[derive(Default)]
pub struct Frame {
    pub arena: Bump,
    pub held: Held,
    /// Each `btl_set`: the call's place in its batch, the parameter's, and the value.
    pub writes: Vec<(usize, usize, btl_value)>,
}

thread_local! {
    static SPARE: Cell<Option<Box<Frame>>> = const { Cell::new(None) };
}

/// A frame, once one is needed. Most calls need none.
#[derive(Default)]
#[repr(transparent)]
pub struct Lease(Option<Box<Frame>>);

impl Lease {
    pub fn frame(&mut self) -> &mut Frame {
        self.0.get_or_insert_with(|| SPARE.try_with(Cell::take).ok().flatten().unwrap_or_default())
    }

    #[inline(always)]
    pub fn if_taken(&self) -> Option<&Frame> {
        self.0.as_deref()
    }

    #[inline(always)]
    pub fn held(&self) -> &[Object] {
        self.if_taken().map_or(&[], |frame| &frame.held)
    }

    #[inline(always)]
    pub fn value(&mut self, plain: Plain, ty: &Type) -> btl_value {
        btl_value::of_scalar(&plain, ty).unwrap_or_else(|| {
            let Frame { arena, held, .. } = self.frame();
            btl_value::of(plain, ty, arena, held)
        })
    }
}

impl Drop for Lease {
    #[inline(always)]
    fn drop(&mut self) {
        if let Some(frame) = self.0.take() {
            give_back(frame);
        }
    }
}

#[inline(never)]
fn give_back(mut frame: Box<Frame>) {
    frame.held.clear();
    frame.writes.clear();
    frame.arena.reset();
    _ = SPARE.try_with(|spare| spare.set(Some(frame)));
}
