//! An action that a save's cleanup leaves to the host.

use std::fmt;

use super::object::SavedObject;
use super::state::Description;
use super::value::Value as Saved;
use crate::front::ir::{show_duration, show_float, show_string};
use crate::host::Value;
use crate::host::leaves::{Codec, Layout, LeafType, Plain, snake_case};
use crate::runtime::{NO_STORE, Stored};

/// A call that a cleanup would have made, had there been an old program to halt its `do` under.
///
/// It is displayed as `.bt` writes it, with `?` for an argument that is not known.
///
/// ```
/// use btlang::{Host, Program};
///
/// let mut host = Host::<()>::new();
/// host.action("release", |_: &mut (), _seat: u8| {});
/// let link = |tree: &str| host.link(&Program::parse(&(host.declarations() + tree))?, "main");
///
/// let old = link("tree main { do { wait } finally { release(3) } }")?;
/// let mut agent = old.spawn(0);
/// old.tick(&mut agent, &mut (), Default::default());
///
/// let restored = link("tree main { wait }")?.restore(&old.save(&agent))?;
/// let call = &restored.cleanup_actions[0];
/// assert_eq!((call.name.as_str(), call.argument::<u8>(0)), ("release", Some(3)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CleanupAction {
    /// As `.bt` declares it.
    pub name: String,
    arguments: Vec<Argument>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Argument {
    Unknown,
    /// A host value comes with the layout that it was saved in.
    Value(Saved<'static>, Option<Layout>),
    /// With its place in the save.
    Object(SavedObject, u32),
}

impl CleanupAction {
    pub(super) fn new(
        name: &str,
        arguments: Vec<Option<Saved<'static>>>,
        old: &Description,
        objects: &[SavedObject],
    ) -> CleanupAction {
        let argument = |value: Option<Saved<'static>>| {
            let Some(value) = value else { return Argument::Unknown };
            if let Saved::Object(place) = value {
                return objects
                    .get(place as usize)
                    .map_or(Argument::Unknown, |it| Argument::Object(it.clone(), place));
            }
            let layout =
                if let Saved::Host { name, .. } = &value { old.layouts.get(&**name).cloned() } else { None };
            Argument::Value(value, layout)
        };
        CleanupAction { name: name.to_owned(), arguments: arguments.into_iter().map(argument).collect() }
    }

    /// The argument in that place, counted from 0, as a leaf would take it.
    ///
    /// `None` if it is no `T`, or is not known: restoring has no context, so it reads no input. An optional argument
    /// that was left out is `Some(None)`. An object is the very one that the restored agent holds, if that still does.
    pub fn argument<T: Value>(&self, index: usize) -> Option<T> {
        let ty = LeafType::from(T::TYPE);
        match self.untyped_argument(index, &ty)? {
            Plain::Absent => T::NO_VALUE.map(|absent| absent()),
            Plain::String(text) => T::from_stored(Stored::Text(text)),
            Plain::Object(object) => T::from_stored(Stored::Object(object)),
            other @ (Plain::Bool(_)
            | Plain::Int(_)
            | Plain::Float(_)
            | Plain::Duration(_)
            | Plain::Member(_)
            | Plain::Host(_)) => {
                let words = other.encode(&ty, &Codec::Plain, &NO_STORE)?;
                T::decode(|index| words[index])
            }
        }
    }

    /// The name of each argument's type. Nothing for one that is not known, or is left out.
    #[doc(hidden)]
    pub fn untyped_type_names(&self) -> impl Iterator<Item = Option<&str>> {
        self.arguments.iter().map(|argument| match argument {
            Argument::Object(saved, _) => Some(&*saved.type_name),
            Argument::Unknown | Argument::Value(Saved::Absent | Saved::Object(_), _) => None,
            Argument::Value(Saved::Bool(_), _) => Some("bool"),
            Argument::Value(Saved::Int(_), _) => Some("int"),
            Argument::Value(Saved::Float(_), _) => Some("float"),
            Argument::Value(Saved::Duration(_), _) => Some("duration"),
            Argument::Value(Saved::String(_), _) => Some("string"),
            Argument::Value(Saved::Member { enumeration: name, .. } | Saved::Host { name, .. }, _) => {
                Some(&**name)
            }
        })
    }

    #[doc(hidden)]
    pub fn untyped_argument(&self, index: usize, ty: &LeafType) -> Option<Plain<'_>> {
        let (value, saved_layout) = match (self.arguments.get(index)?, ty) {
            (Argument::Value(value, layout), _) => (value, layout),
            (Argument::Object(saved, _), LeafType::Host { values, .. }) if saved.type_name == values.name => {
                return saved.revive(values.object.as_deref()?).map(Plain::Object);
            }
            _ => return None,
        };
        let value = match (value, ty) {
            (Saved::Absent, _) => return Some(Plain::Absent),
            (Saved::Bool(value), _) => Plain::Bool(*value),
            (Saved::Int(value), _) => Plain::Int(*value),
            (Saved::Float(value), _) => Plain::Float(value.0),
            (Saved::Duration(value), _) => Plain::Duration(*value),
            (Saved::String(text), _) => Plain::String((&**text).into()),
            (Saved::Member { enumeration, member }, LeafType::Enum { name, members })
                if enumeration == name =>
            {
                Plain::Member(members.iter().position(|own| snake_case(own) == snake_case(member))?)
            }
            (Saved::Host { name, bytes }, LeafType::Host { values, .. }) if *name == values.name => {
                match bytes {
                    Some(bytes) if values.layout.can_read(bytes, saved_layout.as_ref()) => {
                        Plain::Host(Some(std::array::from_fn(|index| bytes.get(index).copied().unwrap_or(0))))
                    }
                    Some(_) => return None,
                    None => Plain::Host(None),
                }
            }
            _ => return None,
        };
        value.fits(ty).then_some(value)
    }

    /// As [`CleanupAction::argument`], for a `string`.
    pub fn text(&self, index: usize) -> Option<&str> {
        if let Argument::Value(Saved::String(text), _) = self.arguments.get(index)? {
            Some(text)
        } else {
            None
        }
    }
}

impl fmt::Display for CleanupAction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let show = |argument: &Argument| {
            let (value, layout) = match argument {
                Argument::Unknown => return "?".to_owned(),
                Argument::Object(saved, place) => {
                    return format!("{}#{}", saved.type_name, u64::from(*place) + 1);
                }
                Argument::Value(value, layout) => (value, layout),
            };
            match value {
                Saved::Object(_) => unreachable!("an object is an argument of its own kind"),
                Saved::Bool(value) => value.to_string(),
                Saved::Int(value) => value.to_string(),
                Saved::Float(value) => show_float(value.0),
                Saved::Duration(value) => show_duration(*value),
                Saved::String(text) => show_string(text),
                Saved::Member { member, .. } => member.to_string(),
                Saved::Host { bytes: None, .. } | Saved::Absent => "none".to_owned(),
                Saved::Host { name, bytes: Some(bytes) } => {
                    layout.clone().unwrap_or_default().show(name, bytes)
                }
            }
        };
        let arguments: Vec<String> = self.arguments.iter().map(show).collect();
        let call = if arguments.is_empty() {
            self.name.clone()
        } else {
            format!("{}({})", self.name, arguments.join(", "))
        };
        f.write_str(&crate::base::words::printable(&call))
    }
}
