//! Leaves that answer for a whole group of agents in one call.

mod column;
mod function;
mod site;
mod view;

use std::marker::PhantomData;
use std::sync::Arc;

pub use column::Runs;
pub use function::{BatchActionFn, BatchInputFn};
use site::{BatchAction, BatchInput};
pub use view::{Batch, BatchMut, Replied, Reply};

use super::{ActionBinder, Context, Host, InputBinder, RegisteredAction, RegisteredInput, typed};

impl<C: Context + ?Sized> Host<C> {
    /// Registers an `input` or a `condition` that answers for many agents in one call. The closure takes a [`Batch`] of
    /// their contexts, a slice for each of the input's parameters, and last a [`Reply`].
    ///
    /// In a crowd, a batch is those that have come to one place in the tree, some hundreds at a time.
    /// An agent that is ticked alone is a batch of one.
    ///
    /// ```
    /// use btlang::{Batch, Host, Reply};
    ///
    /// let mut host = Host::<f32>::new();
    /// host.batch_input("distance(to)", |places: Batch<f32>, to: &[f32], reply: Reply<f32>| {
    ///     reply.from_fn(|index| (to[index] - places[index]).abs())
    /// });
    /// assert_eq!(host.declarations(), "input distance(to: float): float\n");
    /// ```
    pub fn batch_input<M: 'static, F: BatchInputFn<C, M>>(
        &mut self,
        name: &str,
        input: F,
    ) -> RegisteredInput<'_> {
        let (input, wants) = (Arc::new(input), F::wants());
        let bind: InputBinder<C> = Box::new(move |_, ports| {
            let (result, ports) = (ports.own.clone(), typed::ports_for(&F::wants(), ports));
            Box::new(BatchInput { input: input.clone(), ports, result, marker: PhantomData::<fn(M)> })
        });
        self.register_input(name, typed::input_signature::<F::Output>(&wants, false), &wants, bind)
    }

    /// Registers an `action` that is ticked for many agents in one call, as [`Host::batch_input`] does an input. The closure
    /// takes a [`BatchMut`]. An `out` parameter is a `&mut` slice, and [`Runs`] stands in for [`Run`](crate::Run).
    ///
    /// Its halt hook is a plain one, which is called for one agent at a time.
    ///
    /// ```
    /// use btlang::{BatchMut, Host, Reply, Status};
    ///
    /// let mut host = Host::<f32>::new();
    /// host.batch_action("climb_to(goal)", |mut heights: BatchMut<f32>, goals: &[f32], reply: Reply<Status>| {
    ///     reply.from_fn(|index| {
    ///         heights[index] += 0.5;
    ///         if heights[index] < goals[index] { Status::Running } else { Status::Success }
    ///     })
    /// })
    /// .on_halt(|height: &mut f32| *height = 0.0);
    /// ```
    pub fn batch_action<M: 'static, F: BatchActionFn<C, M>>(
        &mut self,
        name: &str,
        action: F,
    ) -> RegisteredAction<'_, C> {
        let action = Arc::new(action);
        let bind: ActionBinder<C> = Box::new(move |_, ports, halt| {
            let ports = typed::ports_for(&F::wants(), ports);
            Box::new(BatchAction { action: action.clone(), ports, halt, marker: PhantomData::<fn(M)> })
        });
        self.register_action(name, F::wants(), bind)
    }
}
