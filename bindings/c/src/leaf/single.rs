//! Calls for one agent, with any arguments. Each function must be given one of the leaf's own.

use std::sync::Arc;

use arrayvec::ArrayVec;
use btlang::__private::untyped::{
    ActionCaller, BoundAction, BoundInput, InputCaller, LeafCall, PARAMETERS, Plain, UntypedHook,
};
use btlang::Status;

use super::Leaf;
use super::call::{Links, btl_call};
use super::constant::state_of;
use super::frame::Lease;
use crate::object::pointer_of;
use crate::ticking::{Game, Me, World, btl_status};
use crate::value::btl_value;

impl Leaf {
    /// Gives what `invoke` answers, and whether the leaf has broken.
    #[inline(always)]
    fn call<T>(
        &self,
        me: &Me,
        call: &mut LeafCall,
        links: &mut Links,
        invoke: impl FnOnce(*mut btl_call) -> T,
    ) -> (T, bool) {
        let mut arguments = ArrayVec::<_, PARAMETERS>::new();
        for (index, ty) in self.parameters.iter().enumerate() {
            arguments.push(links.lease.value(call.argument(index), ty));
        }
        let (is_starting, state) = (call.is_starting(), self.state(call, &mut links.lease));
        let mut given = btl_call {
            state,
            is_starting,
            ..btl_call::new(self.data.pointer(), me, arguments.as_ptr(), links)
        };
        (invoke(&raw mut given), given._has_broken)
    }

    #[inline(always)]
    pub(super) fn state(&self, call: &mut LeafCall, lease: &mut Lease) -> *mut std::ffi::c_void {
        if self.keeps_object {
            return call.object().map(|it| pointer_of(lease.frame().held.push_mut(it))).unwrap_or_default();
        }
        state_of(call.data())
    }

    #[inline(always)]
    fn write_all(&self, call: &mut LeafCall, lease: &Lease, world: &World) {
        let Some(frame) = lease.if_taken() else { return };
        for &(_, index, value) in &frame.writes {
            if let Err(error) = self.write(call, index, value, frame) {
                self.blame(world, error);
            }
        }
    }
}

pub unsafe fn input(
    caller: InputCaller,
    leaf: Arc<Leaf>,
    input: unsafe extern "C" fn(*mut btl_call) -> btl_value,
) -> BoundInput<Game> {
    caller.bind::<Game>(move |me, call| {
        let mut links = Links::new(&leaf, me.world);
        // SAFETY: The call is as the function expects it, and by the contract its result is what its type says.
        if let (value, false) = leaf.call(me, call, &mut links, |given| unsafe { input(given) })
            // SAFETY: As above.
            && let Some(plain) = unsafe { leaf.result(value, &links.lease, me.world) }
        {
            // An integer that does not fit has no value.
            _ = call.give(plain);
        }
    })
}

pub unsafe fn list(
    caller: InputCaller,
    leaf: Arc<Leaf>,
    list: unsafe extern "C" fn(*mut btl_call, usize, *mut btl_value) -> usize,
) -> BoundInput<Game> {
    caller.bind::<Game>(move |me, call| {
        let (mut links, mut element) = (Links::new(&leaf, me.world), btl_value::NONE);
        let index = call.wanted_element().unwrap_or(usize::MAX);
        // SAFETY: The call is as the function expects it.
        let invoke = |given| unsafe { list(given, index, &raw mut element) };
        if let (length, false) = leaf.call(me, call, &mut links, invoke) {
            _ = call.give_list(length, |_| {
                // SAFETY: By the contract, the element is what its type says.
                unsafe { leaf.result(element, &links.lease, me.world) }.unwrap_or(Plain::Absent)
            });
        }
    })
}

pub unsafe fn action(
    caller: ActionCaller<Game>,
    leaf: Arc<Leaf>,
    action: unsafe extern "C" fn(*mut btl_call) -> btl_status,
) -> BoundAction<Game> {
    caller.bind(move |me, call| {
        let mut links = Links::new(&leaf, me.world);
        // SAFETY: The call is as the function expects it.
        let (answer, has_broken) = leaf.call(me, call, &mut links, |given| unsafe { action(given) });
        if has_broken {
            return Status::Failure;
        }
        leaf.write_all(call, &links.lease, me.world);
        leaf.status(answer, me.world)
    })
}

/// The function must do what the comment of `btl_leaf::halt` says.
pub unsafe fn hook(leaf: Arc<Leaf>, halt: unsafe extern "C" fn(*mut btl_call)) -> UntypedHook<Game> {
    Arc::new(move |me, call| {
        let mut links = Links::new(&leaf, me.world);
        // SAFETY: The call is as the function expects it.
        if let ((), false) = leaf.call(me, call, &mut links, |given| unsafe { halt(given) }) {
            leaf.write_all(call, &links.lease, me.world);
        }
    })
}
