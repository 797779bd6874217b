//! What one program may ask of us. Past any of these it gets the `limit` error, quickly.
//!
//! Programs rely on them, so a limit may be raised but never lowered.

use super::diagnostic::{Code, Finding};
use super::source::Span;

/// Bytes in one file. The parser's token queue takes up to 200 times a declaration's text.
pub const FILE_BYTES: usize = 4 << 20;

/// Bytes in a file and all that it imports.
pub const PROGRAM_BYTES: usize = 8 << 20;

/// Tokens in a program, without comments and line breaks. They are counted before parsing, since
/// dense text costs the parser far more than its size suggests.
pub const PROGRAM_TOKENS: usize = 2_000_000;

/// Levels of nodes, of an expression, or of imports. The passes recurse over all three.
pub const NESTING: usize = 200;

/// One tree's nodes and expression terms once expanded, which bounds its code and a tick's cost.
pub const EXPANDED_SIZE: u64 = 1_000_000;

/// One agent's state, so that an instruction can address it with 16 bits.
pub const STATE_BYTES: usize = 64 << 10;

/// Characters in a name, which bounds the search for the nearest one.
pub const NAME_CHARACTERS: usize = 255;

/// Parameters of one declaration, and results of one table.
pub const PARAMETERS: usize = 32;

/// Events in one queue.
pub const KEPT_EVENTS: usize = 1024;

/// `for` and `best` over the host's lists, one inside another. It bounds the power of their lengths in a tick's cost.
pub const LIST_NESTING: u32 = 3;

/// The count after a test's `times`.
pub const STEP_TICKS: u64 = 1_000_000;

/// The calls in one step that has a list of events. One tick of the largest tree has fewer, unless it goes through the host's lists.
pub const STEP_EVENTS: usize = 5_000_000;

/// The size of what a test runs, for each tick that `times` adds. Also the comparisons that a `..` may need.
pub const TEST_WORK: u64 = 1_000_000_000;

/// A `prove` block's time step, and the time after `within`: a year, in nanoseconds.
pub const PROOF_TIME: i64 = 366 * 24 * 3600 * 1_000_000_000;

/// Terms of one scale. With the next limits, it bounds the stack space that inference needs.
pub const SCALE_TERMS: usize = 64;

/// Points of one `points`.
pub const POINTS: usize = 256;

/// Different outcomes with hedges, of one result. Each is a shape of its own, as a term is.
pub const HEDGED_OUTCOMES: usize = 64;

/// Terms that a program's matrices and tables of several results repeat.
pub const COPIED_TERMS: u64 = 4_000_000;

/// Rules of one table.
pub const TABLE_RULES: usize = 10_000;

/// Samples of one centroid.
pub const SAMPLES: usize = 10_000;

/// Steps of analysis for one table. Proving that there is no gap is exponential at worst.
pub const ANALYSIS_STEPS: u64 = 200_000_000;

/// Bytes in a host value.
pub const HOST_VALUE_BYTES: usize = 32;

/// Diagnostics reported for one file. Nobody reads more, and rendering them is not free.
pub const DIAGNOSTICS_PER_FILE: usize = 100;

pub fn too_much_state(span: Span) -> Finding {
    Finding::new(Code::Limit, span, format!("an agent would need more than {} KiB of state", STATE_BYTES >> 10))
        .help("each variable, each value that a queue can keep, each use of a `cooldown`, and each child of a `parallel` or `utility` takes 8 bytes or more")
}

/// The numbers and outcomes that are tuned at once. A step of the search takes the cube of it.
#[cfg(feature = "tune")]
pub const TUNED_VALUES: usize = 1_000;
