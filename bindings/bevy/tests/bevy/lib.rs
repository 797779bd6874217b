//! Bevy's parts under the names that its users know, for the manual and the tests.
//! The `bevy` crate, which does the same, needs a newer Rust than ours and takes much longer to build.

pub use {bevy_app as app, bevy_ecs as ecs, bevy_time as time};

pub mod prelude {
    pub use bevy_app::prelude::*;
    pub use bevy_asset::prelude::*;
    pub use bevy_ecs::prelude::*;
    pub use bevy_time::prelude::*;

    bevy_app::plugin_group! {
        pub struct MinimalPlugins {
            bevy_app:::TaskPoolPlugin,
            bevy_time:::TimePlugin,
            bevy_app:::ScheduleRunnerPlugin,
        }
    }
}
