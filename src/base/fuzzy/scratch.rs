//! Working space on the stack, since a tick must not allocate.

/// The limits keep every need below this: 10,000 rules, or 200 levels of 32 arguments.
const LARGEST: usize = 16_384;

/// Lends at least `length` zeros. Small needs get a small array, as zeroing is most of the cost.
#[inline]
pub fn with_scratch<T: Copy + Default, R>(length: usize, work: impl FnOnce(&mut [T]) -> R) -> R {
    match length {
        ..=16 => work(&mut [T::default(); 16]),
        17..=64 => lend::<64, T, R>(work),
        65..=256 => lend::<256, T, R>(work),
        257..=2048 => lend::<2048, T, R>(work),
        _ => lend::<LARGEST, T, R>(work),
    }
}

#[inline(never)]
fn lend<const LENGTH: usize, T: Copy + Default, R>(work: impl FnOnce(&mut [T]) -> R) -> R {
    work(&mut [T::default(); LENGTH])
}
