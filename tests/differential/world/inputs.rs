//! What the inputs give.

use super::{PLACES, SENSED, World};
use crate::ast::{HOST_TEXTS, MOODS, Place, Value};

impl World {
    pub fn read(&self, input: &str, arguments: &[Value]) -> Value {
        match (input, arguments) {
            _ if let Some(dictated) = &self.dictated => dictated.read(input, arguments)[0],
            ("hungry", []) => Value::Bool(self.flags[0]),
            ("tired", []) => Value::Bool(self.flags[1]),
            ("near", &[Value::Place(Some(place)), Value::Float(reach)]) => {
                Value::Bool(place.0[1] as f64 <= reach)
            }
            ("gap", &[Value::Place(Some(place))]) => Value::Float((place.0[1] as f32 / 10.0).into()),
            ("tally", []) => Value::Int(self.count),
            ("heat", []) => Value::Float(self.heat),
            ("left", []) => Value::Float(self.sensors[0].into()),
            ("right", []) => Value::Float(self.sensors[1].into()),
            ("delay", []) => Value::Duration(self.delay),
            ("mood", []) => Value::Mood(self.mood),
            ("target", []) => Value::Place(self.target),
            ("exit", &[Value::Place(Some(Place([x, y])))]) => Value::Place(Some(Place([y, x]))),
            ("beyond", &[Value::Place(from), Value::Int(by)]) => {
                Value::Place((by != 1).then_some(Place([from.map_or(0, |from| from.0[1]), by])))
            }
            ("guess", [] | [Value::Absent]) => Value::Float(0.25),
            ("guess", &[Value::Float(bias)]) => Value::Float(bias + 1.0),
            ("sign", []) => Value::Text(self.sign),
            ("letters", &[Value::Text(text)]) => Value::Int(text.len() as i64),
            ("trail", []) => Value::Route(self.trail),
            ("stretch", &[Value::Route(Some(route))]) => Value::Int((route % 4).into()),
            _ => panic!("`{input}` was read with {arguments:?}"),
        }
    }

    /// Too large for an `int` when the count is negative.
    pub fn badge(&self) -> u64 {
        self.count as u64
    }

    /// Nothing if it refuses its argument.
    pub fn list<'a>(
        &self,
        input: &'a str,
        arguments: &[Value],
    ) -> Option<impl ExactSizeIterator<Item = Value> + Clone + use<'a>> {
        let given = match *arguments {
            [Value::Place(place)] => place?.0[1].unsigned_abs() as usize,
            [Value::Int(number)] => number.rem_euclid(5) as usize,
            [Value::Text(text)] => text.len(),
            [Value::Route(route)] => route.unwrap_or(0) as usize,
            _ => 0,
        };
        let (first, trail) = (self.first + given, self.trail.unwrap_or(1));
        let element = move |index: usize| match input {
            "posts" | "exits" => Value::Place(PLACES[index % PLACES.len()].map(Place)),
            "numbers" => Value::Int([2, 0, 1, 2, -3, (1 << 53) + 1, 1 << 53][index % 7]),
            "levels" => Value::Float(SENSED[index % SENSED.len()].into()),
            "votes" => Value::Bool(index.is_multiple_of(3)),
            "moods" => Value::Mood(MOODS[index % MOODS.len()]),
            "signs" => Value::Text(HOST_TEXTS[index % HOST_TEXTS.len()]),
            "branches" => Value::Route((!index.is_multiple_of(5)).then_some(trail + index as u32 % 3)),
            _ => panic!("`{input}` is not a list"),
        };
        Some((first..first + (self.length + given) % 5).map(element))
    }
}
