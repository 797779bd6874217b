//! What a node answers.

/// What an action or a tree answers when it is ticked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Status {
    /// It has finished, and did what it was for.
    Success,
    /// It has finished, and could not.
    Failure,
    /// It needs more ticks.
    Running,
}

/// `true` is success and `false` is failure.
impl From<bool> for Status {
    fn from(succeeded: bool) -> Status {
        if succeeded { Status::Success } else { Status::Failure }
    }
}

/// An action that returns nothing always succeeds.
impl From<()> for Status {
    fn from((): ()) -> Status {
        Status::Success
    }
}

/// As `.bt` spells it: `success`, `failure` or `running`.
impl std::fmt::Display for Status {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            Status::Success => "success",
            Status::Failure => "failure",
            Status::Running => "running",
        })
    }
}
