//! The world's values as the library's, and back.

use std::sync::Arc;
use std::time::Duration;

use btlang::Text;

use crate::ast::{HOST_TEXTS, Mood, Place, Value};
use crate::objects::Route;
use crate::world::World;

btlang::host_enum!(Mood { Calm, Wary, Angry });
btlang::host_type!(Place([i64; 2]));

pub type Way = Option<Arc<Route>>;

pub trait FromValue {
    fn from_value(value: Value, world: &World) -> Self;
}

macro_rules! from_value {
    ($($ty:ty: |$pattern:pat_param, $world:pat_param| $made:expr;)+) => {$(
        impl FromValue for $ty {
            fn from_value(value: Value, $world: &World) -> Self {
                let $pattern = value else { panic!("{value:?} is not a {}", stringify!($ty)) };
                $made
            }
        }
    )+};
}

from_value! {
    bool: |Value::Bool(it), _| it;
    i64: |Value::Int(it), _| it;
    f64: |Value::Float(it), _| it;
    f32: |Value::Float(it), _| it as f32;
    Duration: |Value::Duration(it), _| Duration::from_nanos(it as u64);
    Mood: |Value::Mood(it), _| it;
    Place: |Value::Place(Some(it)), _| it;
    Option<Place>: |Value::Place(it), _| it;
    Way: |Value::Route(it), world| it.map(|number| world.census.route(number));
    Text: |Value::Text(it), _| {
        let mut text = None;
        // It is the host that allocates.
        allocation_counter::opt_out(|| text = Some(Text::from(it)));
        text.unwrap()
    };
}

pub fn text(text: &str) -> Value {
    Value::Text(HOST_TEXTS.into_iter().find(|known| *known == text).expect("a text of the host's"))
}

pub fn way(way: &Way) -> Value {
    Value::Route(way.as_ref().map(|route| route.number))
}
