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
