//! An object on its way to another agent: alive in a reload, and as the host's bytes in a save.

use std::panic::AssertUnwindSafe;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use crate::front::ir::Leaf;
use crate::host::behavior::Compiled;
use crate::host::leaves::ObjectType;
use crate::runtime::Object;

/// Saves hold these, so no field may be reordered, changed or removed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SavedObject {
    pub type_name: String,
    /// Nothing if the host does not save it.
    bytes: Option<Vec<u8>>,
    /// Clones share it, so whatever held one object holds one again.
    #[serde(skip)]
    alive: Arc<AssertUnwindSafe<OnceLock<Option<Object>>>>,
}

impl SavedObject {
    pub fn new(type_name: &str, object: Object) -> SavedObject {
        let alive = Arc::new(AssertUnwindSafe(Some(object).into()));
        SavedObject { type_name: type_name.to_owned(), bytes: None, alive }
    }

    /// Asks the host for its bytes.
    pub fn write_down(&mut self, compiled: &Compiled) {
        let ty = self.type_in(compiled);
        self.bytes = ty.and_then(|ty| ty.save(&self.revive(ty)?));
    }

    /// Nothing if that behavior's host cannot have it.
    pub fn revive_in(&self, compiled: &Compiled) -> Option<Object> {
        self.revive(self.type_in(compiled)?)
    }

    /// `ty` must have its name.
    pub fn revive(&self, ty: &dyn ObjectType) -> Option<Object> {
        let object = self.alive.get_or_init(|| ty.restore(self.bytes.as_ref()?));
        object.clone().filter(|object| ty.is_type_of(object))
    }

    fn type_in<'a>(&self, compiled: &'a Compiled) -> Option<&'a dyn ObjectType> {
        if let Some(known) = compiled.host.types.iter().flatten().find(|known| known.name == self.type_name) {
            return known.object.as_deref();
        }
        let mut leaves = compiled.program.leaves.iter();
        leaves.find_map(|(id, leaf)| {
            compiled.object_type_of_action(id).filter(|_| type_name_of_action(leaf) == self.type_name)
        })
    }
}

/// Of the object that it keeps while it runs. No `.bt` type can have this name.
pub fn type_name_of_action(action: &Leaf) -> String {
    format!("action {}", action.name)
}

impl PartialEq for SavedObject {
    fn eq(&self, other: &SavedObject) -> bool {
        (&self.type_name, &self.bytes) == (&other.type_name, &other.bytes)
    }
}

impl Eq for SavedObject {}
