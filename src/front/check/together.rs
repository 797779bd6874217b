//! Checks several roots as one program, and tells where that is not the same as checking each alone.
//!
//! A name means the same in a file whichever file is the root. What depends on the root is the order of the files,
//! which of them meet, and how much of each budget is left. So do `set` and `override`, and the roots must be
//! of one [variant](crate::front::load::imports::variants).

use super::declare::is_leaf;
use super::index::Index;
use super::{Checked, Checker, Item, check_then};
use crate::base::diagnostic::{Code, Finding};
use crate::base::source::FileId;
use crate::front::load::Loaded;
use crate::front::load::imports::Imports;

/// Whether to record what each name means.
#[derive(Clone, Copy, PartialEq)]
pub enum Names {
    Skipped,
    Indexed,
}

pub struct Together {
    pub checked: Checked,
    /// Empty if names are skipped.
    pub index: Index,
    pub imports: Imports,
    /// A root that reaches one of these files must be checked alone. If there are any, nothing else here holds.
    pub doubtful: Vec<FileId>,
}

pub fn check_together(loaded: Loaded, names: Names) -> Together {
    let (imports, roots) = (Imports::of(&loaded.files), loaded.roots.clone());
    let is_cut_short = loaded.findings.iter().any(|finding| finding.code == Code::Limit);
    let uses = (names == Names::Indexed).then(Vec::new);
    let (checked, (index, mut doubtful)) = check_then(loaded, uses, |checker, test_findings| {
        let index = if names == Names::Indexed { checker.index() } else { Index::default() };
        let doubtful = match roots[..] {
            [_] => Vec::new(),
            _ if is_cut_short || checker.has_spent_a_budget() => roots.clone(),
            _ => checker.doubtful_files(test_findings),
        };
        (index, doubtful)
    });
    if roots.len() > 1 {
        doubtful.extend(imports.too_deep(&roots));
    }
    Together { checked, index, imports, doubtful }
}

impl Checker<'_> {
    /// Of those that run out without an error.
    fn has_spent_a_budget(&self) -> bool {
        // Suggestions run out for the first root by itself, if it has every file.
        self.flow.may_have_lost_warnings() || !self.may_suggest() && !self.is_one_program()
    }

    fn is_one_program(&self) -> bool {
        !self.program.distances.contains(&u32::MAX)
    }

    fn doubtful_files(&self, test_findings: &[Vec<Finding>]) -> Vec<FileId> {
        let mut files = Vec::new();
        // Two declarations of a leaf that disagree may never meet in one root's program.
        for (position, item) in self.items.iter().enumerate() {
            if item.first != position && (item.has_errors || self.items[item.first].has_errors) {
                files.push(item.syntax.span.file);
            }
        }
        // Such a leaf displaces a module's, also for the roots that never meet it.
        let yielding: Vec<&str> = self.files.iter().flat_map(|file| file.yielding_names).copied().collect();
        for Item { syntax, .. } in &self.items {
            let is_the_modules = !self.files[syntax.span.file as usize].yielding_names.is_empty();
            if is_leaf(syntax) && !is_the_modules && yielding.contains(&syntax.name.text.as_str()) {
                files.push(syntax.span.file);
            }
        }
        let is_one_program = self.is_one_program();
        let in_tests = test_findings.iter().flatten().map(|finding| (finding, true));
        for (finding, is_in_test) in self.findings.iter().map(|finding| (finding, false)).chain(in_tests) {
            let file = finding.span.file;
            let mut other_files = finding.related.iter().map(|(span, _)| span.file).filter(|&it| it != file);
            let is_doubtful = match finding.code {
                // A circle is reported where the checker happens to close it.
                Code::Limit | Code::Recursion => true,
                // Only the first call that brings about a clash is told of it.
                Code::CleanupClash | Code::HaltsEarly => {
                    (is_in_test || !is_one_program) && other_files.next().is_some()
                }
                // A leaf's first declaration may be in a file that this one never meets.
                _ => other_files.any(|other| !self.scope.view(file).sees(other)),
            };
            if is_doubtful {
                files.push(file);
            }
        }
        files
    }
}
