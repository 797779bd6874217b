//! Expressions about an agent, such as those of a test.

use super::{Behavior, World};
use crate::base::Status;
use crate::base::arithmetic::Word;
use crate::host::Context;
use crate::host::trace::{Cause, Observer};
use crate::runtime::{self, Agent};

impl<C: Context + ?Sized> Behavior<C> {
    /// The value of one of this behavior's probes. The behavior must have no tree. The agent may be of any
    /// with the same program and host, since those keep their clocks and top-level variables in the same words.
    /// A string has a word that lasts only if the program has it as a literal.
    pub(crate) fn probe(
        &self,
        index: usize,
        about: &Agent,
        context: &mut C::Lent<'_>,
        observer: Option<&mut dyn Observer>,
    ) -> Option<Word> {
        let (compiled, shared) = (&self.compiled, self.compiled.plan.state_words);
        let code = if observer.is_some() { compiled.for_observing() } else { &compiled.code };
        let (Some(start), result) = code.probes[index] else { return Some(code.probes[index].1.get(&[])) };
        let mut words = code.initial.clone();
        words[..shared].copy_from_slice(&about.parts().1[..shared]);
        let store = &about.store().clone();
        let status = match observer {
            Some(observer) => self.run_observed(Cause::Tick, start, &mut words, store, context, observer),
            None => runtime::run(code, start, &mut words, &mut World::new(&self.closures, context, store)),
        };
        if status == Status::Failure { None } else { Some(result.get(&words)) }
    }
}
