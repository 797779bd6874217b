//! The ways in which one place in a tree can call an untyped leaf.

use std::sync::Arc;

use super::call::{LeafCall, Outcome};
use crate::base::Status;
use crate::base::arithmetic::Word;
use crate::host::leaves::function::fail;
use crate::host::leaves::plain::Plain;
use crate::host::leaves::port::{Passing, Port, Ports};
use crate::host::leaves::signature::{ActionData, LeafKind, LeafParameter, Signature};
use crate::host::leaves::sites::{action_site, input_site};
use crate::host::leaves::value::Value;
use crate::host::leaves::{BoundAction, BoundHook, BoundInput, Context};
use crate::runtime::{NO_STORE, Operand, Store};

/// One place that calls an input.
#[doc(hidden)]
pub struct InputCaller {
    pub(super) site: Site,
}

/// One place that calls an action.
#[doc(hidden)]
pub struct ActionCaller<C: Context + ?Sized> {
    pub(super) site: Site,
    pub(super) halt: Option<BoundHook<C>>,
}

#[derive(Clone)]
pub(super) struct Site {
    pub signature: Arc<Signature>,
    pub ports: Ports,
    /// The parameters that refuse some values of their `.bt` type.
    choosy: Vec<usize>,
    data_words: usize,
}

impl InputCaller {
    /// Its arguments, if they are all constants that the leaf accepts.
    pub fn constants(&self) -> Option<Vec<Plain<'_>>> {
        self.site.constants()
    }

    pub fn bind<C: Context + ?Sized>(
        self,
        input: impl Fn(&C::Lent<'_>, &mut LeafCall) + Clone + Send + Sync + 'static,
    ) -> BoundInput<C> {
        let site = self.site;
        input_site::<C>(move |context, words, store| {
            let mut outcome = Outcome::default();
            if site.prepare(words, store, false) {
                input(context, &mut site.call(words, store, false, &mut outcome));
            }
            outcome.value
        })
    }

    /// As fast as a typed closure, for a host that has the `constants` at hand. `T` must be the result's type, and that no list.
    pub fn bind_constant<C: Context + ?Sized, T: Value>(
        self,
        input: impl Fn(&C::Lent<'_>) -> Option<T> + Clone + Send + Sync + 'static,
    ) -> BoundInput<C> {
        let result = self.site.ports.own;
        input_site::<C>(
            #[inline(always)]
            move |context, words, store| result.accept(input(context)?, words, store),
        )
    }
}

impl<C: Context + ?Sized> ActionCaller<C> {
    /// Its arguments, if they are all constants that the leaf accepts, and its data is no object.
    pub fn constants(&self) -> Option<Vec<Plain<'_>>> {
        match self.site.signature.kind {
            LeafKind::Action { data: ActionData::Bytes(_), .. } => self.site.constants(),
            _ => None,
        }
    }

    pub fn bind(
        self,
        action: impl Fn(&mut C::Lent<'_>, &mut LeafCall) -> Status + Clone + Send + Sync + 'static,
    ) -> BoundAction<C> {
        let ActionCaller { site, halt } = self;
        action_site::<C>(move |context, words, store, resumes| {
            if !site.prepare(words, store, !resumes) {
                return fail::<C>(halt.as_ref(), resumes, context, words, store);
            }
            let mut outcome = Outcome::default();
            let status = action(context, &mut site.call(words, store, !resumes, &mut outcome));
            if outcome.has_written_misfit {
                return fail::<C>(halt.as_ref(), status == Status::Running, context, words, store);
            }
            status
        })
    }

    /// As fast as a typed closure, for a host that has the `constants` at hand. It is given what
    /// [`LeafCall::data`] and [`LeafCall::is_starting`] give.
    pub fn bind_constant(
        self,
        action: impl Fn(&mut C::Lent<'_>, &mut [Word], bool) -> Status + Clone + Send + Sync + 'static,
    ) -> BoundAction<C> {
        let site = self.site;
        if site.data_words == 0 {
            return action_site::<C>(
                #[inline(always)]
                move |context, _, _, resumes| action(context, &mut [], !resumes),
            );
        }
        action_site::<C>(
            #[inline(always)]
            move |context, words, _, resumes| action(context, site.data_at(words, !resumes), !resumes),
        )
    }
}

impl Site {
    pub fn new(signature: &Arc<Signature>, ports: &Ports) -> Site {
        let is_choosy = |&index: &usize| {
            ports.arguments[index].passing == Passing::Given && signature.parameters[index].ty.refuses_some()
        };
        Site {
            choosy: (0..signature.parameters.len()).filter(is_choosy).collect(),
            data_words: signature.traits().data_words,
            signature: signature.clone(),
            ports: ports.clone(),
        }
    }

    fn constants(&self) -> Option<Vec<Plain<'_>>> {
        let is_constant = |port: &Port| matches!(port.operand, Operand::Constant(_));
        if !self.ports.arguments.iter().all(is_constant) || !self.accepts(&[], &NO_STORE) {
            return None;
        }
        let paired = self.signature.parameters.iter().zip(&self.ports.arguments);
        Some(paired.map(|(LeafParameter { ty, .. }, port)| Plain::read(ty, port, &[], &NO_STORE)).collect())
    }

    #[inline]
    fn accepts(&self, words: &[Word], store: &Store) -> bool {
        self.choosy.iter().all(|&index| {
            let ty = &self.signature.parameters[index].ty;
            Plain::read(ty, &self.ports.arguments[index], words, store).fits(ty)
        })
    }

    /// Comes before a call. False if a parameter has no place for its argument.
    #[inline]
    pub fn prepare(&self, words: &mut [Word], store: &Store, is_starting: bool) -> bool {
        self.data_at(words, is_starting);
        store.make_room(words);
        self.accepts(words, store)
    }

    #[inline]
    pub fn call<'a>(
        &'a self,
        words: &'a mut [Word],
        store: &'a Store,
        is_starting: bool,
        outcome: &'a mut Outcome,
    ) -> LeafCall<'a> {
        LeafCall { site: self, words, store, is_starting, outcome }
    }

    /// At the start it is cleared.
    #[inline]
    pub fn data_at<'w>(&self, words: &'w mut [Word], is_starting: bool) -> &'w mut [Word] {
        let data = self.data(words);
        if !data.is_empty() && is_starting {
            data.fill(0);
        }
        data
    }

    #[inline]
    pub fn data<'w>(&self, words: &'w mut [Word]) -> &'w mut [Word] {
        if self.data_words == 0 { &mut [] } else { &mut self.ports.own.words(words)[..self.data_words] }
    }
}
