//! Leaves whose signatures are data and whose values are plain, for hosts that are not written as Rust closures.
//!
//! A leaf of this kind may break, as by an exception. Its host then keeps the error in its own context, and answers
//! failure or gives no value. Those are ordinary endings, so the tick goes on in good order and the agent stays usable.

use std::sync::Arc;

use super::function::fail;
use super::list::{self, Question};
use super::plain::Plain;
use super::port::{Passing, Ports};
use super::signature::{LeafKind, LeafParameter, LeafType, Signature};
use super::sites::{action_site, input_site};
use super::value::Words;
use super::{ActionBinder, Binder, Context, HookBinder, Host, InputBinder, Layout};
use crate::base::Status;
use crate::base::arithmetic::Word;
use crate::runtime::Store;

/// One call of a leaf. It allocates nothing.
pub struct LeafCall<'a> {
    signature: &'a Signature,
    ports: &'a Ports,
    words: &'a mut [Word],
    store: &'a Store,
    is_starting: bool,
    result: Option<Words>,
}

/// A leaf has written a value that its signature has no place for. Nothing has changed.
#[derive(Debug, PartialEq, Eq)]
pub struct Misfit;

impl<'a> LeafCall<'a> {
    /// Whether this call starts an action, rather than resumes it.
    pub fn is_starting(&self) -> bool {
        self.is_starting
    }

    /// A number that tells apart the places that call this leaf. An action's halt hook has its action's.
    pub fn site(&self) -> usize {
        self.ports.site
    }

    /// Of an `out` parameter, the value that its variable has.
    pub fn argument(&self, index: usize) -> Plain<'a> {
        Plain::read(
            &self.signature.parameters[index].ty,
            &self.ports.arguments[index],
            self.words,
            self.store,
        )
    }

    /// Writes an `out` parameter.
    pub fn set(&mut self, index: usize, value: Plain) -> Result<(), Misfit> {
        let Some(LeafParameter { ty, is_out: true, .. }) = self.signature.parameters.get(index) else {
            return Err(Misfit);
        };
        let port = &self.ports.arguments[index];
        let encoded = value.encode(ty, &port.codec, self.store).ok_or(Misfit)?;
        port.write(&encoded[..ty.width()], self.words);
        Ok(())
    }

    /// Sets an input's value. Without this it has none.
    pub fn give(&mut self, value: Plain) -> Result<(), Misfit> {
        let ty = self.signature.result().filter(|_| !self.signature.is_list()).ok_or(Misfit)?;
        self.result = Some(value.encode(ty, &self.ports.own.codec, self.store).ok_or(Misfit)?);
        Ok(())
    }

    /// The same for a list. `element` is asked for at most one, at an index below `length`.
    pub fn give_list<'v>(
        &mut self,
        length: usize,
        element: impl FnOnce(usize) -> Plain<'v>,
    ) -> Result<(), Misfit> {
        let ty = self.signature.result().filter(|_| self.signature.is_list()).ok_or(Misfit)?;
        let encode = |index| element(index).encode(ty, &self.ports.own.codec, self.store);
        self.result = Some(Question::new(self.ports.part, self.words).answer(length, encode).ok_or(Misfit)?);
        Ok(())
    }

    /// Nothing if a parameter has no place for its argument.
    fn new(
        signature: &'a Signature,
        ports: &'a Ports,
        words: &'a mut [Word],
        store: &'a Store,
        is_starting: bool,
    ) -> Option<Self> {
        let mut paired = signature.parameters.iter().zip(&ports.arguments);
        let are_accepted = paired.all(|(LeafParameter { ty, .. }, port)| {
            port.passing != Passing::Given || Plain::read(ty, port, words, store).fits(ty)
        });
        store.make_room(words);
        are_accepted.then_some(LeafCall { signature, ports, words, store, is_starting, result: None })
    }
}

impl<C: Context + ?Sized> Host<C> {
    /// `on_halt` is called when the action has answered running, and will not be resumed. It can read and write
    /// the `out` arguments, and sees defaults for the others.
    pub(crate) fn untyped_action(
        &mut self,
        heading: &str,
        parameters: Vec<LeafParameter>,
        action: impl Fn(&mut C::Lent<'_>, &mut LeafCall) -> Status + Send + Sync + 'static,
        on_halt: impl Fn(&mut C::Lent<'_>, &mut LeafCall) + Send + Sync + 'static,
    ) {
        let signature =
            Signature { parameters, kind: LeafKind::Action { data: Layout::default(), has_halt_hook: true } };
        let (action, on_halt) = (Arc::new(action), Arc::new(on_halt));
        let bind: ActionBinder<C> = Box::new(move |signature, ports, halt| {
            let (action, signature, ports) = (action.clone(), signature.clone(), ports.clone());
            action_site::<C>(move |context, words, store, resumes| {
                match LeafCall::new(&signature, &ports, words, store, !resumes) {
                    Some(mut call) => action(context, &mut call),
                    None => fail::<C>(halt.as_ref(), resumes, context, words, store),
                }
            })
        });
        let halt: HookBinder<C> = Box::new(move |signature, ports| {
            let (on_halt, signature, ports) = (on_halt.clone(), signature.clone(), ports.clone());
            Arc::new(move |context, words, store| {
                if let Some(mut call) = LeafCall::new(&signature, &ports, words, store, false) {
                    on_halt(context, &mut call);
                }
            })
        });
        self.register(heading, signature, Binder::Action { bind, halt: Some(halt) });
    }

    pub(crate) fn untyped_input(
        &mut self,
        heading: &str,
        parameters: Vec<LeafParameter>,
        result: LeafType,
        input: impl Fn(&C::Lent<'_>, &mut LeafCall) + Send + Sync + 'static,
    ) {
        self.untyped_reading(heading, parameters, result, false, input);
    }

    /// `input` answers with [`LeafCall::give_list`].
    pub(crate) fn untyped_list(
        &mut self,
        heading: &str,
        parameters: Vec<LeafParameter>,
        element: LeafType,
        input: impl Fn(&C::Lent<'_>, &mut LeafCall) + Send + Sync + 'static,
    ) {
        self.untyped_reading(heading, parameters, element, true, input);
    }

    fn untyped_reading(
        &mut self,
        heading: &str,
        parameters: Vec<LeafParameter>,
        result: LeafType,
        is_list: bool,
        input: impl Fn(&C::Lent<'_>, &mut LeafCall) + Send + Sync + 'static,
    ) {
        let (input, width) = (Arc::new(input), result.width());
        let bind: InputBinder<C> = Box::new(move |signature, ports| {
            let (input, signature, ports) = (input.clone(), signature.clone(), ports.clone());
            input_site::<C>(move |context, words, store| {
                let mut call = LeafCall::new(&signature, &ports, words, store, false)?;
                input(context, &mut call);
                let value = call.result?;
                Some(ports.own.give(&value, list::width_of(ports.part, width), words))
            })
        });
        let kind = LeafKind::Input { result, is_list, may_give_no_value: true };
        self.register(heading, Signature { parameters, kind }, Binder::Input(bind));
    }
}
