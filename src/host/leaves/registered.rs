//! What can be added to a leaf or an event that has just been registered.

use std::fmt;
use std::sync::Arc;

use super::catalog::Offer;
use super::parameter::Wants;
use super::{ActionFn, Binder, Context, HookBinder, typed};

/// An action that has just been registered, to which more can be added.
pub struct RegisteredAction<'a, C: Context + ?Sized> {
    pub(super) offer: &'a mut Offer,
    pub(super) binder: &'a mut Binder<C>,
    pub(super) wants: Vec<Wants>,
}

impl<C: Context + ?Sized> RegisteredAction<'_, C> {
    /// Sets what is called when the action is halted: it has answered running, and will not be
    /// resumed. The closure takes `&mut` the context and, if it likes, the action's [`Run`](crate::Run). It returns nothing.
    ///
    /// It may also take the action's `out` parameters, all of them and in their order, and write to them. It sees 0
    /// for an integer that its type cannot hold.
    pub fn on_halt<M, F: ActionFn<C, M, Output = ()>>(self, hook: F) -> Self {
        if let Binder::Action { halt, .. } = self.binder {
            *halt = Some(hook_binder(hook));
        }
        self.offer.add_halt_hook(typed::fault_of_hook(&F::wants(), &self.wants));
        self
    }

    /// Sets its `///` comment in [`Host::declarations`](crate::Host::declarations).
    pub fn doc(self, text: &str) -> Self {
        self.offer.doc = text.to_owned();
        self
    }
}

impl<C: Context + ?Sized> fmt::Debug for RegisteredAction<'_, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("RegisteredAction").field(&self.offer.name).finish()
    }
}

/// An input, a list or a condition that has just been registered, to which more can be added.
#[derive(Debug)]
pub struct RegisteredInput<'a>(pub(super) &'a mut String);

impl RegisteredInput<'_> {
    /// Sets its `///` comment in [`Host::declarations`](crate::Host::declarations).
    pub fn doc(self, text: &str) -> Self {
        *self.0 = text.to_owned();
        self
    }
}

/// An event that has just been registered, to which more can be added.
#[derive(Debug)]
pub struct RegisteredEvent<'a>(pub(super) &'a mut String);

impl RegisteredEvent<'_> {
    /// Sets its `///` comment in [`Host::declarations`](crate::Host::declarations).
    pub fn doc(self, text: &str) -> Self {
        *self.0 = text.to_owned();
        self
    }
}

fn hook_binder<C: Context + ?Sized, M, F: ActionFn<C, M>>(hook: F) -> HookBinder<C> {
    let hook = Arc::new(hook);
    Box::new(move |action, ports| {
        hook.clone().bind_as_hook(&typed::ports_for_hook(&F::wants(), action, ports))
    })
}
