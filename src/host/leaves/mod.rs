//! Registering leaves, and linking them to a program's declarations.

mod constants;
pub mod context;
mod declarations;
mod fit;
mod function;
mod host_type;
mod layout;
mod link;
mod parameter;
mod port;
mod sensors;
pub mod value;

use std::fmt;
use std::sync::Arc;

pub use context::Context;
pub use declarations::snake_case;
pub use fit::{codec, link_error};
pub use function::{ActionFn, BoundAction, BoundInput, InputFn};
pub use host_type::HostType;
pub use layout::Layout;
pub use parameter::Run;
pub use port::Codec;

use parameter::Wants;
use port::Port;
use sensors::SensorArray;
use value::{RustType, Value};

/// The actions, inputs and conditions that a game offers to trees.
///
/// `C` is the [`Context`] that every leaf is given first: your agent's data, or something that
/// borrows the world. Write out the type of each of a closure's arguments. After the context come
/// up to 12 of these, in the order of the `.bt` parameters:
///
/// | In `.bt` | In the closure |
/// |---|---|
/// | `speed: float` | any [`Value`] of that type |
/// | `text: string` | `&str` |
/// | `out spot: Place` | `&mut Option<Place>`, or `&mut` any other value |
/// | nothing | [`Run`], for an action |
///
/// A name may list its parameters' names and defaults, as in `"walk_to(place, speed = 1)"`.
/// [`Host::declarations`] writes them out, and linking refuses a declaration that has those names in
/// another order. It also refuses a host that has registered one name twice.
pub struct Host<C: Context + ?Sized> {
    leaves: Vec<Registered<C>>,
    sensors: Option<Sensors<C>>,
}

pub type Sensors<C> = Arc<dyn SensorArray<C>>;
type ActionBinder<C> = Box<dyn Fn(&[Port], Option<BoundAction<C>>) -> BoundAction<C> + Send + Sync>;
type InputBinder<C> = Box<dyn Fn(&[Port], Port) -> BoundInput<C> + Send + Sync>;

struct Registered<C: Context + ?Sized> {
    name: String,
    /// The names and defaults of the parameters, as they were given.
    parameter_list: String,
    doc: String,
    wants: Vec<Wants>,
    kind: Kind<C>,
    repeated: Option<Repeated>,
}

/// What the host has registered more than once, which linking refuses.
#[derive(Clone, Copy)]
enum Repeated {
    Name,
    HaltHook,
}

enum Kind<C: Context + ?Sized> {
    Action { bind: ActionBinder<C>, halt: Option<(Vec<Wants>, ActionBinder<C>)> },
    Input { bind: InputBinder<C>, result: RustType, is_optional: bool },
    Sensor(u16),
}

impl<C: Context + ?Sized> Host<C> {
    /// A host with no leaves.
    pub fn new() -> Host<C> {
        Host { leaves: Vec::new(), sensors: None }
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
        RegisteredAction(self.register(name, F::wants(), Kind::Action { bind: binder(action), halt: None }))
    }

    /// Registers an `input`. The closure takes `&` the context, and returns a [`Value`], or an
    /// `Option` of one if there may be no value to give.
    ///
    /// It may be called any number of times in a tick, or not at all.
    pub fn input<M, F: InputFn<C, M>>(&mut self, name: &str, input: F) -> RegisteredInput<'_> {
        let input = Arc::new(input);
        let bind: InputBinder<C> = Box::new(move |ports, result| input.clone().bind(ports, result));
        let kind = Kind::Input { bind, result: F::Output::TYPE, is_optional: F::Output::NO_VALUE.is_some() };
        RegisteredInput(&mut self.register(name, F::wants(), kind).doc)
    }

    /// Registers a `condition`: an input that returns a `bool`.
    pub fn condition<M, F: InputFn<C, M, Output = bool>>(
        &mut self,
        name: &str,
        condition: F,
    ) -> RegisteredInput<'_> {
        self.input(name, condition)
    }

    /// Registers `float` inputs that lie side by side in the context. Trees read them straight from
    /// memory, which is faster than calling a closure for each. A host has one such array: calling
    /// this again, with other names, replaces it.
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
        const { assert!(N <= u16::MAX as usize, "a host has at most 65,535 sensors") };
        for (index, name) in (0..).zip(names) {
            self.register(name, Vec::new(), Kind::Sensor(index));
        }
        // The new ones are last.
        let mut older = 0..self.leaves.len().saturating_sub(N);
        self.leaves.retain(|leaf| {
            older.next().is_none() || !matches!(leaf.kind, Kind::Sensor(_)) || leaf.repeated.is_some()
        });
        self.sensors = Some(Arc::new(sensors::Array::<_, N>(array)));
    }

    fn register(&mut self, name: &str, wants: Vec<Wants>, kind: Kind<C>) -> &mut Registered<C> {
        let (name, list) = name.split_once('(').unwrap_or((name, ""));
        let name = crate::front::syntax::ast::Name::new(name.trim(), Default::default()).text.to_string();
        let parameter_list = list.trim_end().strip_suffix(')').unwrap_or(list).to_owned();
        let earlier = self.leaves.iter().position(|leaf| leaf.name == name).map(|at| self.leaves.remove(at));
        let repeated = earlier.map(|_| Repeated::Name);
        self.leaves.push_mut(Registered { name, parameter_list, doc: String::new(), wants, kind, repeated })
    }
}

fn binder<C: Context + ?Sized, M>(action: impl ActionFn<C, M>) -> ActionBinder<C> {
    let action = Arc::new(action);
    Box::new(move |ports, halt| action.clone().bind(ports, halt))
}

impl<C: Context + ?Sized> Default for Host<C> {
    fn default() -> Host<C> {
        Host::new()
    }
}

impl<C: Context + ?Sized> fmt::Debug for Host<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Host")
            .field("leaves", &self.leaves.iter().map(|leaf| &leaf.name).collect::<Vec<_>>())
            .finish()
    }
}

/// An action that has just been registered, to which more can be added.
pub struct RegisteredAction<'a, C: Context + ?Sized>(&'a mut Registered<C>);

impl<C: Context + ?Sized> RegisteredAction<'_, C> {
    /// Sets what is called when the action is halted: it has answered running, and will not be
    /// resumed. The closure takes `&mut` the context and, if it likes, the action's [`Run`]. It returns nothing.
    pub fn on_halt<M, F: ActionFn<C, M, Output = ()>>(self, hook: F) -> Self {
        if let Kind::Action { halt, .. } = &mut self.0.kind
            && halt.replace((F::wants(), binder(hook))).is_some()
        {
            self.0.repeated.get_or_insert(Repeated::HaltHook);
        }
        self
    }

    /// Sets its `///` comment in [`Host::declarations`].
    pub fn doc(self, text: &str) -> Self {
        self.0.doc = text.to_owned();
        self
    }
}

impl<C: Context + ?Sized> fmt::Debug for RegisteredAction<'_, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("RegisteredAction").field(&self.0.name).finish()
    }
}

/// An input or a condition that has just been registered, to which more can be added.
#[derive(Debug)]
pub struct RegisteredInput<'a>(&'a mut String);

impl RegisteredInput<'_> {
    /// Sets its `///` comment in [`Host::declarations`].
    pub fn doc(self, text: &str) -> Self {
        *self.0 = text.to_owned();
        self
    }
}
