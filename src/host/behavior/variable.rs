//! Typed handles to top-level variables.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use super::{Behavior, Compiled};
use crate::base::arithmetic::{Word, int};
use crate::base::diagnostic::{Diagnostics, Finding};
use crate::front::ir;
use crate::host::leaves::value::{RustType, Value, type_of_variable};
use crate::host::leaves::{Codec, Context, LeafType, link_error};
use crate::runtime::{Agent, Operand, Slot, Store};

/// Reads and writes one top-level `var` of any agent of one [`Behavior`].
///
/// ```
/// let program = btlang::Program::parse("var laps = 0\ntree main { laps += 1 }")?;
/// let behavior = btlang::Host::<()>::new().link(&program, "main")?;
/// let laps = behavior.variable::<i64>("laps")?;
///
/// let mut agent = behavior.spawn(0);
/// laps.set(&mut agent, 10);
/// behavior.tick(&mut agent, &mut (), Default::default());
/// assert_eq!(laps.get(&agent), 11);
/// # Ok::<(), btlang::Diagnostics>(())
/// ```
///
/// # Panics
///
/// If it is used on an agent of another behavior. After a reload, ask the new behavior for a handle.
pub struct Variable<T> {
    global: Global,
    value: PhantomData<fn(T) -> T>,
}

/// A top-level variable of one behavior, for a host in any language.
#[derive(Clone)]
pub(super) struct Global {
    pub compiled: Arc<Compiled>,
    pub slot: Slot,
    pub codec: Codec,
}

impl Global {
    pub fn new(compiled: &Arc<Compiled>, name: &str, ty: &LeafType) -> Result<Global, Finding> {
        let program = &compiled.program;
        let id = program.require(&program.variables, "top-level `var`", name, |it| &it.name)?;
        let variable = &program.variables[id];
        let codec = compiled.codec(variable.ty, ty).map_err(|how| differs(variable, &how))?;
        Ok(Global { compiled: compiled.clone(), slot: compiled.plan.globals[id.index()], codec })
    }
}

fn differs(variable: &ir::Variable, how: &str) -> Finding {
    link_error(variable.name.span, format!("`{}` does not match the host's handle: it {how}", variable.name))
}

impl<C: Context + ?Sized> Behavior<C> {
    /// A handle to the top-level `var` of that name. Ask for a host type as an `Option`, since a
    /// variable may hold `none`.
    ///
    /// # Errors
    ///
    /// If there is no such variable, or `T` is not its type.
    pub fn variable<T: Value>(&self, name: &str) -> Result<Variable<T>, Diagnostics> {
        let (compiled, program) = (&self.compiled, &self.compiled.program);
        let global =
            Global::new(compiled, name, &type_of_variable::<T>().into()).map_err(|it| compiled.report(it))?;
        if let RustType::Host { accepts_none: false, .. } = T::TYPE
            && let Some(id) = program.find(&program.variables, name, |it| &it.name)
        {
            let how = format!("may hold `none`, so ask for `{}`", T::TYPE.accepting_none());
            return Err(compiled.report(differs(&program.variables[id], &how)));
        }
        Ok(Variable { global, value: PhantomData })
    }
}

impl<T: Value> Variable<T> {
    /// Its value in this agent. An integer that `T` cannot hold is given as the nearest that it can:
    /// ask for an `i64`, or use [`Variable::try_get`].
    #[track_caller]
    pub fn get(&self, agent: &Agent) -> T {
        let words = agent.words(self.global.compiled.id);
        let operand = match T::TYPE {
            RustType::Int { least, greatest, .. } => Operand::Constant(
                i128::from(int(words[usize::from(self.global.slot)])).clamp(least, greatest) as Word,
            ),
            _ => Operand::Slot(self.global.slot),
        };
        self.global
            .codec
            .decode(operand, words, agent.store())
            .expect("a handle's type has a place for `none`")
    }

    /// Its value in this agent, or `None` for an integer that `T` cannot hold.
    #[track_caller]
    pub fn try_get(&self, agent: &Agent) -> Option<T> {
        self.global.codec.decode(
            Operand::Slot(self.global.slot),
            agent.words(self.global.compiled.id),
            agent.store(),
        )
    }

    /// Changes its value in this agent. An integer above `i64::MAX` is stored as that: see [`Variable::try_set`].
    ///
    /// An `f32` is stored as the number that it prints as, so that `0.7` equals a tree's `0.7`.
    #[track_caller]
    pub fn set(&self, agent: &mut Agent, value: T) {
        if !self.try_set(agent, value) {
            agent.words_mut(self.global.compiled.id)[usize::from(self.global.slot)] = i64::MAX as Word;
        }
    }

    /// As [`Variable::set`], but for an integer above `i64::MAX` it changes nothing, and says `false`.
    #[must_use]
    #[track_caller]
    pub fn try_set(&self, agent: &mut Agent, value: T) -> bool {
        let write = |words: &mut [Word], store: &Store| {
            let Some(value) = self.global.codec.encode_as_written(value, store) else { return false };
            let width = T::TYPE.width();
            words[usize::from(self.global.slot)..][..width].copy_from_slice(&value[..width]);
            true
        };
        if T::TYPE.is_stored() {
            return self.global.compiled.change(agent, write);
        }
        let (words, store) = agent.words_and_store(self.global.compiled.id);
        write(words, store)
    }
}

impl<T> Clone for Variable<T> {
    fn clone(&self) -> Variable<T> {
        Variable { global: self.global.clone(), value: PhantomData }
    }
}

impl<T> fmt::Debug for Variable<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Variable").field("type", &std::any::type_name::<T>()).finish_non_exhaustive()
    }
}
