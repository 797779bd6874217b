//! Calling the host's leaves.

mod batch;
mod call;
mod constant;
mod frame;
mod single;

use std::sync::Arc;

use btlang::__private::untyped::{ActionCaller, BoundAction, BoundInput, InputCaller, LeafCall, Plain};
use btlang::Status;
pub use call::btl_call;
pub use constant::btl_action_row;
use frame::{Frame, Lease};
pub use single::hook;

use crate::error::{Error, Result};
use crate::foreign::UserData;
use crate::host::btl_leaf;
use crate::ticking::{BTL_FAILURE, BTL_RUNNING, BTL_SUCCESS, Game, World, btl_status};
use crate::types::Type;
use crate::value::{btl_value, misfit};

/// What its calls need, besides its function.
pub struct Leaf {
    pub name: String,
    pub data: UserData,
    pub parameters: Vec<&'static Type>,
    /// An input's result, or an action's state.
    pub own: Option<&'static Type>,
    pub keeps_object: bool,
}

/// The leaf must have one kind of input, which does what its comment says.
pub unsafe fn input_binder(
    leaf: Arc<Leaf>,
    &btl_leaf { input, batch_input, list, input_loop, .. }: &btl_leaf,
) -> impl Fn(InputCaller) -> BoundInput<Game> + use<> {
    // SAFETY: The caller vouches for each function.
    move |caller| unsafe {
        match (input, batch_input, list) {
            (Some(input), ..) => constant::input(caller, &leaf, input, input_loop)
                .unwrap_or_else(|it| single::input(*it, leaf.clone(), input)),
            (_, Some(input), _) => batch::input(caller, leaf.clone(), input),
            (_, _, list) => single::list(caller, leaf.clone(), list.expect("it has one of the three")),
        }
    }
}

/// The same for an action.
pub unsafe fn action_binder(
    leaf: Arc<Leaf>,
    &btl_leaf { action, batch_action, action_loop, .. }: &btl_leaf,
) -> impl Fn(ActionCaller<Game>) -> BoundAction<Game> + use<> {
    // SAFETY: The caller vouches for each function.
    move |caller| unsafe {
        match action {
            Some(action) => constant::action(caller, &leaf, action, action_loop)
                .unwrap_or_else(|it| single::action(*it, leaf.clone(), action)),
            None => batch::action(caller, leaf.clone(), batch_action.expect("it has one of the two")),
        }
    }
}

impl Leaf {
    #[cold]
    fn blame(&self, world: &World, error: Error) {
        world.keep_first(error.of_leaf(&self.name));
    }

    #[inline(always)]
    fn status(&self, answer: btl_status, world: &World) -> Status {
        match answer {
            BTL_RUNNING => Status::Running,
            BTL_SUCCESS => Status::Success,
            BTL_FAILURE => Status::Failure,
            other => self.wrong_answer(other, world),
        }
    }

    #[cold]
    fn wrong_answer(&self, answer: btl_status, world: &World) -> Status {
        self.blame(world, Error::misuse(format!("it has answered {answer}")));
        Status::Failure
    }

    /// Nothing for no value. The value must be what its type says.
    #[inline(always)]
    unsafe fn result<'a>(&self, value: btl_value, lease: &Lease, world: &World) -> Option<Plain<'a>> {
        // SAFETY: The caller vouches for it.
        match unsafe { value.to_plain(self.own?, lease.held()) } {
            Ok(Plain::Absent) => None,
            Ok(plain) => Some(plain),
            Err(error) => {
                self.blame(world, error);
                None
            }
        }
    }

    /// Carries out one `btl_set`. After an error the action fails, unless this was its halt hook.
    fn write(&self, call: &mut LeafCall, index: usize, value: btl_value, frame: &Frame) -> Result<()> {
        // SAFETY: `btl_set` has copied the value into this frame.
        let to_plain = |ty| unsafe { value.to_plain(ty, &frame.held) };
        if index == call::BTL_STATE {
            let no_object = || Error::misuse("it sets `BTL_STATE`, but its state is no object");
            let ty = self.own.filter(|_| self.keeps_object).ok_or_else(no_object);
            let state = ty.and_then(to_plain).inspect_err(|_| call.refuse())?;
            _ = call.keep(if let Plain::Object(object) = state { Some(object) } else { None });
            return Ok(());
        }
        let error = match self.parameters.get(index).map(|&ty| (ty, to_plain(ty))) {
            Some((ty, Ok(plain))) if call.is_out(index) => {
                return call.set(index, plain).map_err(|_| misfit(ty));
            }
            Some((_, Err(error))) => error,
            _ => Error::misuse(format!("it sets the parameter at {index}, which is not `out`")),
        };
        call.refuse();
        Err(error)
    }
}
