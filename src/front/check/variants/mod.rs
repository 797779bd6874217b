//! How a file changes what it imports: `set` and `override`.
//!
//! These are the only things that depend on which file is the first, as the nearest to it wins.

mod agreement;
mod hiding;
mod overrides;
mod settings;

use foldhash::{HashMap, HashSet};

use super::Checker;
use crate::base::diagnostic::{Code, Finding};
use crate::base::source::{FileId, Span};
use crate::front::syntax::ast;

#[derive(Default)]
pub struct Variants<'a> {
    /// For a setting's item, its `set`s, with the one in force first.
    sets: HashMap<usize, Vec<&'a ast::Set>>,
    /// For an item, the value of a `set` that went into its definition.
    causes: HashMap<usize, Span>,
    /// The same for what is being defined.
    cause: Option<Span>,
    /// Values of `set`s that are outside their ranges.
    refused: HashSet<Span>,
    /// The originals whose types an `override let` has waited for, and those that cannot be waited for.
    awaited: Vec<usize>,
    not_awaited: HashSet<usize>,
    /// For the name of each declaration that another could hide, the files that use it outside their tests.
    users: HashMap<Span, Vec<FileId>>,
}

impl Variants<'_> {
    pub fn begin_definition(&mut self) {
        self.cause = None;
    }

    pub fn depend_on(&mut self, item: usize) {
        self.cause = self.cause.or_else(|| self.causes.get(&item).copied());
    }

    pub fn end_definition(&mut self, item: usize) {
        if let Some(cause) = self.cause {
            self.causes.insert(item, cause);
        }
    }

    pub fn note_use(&mut self, declared: Span, file: FileId) {
        if let Some(files) = self.users.get_mut(&declared)
            && files.last() != Some(&file)
        {
            files.push(file);
        }
    }
}

impl Checker<'_> {
    /// Between declaring and defining.
    pub(super) fn choose_variants(&mut self) {
        self.apply_overrides();
        self.gather_sets();
        self.watch_namesakes();
    }

    /// Once all else has been found.
    pub(super) fn judge_variants(&mut self) {
        self.check_settings();
        if !self.variants.causes.is_empty() || !self.program.replaced.is_empty() {
            let findings = std::mem::take(&mut self.findings);
            self.findings =
                findings.into_iter().filter_map(|finding| self.in_this_variant(finding)).collect();
        }
        self.check_agreement();
        self.warn_of_hiders();
    }

    /// What a finding is worth, given what has been set and replaced.
    fn in_this_variant(&self, finding: Finding) -> Option<Finding> {
        if finding.code == Code::Recursion {
            return Some(self.blame_variant(finding));
        }
        let Some(item) = self.item_around(finding.span) else { return Some(finding) };
        let is_replaced = self.program.replaced.contains_key(&self.items[item].syntax.name.span);
        if is_replaced && (finding.code == Code::TableGap || !finding.is_error()) {
            return None;
        }
        let follows_from_values = matches!(
            finding.code,
            Code::InvalidValue
                | Code::TableGap
                | Code::DeadRule
                | Code::NeverWins
                | Code::RuleConflict
                | Code::FaintRules
        );
        match self.variants.causes.get(&item) {
            Some(cause) if follows_from_values && self.variants.refused.contains(cause) => None,
            Some(&cause) if follows_from_values => Some(finding.also(cause, "with this value in force")),
            _ => Some(finding),
        }
    }

    /// A circle that closes at an override or a `set` is its doing, wherever the last use is.
    fn blame_variant(&self, circle: Finding) -> Finding {
        let Some(item) = circle.related.first().and_then(|&(name, _)| self.item_around(name)) else {
            return circle;
        };
        let syntax = self.items[item].syntax;
        let (culprit, help) = match self.variants.sets.get(&item) {
            Some(sets) => (
                sets[0].span,
                "a `set` changes the setting everywhere, in its own value too; write the value out",
            ),
            _ if syntax.is_override => (
                syntax.name.span,
                "an override replaces the original everywhere, in itself too; give the part that both need a name of its own",
            ),
            _ => return circle,
        };
        if circle.span.file == culprit.file {
            return circle.help(help);
        }
        Finding::new(Code::Recursion, culprit, &circle.message).also(circle.span, "used here").help(help)
    }

    fn item_around(&self, span: Span) -> Option<usize> {
        let start = |span: Span| (span.file, span.start);
        let after = self.items.partition_point(|item| start(item.syntax.span) <= start(span));
        after.checked_sub(1).filter(|&item| self.items[item].syntax.span.contains(span))
    }

    /// The lowest wins. What the host sets outranks every file.
    fn rank(&self, file: FileId) -> u32 {
        if self.files[file as usize].is_the_hosts_set {
            0
        } else {
            self.program.distances[file as usize].saturating_add(1)
        }
    }
}
