//! Registering leaves, and linking them to a program's declarations.
//!
//! A leaf is a [`signature::Signature`] in the [`Catalog`], and a [`Binder`] that makes a site for each
//! place that calls it. Typed closures, `batch` leaves and `untyped` leaves are three ways to get those, and linking cannot tell them apart.

mod batch;
mod catalog;
mod constants;
pub mod context;
mod declarations;
mod event;
mod fit;
mod function;
mod heading;
mod host_enum;
mod host_type;
mod layout;
mod link;
mod list;
mod literals;
mod object;
mod parameter;
mod plain;
mod port;
mod registered;
mod signature;
mod sites;
mod typed;
mod untyped;
pub mod value;

use std::fmt;
use std::sync::Arc;

pub use batch::{Batch, BatchActionFn, BatchInputFn, BatchMut, Replied, Reply, Runs};
pub use context::Context;
pub use declarations::snake_case;
pub use event::EventValues;
pub use fit::{Codecs, link_error};
pub use function::{ActionFn, InputFn, ListFn};
pub use host_type::HostType;
pub use layout::{Layout, Number};
pub use link::Linker;
pub use list::{List, Listed};
pub use object::{HostObject, ObjectType};
pub use parameter::Run;
pub use plain::{Misfit, Plain};
pub use port::Codec;
pub use registered::{RegisteredAction, RegisteredEvent, RegisteredInput};
pub use signature::{ActionData, HostValues, LeafParameter, LeafType};
pub use sites::{BoundAction, BoundHook, BoundInput};
pub use untyped::{
    ActionCaller, ActionLoop, InputCaller, InputLoop, LeafCall, LeafCalls, UntypedHook, UntypedLeaf,
};

use catalog::{Catalog, Offer};
use parameter::Wants;
use port::Ports;
use signature::Signature;

/// The actions, inputs and conditions that a game offers to trees.
///
/// `C` is the [`Context`] that every leaf is given first: your agent's data, or something that
/// borrows the world. Write out the type of each of a closure's arguments. After the context come
/// up to 12 of these, in the order of the `.bt` parameters:
///
/// | In `.bt` | In the closure |
/// |---|---|
/// | `speed: float` | any [`Value`](crate::Value) of that type |
/// | `text: string` | the same, or `&str` |
/// | `speed: float = none` | an `Option` of either |
/// | `out spot: Place` | `&mut Option<Place>`, or `&mut` any other value |
/// | nothing | [`Run`], for an action |
///
/// A name may list its parameters' names and defaults, as in `"walk_to(place, speed = 1)"`.
/// [`Host::declarations`] writes them out, and linking refuses a declaration that has those names in
/// another order. It also refuses a host that has registered one name twice.
pub struct Host<C: Context + ?Sized> {
    catalog: Catalog,
    /// One for each place in the catalog.
    binders: Vec<Binder<C>>,
}

/// The last argument is the action's halt hook, bound to the same call.
type ActionBinder<C> =
    Box<dyn Fn(&Arc<Signature>, &Ports, Option<BoundHook<C>>) -> BoundAction<C> + Send + Sync>;
type HookBinder<C> = Box<dyn Fn(&Arc<Signature>, &Ports) -> BoundHook<C> + Send + Sync>;
type InputBinder<C> = Box<dyn Fn(&Arc<Signature>, &Ports) -> BoundInput<C> + Send + Sync>;

enum Binder<C: Context + ?Sized> {
    Action { bind: ActionBinder<C>, halt: Option<HookBinder<C>> },
    Input(InputBinder<C>),
    Event,
}

impl<C: Context + ?Sized> Host<C> {
    /// A host with no leaves.
    pub fn new() -> Host<C> {
        Host { catalog: Catalog::default(), binders: Vec::new() }
    }

    /// Registers an `action`. The closure takes `&mut` the context, and returns a [`Status`](crate::Status),
    /// a `bool`, or nothing for success.
    ///
    /// ```
    /// use btlang::{Host, Status};
    ///
    /// let mut host = Host::<f32>::new();
    /// host.action("climb_to", |height: &mut f32, goal: f32| {
    ///     *height += 0.5;
    ///     if *height < goal { Status::Running } else { Status::Success }
    /// })
    /// .on_halt(|height: &mut f32| *height = 0.0);
    /// ```
    pub fn action<M, F: ActionFn<C, M>>(&mut self, name: &str, action: F) -> RegisteredAction<'_, C> {
        let action = Arc::new(action);
        let bind: ActionBinder<C> =
            Box::new(move |_, ports, halt| action.clone().bind(&typed::ports_for(&F::wants(), ports), halt));
        self.register_action(name, F::wants(), bind)
    }

    /// Registers an `input`. The closure takes `&` the context, and returns a [`Value`](crate::Value), or an
    /// `Option` of one if there may be no value to give.
    ///
    /// It may be called any number of times in a tick, or not at all.
    pub fn input<M, F: InputFn<C, M>>(&mut self, name: &str, input: F) -> RegisteredInput<'_> {
        let (input, wants) = (Arc::new(input), F::wants());
        let bind: InputBinder<C> = Box::new(move |_, ports| {
            input.clone().bind(&typed::ports_for(&F::wants(), ports), ports.own.clone())
        });
        self.register_input(name, typed::input_signature::<F::Output>(&wants, false), &wants, bind)
    }

    /// Registers an `input` that is a list. The closure takes `&` the context, the input's parameters, and last a
    /// [`List`], to which it shows the elements.
    ///
    /// It is called for the length and for each element that a tree reads, so it should find the list, not build it.
    ///
    /// ```
    /// use btlang::{Host, List};
    ///
    /// let mut host = Host::<Vec<f32>>::new();
    /// host.list("prices", |prices: &Vec<f32>, list: List<f32>| list.of(prices));
    /// host.list("squares(length)", |_: &Vec<f32>, length: usize, list: List<usize>| {
    ///     list.from_fn(length, |index| index * index)
    /// });
    /// assert_eq!(host.declarations(), "input prices: list float\ninput squares(length: int): list int\n");
    /// ```
    pub fn list<M, F: ListFn<C, M>>(&mut self, name: &str, list: F) -> RegisteredInput<'_> {
        let (list, wants) = (Arc::new(list), F::wants());
        let bind: InputBinder<C> = Box::new(move |_, ports| {
            list.clone().bind(&typed::ports_for(&F::wants(), ports), ports.own.clone(), ports.part)
        });
        self.register_input(name, typed::input_signature::<F::Element>(&wants, true), &wants, bind)
    }

    /// Registers a `condition`: an input that returns a `bool`.
    pub fn condition<M, F: InputFn<C, M, Output = bool>>(
        &mut self,
        name: &str,
        condition: F,
    ) -> RegisteredInput<'_> {
        self.input(name, condition)
    }

    /// Registers `float` inputs that lie side by side in the context, as [`Host::input`] would one by one.
    /// A host has one such array: calling this again, with other names, replaces it.
    ///
    /// ```
    /// struct Drone {
    ///     readings: [f32; 2],
    /// }
    ///
    /// let mut host = btlang::Host::<Drone>::new();
    /// host.sensors(["altitude", "battery"], |drone| &drone.readings);
    /// assert_eq!(host.declarations(), "input altitude: float\ninput battery: float\n");
    /// ```
    pub fn sensors<const N: usize>(
        &mut self,
        names: [&str; N],
        array: impl for<'a> Fn(&'a C::Lent<'_>) -> &'a [f32; N] + Send + Sync + 'static,
    ) {
        let array = Arc::new(array);
        for (index, name) in names.into_iter().enumerate() {
            let array = array.clone();
            let bind: InputBinder<C> = Box::new(move |_, _| {
                let array = array.clone();
                sites::input_site::<C>(move |context, _, _| Some(f64::from(array(context)[index]).to_bits()))
            });
            self.register_input(name, typed::input_signature::<f32>(&[], false), &[], bind);
        }
        self.catalog.replace_sensors(N);
    }

    fn register_action(
        &mut self,
        heading: &str,
        wants: Vec<Wants>,
        bind: ActionBinder<C>,
    ) -> RegisteredAction<'_, C> {
        let (offer, binder) =
            self.register(heading, typed::action_signature(&wants), Binder::Action { bind, halt: None });
        offer.fault = typed::fault_of_action(&wants);
        RegisteredAction { offer, binder, wants }
    }

    fn register_input(
        &mut self,
        heading: &str,
        signature: Signature,
        wants: &[Wants],
        bind: InputBinder<C>,
    ) -> RegisteredInput<'_> {
        let (offer, _) = self.register(heading, signature, Binder::Input(bind));
        offer.fault = typed::fault_of_input(wants);
        RegisteredInput(&mut offer.doc)
    }

    fn register(
        &mut self,
        heading: &str,
        signature: Signature,
        binder: Binder<C>,
    ) -> (&mut Offer, &mut Binder<C>) {
        (self.catalog.add(heading, signature), self.binders.push_mut(binder))
    }
}

impl<C: Context + ?Sized> Default for Host<C> {
    fn default() -> Host<C> {
        Host::new()
    }
}

impl<C: Context + ?Sized> fmt::Debug for Host<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Host")
            .field("leaves", &self.catalog.offers().map(|offer| &offer.name).collect::<Vec<_>>())
            .finish()
    }
}
