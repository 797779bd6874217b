//! The commonest calls, whose arguments are constants or none at all. Those are made when linking.
//!
//! Each function must be given the leaf's own, and hands the caller back if it cannot serve it.

use std::ffi::c_void;
use std::ptr::null_mut;
use std::sync::Arc;

use arrayvec::ArrayVec;
use btlang::__private::untyped::{
    ActionCaller, ActionLoop, BoundAction, BoundInput, CROWD, InputCaller, InputLoop, Plain,
};
use btlang::{Batch, Status, Value};
use bumpalo::Bump;

use super::Leaf;
use super::call::{Links, btl_call};
use crate::error::Error;
use crate::foreign::Pointer;
use crate::ticking::{BTL_FAILURE, Game, Me, btl_status};
use crate::types::{BTL_BOOL_TYPE, BTL_F32_TYPE, BTL_FLOAT_TYPE, BTL_INT_TYPE, btl_type, family};
use crate::value::{btl_content, btl_value};

/// One agent's part in an `action_loop`.
#[repr(C)]
pub struct btl_action_row {
    pub context: *mut c_void,
    pub state: *mut c_void,
    pub answer: btl_status,
    pub is_starting: bool,
}

type ManyActions = unsafe extern "C" fn(*mut btl_call, *mut btl_action_row, usize);
type ManyInputs = unsafe extern "C" fn(*mut btl_call, *const *mut c_void, usize, *mut btl_content, *mut bool);

/// The pointers are copies of what `owner` has, which spares a call two loads.
#[derive(Clone)]
struct Prepared {
    data: Pointer,
    arguments: Pointer,
    owner: Arc<Owner>,
}

struct Owner {
    leaf: Arc<Leaf>,
    _arena: Bump,
}

// SAFETY: The arena is not used again until it is dropped.
unsafe impl Sync for Owner {}

impl Prepared {
    fn new(leaf: &Arc<Leaf>, constants: Vec<Plain>) -> Prepared {
        let arena = Bump::new();
        // No constant is an object.
        let value = |(plain, ty): (Plain, &&_)| btl_value::of(plain, ty, &arena, &mut Vec::new());
        let values = Vec::from_iter(constants.into_iter().zip(&leaf.parameters).map(value));
        let arguments = Pointer(arena.alloc_slice_copy(&values).as_mut_ptr().cast());
        let owner = Arc::new(Owner { leaf: leaf.clone(), _arena: arena });
        Prepared { data: Pointer(leaf.data.pointer()), arguments, owner }
    }

    /// Nothing if the leaf has broken. `invoke` must not keep the call.
    #[inline(always)]
    fn call<T>(&self, me: &Me, invoke: impl FnOnce(*mut btl_call) -> T) -> Option<T> {
        // `tidy` gives its frame back.
        let mut links = std::mem::ManuallyDrop::new(Links::new(&self.owner.leaf, me.world));
        let mut call = btl_call::new(self.data.0, me, self.arguments.0.cast(), &mut *links);
        let answer = invoke(&raw mut call);
        // SAFETY: The links are those above.
        if call._is_used && !unsafe { self.tidy(&call) } { None } else { Some(answer) }
    }

    /// For a call that the leaf has given to the library. False if the leaf has broken.
    ///
    /// Its links must be live.
    #[cold]
    unsafe fn tidy(&self, call: &btl_call) -> bool {
        // SAFETY: The caller vouches for them.
        let links = unsafe { &mut *call._links.cast::<Links>() };
        let has_set = std::mem::take(&mut links.lease).if_taken().is_some_and(|it| !it.writes.is_empty());
        if has_set {
            let error =
                Error::misuse("it calls `btl_set`, but has no `out` parameter and no object for its state");
            self.owner.leaf.blame(links.world, error);
        }
        !call._has_broken && !has_set
    }
}

/// A result that fills a value's union.
trait Number: Value {
    const FAMILY: btl_type;

    fn of(bits: i64) -> Self;
}

macro_rules! numbers {
    ($($rust:ty: $family:ident, $of:expr;)+) => {$(
        impl Number for $rust {
            const FAMILY: btl_type = $family;

            #[inline(always)]
            fn of(bits: i64) -> Self {
                $of(bits)
            }
        }
    )+};
}

numbers! {
    bool: BTL_BOOL_TYPE, |bits| bits != 0;
    i64: BTL_INT_TYPE, |bits| bits;
    f64: BTL_FLOAT_TYPE, |bits| f64::from_bits(bits as u64);
    f32: BTL_FLOAT_TYPE, |bits| f64::of(bits) as f32;
}

impl Prepared {
    #[inline(always)]
    fn number<T: Number>(&self, me: &Me, value: btl_value) -> Option<T> {
        if value.r#type != T::FAMILY && !self.is_of_family(me, value, T::FAMILY) {
            return None;
        }
        // SAFETY: Its type has been checked.
        Some(T::of(unsafe { value.bits() }))
    }

    #[cold]
    #[inline(never)]
    fn is_of_family(&self, me: &Me, value: btl_value, wanted: btl_type) -> bool {
        // SAFETY: A number points to nothing, and a value of another family is only reported.
        unsafe { self.owner.leaf.result(value, &Default::default(), me.world) };
        family(value.r#type) == wanted
    }
}

type Input = unsafe extern "C" fn(*mut btl_call) -> btl_value;

pub unsafe fn input(
    caller: InputCaller,
    leaf: &Arc<Leaf>,
    input: Input,
    many: Option<ManyInputs>,
) -> Result<BoundInput<Game>, Box<InputCaller>> {
    let Some((constants, ty)) = caller.constants().zip(leaf.own) else { return Err(caller.into()) };
    let bind = match ty.id {
        BTL_BOOL_TYPE => number_input::<bool>,
        BTL_F32_TYPE => number_input::<f32>,
        BTL_FLOAT_TYPE => number_input::<f64>,
        // Any other integer would need a test of its range.
        BTL_INT_TYPE => number_input::<i64>,
        _ => return Err(caller.into()),
    };
    let prepared = Prepared::new(leaf, constants);
    // SAFETY: The caller vouches for the functions.
    Ok(unsafe { bind(caller, prepared, input, many) })
}

unsafe fn number_input<T: Number>(
    caller: InputCaller,
    prepared: Prepared,
    input: Input,
    many: Option<ManyInputs>,
) -> BoundInput<Game> {
    let many = many.map(|function| Looped { prepared: prepared.clone(), function });
    let one = |caller: InputCaller| {
        caller.bind_constant::<Game, T>(
            #[inline(always)]
            // SAFETY: The call is as the function expects it.
            move |me| prepared.number(me, prepared.call(me, move |call| unsafe { input(call) })?),
        )
    };
    match many {
        Some(many) => caller.bind_looped(one, many),
        None => one(caller),
    }
}

struct Looped<F> {
    prepared: Prepared,
    function: F,
}

impl InputLoop<Game> for Looped<ManyInputs> {
    fn run(&self, batch: Batch<Me>, values: &mut [u64], have_values: &mut [bool]) {
        let mut contexts = ArrayVec::<_, CROWD>::new();
        contexts.extend(batch.iter().map(|me| me.own.0));
        // SAFETY: It is the leaf's loop, and each array has a place for each context.
        self.prepared.call(&batch[0], |call| unsafe {
            (self.function)(
                call,
                contexts.as_ptr(),
                values.len(),
                values.as_mut_ptr().cast(),
                have_values.as_mut_ptr(),
            )
        });
    }
}

pub unsafe fn action(
    caller: ActionCaller<Game>,
    leaf: &Arc<Leaf>,
    action: unsafe extern "C" fn(*mut btl_call) -> btl_status,
    many: Option<ManyActions>,
) -> Result<BoundAction<Game>, Box<ActionCaller<Game>>> {
    let Some(constants) = caller.constants() else { return Err(caller.into()) };
    let prepared = Prepared::new(leaf, constants);
    let many = many.map(|function| Looped { prepared: prepared.clone(), function });
    let one = |caller: ActionCaller<Game>| {
        caller.bind_constant(
            #[inline(always)]
            move |me, data, is_starting| {
                let state = state_of(data);
                // SAFETY: The call is live, and is then as the function expects it.
                let answer = prepared.call(me, move |call| unsafe {
                    ((*call).state, (*call).is_starting) = (state, is_starting);
                    action(call)
                });
                prepared.owner.leaf.status(answer.unwrap_or(BTL_FAILURE), me.world)
            },
        )
    };
    Ok(match many {
        Some(many) => caller.bind_looped(one, many),
        None => one(caller),
    })
}

#[inline(always)]
pub fn state_of(data: &mut [u64]) -> *mut c_void {
    if data.is_empty() { null_mut() } else { data.as_mut_ptr().cast() }
}

impl ActionLoop<Game> for Looped<ManyActions> {
    type Row = btl_action_row;

    #[inline(always)]
    fn row(&self, me: &Me, data: &mut [u64], is_starting: bool) -> btl_action_row {
        btl_action_row { context: me.own.0, state: state_of(data), answer: BTL_FAILURE, is_starting }
    }

    fn run(&self, me: &Me, rows: &mut [btl_action_row]) {
        // SAFETY: It is the leaf's loop.
        self.prepared.call(me, |call| unsafe { (self.function)(call, rows.as_mut_ptr(), rows.len()) });
    }

    #[inline(always)]
    fn answer(&self, me: &Me, row: &btl_action_row) -> Status {
        self.prepared.owner.leaf.status(row.answer, me.world)
    }
}
