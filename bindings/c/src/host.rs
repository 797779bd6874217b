//! Registering leaves and events.

use std::ffi::{c_char, c_void};
use std::sync::Arc;

use btlang::__private::untyped::{ActionData, LeafParameter, LeafType, PARAMETERS, UntypedLeaf};
use btlang::Host;

use crate::error::{Error, Result, attempt};
use crate::foreign::{UserData, btl_free_data, text};
use crate::handle::{borrow, borrow_mut, give};
use crate::leaf::{self, Leaf, btl_action_row, btl_call};
use crate::results::{btl_bytes, give_view, owned_bytes};
use crate::ticking::{Game, btl_status};
use crate::types::{BTL_NO_TYPE, Type, btl_type};
use crate::value::{btl_content, btl_value};

/// The leaves and events that your program offers to trees.
pub struct btl_host(pub Host<Game>);

pub const BTL_MOST_PARAMETERS: usize = 32;
const _: () = assert!(BTL_MOST_PARAMETERS == PARAMETERS);

pub type btl_passing = u32;
/// The leaf is never called with `none`, or with an integer that does not fit. An action fails instead, and an input has no value.
pub const BTL_REQUIRED: btl_passing = 0;
/// A struct or an object may be `none`. Any other is declared with `= none`, and has `BTL_NO_TYPE` if it is left out.
pub const BTL_OPTIONAL: btl_passing = 1;
/// The argument is a variable's value, and `btl_set` writes that.
pub const BTL_OUT: btl_passing = 2;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct btl_parameter {
    pub r#type: btl_type,
    pub passing: btl_passing,
}

/// One leaf or event. Begin with zeros, and set one of `action`, `batch_action`, `input`, `batch_input`, `list` and `is_event`.
#[repr(C)]
pub struct btl_leaf {
    /// Its name, perhaps with its parameters' names and defaults: `walk_to(place, speed = 1)`, or `heard(at) keep 4 for 3s`.
    pub heading: *const c_char,
    /// Its comment in the declarations, or null.
    pub doc: *const c_char,
    /// Up to the first of `BTL_NO_TYPE`.
    pub parameters: [btl_parameter; BTL_MOST_PARAMETERS],
    /// Of an input, or of a list's elements.
    pub result: btl_type,
    /// What an action keeps while it runs, if anything: a number, a struct or an object.
    pub state: btl_type,
    pub action: Option<unsafe extern "C" fn(call: *mut btl_call) -> btl_status>,
    /// Answers for many agents at once. The answers begin as `BTL_FAILURE`.
    pub batch_action:
        Option<unsafe extern "C" fn(calls: *mut btl_call, count: usize, answers: *mut btl_status)>,
    /// Called when either kind of action has answered running, and will not be resumed. Of the arguments, only those that are `out` count.
    pub halt: Option<unsafe extern "C" fn(call: *mut btl_call)>,
    /// It changes nothing, and may be called any number of times in a tick.
    pub input: Option<unsafe extern "C" fn(call: *mut btl_call) -> btl_value>,
    /// Answers for many agents at once. The results begin as no value.
    pub batch_input:
        Option<unsafe extern "C" fn(calls: *mut btl_call, count: usize, results: *mut btl_value)>,
    /// Gives the length, and writes the element if `index` is below that. It is called for each element that a tree reads.
    pub list:
        Option<unsafe extern "C" fn(call: *mut btl_call, index: usize, element: *mut btl_value) -> usize>,
    pub is_event: bool,
    /// Beside `action`, for speed: it does the same for each row, and writes its answer. A crowd may call it instead where
    /// the arguments are constants. The rows share the call, so it writes `BTL_FAILURE` itself for one that breaks.
    pub action_loop:
        Option<unsafe extern "C" fn(call: *mut btl_call, rows: *mut btl_action_row, count: usize)>,
    /// The same beside an `input` of `BTL_BOOL_TYPE`, `BTL_INT_TYPE`, `BTL_FLOAT_TYPE` or `BTL_F32_TYPE`. Its results are not checked.
    /// It writes false for each that has no value, or breaks.
    pub input_loop: Option<
        unsafe extern "C" fn(
            call: *mut btl_call,
            contexts: *const *mut c_void,
            count: usize,
            results: *mut btl_content,
            have_values: *mut bool,
        ),
    >,
    /// For its calls. It is freed with the last host, behavior or agent that has the leaf, or at once after an error.
    pub data: *mut c_void,
    pub free_data: btl_free_data,
}

#[unsafe(no_mangle)]
pub extern "C" fn btl_host_new() -> *mut btl_host {
    give(|| Ok(btl_host(Host::new())))
}

/// Registers a leaf or an event. A name that is registered twice is an error when linking.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn btl_host_add(host: *mut btl_host, leaf: *const btl_leaf) -> bool {
    // SAFETY: The contract asks this of the arguments, and of the pointers and functions in the leaf.
    attempt(|| unsafe {
        let given = leaf.as_ref().ok_or_else(|| Error::misuse("the `btl_leaf` is null"))?;
        let data = UserData::new(given.data, given.free_data);
        let (host, heading) = (borrow_mut(host)?, text(given.heading, "the leaf's heading")?);
        let doc = if given.doc.is_null() { "" } else { text(given.doc, "the leaf's doc")? };
        add(&mut host.0, given, data, heading, doc).map_err(|error| error.about(heading))
    })
}

/// The leaf's functions must do what their comments say, with this data.
unsafe fn add(
    host: &mut Host<Game>,
    given: &btl_leaf,
    data: UserData,
    heading: &str,
    doc: &str,
) -> Result<()> {
    let is_action = given.action.is_some() || given.batch_action.is_some();
    check_shape(given, is_action)?;
    let listed = given.parameters.iter().take_while(|it| it.r#type != BTL_NO_TYPE);
    let types = listed.clone().map(|it| Type::of_values(it.r#type)).collect::<Result<Vec<_>>>()?;
    let parameters = listed.zip(&types).map(|(it, ty)| parameter(ty, it.passing, given, is_action));
    let untyped = UntypedLeaf { heading, doc, parameters: parameters.collect::<Result<_>>()? };
    if given.is_event {
        host.untyped_event(untyped);
        return Ok(());
    }
    let own = match (is_action, given.state) {
        (true, BTL_NO_TYPE) => None,
        (true, state) => Some(Type::find(state)?),
        (false, _) => Some(Type::of_values(given.result)?),
    };
    let name = heading.split('(').next().unwrap_or_default().trim().to_owned();
    let leaf = Arc::new(Leaf {
        name,
        data,
        parameters: types,
        own,
        keeps_object: is_action && own.is_some_and(|it| it.object.is_some()),
    });
    // SAFETY: The caller vouches for the functions.
    unsafe {
        match own {
            Some(result) if !is_action => {
                host.untyped_input(
                    untyped,
                    result.leaf.clone(),
                    given.list.is_some(),
                    leaf::input_binder(leaf, given),
                );
            }
            _ => {
                let hook = given.halt.map(|halt| leaf::hook(leaf.clone(), halt));
                host.untyped_action(untyped, action_data(own)?, leaf::action_binder(leaf, given), hook);
            }
        }
    }
    Ok(())
}

fn check_shape(given: &btl_leaf, is_action: bool) -> Result<()> {
    let inputs = [given.input.is_some(), given.batch_input.is_some(), given.list.is_some()];
    let kinds =
        [given.action.is_some(), given.batch_action.is_some(), given.is_event].into_iter().chain(inputs);
    let mut after_the_last = given.parameters.iter().skip_while(|it| it.r#type != BTL_NO_TYPE);
    Err(Error::misuse(if kinds.filter(|&is_set| is_set).count() != 1 {
        "set one of `action`, `batch_action`, `input`, `batch_input`, `list` and `is_event`"
    } else if !is_action && (given.halt.is_some() || given.state != BTL_NO_TYPE) {
        "only an action has `halt` or `state`"
    } else if inputs.contains(&true) == (given.result == BTL_NO_TYPE) {
        "an input or a list has a `result`, and nothing else does"
    } else if after_the_last.any(|it| it.r#type != BTL_NO_TYPE || it.passing != BTL_REQUIRED) {
        "one of its parameters has no type"
    } else {
        return Ok(());
    }))
}

fn parameter(ty: &Type, passing: btl_passing, leaf: &btl_leaf, is_action: bool) -> Result<LeafParameter> {
    let mut parameter = LeafParameter { ty: ty.leaf.clone(), is_out: passing == BTL_OUT, is_optional: false };
    match (passing, &mut parameter.ty) {
        (BTL_REQUIRED, LeafType::Host { accepts_none, .. }) => *accepts_none = false,
        (BTL_REQUIRED, _) | (BTL_OPTIONAL, LeafType::Host { .. }) => {}
        (BTL_OPTIONAL, _) if leaf.is_event => {
            return Err(Error::misuse("an event's value cannot be left out"));
        }
        (BTL_OPTIONAL, _) => parameter.is_optional = true,
        (BTL_OUT, _) if is_action => {}
        (BTL_OUT, _) => return Err(Error::misuse("only an action has `out` parameters")),
        _ => return Err(Error::misuse(format!("{passing} is no `btl_passing`"))),
    }
    Ok(parameter)
}

fn action_data(state: Option<&Type>) -> Result<ActionData> {
    match state.map(|ty| (&ty.object, ty.layout())) {
        None => Ok(ActionData::default()),
        Some((Some(functions), _)) => Ok(ActionData::Object(functions.clone())),
        Some((None, Some(layout))) => Ok(ActionData::Bytes(layout)),
        Some((None, None)) => Err(Error::misuse("an action's state is a number, a struct or an object")),
    }
}

/// Its leaves, events and types, as `.bt`. Serve that with `btl_loader_module`, and write it to a file for `btc check`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn btl_host_declarations(host: *const btl_host) -> *const btl_bytes {
    // SAFETY: The contract asks this of the argument.
    give_view(|| Ok(owned_bytes(unsafe { borrow(host) }?.0.declarations().as_bytes())))
}
