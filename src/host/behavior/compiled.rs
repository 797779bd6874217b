//! All of a behavior but the host's closures: enough to read any of its agents.

use std::any::TypeId;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, OnceLock};

use crate::base::arithmetic::Word;
use crate::base::limits;
use crate::compile::{self, NodeId, Plan, PlanLocal, Target, Tracing};
use crate::front::ir::{Id, Local, NodeKind, Program, Table, Type, show_host_value};
use crate::host::leaves::Layout;
use crate::host::migrate::{Identities, table_checksum};
use crate::runtime::{self, Agent, Code, Operand};

pub struct Compiled {
    /// Marks its agents.
    pub id: u32,
    pub program: Arc<Program>,
    pub plan: Plan,
    pub target: Target,
    pub host_bytes: HostBytes,
    pub code: Code,
    /// These are built on first use, so that they cost nothing otherwise.
    traced: OnceLock<Code>,
    identities: OnceLock<Identities>,
    table_checksums: Vec<OnceLock<u32>>,
}

/// What the host keeps inside an agent.
pub struct HostBytes {
    /// For each host type, if the host knows it.
    pub types: Vec<Option<KnownType>>,
    /// For each leaf.
    pub action_data: Vec<Layout>,
}

pub struct KnownType {
    pub id: TypeId,
    pub layout: Layout,
}

impl Compiled {
    pub fn new(
        program: Arc<Program>,
        plan: Plan,
        target: Target,
        host_bytes: HostBytes,
        code: Code,
    ) -> Compiled {
        static NEXT_ID: AtomicU32 = AtomicU32::new(0);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        Compiled {
            id,
            table_checksums: vec![OnceLock::new(); program.tables.len()],
            program,
            plan,
            target,
            host_bytes,
            code,
            traced: OnceLock::new(),
            identities: OnceLock::new(),
        }
    }

    pub fn spawn(&self, seed: u64) -> Agent {
        let mut agent = Agent::new(self.id, &self.code.initial);
        agent.words_mut(self.id)[usize::from(runtime::SEED)] = seed;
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
        self.identities.get_or_init(|| Identities::new(self))
    }

    pub fn table_checksum(&self, table: Id<Table>) -> u32 {
        let program = &self.program;
        *self.table_checksums[table.index()]
            .get_or_init(|| limits::with_deep_stack(|| table_checksum(program, &program.tables[table])))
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

    /// Nothing but for a host type that the host knows.
    pub fn layout(&self, ty: Type) -> Option<&Layout> {
        let Type::Host(id) = ty else { return None };
        Some(&self.host_bytes.types[id.index()].as_ref()?.layout)
    }

    /// A host value's bytes, or nothing for `none`.
    pub fn bytes_of(&self, ty: Type, value: Operand, words: &[Word]) -> Option<Vec<u8>> {
        let length = self.layout(ty)?.bytes;
        let mut bytes: Vec<u8> =
            (0..self.target.width(ty)).flat_map(|index| value.word(index).get(words).to_le_bytes()).collect();
        if bytes[length] == 0 {
            return None;
        }
        bytes.truncate(length);
        Some(bytes)
    }

    /// As `.bt` writes it.
    pub fn show(&self, ty: Type, value: Operand, words: &[Word]) -> String {
        let Some(bytes) = self.bytes_of(ty, value, words) else {
            return self.program.show_value(if let Type::Host(_) = ty { 0 } else { value.get(words) }, ty);
        };
        show_host_value(self.program.type_name(ty), &bytes)
    }
}
