//! What a leaf takes and gives, in owned data that a host in any language can make.

use std::any::TypeId;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use super::Layout;
use super::object::ObjectType;
use super::value::RustType;
use crate::compile::{Accepts, LeafTraits};
use crate::front::ir::{Program, Type};

#[derive(Clone)]
pub struct Signature {
    pub parameters: Vec<LeafParameter>,
    pub kind: LeafKind,
}

#[derive(Clone)]
#[doc(hidden)]
pub struct LeafParameter {
    pub ty: LeafType,
    pub is_out: bool,
    /// It may be left out. A host type never is: it has `none`.
    pub is_optional: bool,
}

#[derive(Clone)]
pub enum LeafKind {
    /// `data` is what it keeps in the agent while it runs.
    Action { data: ActionData, has_halt_hook: bool },
    /// `may_give_no_value` even for arguments that it accepts. The `result` of a list is its elements' type.
    Input { result: LeafType, is_list: bool, may_give_no_value: bool },
    /// It is no leaf, but shares their names and declarations.
    Event,
}

#[derive(Clone)]
#[doc(hidden)]
pub enum ActionData {
    Bytes(Layout),
    /// One of any size, such as a generator. If a save cannot hold it, the action starts afresh.
    Object(Arc<dyn ObjectType>),
}

impl Default for ActionData {
    fn default() -> ActionData {
        ActionData::Bytes(Layout::default())
    }
}

/// A `.bt` type, as the host has it.
#[derive(Clone)]
#[doc(hidden)]
pub enum LeafType {
    Bool,
    Int {
        name: String,
        least: i128,
        greatest: i128,
    },
    Float {
        is_f32: bool,
    },
    Duration,
    String,
    /// The members are in the host's order.
    Enum {
        name: String,
        members: Arc<[String]>,
    },
    Host {
        values: HostValues,
        accepts_none: bool,
    },
}

/// All that is known of one of the host's own types.
#[derive(Clone)]
#[doc(hidden)]
pub struct HostValues {
    pub name: String,
    /// Tells two Rust types of one name apart.
    pub rust: Option<TypeId>,
    pub layout: Layout,
    pub namer: Option<Namer>,
    /// If they are objects. Their layout is then empty.
    pub object: Option<Arc<dyn ObjectType>>,
}

impl HostValues {
    /// Of a type that is no Rust type.
    pub fn foreign(name: String, layout: Layout, object: Option<Arc<dyn ObjectType>>) -> HostValues {
        HostValues { name, rust: None, layout, namer: None, object }
    }
}

/// What the host calls the value with these bytes, if anything.
pub type Namer = Arc<dyn Fn(&[u8]) -> Option<String> + Send + Sync + RefUnwindSafe>;

impl Signature {
    pub fn result(&self) -> Option<&LeafType> {
        match &self.kind {
            LeafKind::Action { .. } | LeafKind::Event => None,
            LeafKind::Input { result, .. } => Some(result),
        }
    }

    pub fn is_list(&self) -> bool {
        matches!(self.kind, LeafKind::Input { is_list: true, .. })
    }

    pub fn is_event(&self) -> bool {
        matches!(self.kind, LeafKind::Event)
    }

    /// The one that begins its declaration.
    pub fn word(&self) -> &'static str {
        match self.kind {
            LeafKind::Action { .. } => "action",
            LeafKind::Input { result: LeafType::Bool, is_list: false, .. } => "condition",
            LeafKind::Input { .. } => "input",
            LeafKind::Event => "event",
        }
    }

    /// As `.bt` writes the type of an input.
    pub fn result_name(&self) -> String {
        format!("{}{}", if self.is_list() { "list " } else { "" }, self.result().map_or("", LeafType::name))
    }

    /// Of its parameters and its result.
    pub fn types(&self) -> impl Iterator<Item = &LeafType> {
        self.parameters.iter().map(|parameter| &parameter.ty).chain(self.result())
    }

    pub fn traits(&self) -> LeafTraits {
        let mut traits = LeafTraits {
            parameters: self.parameters.iter().map(|parameter| parameter.ty.accepts()).collect(),
            gives_f32: matches!(self.result(), Some(LeafType::Float { is_f32: true })),
            ..LeafTraits::default()
        };
        match &self.kind {
            LeafKind::Action { data, has_halt_hook } => {
                traits.has_halt_hook = *has_halt_hook;
                traits.data_words = match data {
                    ActionData::Bytes(layout) => layout.bytes.div_ceil(8),
                    ActionData::Object(_) => 1,
                };
            }
            LeafKind::Input { result, may_give_no_value, .. } => {
                let exceeds_int =
                    matches!(result, LeafType::Int { greatest, .. } if *greatest > i64::MAX.into());
                traits.may_give_no_value = *may_give_no_value || exceeds_int;
            }
            LeafKind::Event => {}
        }
        traits
    }
}

impl LeafType {
    pub fn name(&self) -> &str {
        match self {
            LeafType::Bool => "bool",
            LeafType::Int { .. } => "int",
            LeafType::Float { .. } => "float",
            LeafType::Duration => "duration",
            LeafType::String => "string",
            LeafType::Enum { name, .. } => name,
            LeafType::Host { values, .. } => &values.name,
        }
    }

    /// In words. A host value has a byte after its own, which says that it is not `none`.
    pub fn width(&self) -> usize {
        if let LeafType::Host { values, .. } = self { values.layout.bytes / 8 + 1 } else { 1 }
    }

    /// Whether its `.bt` type has values that it has no place for.
    pub fn refuses_some(&self) -> bool {
        matches!(self.accepts(), Accepts::NotNone | Accepts::Range(..))
    }

    fn accepts(&self) -> Accepts {
        match *self {
            LeafType::Host { accepts_none: false, .. } => Accepts::NotNone,
            LeafType::Int { least, greatest, .. } if least > i64::MIN.into() => {
                Accepts::Range(least as i64, greatest.min(i64::MAX.into()) as i64)
            }
            LeafType::Float { is_f32: true } => Accepts::AsF32,
            _ => Accepts::Anything,
        }
    }

    /// With `none` among its values.
    pub fn nullable(values: HostValues) -> LeafType {
        LeafType::Host { values, accepts_none: true }
    }

    /// With every value of a type that is no host type.
    pub(crate) fn as_declared(program: &Program, ty: Type) -> Option<LeafType> {
        let name = program.type_name(ty).into_owned();
        Some(match ty {
            Type::Bool => LeafType::Bool,
            Type::Int => LeafType::Int { name, least: i64::MIN.into(), greatest: i64::MAX.into() },
            Type::Float => LeafType::Float { is_f32: false },
            Type::Duration => LeafType::Duration,
            Type::String => LeafType::String,
            Type::Enum(id) => LeafType::Enum {
                name,
                members: program.enums[id].members.iter().map(ToString::to_string).collect(),
            },
            Type::Host(_) | Type::List(_) | Type::Tree | Type::Error => return None,
        })
    }
}

impl From<RustType> for LeafType {
    fn from(ty: RustType) -> LeafType {
        match ty {
            RustType::Bool => LeafType::Bool,
            RustType::Int { name, least, greatest } => LeafType::Int { name: name.into(), least, greatest },
            RustType::Float { is_f32 } => LeafType::Float { is_f32 },
            RustType::Duration => LeafType::Duration,
            RustType::String => LeafType::String,
            RustType::Enum { name, members } => {
                LeafType::Enum { name: name.into(), members: members.iter().map(|&it| it.into()).collect() }
            }
            RustType::Host { name, id, layout, namer, object, accepts_none, .. } => {
                let (name, rust, layout) = (name.into(), Some(id), layout());
                let object = object.map(|describe| describe());
                LeafType::Host {
                    values: HostValues { name, rust, layout, namer: Some(Arc::new(namer)), object },
                    accepts_none,
                }
            }
        }
    }
}

impl HostValues {
    pub fn is_same_type(&self, other: &HostValues) -> bool {
        (self.rust, &self.layout, self.object.is_some())
            == (other.rust, &other.layout, other.object.is_some())
    }

    pub fn show(&self, bytes: &[u8]) -> String {
        let named = self.namer.as_ref().and_then(|namer| namer(bytes));
        named.unwrap_or_else(|| self.layout.show(&self.name, bytes))
    }
}
