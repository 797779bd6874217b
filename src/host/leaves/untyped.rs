//! Leaves whose signatures are data and whose values are plain, for hosts that are not written as Rust closures.
//!
//! A leaf of this kind may break, as by an exception. Its host then keeps the error in its own context, and answers
//! failure or gives no value. Those are ordinary endings, so the tick goes on in good order and the agent stays usable.

use std::sync::Arc;

use super::function::fail;
use super::plain::Plain;
use super::port::Ports;
use super::signature::{LeafKind, LeafParameter, LeafType, Signature};
use super::value::Words;
use super::{ActionBinder, Binder, Context, Host, InputBinder, Layout};
use crate::base::Status;
use crate::base::arithmetic::Word;

/// One call of a leaf. It allocates nothing.
pub struct LeafCall<'a> {
    signature: &'a Signature,
    ports: &'a Ports,
    words: &'a mut [Word],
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

    /// Of an `out` parameter, the value that its variable has.
    pub fn argument(&self, index: usize) -> Plain<'a> {
        Plain::read(&self.signature.parameters[index].ty, &self.ports.arguments[index], self.words)
    }

    /// Writes an `out` parameter.
    pub fn set(&mut self, index: usize, value: Plain) -> Result<(), Misfit> {
        let Some(LeafParameter { ty, is_out: true }) = self.signature.parameters.get(index) else {
            return Err(Misfit);
        };
        let port = &self.ports.arguments[index];
        let encoded = value.encode(ty, &port.codec).ok_or(Misfit)?;
        port.words(self.words)[..ty.width()].copy_from_slice(&encoded[..ty.width()]);
        Ok(())
    }

    /// Sets an input's value. Without this it has none.
    pub fn give(&mut self, value: Plain) -> Result<(), Misfit> {
        let ty = self.signature.result().ok_or(Misfit)?;
        self.result = Some(value.encode(ty, &self.ports.own.codec).ok_or(Misfit)?);
        Ok(())
    }

    /// Nothing if a parameter has no place for its argument.
    fn new(
        signature: &'a Signature,
        ports: &'a Ports,
        words: &'a mut [Word],
        is_starting: bool,
    ) -> Option<Self> {
        let mut paired = signature.parameters.iter().zip(&ports.arguments);
        let are_accepted =
            paired.all(|(parameter, port)| Plain::read(&parameter.ty, port, words).fits(&parameter.ty));
        are_accepted.then_some(LeafCall { signature, ports, words, is_starting, result: None })
    }
}

impl<C: Context + ?Sized> Host<C> {
    /// `on_halt` is called when the action has answered running, and will not be resumed.
    pub(crate) fn untyped_action(
        &mut self,
        heading: &str,
        parameters: Vec<LeafParameter>,
        action: impl Fn(&mut C::Lent<'_>, &mut LeafCall) -> Status + Send + Sync + 'static,
        on_halt: impl Fn(&mut C::Lent<'_>) + Send + Sync + 'static,
    ) {
        let signature =
            Signature { parameters, kind: LeafKind::Action { data: Layout::default(), has_halt_hook: true } };
        let (action, on_halt) = (Arc::new(action), Arc::new(on_halt));
        let bind: ActionBinder<C> = Box::new(move |signature, ports, halt| {
            let (action, signature, ports) = (action.clone(), signature.clone(), ports.clone());
            Box::new(move |context, words, resumes| {
                match LeafCall::new(&signature, &ports, words, !resumes) {
                    Some(mut call) => action(context, &mut call),
                    None => fail::<C>(halt.as_ref(), resumes, context, words),
                }
            })
        });
        let halt: ActionBinder<C> = Box::new(move |_, _, _| {
            let on_halt = on_halt.clone();
            Box::new(move |context, _, _| {
                on_halt(context);
                Status::Success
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
        let (input, width) = (Arc::new(input), result.width());
        let bind: InputBinder<C> = Box::new(move |signature, ports| {
            let (input, signature, ports) = (input.clone(), signature.clone(), ports.clone());
            Box::new(move |context, words| {
                let mut call = LeafCall::new(&signature, &ports, words, false)?;
                input(context, &mut call);
                let value = call.result?;
                if width > 1 {
                    ports.own.words(words)[..width].copy_from_slice(&value[..width]);
                }
                Some(value[0])
            })
        });
        let kind = LeafKind::Input { result, may_give_no_value: true };
        self.register(heading, Signature { parameters, kind }, Binder::Input(bind));
    }
}
