//! Checks any bytes, prints what is wrong with them, and runs whatever compiles. From the root:
//!
//! ```sh
//! mkdir -p fuzz/corpus/check_and_run
//! cargo fuzz run -s none check_and_run fuzz/corpus/check_and_run fuzz/seeds trees -- -dict=fuzz/bt.dict -timeout=10
//! ```

#![no_main]

mod world;

use std::hint::black_box;
use std::sync::atomic::Ordering::Relaxed;

use btlang::{Diagnostics, MemoryLoader};

use world::{HOST, ROUTES, World};

const TICK_MAIN: &[u8] = br#"
test "main survives" { run main; tick; tick 1s; halt; tick 1min; stop; stop 1s; tick 0s; reset; tick 1ms; tick 1e6min }
"#;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if check_and_run(bytes) {
        check_and_run(&[bytes, TICK_MAIN].concat());
    }
    assert_eq!(ROUTES.load(Relaxed), 0, "objects were never released");
});

/// Whether it is free of errors. A form feed ends the first file, which can import the rest as `lib`.
fn check_and_run(bytes: &[u8]) -> bool {
    let (main, library) = bytes.split_at(bytes.iter().position(|&byte| byte == 0x0c).unwrap_or(bytes.len()));
    let files = MemoryLoader::new().file("main.bt", main).file("lib.bt", library);
    let loaded = world::programs().loader(files).load("main.bt");
    match &loaded {
        Ok(program) => {
            print(program.warnings());
            program.run_tests().err().iter().for_each(print);
            match HOST.link(program, "main") {
                Ok(behavior) => {
                    let agent = behavior.spawn(1);
                    let world = World::of(&behavior, &agent);
                    world::live(&behavior, agent, world, 6);
                }
                Err(diagnostics) => print(&diagnostics),
            }
        }
        Err(diagnostics) => print(diagnostics),
    }
    loaded.is_ok()
}

fn print(diagnostics: &Diagnostics) {
    let text = diagnostics.to_string();
    assert!(!text.chars().any(|character| character.is_control() && character != '\n'), "{text:?}");
    for diagnostic in diagnostics {
        let location = diagnostic.location();
        assert!(location.start() <= location.end());
        black_box(location.text());
    }
}
