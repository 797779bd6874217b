//! What an agent is running, and traces for the debugger.

use std::ffi::c_char;
use std::fs::File;

use btlang::trace::{Node, Observer, Recorder};
use bumpalo::Bump;

use crate::agent::{InUse, btl_agent};
use crate::diagnostics::{btl_location, view_of_location};
use crate::error::{BTL_SYSTEM, Error, Result, attempt};
use crate::foreign::text;
use crate::results::{Owned, c_array, c_string, give_view};

pub struct Recording(Box<(Recorder<File>, String)>);

impl Recording {
    pub fn observer(&mut self) -> &mut dyn Observer {
        &mut self.0.0
    }

    fn finish(self) -> Result<()> {
        let (recorder, path) = *self.0;
        recorder.finish().map(drop).map_err(|error| cannot_write(&path, &error))
    }
}

fn cannot_write(path: &str, error: &std::io::Error) -> Error {
    Error::new(BTL_SYSTEM, format!("cannot write the trace {path:?}: {error}"))
}

/// From now on, writes the agent's ticks, stops, halts and reloads to a trace file for `btc view`, which it replaces.
///
/// It keeps the last `ticks` ticks, or all if that is 0. Each is in the file as it ends.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn btl_start_trace(agent: *mut btl_agent, path: *const c_char, ticks: usize) -> bool {
    attempt(|| {
        // SAFETY: The contract asks this of the arguments.
        let (mut place, path) = unsafe { (InUse::new(agent)?, text(path, "`path`")?) };
        place.change(|_, _, recording| {
            if recording.is_some() {
                return Err(Error::misuse("the agent records a trace already: finish that first"));
            }
            let file = File::create(path).map_err(|error| cannot_write(path, &error))?;
            let recorder = if ticks == 0 { Recorder::new(file) } else { Recorder::keeping_last(file, ticks) };
            *recording = Some(Recording(Box::new((recorder, path.to_owned()))));
            Ok(())
        })
    })
}

/// Ends the agent's trace, if it has one, and reports any error in writing it. Freeing the agent ends it too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn btl_finish_trace(agent: *mut btl_agent) -> bool {
    // SAFETY: The contract asks this of the argument.
    attempt(|| unsafe { InUse::new(agent) }?.change(|_, _, it| it.take().map_or(Ok(()), Recording::finish)))
}

#[repr(C)]
pub struct btl_node {
    /// Such as `sequence` or `action`.
    pub kind: *const c_char,
    /// Of an action or a tree. This and the label may be empty.
    pub name: *const c_char,
    pub label: *const c_char,
    /// Its first line.
    pub text: *const c_char,
    pub location: btl_location,
    pub is_stopping: bool,
    pub is_held_back: bool,
}

/// From the entry down to something that runs.
#[repr(C)]
pub struct btl_path {
    pub nodes: *const btl_node,
    pub count: usize,
}

#[repr(C)]
pub struct btl_paths {
    pub items: *const btl_path,
    pub count: usize,
}

fn view_of_path(arena: &Bump, path: Vec<Node>) -> btl_path {
    let (nodes, count) = c_array(arena, path, |node| btl_node {
        kind: c_string(arena, node.kind()),
        name: c_string(arena, node.name().unwrap_or_default()),
        label: c_string(arena, node.label().unwrap_or_default()),
        text: c_string(arena, &node.to_string()),
        location: view_of_location(arena, node.location()),
        is_stopping: node.is_stopping(),
        is_held_back: node.is_held_back(),
    });
    btl_path { nodes, count }
}

/// The path through the source to each thing that the agent runs now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn btl_running_paths(agent: *const btl_agent) -> *const btl_paths {
    give_view(|| {
        // SAFETY: The contract asks this of the argument.
        unsafe { InUse::new(agent) }?.read(|linked, agent| {
            Ok(Owned::new(|arena| {
                let paths = linked.behavior.running_paths(agent);
                let (items, count) = c_array(arena, paths, |path| view_of_path(arena, path));
                btl_paths { items, count }
            }))
        })
    })
}
