//! The C ABI. `include/btlang.h` is generated from the items here, so their comments are written for C.
//!
//! All `unsafe` rests on *the contract* at the top of that header, which is in `cbindgen.toml`: what each
//! pointer must be, for how long, and on which threads.
#![allow(non_camel_case_types, reason = "these are the names in the header")]
#![allow(clippy::missing_safety_doc, reason = "one contract serves every function")]

mod access;
mod agent;
mod behavior;
mod crowd;
mod diagnostics;
mod error;
mod foreign;
mod handle;
mod host;
mod leaf;
mod loader;
mod moving;
mod object;
mod program;
mod report;
mod results;
mod table;
mod ticking;
mod trace;
mod types;
mod value;
mod watcher;
