//! All of a behavior but the host's closures: enough to read any of its agents.

use std::any::TypeId;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, OnceLock};

use super::Agent;
use crate::arithmetic::Word;
use crate::compile::{self, NodeId, Plan, PlanLocal, Target, Tracing};
use crate::ir::{Local, NodeKind, Program, Type};
use crate::migrate::Identities;
use crate::vm::{self, Code, Operand};

pub struct Compiled {
    /// Marks its agents.
    pub id: u32,
    pub program: Arc<Program>,
    pub plan: Plan,
    pub target: Target,
    /// For each host type that the host knows, its Rust type and size.
    pub host_types: Vec<Option<(TypeId, usize)>>,
    pub code: Code,
    /// These two are built on first use, so that they cost nothing otherwise.
    traced: OnceLock<Code>,
    identities: OnceLock<Identities>,
}

impl Compiled {
    pub fn new(
        program: Arc<Program>,
        plan: Plan,
        target: Target,
        host_types: Vec<Option<(TypeId, usize)>>,
        code: Code,
    ) -> Compiled {
        static NEXT_ID: AtomicU32 = AtomicU32::new(0);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        Compiled {
            id,
            program,
            plan,
            target,
            host_types,
            code,
            traced: OnceLock::new(),
            identities: OnceLock::new(),
        }
    }

    pub fn spawn(&self, seed: u64) -> Agent {
        let mut agent = Agent::new(self.id, &self.code.initial);
        agent.words_mut(self.id)[usize::from(vm::SEED)] = seed;
        agent
    }

    pub fn entry(&self) -> &str {
        self.plan.nodes[0].kind.name(&self.program).unwrap_or_default()
    }

    pub fn traced(&self) -> &Code {
        self.traced.get_or_init(|| {
            compile::compile(&self.program, &self.plan, &self.target, Tracing::On)
                .expect("tracing takes no words")
        })
    }

    pub fn identities(&self) -> &Identities {
        self.identities.get_or_init(|| Identities::new(&self.program, &self.plan))
    }

    /// Every node that is running, each before those inside it, with its parent's place in the list.
    pub fn running(&self, words: &[Word]) -> Vec<(NodeId, Option<usize>)> {
        let (mut running, mut pending) = (Vec::new(), vec![(0, None)]);
        while let Some((id, parent)) = pending.pop() {
            let node = &self.plan.nodes[id];
            if node.is_running(words) {
                if !self.is_restarting(id, words) {
                    let children =
                        node.children.iter().rev().filter(|&&child| self.plan.nodes[child].is_running(words));
                    pending.extend(children.map(|&child| (child, Some(running.len()))));
                }
                running.push((id, parent));
            }
        }
        running
    }

    /// Whether a running node has been halted by a reload, and waits to start afresh.
    pub fn is_restarting(&self, id: NodeId, words: &[Word]) -> bool {
        let node = &self.plan.nodes[id];
        node.restart_point().is_some_and(|point| words[usize::from(node.position)] == Word::from(point))
    }

    /// The parameters and variables that a call keeps, each with its declaration.
    pub fn locals(&self, id: NodeId) -> impl Iterator<Item = (&Local, &PlanLocal)> {
        let scope = if let NodeKind::Scope(tree, locals) = &self.plan.nodes[id].kind {
            Some((*tree, locals))
        } else {
            None
        };
        scope.into_iter().flat_map(move |(tree, locals)| {
            locals
                .iter()
                .map(|&local| &self.plan.locals[local])
                .map(move |local| (&self.program.trees[tree].locals[local.declared], local))
        })
    }

    /// A host value's bytes, or nothing for `none`.
    pub fn host_bytes(&self, ty: Type, value: Operand, words: &[Word]) -> Option<Vec<u8>> {
        let Type::Host(id) = ty else { return None };
        let mut bytes: Vec<u8> =
            (0..self.target.width(ty)).flat_map(|index| value.word(index).get(words).to_le_bytes()).collect();
        let (_, length) = self.host_types[id.index()].filter(|&(_, length)| bytes[length] != 0)?;
        bytes.truncate(length);
        Some(bytes)
    }

    /// As `.bt` writes it. A host value is its type and its bytes, as one number.
    pub fn show(&self, ty: Type, value: Operand, words: &[Word]) -> String {
        let Some(bytes) = self.host_bytes(ty, value, words) else {
            return self.program.show_value(if let Type::Host(_) = ty { 0 } else { value.get(words) }, ty);
        };
        let number = match bytes.len() {
            ..=4 => bytes.iter().rev().fold(0, |number, &byte| number << 8 | u32::from(byte)).to_string(),
            _ => bytes.iter().rev().fold("0x".to_owned(), |digits, byte| format!("{digits}{byte:02x}")),
        };
        format!("{}({number})", self.program.type_name(ty))
    }
}
