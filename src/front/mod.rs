//! Text to a typed program: `load` reads files, `syntax` parses them, and `check` gives the `ir`.

pub mod check;
#[deny(clippy::wildcard_enum_match_arm)]
pub mod ir;
pub mod load;
pub mod syntax;
