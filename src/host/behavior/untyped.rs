//! Variables and events, for a host in any language.

use super::Behavior;
use super::sender::{Mailbox, Sent};
use super::variable::Global;
use crate::base::diagnostic::Diagnostics;
use crate::host::leaves::{Context, LeafType, Misfit, Plain};
use crate::runtime::{Agent, Operand};

#[doc(hidden)]
pub struct UntypedVariable {
    global: Global,
    ty: LeafType,
}

#[doc(hidden)]
pub struct UntypedSender {
    mailbox: Mailbox,
    types: Vec<LeafType>,
}

#[doc(hidden)]
impl<C: Context + ?Sized> Behavior<C> {
    /// As [`Behavior::variable`].
    pub fn untyped_variable(&self, name: &str, ty: LeafType) -> Result<UntypedVariable, Diagnostics> {
        match Global::new(&self.compiled, name, &ty) {
            Ok(global) => Ok(UntypedVariable { global, ty }),
            Err(finding) => Err(self.compiled.report(finding)),
        }
    }

    /// As [`Behavior::event`].
    pub fn untyped_event(&self, name: &str, types: Vec<LeafType>) -> Result<UntypedSender, Diagnostics> {
        match Mailbox::new(&self.compiled, name, &types) {
            Ok(mailbox) => Ok(UntypedSender { mailbox, types }),
            Err(finding) => Err(self.compiled.report(finding)),
        }
    }
}

impl UntypedVariable {
    /// A misfit is an integer outside the handle's range, or a `none` that it does not accept.
    pub fn get(&self, agent: &Agent) -> Result<Plain<'_>, Misfit> {
        let Global { compiled, slot, codec } = &self.global;
        let value =
            Plain::decode(&self.ty, Operand::Slot(*slot), codec, agent.words(compiled.id), agent.store());
        if value.fits(&self.ty) { Ok(value) } else { Err(Misfit) }
    }

    pub fn set(&self, agent: &mut Agent, value: Plain) -> Result<(), Misfit> {
        let Global { compiled, slot, codec } = &self.global;
        compiled.change(agent, |words, store| {
            let (value, width) =
                (value.encode_as_written(&self.ty, codec, store).ok_or(Misfit)?, self.ty.width());
            words[usize::from(*slot)..][..width].copy_from_slice(&value[..width]);
            Ok(())
        })
    }
}

impl UntypedSender {
    pub fn send(&self, agent: &mut Agent, values: &[Plain]) -> Result<Sent, Misfit> {
        let paired = values.iter().zip(&self.types);
        if values.len() != self.types.len() || !paired.clone().all(|(value, ty)| value.fits(ty)) {
            return Err(Misfit);
        }
        Ok(self.mailbox.send(agent, |codecs, store, mut to| {
            for ((value, ty), codec) in paired.zip(codecs) {
                let encoded = value.clone().encode_as_written(ty, codec, store).expect("it fits");
                let (own, rest) = to.split_at_mut(ty.width());
                own.copy_from_slice(&encoded[..ty.width()]);
                to = rest;
            }
        }))
    }
}
