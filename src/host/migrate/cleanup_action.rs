//! An action that a save's cleanup leaves to the host.

use std::fmt;

use super::object::SavedObject;
use super::state::Description;
use super::value::Value as Saved;
use crate::front::ir::{show_duration, show_float, show_string};
use crate::host::Value;
use crate::host::leaves::value::{RustType, words_of};
use crate::host::leaves::{Layout, snake_case};
use crate::runtime::Stored;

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
        let (value, saved_layout) = match (self.arguments.get(index)?, T::TYPE) {
            (Argument::Value(value, layout), _) => (value, layout),
            (Argument::Object(saved, _), RustType::Host { name, object: Some(ty), .. })
                if saved.type_name == name =>
            {
                return T::from_stored(Stored::Object(saved.revive(&*ty())?));
            }
            _ => return None,
        };
        let word = match (value, T::TYPE) {
            (Saved::Absent, _) => return T::NO_VALUE.map(|absent| absent()),
            (Saved::String(text), RustType::String) => return T::from_stored(Stored::Text((&**text).into())),
            (Saved::Bool(_), RustType::Bool)
            | (Saved::Int(_), RustType::Int { .. })
            | (Saved::Float(_), RustType::Float { .. })
            | (Saved::Duration(_), RustType::Duration) => value.plain_word()?,
            (Saved::Member { enumeration, member }, RustType::Enum { name, members })
                if enumeration == name =>
            {
                members.iter().position(|own| snake_case(own) == snake_case(member))? as u64
            }
            (Saved::Host { name: saved, bytes: None }, RustType::Host { name, .. }) if saved == name => 0,
            (
                Saved::Host { name: saved, bytes: Some(bytes) },
                RustType::Host { name, layout, object: None, .. },
            ) if saved == name && layout().can_read(bytes, saved_layout.as_ref()) => {
                let words = words_of(bytes);
                return T::decode(|index| words[index]);
            }
            _ => return None,
        };
        T::decode(|_| word)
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
