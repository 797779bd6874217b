//! A game's leaves, and how they reach the world.

use std::ops::{Deref, DerefMut};

use bevy_app::App;
use bevy_ecs::entity::Entity;
use bevy_ecs::schedule::InternedScheduleLabel;
use bevy_ecs::system::{SystemParam, SystemParamItem};
use btlang::Context;

/// A [`btlang::Host`] whose leaves reach the world through `R`.
///
/// That is any [`SystemParam`], and leaves then take a [`Turn`](crate::Turn). Or it is a [`Crowd`](crate::Crowd),
/// and they take a [`Member`](crate::Member).
pub struct Host<R: Reach>(btlang::Host<R::Context>);

impl<R: Reach> Host<R> {
    /// A host with no leaves.
    pub fn new() -> Host<R> {
        Host(btlang::Host::new())
    }
}

impl<R: Reach> Default for Host<R> {
    fn default() -> Host<R> {
        Host::new()
    }
}

impl<R: Reach> Deref for Host<R> {
    type Target = btlang::Host<R::Context>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<R: Reach> DerefMut for Host<R> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

/// What the leaves of a [`Host`] reach: any [`SystemParam`], or a [`Crowd`](crate::Crowd). Its items are no part of the API.
pub trait Reach: Sized + 'static {
    #[doc(hidden)]
    type Context: Context + ?Sized;

    /// All that it takes to call one agent's leaves.
    #[doc(hidden)]
    type Params: SystemParam + 'static;

    /// Gives the name of a component that the entity lacks, if it cannot.
    #[doc(hidden)]
    fn lend<T>(
        params: &mut SystemParamItem<Self::Params>,
        entity: Entity,
        work: impl FnOnce(&mut Lent<Self>) -> T,
    ) -> Result<T, &'static str>;

    #[doc(hidden)]
    fn add_ticks(app: &mut App, schedule: InternedScheduleLabel);
}

pub type Lent<'tick, R> = <<R as Reach>::Context as Context>::Lent<'tick>;
