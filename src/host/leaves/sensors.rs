//! Inputs that are read straight from the context's memory.

use super::Context;
use crate::runtime::{Parts, Spare, Threshold, partition};

pub trait SensorArray<C: Context + ?Sized>: Send + Sync {
    fn of<'a>(&self, context: &'a C::Lent<'_>) -> &'a [f32];

    /// A [`partition`] of a group by one sensor, for the price of one dynamic call.
    fn sort<'g>(
        &self,
        contexts: &[C::Lent<'_>],
        group: &'g mut [u16],
        spare: &mut Spare,
        sensor: usize,
        threshold: Threshold,
    ) -> Parts<'g>;
}

pub struct Array<F, const N: usize>(pub F);

impl<C, F, const N: usize> SensorArray<C> for Array<F, N>
where
    C: Context + ?Sized,
    F: for<'a> Fn(&'a C::Lent<'_>) -> &'a [f32; N] + Send + Sync,
{
    fn of<'a>(&self, context: &'a C::Lent<'_>) -> &'a [f32] {
        self.0(context)
    }

    fn sort<'g>(
        &self,
        contexts: &[C::Lent<'_>],
        group: &'g mut [u16],
        spare: &mut Spare,
        sensor: usize,
        threshold: Threshold,
    ) -> Parts<'g> {
        assert!(sensor < N);
        partition(group, spare, |member| threshold.admits(self.0(&contexts[member])[sensor]))
    }
}
