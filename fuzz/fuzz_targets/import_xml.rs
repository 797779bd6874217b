//! Imports any bytes as an `.xml` file.

#![no_main]

mod import;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drop(import::import("tree.xml", bytes)));
