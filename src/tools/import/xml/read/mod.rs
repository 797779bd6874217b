//! From files to trees.

mod builtin;
mod declared;
mod document;
mod element;
mod model;
mod node;
mod ports;
mod project;
mod script;
mod unknown;

pub use declared::{Declared, Item, NO_MODEL, Signature};
pub use model::{Direction, Model, ModelPort};
pub use node::read_tree;
pub use project::{Project, TreeId};
pub use script::SIGNS;
