//! The header is kept in the repository, so that nobody needs cbindgen to build.

use std::{env, fs};

#[test]
fn the_header_is_what_the_source_gives() {
    let config = cbindgen::Config::from_file("cbindgen.toml").unwrap();
    let mut generated = Vec::new();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src("src/lib.rs")
        .generate()
        .unwrap()
        .write(&mut generated);
    if env::var_os("BTLANG_UPDATE").is_some() {
        fs::write("include/btlang.h", &generated).unwrap();
    }
    let is_current = fs::read("include/btlang.h").unwrap() == generated;
    assert!(is_current, "it is out of date: run this test with BTLANG_UPDATE=1");
}
