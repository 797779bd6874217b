//! What has become of a block's claims, in words and as JSON.

use serde_json::{Value, json};

use super::doubt::Doubt;
use crate::base::diagnostic::{Code, Finding};
use crate::base::source::Sources;
use crate::base::words::{count, excerpt_of, thousands};
use crate::front::ir::{Claim, ClaimKind, Proof};

pub enum Verdict {
    /// For a `possibly`, with the ticks of a run that shows it.
    Holds(Option<usize>),
    /// A `possibly` has no counterexample.
    Broken(Option<Counterexample>),
    Unknown(Doubt),
}

pub struct Counterexample {
    pub ticks: usize,
    /// No run of so many breaks the claim. Between the two, a run was neither found nor ruled out.
    pub safe_ticks: usize,
    /// A `test` block.
    pub test: String,
}

pub struct Outcome<'a> {
    pub proof: &'a Proof,
    /// For each claim.
    pub verdicts: Vec<Verdict>,
    pub states: usize,
    pub steps: u64,
    /// The longest that a list was taken to be, if one needed a bound.
    pub list_length: Option<u64>,
    /// Why a claim may hold for a worse reason than its author thinks.
    pub notes: Vec<String>,
}

impl Counterexample {
    fn is_shortest(&self) -> bool {
        self.ticks - 1 <= self.safe_ticks
    }
}

impl Verdict {
    pub fn word(&self) -> &'static str {
        match self {
            Verdict::Holds(_) => "holds",
            Verdict::Broken(_) => "broken",
            Verdict::Unknown(_) => "unknown",
        }
    }

    fn add_to(&self, json: &mut Value) {
        json["verdict"] = self.word().into();
        match self {
            Verdict::Broken(Some(it)) => {
                (json["ticks"], json["shortest"]) = (it.ticks.into(), it.is_shortest().into())
            }
            Verdict::Holds(_) | Verdict::Broken(None) => {}
            Verdict::Unknown(doubt) => {
                (json["reason"], json["advice"]) = (doubt.reason().into(), doubt.advice.clone().into());
                json["searched_ticks"] = doubt.safe_ticks.into();
            }
        }
    }
}

impl Outcome<'_> {
    /// The claim that decides the block's verdict: the one with the shortest counterexample, if any has one.
    pub fn decisive(&self) -> (&Claim, &Verdict) {
        let rank = |(_, verdict): &(&Claim, &Verdict)| match verdict {
            Verdict::Broken(Some(counterexample)) => (0, counterexample.ticks),
            Verdict::Broken(None) => (1, 0),
            Verdict::Unknown(doubt) => (2, doubt.safe_ticks),
            Verdict::Holds(_) => (3, 0),
        };
        self.proof.claims.iter().zip(&self.verdicts).min_by_key(rank).expect("a block has a claim")
    }

    pub fn counterexample(&self) -> Option<&Counterexample> {
        if let Verdict::Broken(counterexample) = self.decisive().1 { counterexample.as_ref() } else { None }
    }

    /// No run of so many breaks any claim.
    fn safe_ticks(&self) -> usize {
        let of_claims =
            self.proof.claims.iter().zip(&self.verdicts).filter_map(|(claim, verdict)| match verdict {
                Verdict::Broken(Some(counterexample)) => Some(counterexample.safe_ticks),
                Verdict::Unknown(doubt) if !matches!(claim.kind, ClaimKind::Possibly) => {
                    Some(doubt.safe_ticks)
                }
                _ => None,
            });
        of_claims.min().unwrap_or(usize::MAX)
    }

    /// How much was searched, and the notes.
    pub fn extent(&self) -> String {
        let states =
            format!("{} state{}", thousands(self.states as u64), if self.states == 1 { "" } else { "s" });
        let lists = self.list_length.map(|length| format!(", lists of up to {}", thousands(length)));
        self.notes
            .iter()
            .fold(states + &lists.unwrap_or_default(), |extent, note| format!("{extent}; {note}"))
    }

    /// Nothing if the block holds.
    pub fn finding(&self) -> Option<Finding> {
        let (name, (decisive, verdict)) = (excerpt_of(&self.proof.name.text, 200), self.decisive());
        let mut finding = match verdict {
            Verdict::Holds(_) => return None,
            Verdict::Broken(_) => {
                Finding::new(Code::BrokenClaim, decisive.span, format!("\"{name}\" is broken"))
            }
            Verdict::Unknown(doubt) => {
                let message = format!("\"{name}\" is unknown: {}", doubt.reason());
                let finding =
                    Finding::new(Code::UnknownClaim, decisive.span, message).help(doubt.advice.join(";\n"));
                doubt
                    .places
                    .iter()
                    .fold(finding, |finding, (place, label)| finding.also(*place, label.clone()))
            }
        };
        for (claim, verdict) in self.proof.claims.iter().zip(&self.verdicts) {
            finding = match self.label(claim, verdict) {
                Some(label) if claim.span == decisive.span => finding.label(label),
                Some(label) if finding.related.len() < MOST_LABELS => finding.also(claim.span, label),
                _ => finding,
            };
        }
        Some(finding)
    }

    fn label(&self, claim: &Claim, verdict: &Verdict) -> Option<String> {
        Some(match (verdict, &claim.kind) {
            (Verdict::Holds(_), _) => return None,
            (Verdict::Broken(None), _) => match self.list_length {
                Some(length) => format!("no run makes this true, with lists of up to {}", thousands(length)),
                None => "no run makes this true".into(),
            },
            (Verdict::Broken(Some(counterexample)), kind) => {
                let ticks = counterexample.ticks;
                let label = match kind {
                    ClaimKind::Whenever { .. } => {
                        format!("tick {ticks} can come too late, with no response before it")
                    }
                    ClaimKind::Always | ClaimKind::Possibly => {
                        format!("this can be false after {}", count(ticks, "tick"))
                    }
                };
                if counterexample.is_shortest() { label } else { label + "; a shorter run may do that too" }
            }
            (Verdict::Unknown(Doubt { safe_ticks: 0, .. }), _) => {
                "this is unknown from the first tick on".into()
            }
            (Verdict::Unknown(doubt), ClaimKind::Possibly) => {
                format!("no run of up to {} makes this true", count(doubt.safe_ticks, "tick"))
            }
            (Verdict::Unknown(doubt), _) => {
                format!("no run of up to {} breaks this", count(doubt.safe_ticks, "tick"))
            }
        })
    }

    pub fn json(&self, sources: &Sources) -> Value {
        let (name, file) = (&self.proof.name, &sources.file(self.proof.name.span.file).name);
        let mut json = json!({ "name": name.text, "file": file, "line": sources.line_number(name.span) });
        self.decisive().1.add_to(&mut json);
        (json["states"], json["steps"]) = (self.states.into(), self.steps.into());
        if let Some(length) = self.list_length {
            json["list_length"] = length.into();
        }
        if !self.notes.is_empty() {
            json["notes"] = self.notes.clone().into();
        }
        if let Some(counterexample) = self.counterexample() {
            json["shortest"] = (counterexample.ticks - 1 <= self.safe_ticks()).into();
            json["test"] = counterexample.test.clone().into();
        }
        let claim = |(claim, verdict): (&Claim, &Verdict)| {
            let mut json = json!({ "line": sources.line_number(claim.span) });
            verdict.add_to(&mut json);
            if let Verdict::Holds(Some(ticks)) = verdict {
                json["ticks"] = (*ticks).into();
            }
            json
        };
        json["claims"] = self.proof.claims.iter().zip(&self.verdicts).map(claim).collect();
        json
    }
}

/// In one diagnostic.
const MOST_LABELS: usize = 10;
