//! Which trees are imported: the entry, all that it reaches, and the others of its files that can be.

use std::collections::{HashMap, HashSet};

use indexmap::IndexSet;

use super::read::{Project, TreeId, read_tree};
use super::tree::{Node, Tree};
use crate::base::diagnostic::{Code, Finding};
use crate::base::source::Span;
use crate::base::words::{all_of, excerpt};
use crate::tools::import::notes::cannot_import;

pub const ENTRY: usize = 0;

/// Each pass may find errors of its own. After so many attempts, all that the entry does not use is left out.
const RETREATS: usize = 8;

pub struct Forest {
    /// The entry, then those that it reaches, then the others.
    pub trees: Vec<Tree>,
    reached: usize,
    /// What was found in reading each.
    pub findings: Vec<Vec<Finding>>,
    /// Each tree's text, in order.
    extents: Vec<(Span, usize)>,
    /// The entry, and the others of the named file and its includes.
    own: Vec<usize>,
    callers: Vec<Vec<usize>>,
    is_left_out: Vec<bool>,
    /// How often errors have led to that.
    retreats: usize,
    /// One for each tree that is left out.
    pub omissions: Vec<Finding>,
}

impl Forest {
    pub fn read(project: &mut Project, entry: Option<&str>) -> Result<Forest, Finding> {
        let mut ids = IndexSet::from([find_entry(project, entry)?]);
        let (mut trees, mut findings) = (Vec::new(), Vec::new());
        let mut read_waiting = |project: &mut Project, ids: &mut IndexSet<TreeId>| {
            while let Some(&id) = ids.get_index(trees.len()) {
                let mut found = Vec::new();
                trees.push(read_tree(project, id, &mut |id| ids.insert_full(id).0, &mut found));
                findings.push(found);
            }
        };
        read_waiting(project, &mut ids);
        let reached = ids.len();
        let own =
            [ENTRY].into_iter().chain(project.own_trees.iter().map(|&id| ids.insert_full(id).0)).collect();
        read_waiting(project, &mut ids);

        let mut extents: Vec<_> =
            ids.iter().enumerate().map(|(tree, &id)| (project.element(id).extent, tree)).collect();
        extents.sort();
        let mut callers = vec![Vec::new(); trees.len()];
        for (caller, tree) in trees.iter().enumerate() {
            tree.root.all().filter_map(Node::subtree).for_each(|callee| callers[callee].push(caller));
        }
        let is_left_out = vec![false; trees.len()];
        let mut forest = Forest {
            trees,
            reached,
            findings,
            extents,
            own,
            callers,
            is_left_out,
            retreats: 0,
            omissions: Vec::new(),
        };
        forest.warn_of_repeats();
        for caller in forest.callers[ENTRY].clone().into_iter().filter(|&caller| caller >= reached) {
            forest.leave_out(caller, &cannot_import(forest.trees[caller].span, "it uses the entry"));
        }
        Ok(forest)
    }

    fn warn_of_repeats(&mut self) {
        let mut first = HashMap::new();
        for &tree in &self.own {
            let Tree { id, span, .. } = &self.trees[tree];
            let (used, used_span) = *first.entry(id).or_insert((tree, *span));
            if used != tree {
                let message = format!(
                    "two trees are called `{}`; as in the library, only one of them is used",
                    excerpt(id)
                );
                self.findings[tree]
                    .push(Finding::new(Code::Guessed, *span, message).also(used_span, "the other"));
            }
        }
    }

    /// Those that are not left out, each before all that it uses.
    pub fn order(&self) -> Result<Vec<usize>, Vec<Finding>> {
        let calls =
            |tree: usize| self.trees[tree].root.all().filter_map(|node| Some((node.subtree()?, node.span)));
        let (mut is_open, mut is_done) = (vec![false; self.trees.len()], self.is_left_out.clone());
        let (mut finished, mut errors) = (Vec::new(), Vec::new());
        // The entry comes last, so that it stands first.
        for &root in self.own.iter().rev() {
            let mut route = Vec::new();
            let mut next = Some((root, Span::default()));
            loop {
                match next {
                    Some((tree, _)) if is_done[tree] => {}
                    Some((tree, call)) if std::mem::replace(&mut is_open[tree], true) => {
                        let message =
                            format!("`{}` uses itself, by way of this", excerpt(&self.trees[tree].id));
                        errors.push(
                            Finding::new(Code::Recursion, call, message)
                                .also(self.trees[tree].span, "the tree"),
                        );
                    }
                    Some((tree, _)) => route.push((tree, calls(tree))),
                    None => {
                        finished.extend(route.pop().map(|(tree, _)| tree));
                        is_done[finished[finished.len() - 1]] = true;
                    }
                }
                let Some((_, calls)) = route.last_mut() else { break };
                next = calls.next();
            }
        }
        finished.reverse();
        if errors.is_empty() { Ok(finished) } else { Err(errors) }
    }

    /// Leaves out trees that the entry does not reach, so that the errors may go away. If they cannot, gives them back.
    pub fn avoid(&mut self, mut errors: Vec<Finding>) -> Result<(), Vec<Finding>> {
        let is_avoidable = |tree: &usize| *tree >= self.reached && !self.is_left_out[*tree];
        let holders: Vec<Option<usize>> = errors.iter().map(|error| self.tree_at(error.span)).collect();
        let mut culprits: Vec<(usize, &Finding)> = holders
            .iter()
            .zip(&errors)
            .filter_map(|(tree, error)| Some((tree.filter(is_avoidable)?, error)))
            .collect();
        self.retreats += 1;
        if culprits.is_empty() || self.retreats > RETREATS {
            culprits = (0..self.trees.len()).filter(is_avoidable).map(|tree| (tree, &errors[0])).collect();
        }
        if culprits.is_empty() || holders.iter().flatten().any(|&tree| tree < self.reached) {
            errors.retain(|error| self.tree_at(error.span).is_none_or(|tree| tree < self.reached));
            return Err(errors);
        }
        culprits.into_iter().for_each(|(tree, error)| self.leave_out(tree, error));
        Ok(())
    }

    fn tree_at(&self, span: Span) -> Option<usize> {
        let later = self
            .extents
            .partition_point(|(extent, _)| (extent.file, extent.start) <= (span.file, span.start));
        self.extents[..later].last().filter(|(extent, _)| extent.contains(span)).map(|&(_, tree)| tree)
    }

    /// With all that use it.
    fn leave_out(&mut self, tree: usize, cause: &Finding) {
        let mut waiting = vec![(tree, cause.clone())];
        while let Some((tree, mut cause)) = waiting.pop() {
            if std::mem::replace(&mut self.is_left_out[tree], true) {
                continue;
            }
            let id = excerpt(&self.trees[tree].id);
            let used =
                |&caller: &usize| (caller, cannot_import(self.trees[caller].span, format!("it uses `{id}`")));
            waiting.extend(self.callers[tree].iter().map(used));
            let message = format!("`{id}`, which the entry does not use, is left out: {}", cause.message);
            cause = cause.help.iter().fold(Finding::new(Code::NotExact, cause.span, message), Finding::help);
            self.omissions.push(cause);
        }
    }
}

fn find_entry(project: &mut Project, asked: Option<&str>) -> Result<TreeId, Finding> {
    let file = project.document(0);
    let stated = file.root.attribute("main_tree_to_execute").filter(|it| !it.value.is_empty());
    let named = asked.map(|id| (id, file.root.span)).or(stated.map(|it| (it.value.as_str(), it.span)));
    if let Some((id, span)) = named {
        return project.find_tree(id, 0)?.ok_or_else(|| {
            let finding = cannot_import(
                span,
                format!("the entry is to be `{}`, but there is no such tree", excerpt(id)),
            );
            finding
                .help(project.suggest_tree(id).unwrap_or_else(|| choices(project.own_tree_ids().collect())))
        });
    }
    // A project's own file has only includes.
    let mut trees = project.own_trees.clone();
    if trees.iter().any(|tree| tree.document == 0) {
        trees.retain(|tree| tree.document == 0);
    }
    let calls =
        trees.iter().flat_map(|&tree| project.element(tree).all()).filter(|it| it.name.starts_with("Sub"));
    let used: HashSet<&str> = calls.filter_map(|call| call.value("ID")).collect();
    let id = |tree: TreeId| project.element(tree).value("ID").unwrap_or_default();
    let unused: Vec<TreeId> = trees.iter().copied().filter(|&tree| !used.contains(id(tree))).collect();
    match (&unused[..], &trees[..]) {
        // With none unused they use each other in a circle, which is found later.
        ([entry], _) | ([], [entry, ..]) => Ok(*entry),
        ([], []) => Err(cannot_import(file.root.span, "there is no `BehaviorTree` in this file")
            .help(choices(Vec::new()))),
        _ => Err(cannot_import(file.root.span, "this file does not say which of its trees is the entry")
            .help(choices(unused.into_iter().map(id).collect()))),
    }
}

fn choices(ids: Vec<&str>) -> String {
    match ids.is_empty() {
        true => "import the file that holds the tree, and name any file of models with `--with`".to_owned(),
        false => format!("choose with `--entry`, among {}", all_of(ids.into_iter().map(excerpt))),
    }
}
