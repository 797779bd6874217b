//! All of a behavior but the host's closures: enough to read any of its agents.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::roots::Roots;
use crate::base::arithmetic::Word;
use crate::base::diagnostic::{Diagnostics, Finding};
use crate::compile::{self, Field, Life, NodeId, Plan, Purpose, Readings, Target};
use crate::front::ir::{Id, Leaf, Program, Table, Type, show_string};
use crate::host::leaves::{ActionData, Codec, Codecs, HostValues, Layout, LeafType, ObjectType};
use crate::host::migrate::{Identities, Pairing, table_checksum};
use crate::runtime::{self, Agent, Bytecode, Operand, Slot, Store, Stored};

pub struct Compiled {
    /// Marks its agents.
    pub id: u32,
    pub program: Arc<Program>,
    pub plan: Plan,
    pub target: Arc<Target>,
    pub host: Arc<HostBytes>,
    pub code: Bytecode,
    /// If its agents have stores.
    roots: Option<Roots>,
    /// These are built on first use, so that they cost nothing otherwise.
    for_reloading: OnceLock<Bytecode>,
    for_observing: OnceLock<(Bytecode, Readings)>,
    lasting_fields: OnceLock<Vec<(NodeId, Field, Slot)>>,
    identities: OnceLock<Identities>,
    table_checksums: OnceLock<Vec<OnceLock<u32>>>,
    /// With the id of the behavior that agents last came from.
    last_pairing: Mutex<Option<(u32, Arc<Pairing>)>>,
}

/// What the host keeps inside an agent, and how it gets there.
pub struct HostBytes {
    /// For each host type, if the host knows it.
    pub types: Vec<Option<HostValues>>,
    /// For each leaf.
    pub action_data: Vec<ActionData>,
    pub codecs: Codecs,
    /// The names of those that it has registered.
    pub events: Vec<String>,
}

fn new_id() -> u32 {
    static NEXT_ID: AtomicU32 = AtomicU32::new(0);
    NEXT_ID.fetch_add(1, Ordering::Relaxed)
}

impl Compiled {
    pub fn new(
        program: Arc<Program>,
        plan: Plan,
        target: Arc<Target>,
        host: Arc<HostBytes>,
        code: Bytecode,
    ) -> Compiled {
        let mut compiled = Compiled {
            id: new_id(),
            program,
            plan,
            target,
            host,
            code,
            roots: None,
            for_reloading: OnceLock::new(),
            for_observing: OnceLock::new(),
            lasting_fields: OnceLock::new(),
            identities: OnceLock::new(),
            table_checksums: OnceLock::new(),
            last_pairing: Mutex::new(None),
        };
        compiled.roots = Roots::new(&compiled);
        compiled
    }

    /// Its id if its agents have no store, and otherwise no agent's. So a tick finds out both with one comparison.
    pub fn flat_id(&self) -> u32 {
        if self.has_store() { new_id() } else { self.id }
    }

    pub fn spawn(&self, seed: u64) -> Agent {
        let mut agent = match &self.roots {
            Some(roots) => Agent::with_store(self.id, &self.code.initial, roots.new_store()),
            None => Agent::new(self.id, &self.code.initial),
        };
        agent.words_mut(self.id)[usize::from(runtime::SEED)] = seed;
        agent
    }

    pub fn has_store(&self) -> bool {
        self.roots.is_some()
    }

    /// Lends an agent to `change`, and then releases the strings and objects that it no longer holds.
    #[track_caller]
    pub fn change<T>(&self, agent: &mut Agent, change: impl FnOnce(&mut [Word], &Store) -> T) -> T {
        let (words, store) = agent.words_and_store(self.id);
        let result = change(words, store);
        self.release_unused(words, store);
        result
    }

    /// Between ticks.
    pub fn release_unused(&self, words: &[Word], store: &Store) {
        if let Some(roots) = &self.roots {
            store.keep_only(|visit| roots.visit_live(&self.plan, words, visit));
        }
    }

    pub fn entry(&self) -> &str {
        self.plan.nodes[0].kind.name(&self.program).unwrap_or_default()
    }

    pub fn for_reloading(&self) -> &Bytecode {
        self.for_reloading.get_or_init(|| self.compile(Purpose::Reloading).0)
    }

    pub fn for_observing(&self) -> &Bytecode {
        &self.observed().0
    }

    /// What the notes of that code speak of.
    pub fn readings(&self) -> &Readings {
        &self.observed().1
    }

    fn observed(&self) -> &(Bytecode, Readings) {
        self.for_observing.get_or_init(|| self.compile(Purpose::Observing))
    }

    fn compile(&self, purpose: Purpose) -> (Bytecode, Readings) {
        compile::compile(&self.program, &self.plan, &self.target, purpose)
            .expect("every purpose has the same words")
    }

    /// Those that are live whether their nodes run or not.
    pub fn lasting_fields(&self) -> &[(NodeId, Field, Slot)] {
        self.lasting_fields.get_or_init(|| {
            let nodes = self.plan.nodes.iter().enumerate();
            let fields =
                nodes.flat_map(|(id, node)| node.description.fields.iter().map(move |it| (id, it.0, it.1)));
            fields.filter(|(_, field, _)| field.life() == Life::Agent).collect()
        })
    }

    pub fn identities(&self) -> &Identities {
        self.identities.get_or_init(|| Identities::new(self))
    }

    /// The last is kept, since a host in another language reloads its agents one by one.
    pub fn pairing_with(&self, old: &Compiled) -> Arc<Pairing> {
        let mut last = self.last_pairing.lock().unwrap_or_else(PoisonError::into_inner);
        last.take_if(|(id, _)| *id != old.id);
        let pair = || (old.id, Arc::new(Pairing::new(&old.identities().description, self)));
        last.get_or_insert_with(pair).1.clone()
    }

    pub fn report(&self, finding: Finding) -> Diagnostics {
        Diagnostics::new(vec![finding], &self.program.sources)
    }

    pub fn table_checksum(&self, table: Id<Table>) -> u32 {
        let program = &self.program;
        let checksums = self.table_checksums.get_or_init(|| vec![OnceLock::new(); program.tables.len()]);
        *checksums[table.index()]
            .get_or_init(|| program.with_stack(|| table_checksum(program, &program.tables[table])))
    }

    /// Nothing but for a host type that the host knows.
    pub fn host_values(&self, ty: Type) -> Option<&HostValues> {
        let Type::Host(id) = ty else { return None };
        self.host.types[id.index()].as_ref()
    }

    /// For a handle that is asked for after linking, when the widths of host types are settled.
    pub fn codec(&self, ty: Type, hosts: &LeafType) -> Result<Codec, String> {
        let codec = self.host.codecs.between(ty, hosts)?;
        if let LeafType::Host { values, .. } = hosts
            && !self.host_values(ty).is_some_and(|known| known.is_same_type(values))
        {
            return Err(format!("is a `{}`, which none of the host's leaves takes or gives", values.name));
        }
        Ok(codec)
    }

    /// Nothing for an object.
    pub fn layout(&self, ty: Type) -> Option<&Layout> {
        Some(&self.host_values(ty).filter(|values| values.object.is_none())?.layout)
    }

    pub fn object_type(&self, ty: Type) -> Option<&dyn ObjectType> {
        self.host_values(ty)?.object.as_deref()
    }

    /// If the action keeps an object while it runs.
    pub fn object_type_of_action(&self, leaf: Id<Leaf>) -> Option<&dyn ObjectType> {
        match &self.host.action_data[leaf.index()] {
            ActionData::Object(ty) => Some(&**ty),
            ActionData::Bytes(_) => None,
        }
    }

    /// Whether a word of that type can be a handle.
    pub fn is_stored(&self, ty: Type) -> bool {
        ty == Type::String || self.object_type(ty).is_some()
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

    /// As `.bt` writes it, or as the host names it.
    pub fn show(&self, ty: Type, value: Operand, words: &[Word], store: &Store) -> String {
        if self.is_stored(ty)
            && let Some(stored) = store.get(value.get(words))
        {
            return match stored {
                Stored::Text(text) => show_string(&text),
                Stored::Object(object) => {
                    self.object_type(ty).and_then(|it| it.show(&object)).unwrap_or_else(|| {
                        format!("{}#{}", self.program.type_name(ty), value.get(words) as u32 + 1)
                    })
                }
            };
        }
        match self.host_values(ty).zip(self.bytes_of(ty, value, words)) {
            Some((values, bytes)) => values.show(&bytes),
            None if matches!(ty, Type::Host(_)) => self.program.show_value(0, ty),
            None => self.program.show_value(value.get(words), ty),
        }
    }
}
