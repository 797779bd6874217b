//! The stable names of mistakes.

/// Whether a diagnostic stops a program from running.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// The program cannot run.
    Error,
    /// The program runs, but probably not as its author meant.
    Warning,
}

impl std::fmt::Display for Severity {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
        })
    }
}

macro_rules! codes {
    ($($severity:ident: $($code:ident = $name:literal),+;)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Code {
            $($($code,)+)+
        }

        impl Code {
            pub fn name(self) -> &'static str {
                match self {
                    $($(Code::$code => $name,)+)+
                }
            }

            pub fn named(name: &str) -> Option<Code> {
                match name {
                    $($($name => Some(Code::$code),)+)+
                    _ => None,
                }
            }

            pub fn severity(self) -> Severity {
                match self {
                    $($(Code::$code)|+ => Severity::$severity,)+
                }
            }
        }
    };
}

codes! {
    Error:
        Syntax = "syntax",
        Encoding = "encoding",
        Import = "import",
        Limit = "limit",
        UnknownName = "unknown-name",
        DuplicateName = "duplicate-name",
        AmbiguousName = "ambiguous-name",
        Type = "type",
        Arguments = "arguments",
        NotAssignable = "not-assignable",
        Recursion = "recursion",
        NonExhaustive = "non-exhaustive",
        InvalidValue = "invalid-value",
        Range = "range",
        TableShape = "table-shape",
        TableGap = "table-gap",
        Link = "link",
        Scenario = "scenario",
        CannotImport = "cannot-import",
        CannotTune = "cannot-tune",
        TestFailed = "test-failed",
        BrokenClaim = "broken-claim",
        UnknownClaim = "unknown-claim",
        AssumesTooMuch = "assumes-too-much";
    Warning:
        Unreachable = "unreachable",
        IfInSelector = "if-in-selector",
        NeverPreempts = "never-preempts",
        Restarts = "restarts",
        NeverChanges = "never-changes",
        ParallelWrite = "parallel-write",
        Unused = "unused",
        DeadRule = "dead-rule",
        NeverWins = "never-wins",
        RuleConflict = "rule-conflict",
        FaintRules = "faint-rules",
        CleanupClash = "cleanup-clash",
        HaltsEarly = "halts-early",
        TimesOutWaiting = "times-out-waiting",
        ChecksNothing = "checks-nothing",
        NotPositive = "not-positive",
        AlwaysNone = "always-none",
        OnlyHides = "only-hides",
        DuplicateRule = "duplicate-rule",
        Guessed = "guessed",
        NotExact = "not-exact",
        FilledGap = "filled-gap";
}
