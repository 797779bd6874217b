//! Gives the common instructions machine code of their own, with no second account of what they do.

use super::Op;
use crate::base::arithmetic::Binary;

/// Something that is built around a call of [`execute`](super::execute).
pub trait Specializer {
    type Output;

    /// Each kind of instruction has its own type of closure, so each gets its own copy of this, in which the kind is known.
    fn with(self, op: impl Fn() -> Op + Copy + Send + Sync + 'static) -> Self::Output;
}

#[inline(always)]
pub fn specialize<S: Specializer>(op: Op, specializer: S) -> S::Output {
    // Each is both the pattern that takes the instruction apart, and the expression that puts it together again.
    macro_rules! kinds {
        ($($kind:ident { $($fields:tt)* })+) => {
            match op {
                $(Op::$kind { $($fields)* } => specializer.with(move || Op::$kind { $($fields)* }),)+
                // The others are rare, or do much work each, and share a copy.
                _ => specializer.with(move || op),
            }
        };
    }
    kinds! {
        Set { to, value }
        Copy { to, from }
        Binary { operation: Binary::AddFloat, to, a, b }
        Binary { operation: Binary::SubtractFloat, to, a, b }
        Binary { operation: Binary::MultiplyFloat, to, a, b }
        Binary { operation: Binary::DivideFloat, to, a, b }
        Binary { operation, to, a, b }
        BinaryConstant { operation: Binary::AddInt, to, a, value }
        BinaryConstant { operation, to, a, value }
        Unary { operation, to, a }
        Infer { to, table, arguments, target }
        AgeEvents { since }
        Jump { target }
        JumpIf { test, a, b, target }
        JumpIfConstant { test, a, value, target }
        JumpIfEqual { when, a, value, target }
        JumpIfAtMost { when, a, limit, target }
        JumpIfAt { when, position, points, target }
        JumpIfPreemptible { when, target }
        Switch { a, first, count }
        Finish { status }
        Wait { ends_tick, position, deadline, point }
        Mark { position, point }
        Open { position, point, inner }
        Resume { position }
        Branch { position, points }
        Halt { position, points }
        Return { position }
        Displace { position, is_preemptible }
        Rejoin { position, points }
        Enter { position, points, is_preemptible }
        Dismiss { points }
        Abandon { position, points }
        Preempt {}
    }
}
