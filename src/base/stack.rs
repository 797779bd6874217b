//! Room for the passes that recurse.

/// For all that a pass does at its deepest level. pest gives up with less than 64 KiB left.
const BASE_BYTES: usize = 160 << 10;

/// The hungriest level takes under 20 KiB in a build that is not optimized, where frames are largest.
const BYTES_PER_LEVEL: usize = 32 << 10;

/// Runs a pass over something that nests so deeply. It moves to a new stack only if the thread has too little left,
/// since other languages' runtimes do not expect that.
pub fn with_stack_for<T>(levels: usize, pass: impl FnOnce() -> T) -> T {
    let needed = BASE_BYTES + levels * BYTES_PER_LEVEL;
    // With some to spare, so that the passes inside this one need not move again.
    stacker::maybe_grow(needed, 2 * needed, pass)
}

/// Around each level of the hungriest pass, which emits expressions. Only in a browser does it do anything.
#[cfg(not(target_family = "wasm"))]
#[inline(always)]
pub fn one_level_deeper<T>(level: impl FnOnce() -> T) -> T {
    level()
}

#[cfg(target_family = "wasm")]
pub use browser::{NEW_STACK, one_level_deeper};

/// A browser keeps the calls themselves on a second stack of under 1 MB, which only its scripts can replace.
#[cfg(target_family = "wasm")]
mod browser {
    use std::cell::Cell;

    const LEVELS_A_STACK: usize = 128;

    thread_local! {
        static LEVELS: Cell<usize> = const { Cell::new(0) };
        /// Runs its argument on a new one.
        #[doc(hidden)]
        pub static NEW_STACK: Cell<fn(&mut dyn FnMut())> = const { Cell::new(|work| work()) };
    }

    pub fn one_level_deeper<T>(level: impl FnOnce() -> T) -> T {
        let outer = LEVELS.replace(LEVELS.get() + 1);
        let result = if (outer + 1).is_multiple_of(LEVELS_A_STACK) {
            let (mut level, mut result) = (Some(level), None);
            NEW_STACK.get()(&mut || result = level.take().map(|level| level()));
            result.expect("the work on the new stack has ended")
        } else {
            level()
        };
        LEVELS.set(outer);
        result
    }
}

#[test]
fn the_bundled_trees_need_no_other_stack_than_a_small_threads() {
    let left_for = |levels| with_stack_for(levels, || stacker::remaining_stack().unwrap());
    let on_small_thread = move || {
        for file in ["trees/boss.bt", "trees/guard/guard.bt", "trees/enter_building.bt"] {
            assert!(left_for(crate::Program::load(file).unwrap().ir.depth) < 1 << 20, "{file}");
        }
        assert!(left_for(200) > 200 * BYTES_PER_LEVEL);
    };
    std::thread::Builder::new().stack_size(1 << 20).spawn(on_small_thread).unwrap().join().unwrap();
}
