//! Imports any bytes as a `.fcl` file.

#![no_main]

mod import;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drop(import::import("model.fcl", bytes)));
