//! Leaves whose signatures are data and whose values are plain, for hosts that are not written as Rust closures.
//!
//! A leaf of this kind may break, as by an exception. Its host then keeps the error in its own context, and answers
//! failure or gives no value. Those are ordinary endings, so the tick goes on in good order and the agent stays usable.

mod batch;
mod call;
mod looped;
mod site;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use batch::LeafCalls;
pub use call::LeafCall;
pub use looped::{ActionLoop, InputLoop};
pub use site::{ActionCaller, InputCaller};

use super::signature::{ActionData, LeafKind, LeafParameter, LeafType, Signature};
use super::{ActionBinder, Binder, BoundAction, BoundInput, Context, HookBinder, Host, InputBinder};
use site::Site;

/// What leaves of every kind, and events, are registered with.
#[doc(hidden)]
pub struct UntypedLeaf<'a> {
    /// A name, perhaps with its parameters' names and defaults.
    pub heading: &'a str,
    pub doc: &'a str,
    pub parameters: Vec<LeafParameter>,
}

/// It is called when its action has answered running, and will not be resumed. It can read and write the action's
/// data and `out` arguments, and sees defaults for the others.
pub type UntypedHook<C> = Arc<dyn Fn(&mut <C as Context>::Lent<'_>, &mut LeafCall) + Send + Sync>;

/// In each of these, `bind` is called when linking, once for each place that calls the leaf.
#[doc(hidden)]
impl<C: Context + ?Sized> Host<C> {
    pub fn untyped_action(
        &mut self,
        leaf: UntypedLeaf,
        data: ActionData,
        bind: impl Fn(ActionCaller<C>) -> BoundAction<C> + Send + Sync + 'static,
        on_halt: Option<UntypedHook<C>>,
    ) {
        let kind = LeafKind::Action { data, has_halt_hook: on_halt.is_some() };
        let bind: ActionBinder<C> = Box::new(move |signature, ports, halt| {
            bind(ActionCaller { site: Site::new(signature, ports), halt })
        });
        let halt = on_halt.map(|on_halt| -> HookBinder<C> {
            Box::new(move |signature, ports| {
                let (on_halt, site) = (on_halt.clone(), Site::new(signature, ports));
                Arc::new(move |context, words, store| {
                    site.prepare(words, store, false);
                    on_halt(context, &mut site.call(words, store, false, &mut Default::default()));
                })
            })
        });
        self.register_untyped(leaf, kind, Binder::Action { bind, halt });
    }

    /// A list's `result` is the type of its elements, and it answers with [`LeafCall::give_list`].
    pub fn untyped_input(
        &mut self,
        leaf: UntypedLeaf,
        result: LeafType,
        is_list: bool,
        bind: impl Fn(InputCaller) -> BoundInput<C> + Send + Sync + 'static,
    ) {
        let bind: InputBinder<C> =
            Box::new(move |signature, ports| bind(InputCaller { site: Site::new(signature, ports) }));
        let kind = LeafKind::Input { result, is_list, may_give_no_value: true };
        self.register_untyped(leaf, kind, Binder::Input(bind));
    }

    pub fn untyped_event(&mut self, event: UntypedLeaf) {
        self.register_untyped(event, LeafKind::Event, Binder::Event);
    }

    fn register_untyped(&mut self, leaf: UntypedLeaf, kind: LeafKind, binder: Binder<C>) {
        let (offer, _) = self.register(leaf.heading, Signature { parameters: leaf.parameters, kind }, binder);
        offer.doc = leaf.doc.to_owned();
    }
}
