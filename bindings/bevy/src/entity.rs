//! Entities, as trees hold them.

use bevy_ecs::entity::Entity;
use btlang::HostType;

/// An [`Entity`] as a value of a tree, in which it is `type Entity`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EntityId(pub Entity);

impl HostType for EntityId {
    const NAME: &str = "Entity";
    type Bits = u64;

    fn into_bits(self) -> u64 {
        self.0.to_bits()
    }

    fn from_bits(bits: u64) -> Option<EntityId> {
        Entity::try_from_bits(bits).map(EntityId)
    }

    fn show_in_traces(&self) -> Option<String> {
        Some(self.0.to_string())
    }
}
