//! What happened in an update, which soldiers hear of in the next.

use super::soldier::SoldierId;

/// Each list is in order of `by`.
pub struct News {
    pub hits: Vec<Hit>,
    pub calls: Vec<Call>,
}

pub struct Hit {
    pub by: SoldierId,
    pub on: SoldierId,
    /// After the victim's reduction.
    pub damage: f64,
}

pub struct Call {
    pub by: SoldierId,
    pub against: SoldierId,
}

impl News {
    /// A soldier hits and calls at most once an update, so the lists never grow.
    pub fn with_room_for(soldiers: usize) -> News {
        News { hits: Vec::with_capacity(soldiers), calls: Vec::with_capacity(soldiers) }
    }
}
