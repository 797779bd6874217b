//! What `// allow(code)` comments do to warnings.

use crate::base::diagnostic::Finding;
use crate::front::load::File;

pub fn apply<'a>(lists: impl Iterator<Item = &'a mut Vec<Finding>>, files: &[File]) {
    let mut allowed: Vec<_> = files.iter().flat_map(|file| file.syntax.allowed.iter().copied()).collect();
    allowed.sort_unstable_by_key(|&(code, span)| (code, span.file, span.start, std::cmp::Reverse(span.end)));
    allowed.dedup_by(|inner, outer| inner.0 == outer.0 && outer.1.contains(inner.1));
    let stays = |finding: &Finding| {
        let key = (finding.code, finding.span.file, finding.span.start);
        let before = allowed.partition_point(|&(code, span)| (code, span.file, span.start) <= key);
        let is_allowed = allowed[..before]
            .last()
            .is_some_and(|&(code, span)| code == finding.code && span.contains(finding.span));
        finding.is_error() || !is_allowed
    };
    for list in lists {
        *list = list.drain(..).filter(stays).map(|finding| note_misspelt(finding, files)).collect();
    }
}

/// An unknown code is no mistake in itself, as it may be a later release's.
fn note_misspelt(finding: Finding, files: &[File]) -> Finding {
    let Some(file) = files.get(finding.span.file as usize).filter(|_| !finding.is_error()) else {
        return finding;
    };
    let misspelt = &file.syntax.misspelt_allows;
    let before = &misspelt[..misspelt.partition_point(|(_, reach)| reach.start <= finding.span.start)];
    let Some(&(comment, _)) = before.last().filter(|(_, reach)| reach.contains(finding.span)) else {
        return finding;
    };
    let label = format!("to allow this warning, write `allow({})`", finding.code.name());
    finding.also(comment, label)
}
