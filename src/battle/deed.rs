//! What a soldier does in an update, and the name that the report counts it under.

use super::soldier::SoldierId;

/// `charge` is as it was asked for, whether or not there is stamina for it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Deed {
    Idle,
    Approach {
        target: SoldierId,
        charge: bool,
    },
    /// A strike that must wait, since the soldier is not ready.
    Stand {
        target: SoldierId,
        charge: bool,
    },
    Hit {
        target: SoldierId,
        charge: bool,
    },
    Defend,
    Retreat {
        from: SoldierId,
        guarded: bool,
    },
}

impl Deed {
    pub fn target(self) -> Option<SoldierId> {
        match self {
            Deed::Approach { target, .. } | Deed::Stand { target, .. } | Deed::Hit { target, .. } => {
                Some(target)
            }
            Deed::Idle | Deed::Defend | Deed::Retreat { .. } => None,
        }
    }

    pub fn conduct(self) -> Conduct {
        match self {
            Deed::Idle => Conduct::Idle,
            Deed::Approach { charge, .. } | Deed::Stand { charge, .. } | Deed::Hit { charge, .. } => {
                if charge { Conduct::RunningAttack } else { Conduct::Attack }
            }
            Deed::Defend => Conduct::Defense,
            Deed::Retreat { guarded: false, .. } => Conduct::Running,
            Deed::Retreat { guarded: true, .. } => Conduct::RunningDefense,
        }
    }
}

/// The paper's five behaviors, and doing nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Conduct {
    Attack,
    RunningAttack,
    Defense,
    Running,
    RunningDefense,
    Idle,
}

/// A number of soldier-updates for each [`Conduct`].
pub type ConductCounts = [u64; Conduct::NAMES.len()];

impl Conduct {
    /// In the order of the members.
    pub const NAMES: [&str; 6] =
        ["attack", "running_attack", "defense", "running", "running_defense", "idle"];
}
