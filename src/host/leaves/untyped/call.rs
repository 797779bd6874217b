//! One call of an untyped leaf.

use super::site::Site;
use crate::base::arithmetic::Word;
use crate::host::leaves::list::{self, Question};
use crate::host::leaves::plain::{Misfit, Plain};
use crate::host::leaves::port::Passing;
use crate::host::leaves::signature::{ActionData, LeafKind, LeafParameter, LeafType};
use crate::host::leaves::value::Words;
use crate::runtime::{Object, Store, Stored};

/// It allocates nothing. Read the arguments before you give a result.
pub struct LeafCall<'a> {
    pub(super) site: &'a Site,
    pub(super) words: &'a mut [Word],
    pub(super) store: &'a Store,
    pub(super) is_starting: bool,
    pub(super) outcome: &'a mut Outcome,
}

/// What a call leaves besides its changes to the agent.
#[derive(Clone, Copy, Default)]
pub(super) struct Outcome {
    /// The first word of an input's value.
    pub value: Option<Word>,
    pub has_written_misfit: bool,
}

impl<'a> LeafCall<'a> {
    /// Whether this call starts an action, rather than resumes or halts it.
    #[inline]
    pub fn is_starting(&self) -> bool {
        self.is_starting
    }

    /// A number that tells apart the places that call this leaf. An action's halt hook has its action's.
    pub fn site(&self) -> usize {
        self.site.ports.site
    }

    /// Of an `out` parameter, the value that its variable has.
    #[inline]
    pub fn argument(&self, index: usize) -> Plain<'a> {
        let (ty, port) = (&self.site.signature.parameters[index].ty, &self.site.ports.arguments[index]);
        match Plain::read(ty, port, self.words, self.store) {
            value @ Plain::Int(_) if port.passing == Passing::ToHook && !value.fits(ty) => Plain::Int(0),
            value => value,
        }
    }

    /// Writes an `out` parameter. After a misfit the action fails, and is halted if it has answered running.
    pub fn set(&mut self, index: usize, value: Plain) -> Result<(), Misfit> {
        if let Some(LeafParameter { ty, is_out: true, .. }) = self.site.signature.parameters.get(index)
            && let port = &self.site.ports.arguments[index]
            && let Some(encoded) = value.encode(ty, &port.codec, self.store)
        {
            port.write(&encoded[..ty.width()], self.words);
            return Ok(());
        }
        self.refuse();
        Err(Misfit)
    }

    /// As after a misfit, for a value that the host's own language has no way to give.
    pub fn refuse(&mut self) {
        self.outcome.has_written_misfit = true;
    }

    /// Whether the parameter in that place is `out`.
    pub fn is_out(&self, index: usize) -> bool {
        self.site.signature.parameters.get(index).is_some_and(|it| it.is_out)
    }

    /// Sets an input's value. Without this it has none.
    #[inline]
    pub fn give(&mut self, value: Plain) -> Result<(), Misfit> {
        let ty = self.result_type(false)?;
        self.leave(ty, value.encode(ty, &self.site.ports.own.codec, self.store))
    }

    /// Of a list: the one element that is asked for, unless only the length is.
    pub fn wanted_element(&self) -> Option<usize> {
        match Question::new(self.site.ports.part, self.words) {
            Question::Length => None,
            Question::Element(index) => index.try_into().ok(),
        }
    }

    /// As `give`, for a list. `element` is asked for at most one, at an index below `length`.
    pub fn give_list<'v>(
        &mut self,
        length: usize,
        element: impl FnOnce(usize) -> Plain<'v>,
    ) -> Result<(), Misfit> {
        let (ty, ports) = (self.result_type(true)?, &self.site.ports);
        let encode = |index| element(index).encode(ty, &ports.own.codec, self.store);
        self.leave(ty, Question::new(ports.part, self.words).answer(length, encode))
    }

    fn result_type(&self, is_list: bool) -> Result<&'a LeafType, Misfit> {
        self.site.signature.result().filter(|_| self.site.signature.is_list() == is_list).ok_or(Misfit)
    }

    #[inline]
    fn leave(&mut self, ty: &LeafType, value: Option<Words>) -> Result<(), Misfit> {
        let ports = &self.site.ports;
        let width = list::width_of(ports.part, ty.width());
        self.outcome.value = Some(ports.own.give(&value.ok_or(Misfit)?, width, self.words));
        Ok(())
    }

    /// An action's [`ActionData::Bytes`], and then up to a whole word. They are zeros at its start.
    #[inline]
    pub fn data(&mut self) -> &mut [Word] {
        self.site.data(self.words)
    }

    /// An action's [`ActionData::Object`], if it has kept one since its start.
    pub fn object(&mut self) -> Option<Object> {
        let LeafKind::Action { data: ActionData::Object(_), .. } = &self.site.signature.kind else {
            return None;
        };
        if let Stored::Object(object) = self.store.get(self.data()[0])? { Some(object) } else { None }
    }

    /// Sets that object. The agent lets go of it by the end of the call in which the action ends.
    pub fn keep(&mut self, object: Option<Object>) -> Result<(), Misfit> {
        let LeafKind::Action { data: ActionData::Object(ty), .. } = &self.site.signature.kind else {
            return Err(Misfit);
        };
        self.data()[0] = match object {
            Some(object) if ty.is_type_of(&object) => self.store.add(Stored::Object(object)).ok_or(Misfit)?,
            Some(_) => return Err(Misfit),
            None => 0,
        };
        Ok(())
    }
}
