//! Calls for a group, as an array of calls. Each function must be given one of the leaf's own.

use std::sync::Arc;

use btlang::__private::untyped::{ActionCaller, BoundAction, BoundInput, InputCaller, LeafCalls};

use super::Leaf;
use super::call::{Links, btl_call};
use crate::ticking::{BTL_FAILURE, Game, Me, btl_status};
use crate::value::btl_value;

impl Leaf {
    /// Gives each one's call and answer. They are in the frame, so they must not be used once that is given back.
    ///
    /// The function must be as `btl_leaf` describes one for a batch.
    unsafe fn call_all<'frame, 'me, T: Copy>(
        &self,
        members: impl ExactSizeIterator<Item = &'me Me<'me>>,
        calls: &mut LeafCalls,
        links: &mut Links,
        first_answer: T,
        function: unsafe extern "C" fn(*mut btl_call, usize, *mut T),
    ) -> (&'frame [btl_call], &'frame [T]) {
        let (count, width, arena) = (members.len(), self.parameters.len(), &links.lease.frame().arena);
        let arguments = arena.alloc_slice_fill_copy(count * width, btl_value::NONE).as_mut_ptr();
        let answers = arena.alloc_slice_fill_copy(count, first_answer).as_mut_ptr();
        let layout = std::alloc::Layout::array::<btl_call>(count).expect("a batch is small");
        let given = arena.alloc_layout(layout).as_ptr().cast::<btl_call>();
        let links = &raw mut *links;
        // SAFETY: The arrays have room for what is written, and the arena never moves them. The links are used
        // only through this one pointer, which the calls share. The caller vouches for the function.
        unsafe {
            for (place, me) in members.enumerate() {
                let (mut call, own, lease) =
                    (calls.call(place), arguments.add(place * width), &mut (*links).lease);
                for (index, ty) in self.parameters.iter().enumerate() {
                    own.add(index).write(lease.value(call.argument(index), ty));
                }
                given.add(place).write(btl_call {
                    state: self.state(&mut call, lease),
                    is_starting: call.is_starting(),
                    _place: place as u16,
                    ..btl_call::new(self.data.pointer(), me, own, links)
                });
            }
            function(given, count, answers);
            (std::slice::from_raw_parts(given, count), std::slice::from_raw_parts(answers, count))
        }
    }
}

pub unsafe fn input(
    caller: InputCaller,
    leaf: Arc<Leaf>,
    input: unsafe extern "C" fn(*mut btl_call, usize, *mut btl_value),
) -> BoundInput<Game> {
    caller.bind_batch::<Game>(move |batch, calls| {
        let world = batch[0].world;
        let mut links = Links::new(&leaf, world);
        // SAFETY: It is the leaf's function, and the links outlive the results.
        let (given, values) =
            unsafe { leaf.call_all(batch.iter(), calls, &mut links, btl_value::NONE, input) };
        for (place, (given, &value)) in given.iter().zip(values).enumerate() {
            if !given._has_broken
                // SAFETY: By the contract, each is what its type says.
                && let Some(plain) = unsafe { leaf.result(value, &links.lease, world) }
            {
                _ = calls.call(place).give(plain);
            }
        }
    })
}

pub unsafe fn action(
    caller: ActionCaller<Game>,
    leaf: Arc<Leaf>,
    action: unsafe extern "C" fn(*mut btl_call, usize, *mut btl_status),
) -> BoundAction<Game> {
    caller.bind_batch(move |batch, calls, statuses| {
        let (world, members) = (batch[0].world, (0..batch.len()).map(|place| &batch[place]));
        let mut links = Links::new(&leaf, world);
        // SAFETY: It is the leaf's function, and the links outlive the results.
        let (given, answers) = unsafe { leaf.call_all(members, calls, &mut links, BTL_FAILURE, action) };
        for ((status, given), &answer) in statuses.iter_mut().zip(given).zip(answers) {
            *status = leaf.status(if given._has_broken { BTL_FAILURE } else { answer }, world);
        }
        let Some(frame) = links.lease.if_taken() else { return };
        for &(place, index, value) in frame.writes.iter().filter(|(place, ..)| !given[*place]._has_broken) {
            if let Err(error) = leaf.write(&mut calls.call(place), index, value, frame) {
                leaf.blame(world, error);
            }
        }
    })
}
