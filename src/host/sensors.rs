//! Inputs that are read straight from the context's memory.

use super::Context;

pub trait SensorArray<C: Context + ?Sized>: Send + Sync {
    fn of<'a>(&self, context: &'a C::Lent<'_>) -> &'a [f32];

    /// One sensor of each member of a group, for the price of one dynamic call.
    fn gather(&self, contexts: &[C::Lent<'_>], group: &[u16], sensor: usize, readings: &mut [f32]);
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

    fn gather(&self, contexts: &[C::Lent<'_>], group: &[u16], sensor: usize, readings: &mut [f32]) {
        for (reading, &member) in readings.iter_mut().zip(group) {
            *reading = self.0(&contexts[usize::from(member)])[sensor];
        }
    }
}
