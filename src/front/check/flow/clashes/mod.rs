//! `halts-early` and `cleanup-clash`: one branch assigns a variable that the cleanup of another uses.
//!
//! Which variables are the same depends on arguments, so calls are walked as if they were written out.

mod effects;
mod judge;
mod walk;

use foldhash::{HashMap, HashSet};

use super::Flow;
use super::rivalry::Rivalry;
use crate::base::source::Span;
use crate::front::ir::{Id, Let, Local, Node, NodeKind, Tree};

/// What has been learned of the trees so far.
#[derive(Default)]
pub struct KnownClashes {
    contents: HashMap<Id<Tree>, Contents>,
    globals_read_by: HashMap<Id<Let>, HashSet<usize>>,
    /// Branches that clash whatever their tree is given.
    branches: HashSet<Span>,
    /// A branch, an assignment and a cleanup.
    reported: HashSet<[Span; 3]>,
    pub spent: usize,
}

/// Most trees lack one or the other, and need no walk.
#[derive(Clone, Copy, Default)]
struct Contents {
    cleanup: bool,
    rivalry: bool,
}

impl Flow<'_> {
    /// `tree` is nothing for a test's node.
    pub(super) fn clashes(&mut self, tree: Option<Id<Tree>>, body: &Node, locals: &[Local]) {
        let known = &mut self.known.clashes;
        let mut contents = Contents::default();
        known.note_contents(body, &mut contents);
        known.contents.extend(tree.map(|tree| (tree, contents)));
        if contents.cleanup && contents.rivalry {
            walk::tree(self.program, known, self.findings, body, locals);
        }
    }
}

impl KnownClashes {
    fn note_contents(&self, node: &Node, contents: &mut Contents) {
        let own = if let NodeKind::Call(tree) = node.kind {
            self.contents.get(&tree).copied().unwrap_or_default()
        } else {
            Contents {
                cleanup: matches!(node.kind, NodeKind::Finally { .. }),
                rivalry: Rivalry::of(node).is_some(),
            }
        };
        contents.cleanup |= own.cleanup;
        contents.rivalry |= own.rivalry;
        for child in &node.children {
            self.note_contents(child, contents);
        }
    }
}
