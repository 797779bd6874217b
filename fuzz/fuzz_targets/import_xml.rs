//! Imports any bytes as an `.xml` file.

#![no_main]

mod import;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| _ = import::import("tree.xml", bytes));
