//! One compiled program, which its agents share.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::sync::RwLock;
use std::sync::atomic::{AtomicBool, Ordering};

use btlang::{Behavior, Diagnostics, Program};

use crate::Reach;

type Erased = Box<dyn Any + Send + Sync>;

pub struct Linked {
    pub program: Program,
    /// For variables, events and saves, so that the component has no type parameter.
    pub without_leaves: Behavior<()>,
    behavior: Erased,
    /// Those to variables and events, by their type and name.
    handles: RwLock<HashMap<TypeId, HashMap<String, Erased>>>,
    is_outdated: AtomicBool,
}

impl Linked {
    pub fn new<R: Reach>(program: Program, behavior: Behavior<R::Context>) -> Linked {
        Linked {
            program,
            without_leaves: behavior.untyped_without_leaves(),
            behavior: Box::new(behavior),
            handles: RwLock::default(),
            is_outdated: AtomicBool::new(false),
        }
    }

    pub fn behavior<R: Reach>(&self) -> &Behavior<R::Context> {
        self.behavior.downcast_ref().expect("a host is given only its own agents")
    }

    pub fn outdate(&self) {
        self.is_outdated.store(true, Ordering::Relaxed);
    }

    pub fn is_outdated(&self) -> bool {
        self.is_outdated.load(Ordering::Relaxed)
    }

    pub fn with_handle<H: Any + Send + Sync, T>(
        &self,
        name: &str,
        find: impl FnOnce(&Behavior<()>, &str) -> Result<H, Diagnostics>,
        work: impl FnOnce(&H) -> T,
    ) -> Result<T, Diagnostics> {
        const SOUND: &str = "nothing panics while it is written";
        let handles = self.handles.read().expect(SOUND);
        if let Some(handle) = handles.get(&TypeId::of::<H>()).and_then(|all| all.get(name)?.downcast_ref()) {
            return Ok(work(handle));
        }
        drop(handles);
        let handle = find(&self.without_leaves, name)?;
        let result = work(&handle);
        let mut handles = self.handles.write().expect(SOUND);
        handles.entry(TypeId::of::<H>()).or_default().insert(name.to_owned(), Box::new(handle));
        Ok(result)
    }
}
