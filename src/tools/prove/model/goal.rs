//! What a search looks for, and how it judges a tick.

/// Conditions are the plan's probes: first the assumptions, then the claim's, and last any trigger.
#[derive(Clone, Copy)]
pub struct Goal {
    pub assumptions: usize,
    pub aim: Aim,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Aim {
    /// A tick that leaves the condition so.
    Condition(bool),
    /// One that comes more than so long after a trigger, with no response between.
    Lateness(i64),
}

pub enum Next {
    Ask(usize),
    /// An assumption is false.
    DoesNotCount,
    Reached,
    /// With how long a trigger has waited.
    GoesOn(Option<i64>),
}

impl Goal {
    /// After a tick of this `step`, and the answer of the probe that was last asked.
    pub fn next(self, answered: Option<(usize, bool)>, waited: Option<i64>, step: i64) -> Next {
        let (claim, waited) = (self.assumptions, waited.map(|waited| waited + step));
        let Some((probe, answer)) = answered.filter(|&(probe, _)| probe >= claim) else {
            let next = answered.map_or(0, |(probe, _)| probe + 1);
            return match (answered, self.aim) {
                (Some((_, false)), _) => Next::DoesNotCount,
                (_, Aim::Lateness(limit)) if next == claim && waited.is_some_and(|it| it > limit) => {
                    Next::Reached
                }
                _ => Next::Ask(next),
            };
        };
        match self.aim {
            Aim::Condition(wanted) if answer == wanted => Next::Reached,
            Aim::Condition(_) => Next::GoesOn(None),
            Aim::Lateness(_) if probe > claim => Next::GoesOn(answer.then_some(0)),
            Aim::Lateness(_) if answer => Next::GoesOn(None),
            Aim::Lateness(_) if waited.is_some() => Next::GoesOn(waited),
            Aim::Lateness(_) => Next::Ask(claim + 1),
        }
    }
}
