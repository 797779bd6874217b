//! The scenario's types, which the Bevy plugin's tests share.

use std::sync::Arc;

use btlang::{HostObject, Status, host_enum, host_type};

pub const COVERS: [Place; 3] =
    [Place { x: 9.0, y: 1.0 }, Place { x: -2.0, y: 1.5 }, Place { x: 4.0, y: 4.0 }];

#[derive(Clone, Debug)]
pub enum Gait {
    Walk,
    Run,
}
host_enum!(Gait { Walk, Run });

#[derive(Clone, Copy)]
pub struct Place {
    pub x: f32,
    pub y: f32,
}
host_type!(Place { x, y }: f32);

pub struct Route(pub String);

impl HostObject for Route {
    const NAME: &str = "Route";

    fn save(&self) -> Option<Vec<u8>> {
        Some(self.0.clone().into())
    }

    fn restore(bytes: &[u8]) -> Option<Arc<Route>> {
        Some(Arc::new(Route(String::from_utf8(bytes.into()).ok()?)))
    }
}

pub fn until(has_ended: bool) -> Status {
    if has_ended { Status::Success } else { Status::Running }
}
