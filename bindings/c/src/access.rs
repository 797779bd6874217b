//! Variables and events, by name. So there is no handle that a reload would outdate.

use std::ffi::c_char;
use std::sync::{Arc, PoisonError, RwLock};

use arrayvec::ArrayVec;
use btlang::__private::untyped::{PARAMETERS, Plain, UntypedVariable};
use btlang::Sent;
use foldhash::HashMap;

use crate::agent::{InUse, btl_agent};
use crate::behavior::Linked;
use crate::error::{Error, Result, attempt, guard};
use crate::foreign::{slice, text, write};
use crate::handle::give;
use crate::ticking::BTL_ERROR;
use crate::types::{BTL_NO_TYPE, Type, btl_type};
use crate::value::{btl_value, misfit};

/// What a behavior has been asked for, by name and types.
pub struct Cache<T>(RwLock<HashMap<String, Vec<Arc<Known<T>>>>>);

struct Known<T> {
    types: Vec<&'static Type>,
    handle: T,
}

impl<T> Cache<T> {
    pub fn new() -> Cache<T> {
        Cache(RwLock::default())
    }

    fn get(
        &self,
        name: &str,
        ids: impl Iterator<Item = btl_type> + Clone,
        make: impl FnOnce(&[&'static Type]) -> Result<T>,
    ) -> Result<Arc<Known<T>>> {
        let has_those_types = |known: &&Arc<Known<T>>| known.types.iter().map(|it| it.id).eq(ids.clone());
        let all = self.0.read().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = all.get(name).and_then(|alike| alike.iter().find(has_those_types)) {
            return Ok(known.clone());
        }
        drop(all);
        let find = |id| match id {
            BTL_NO_TYPE => {
                Err(Error::misuse("a value has no type: `none` is a struct or an object that is null"))
            }
            _ => Type::of_values(id),
        };
        let types = ids.map(find).collect::<Result<Vec<_>>>()?;
        let known = Arc::new(Known { handle: make(&types)?, types });
        let mut all = self.0.write().unwrap_or_else(PoisonError::into_inner);
        Ok(all.entry(name.to_owned()).or_default().push_mut(known).clone())
    }
}

fn variable(linked: &Linked, name: &str, id: btl_type) -> Result<Arc<Known<UntypedVariable>>> {
    let make = |types: &[&Type]| Ok(linked.behavior.untyped_variable(name, types[0].leaf.clone())?);
    linked.variables.get(name, [id].into_iter(), make)
}

/// The pointers must be what `InUse::new` and `text` take.
unsafe fn read<T>(
    agent: *const btl_agent,
    name: *const c_char,
    id: btl_type,
    convert: impl FnOnce(Plain, &Type) -> Result<T>,
) -> Result<T> {
    // SAFETY: The caller vouches for them.
    let (place, name) = unsafe { (InUse::new(agent)?, text(name, "`name`")?) };
    place.read(|linked, agent| {
        let known = variable(linked, name, id)?;
        convert(known.handle.get(agent).map_err(|_| misfit(known.types[0]).about(name))?, known.types[0])
    })
}

/// Reads a top-level `var` of type `bool`, `int`, `float` or `duration`, or of an enum. It allocates nothing after the first time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn btl_get_variable(
    agent: *const btl_agent,
    name: *const c_char,
    r#type: btl_type,
    value: *mut btl_value,
) -> bool {
    let scalar = |plain: Plain, ty: &Type| {
        let scalar = btl_value::of_scalar(&plain, ty).filter(|_| !matches!(plain, Plain::Host(_)));
        scalar
            .ok_or_else(|| Error::misuse("a string, a struct or an object is read with `btl_copy_variable`"))
    };
    // SAFETY: The contract asks this of the arguments.
    attempt(|| unsafe { write(value, read(agent, name, r#type, scalar)?, "`value`") })
}

/// Reads a top-level `var` of any type. What the value points to lasts until you free it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn btl_copy_variable(
    agent: *const btl_agent,
    name: *const c_char,
    r#type: btl_type,
) -> *const btl_value {
    // SAFETY: The contract asks this of the arguments.
    give(|| unsafe { read(agent, name, r#type, |plain, ty| Ok(btl_value::owned(plain, ty))) }).cast()
}

/// Writes a top-level `var`. A value of `BTL_F32_TYPE` is stored as the number that it prints as.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn btl_set_variable(
    agent: *mut btl_agent,
    name: *const c_char,
    value: btl_value,
) -> bool {
    attempt(|| {
        // SAFETY: The contract asks this of the arguments.
        let (mut place, name) = unsafe { (InUse::new(agent)?, text(name, "`name`")?) };
        place.change(|linked, agent, _| {
            let known = variable(linked, name, value.r#type)?;
            // SAFETY: By the contract, the value is what its type says.
            let plain = unsafe { value.to_plain(known.types[0], &[]) }.map_err(|error| error.about(name))?;
            known.handle.set(agent, plain).map_err(|_| misfit(known.types[0]).about(name))
        })
    })
}

/// One of the next three, or `BTL_ERROR`.
pub type btl_sent = i32;
pub const BTL_QUEUED: btl_sent = 0;
/// The queue was full, and its oldest event made room.
pub const BTL_DROPPED_OLDEST: btl_sent = 1;
/// The entry tree never takes or tests that event.
pub const BTL_IGNORED: btl_sent = 2;

/// Puts an event into the agent's queue, with every one of its values. It allocates nothing after the first time, but for strings and objects.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn btl_send(
    agent: *mut btl_agent,
    name: *const c_char,
    values: *const btl_value,
    count: usize,
) -> btl_sent {
    guard(BTL_ERROR, || {
        if count > PARAMETERS {
            return Err(Error::misuse(format!("an event has at most {PARAMETERS} values, not {count}")));
        }
        // SAFETY: The contract asks this of the arguments.
        let (mut place, name, values) =
            unsafe { (InUse::new(agent)?, text(name, "`name`")?, slice(values, count, "`values`")?) };
        place.change(|linked, agent, _| {
            let leaf_types = |types: &[&Type]| types.iter().map(|ty| ty.leaf.clone()).collect();
            let make = |types: &[&Type]| Ok(linked.behavior.untyped_event(name, leaf_types(types))?);
            let known = linked.events.get(name, values.iter().map(|it| it.r#type), make)?;
            let mut plains = ArrayVec::<_, PARAMETERS>::new();
            for (value, ty) in values.iter().zip(&known.types) {
                // SAFETY: By the contract, each is what its type says.
                plains.push(unsafe { value.to_plain(ty, &[]) }.map_err(|error| error.about(name))?);
            }
            match known.handle.send(agent, &plains) {
                Ok(Sent::Queued) => Ok(BTL_QUEUED),
                Ok(Sent::DroppedOldest) => Ok(BTL_DROPPED_OLDEST),
                Ok(_) => Ok(BTL_IGNORED),
                Err(_) => Err(Error::misuse("an integer does not fit its own type").about(name)),
            }
        })
    })
}
