//! Imports any bytes as a `.fis` file.

#![no_main]

mod import;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| _ = import::import("model.fis", bytes));
