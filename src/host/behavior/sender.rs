//! Handles that send events.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use super::{Behavior, Compiled};
use crate::base::arithmetic::Word;
use crate::base::diagnostic::{Code, Diagnostics, Finding};
use crate::base::source::Span;
use crate::base::words::{count, nearest};
use crate::front::ir::Local;
use crate::front::syntax::ast::Name;
use crate::host::leaves::{Codec, Context, EventValues, LeafType, link_error};
use crate::runtime::{Agent, Queue, Store, UNSEEN};

/// Sends one `event`, whose values are `V`, to any agent of one [`Behavior`].
///
/// ```
/// use btlang::{Host, Program, Sent, Status};
///
/// let program = Program::parse("event hit(damage: float)\ntree main { on hit(damage) { damage > 5 } }")?;
/// let behavior = Host::<()>::new().link(&program, "main")?;
/// let hit = behavior.event::<f32>("hit")?;
///
/// let mut agent = behavior.spawn(0);
/// assert_eq!(hit.send(&mut agent, 1.0), Sent::Queued);
/// assert_eq!(hit.send(&mut agent, 9.0), Sent::DroppedOldest);
/// assert_eq!(behavior.tick(&mut agent, &mut (), Default::default()), Status::Success);
/// # Ok::<(), btlang::Diagnostics>(())
/// ```
///
/// # Panics
///
/// If it is used on an agent of another behavior. After a reload, ask the new behavior for a handle.
pub struct EventSender<V> {
    mailbox: Mailbox,
    values: PhantomData<fn(V)>,
}

/// What came of sending an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Sent {
    /// It waits in the agent's queue.
    Queued,
    /// It waits there too, but the queue was full, and its oldest event made room.
    DroppedOldest,
    /// The behavior's tree never takes or tests this event, so nothing has changed.
    Ignored,
}

/// An event of one behavior, for a host in any language.
#[derive(Clone)]
pub struct Mailbox {
    compiled: Arc<Compiled>,
    queue: Option<Queue>,
    /// One for each value, if there is a queue.
    codecs: Arc<[Codec]>,
    has_stored_values: bool,
}

impl<C: Context + ?Sized> Behavior<C> {
    /// A handle to the `event` of that name. If only the host has [registered](crate::Host::event) it, and the
    /// program does not declare it, what the handle sends is ignored.
    ///
    /// # Errors
    ///
    /// If neither has such an event, or `V` is not the types of its values.
    pub fn event<V: EventValues>(&self, name: &str) -> Result<EventSender<V>, Diagnostics> {
        let types: Vec<LeafType> = V::types().into_iter().map(LeafType::from).collect();
        match Mailbox::new(&self.compiled, name, &types) {
            Ok(mailbox) => Ok(EventSender { mailbox, values: PhantomData }),
            Err(finding) => Err(self.compiled.report(finding)),
        }
    }
}

impl<V: EventValues> EventSender<V> {
    /// Puts an event into the agent's queue, for its next ticks to find. Allocates nothing.
    ///
    /// Each value is stored as [`Variable::set`](crate::Variable::set) stores it.
    #[track_caller]
    pub fn send(&self, agent: &mut Agent, values: V) -> Sent {
        self.mailbox.send(agent, |codecs, store, to| values.write(codecs, store, to))
    }
}

impl Mailbox {
    pub fn new(compiled: &Arc<Compiled>, name: &str, types: &[LeafType]) -> Result<Mailbox, Finding> {
        let program = &compiled.program;
        let unheard =
            Mailbox { compiled: compiled.clone(), queue: None, codecs: [].into(), has_stored_values: false };
        let Some(id) = program.find(&program.events, name, |event| &event.name) else {
            return require_registered(compiled, name).map(|()| unheard);
        };
        let event = &program.events[id];
        let differs =
            |span, how: String| link_error(span, format!("`{name}` does not match the host's handle: {how}"));
        if types.len() != event.parameters.len() {
            let how =
                format!("it has {}, and the handle {}", count(event.parameters.len(), "value"), types.len());
            return Err(differs(event.name.span, how));
        }
        let codec = |(Local { name, ty, .. }, hosts): (&Local, &LeafType)| {
            let differs = |how| differs(name.span, format!("`{name}` {how}"));
            compiled.host.codecs.between(*ty, hosts).map_err(differs)?;
            // What is left to go wrong is that linking did not know the type's width.
            compiled
                .codec(*ty, hosts)
                .map_err(|how| differs(how).help("register the event with the host before linking"))
        };
        Ok(Mailbox {
            queue: compiled.plan.queue(id).map(|(_, queue)| *queue),
            codecs: event.parameters.iter().zip(types).map(codec).collect::<Result<_, _>>()?,
            has_stored_values: event.parameters.iter().any(|it| compiled.is_stored(it.ty)),
            ..unheard
        })
    }

    /// `write` fills the words of the event's values.
    #[track_caller]
    pub fn send(&self, agent: &mut Agent, write: impl FnOnce(&[Codec], &Store, &mut [Word])) -> Sent {
        let (words, store) = agent.words_and_store(self.compiled.id);
        let Some(queue) = &self.queue else { return Sent::Ignored };
        let (values, was_full) = queue.push(words, UNSEEN);
        write(&self.codecs, store, &mut words[values]);
        if was_full && self.has_stored_values {
            self.compiled.release_unused(words, store);
        }
        if was_full { Sent::DroppedOldest } else { Sent::Queued }
    }
}

/// So that a misspelled name is not ignored.
fn require_registered(compiled: &Compiled, name: &str) -> Result<(), Finding> {
    let registered = compiled.host.events.iter().map(String::as_str);
    let normal = Name::new(name, Span::default()).text;
    if registered.clone().any(|known| known == normal) {
        return Ok(());
    }
    let finding =
        Finding::new(Code::UnknownName, Span::default(), format!("there is no event named `{name}`"));
    let declared = compiled.program.events.iter().map(|(_, event)| event.name.text.as_str());
    Err(match nearest(name, registered.chain(declared)) {
        Some(meant) => finding.help(format!("did you mean `{meant}`?")),
        None => finding.help("declare it, or register it with the host if a program may lack it"),
    })
}

impl<V> Clone for EventSender<V> {
    fn clone(&self) -> EventSender<V> {
        EventSender { mailbox: self.mailbox.clone(), values: PhantomData }
    }
}

impl<V> fmt::Debug for EventSender<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("EventSender").field("values", &std::any::type_name::<V>()).finish_non_exhaustive()
    }
}
