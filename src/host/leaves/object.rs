//! The host's own values of any size, which agents hold by reference.

use std::any::{Any, TypeId};
use std::marker::PhantomData;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use super::Layout;
use super::value::{RustType, Value, Words};
use crate::base::arithmetic::Word;
use crate::runtime::{Object, Shared, Stored};

/// A value of any size that trees store and pass by reference, such as a path. It is declared in `.bt` as
/// `type Name`, and crosses as an `Arc` of it, or an `Option` of that to accept `none`.
///
/// In a tree, `==` says whether two are the same `Arc`. An agent keeps its own reference while a variable, local or event
/// holds the object, and drops it by the end of the tick or other call in which the last one lets go.
///
/// ```
/// use btlang::{Host, HostObject, Program};
/// use std::sync::Arc;
///
/// struct Path(Vec<[f32; 2]>);
///
/// impl HostObject for Path {
///     const NAME: &str = "Path";
/// }
///
/// let mut host = Host::<usize>::new();
/// host.action("plan(path)", |_: &mut usize, path: &mut Option<Arc<Path>>| {
///     *path = Some(Arc::new(Path(vec![[0.0, 1.0]; 500])));
/// });
/// host.action("follow(path)", |steps: &mut usize, path: Arc<Path>| *steps += path.0.len());
/// let text = host.declarations() + "tree main { var path: Path = none; plan(path); follow(path) }";
/// let behavior = host.link(&Program::parse(&text)?, "main")?;
///
/// let mut steps = 0;
/// behavior.tick(&mut behavior.spawn(0), &mut steps, Default::default());
/// assert_eq!(steps, 500);
/// # Ok::<(), btlang::Diagnostics>(())
/// ```
pub trait HostObject: Send + Sync + Sized + 'static {
    /// Its name in `.bt`.
    const NAME: &'static str;

    /// Its bytes in a save. Without any, [`Behavior::restore`](crate::Behavior::restore) reports whatever held it as dropped.
    fn save(&self) -> Option<Vec<u8>> {
        None
    }

    /// The object that [`HostObject::save`] gave these bytes for. This is called once for each object in a
    /// save, however many variables hold it.
    ///
    /// The bytes may come from an older game, or from a damaged or forged save. Give `None` for any that you
    /// cannot read, and whatever held the object is reported as dropped.
    fn restore(bytes: &[u8]) -> Option<Arc<Self>> {
        _ = bytes;
        None
    }

    /// What traces and the debugger call this object. By default that is the type's name and a number, such as
    /// `Path#2`, which tells it from the others that the agent holds at the time.
    fn show_in_traces(&self) -> Option<String> {
        None
    }
}

/// What a host in any language says of one type of object.
#[doc(hidden)]
pub trait ObjectType: Send + Sync + RefUnwindSafe {
    fn is_type_of(&self, object: &Object) -> bool;
    fn save(&self, object: &Object) -> Option<Vec<u8>>;
    fn restore(&self, bytes: &[u8]) -> Option<Object>;
    fn show(&self, object: &Object) -> Option<String>;

    /// For an action's own object, which clones of an agent would otherwise share.
    fn copy(&self, _: &Object) -> Option<Object> {
        None
    }
}

impl<T: HostObject> Shared for T {}

struct InRust<T>(PhantomData<fn() -> T>);

impl<T: HostObject> ObjectType for InRust<T> {
    fn is_type_of(&self, object: &Object) -> bool {
        object.downcast_ref::<T>().is_some()
    }

    fn save(&self, object: &Object) -> Option<Vec<u8>> {
        object.downcast_ref::<T>()?.save()
    }

    fn restore(&self, bytes: &[u8]) -> Option<Object> {
        Some(T::restore(bytes)?)
    }

    fn show(&self, object: &Object) -> Option<String> {
        object.downcast_ref::<T>()?.show_in_traces()
    }
}

impl<T: HostObject> Value for Arc<T> {
    const TYPE: RustType = RustType::Host {
        name: T::NAME,
        id: TypeId::of::<T>(),
        layout: Layout::default,
        namer: |_| None,
        bytes: 0,
        object: Some(|| Arc::new(InRust::<T>(PhantomData))),
        accepts_none: false,
    };

    fn decode(_: impl Fn(usize) -> Word) -> Option<Self> {
        None
    }

    fn encode(self) -> Option<Words> {
        None
    }

    fn from_stored(stored: Stored) -> Option<Self> {
        let Stored::Object(object) = stored else { return None };
        (object as Arc<dyn Any + Send + Sync>).downcast().ok()
    }

    fn as_stored(&self) -> Option<Stored<'_>> {
        Some(Stored::Object(self.clone()))
    }
}
