//! BehaviorTree.CPP's XML, with Groot's models and Nav2's nodes.
//!
//! `read` gives a `tree` for each of theirs, and `forest` settles which are wanted. `survey`, `leaves`, `keys` and
//! `types` each find out one thing about them, and `write` makes drafts of that. Our own checker has the last word.

mod evidence;
mod forest;
mod keys;
mod leaves;
mod output;
mod read;
mod survey;
mod tree;
mod ty;
mod types;
mod write;

use std::sync::Arc;

use forest::Forest;
use keys::Keys;
use output::Output;
use read::Project;
use types::Types;
use write::Plan;

use super::{Imported, Request};
use crate::base::diagnostic::{Code, Diagnostics, Finding};
use crate::base::limits;
use crate::base::stack::with_stack_for;
use crate::base::words::thousands;

pub fn import(request: &Request, bytes: &[u8]) -> Imported {
    let mut project = Project::new(request);
    let levels = limits::NESTING + read::SIGNS;
    let (text, leaves, findings) = match with_stack_for(levels, || translate(request, &mut project, bytes)) {
        Ok((text, leaves, warnings)) => (Some(text), leaves, warnings),
        Err(errors) => (None, None, errors),
    };
    Imported { text, leaves, diagnostics: Diagnostics::new(findings, &Arc::new(project.sources)) }
}

/// The program, the declarations if they are new or have grown, and the warnings.
type Translation = (String, Option<super::Leaves>, Vec<Finding>);

fn translate(request: &Request, project: &mut Project, bytes: &[u8]) -> Result<Translation, Vec<Finding>> {
    let output = Output::new(request);
    project.open(bytes, output.existing_leaves()).map_err(|error| vec![error])?;
    let mut forest = Forest::read(project, request.entry).map_err(|error| vec![error])?;
    let errors: Vec<Finding> = forest.findings.iter().flatten().filter(|it| it.is_error()).cloned().collect();
    if !errors.is_empty() {
        forest.avoid(errors)?;
    }
    loop {
        match attempt(&output, project, &mut forest) {
            Err(errors) => forest.avoid(errors)?,
            done => return done,
        }
    }
}

/// With the trees that are not left out so far.
fn attempt(output: &Output, project: &mut Project, forest: &mut Forest) -> Result<Translation, Vec<Finding>> {
    let order = forest.order()?;
    survey::survey(&mut forest.trees, &order);
    let trees = &forest.trees;
    let leaves = leaves::gather(trees, &order, project)?;
    let keys =
        Keys::find(trees, &order, &leaves, &project.declared, limits::EXPANDED_SIZE).ok_or_else(|| {
            let message =
                format!("subtrees pass on more than {} keys in all", thousands(limits::EXPANDED_SIZE));
            vec![Finding::new(Code::Limit, trees[forest::ENTRY].span, message)]
        })?;
    let crowded = order.iter().filter(|&&tree| keys.parameters(tree).count() > limits::PARAMETERS);
    let errors: Vec<Finding> =
        crowded.map(|&tree| leaves::too_many_ports(&trees[tree].id, trees[tree].span)).collect();
    if !errors.is_empty() {
        return Err(errors);
    }
    let types = Types::infer(trees, &order, &keys, &leaves, &project.declared);
    let plan = Plan {
        trees,
        order: &order,
        leaves: &leaves,
        keys: &keys,
        types: &types,
        declared: &project.declared,
    };
    let mut written = write::write(&plan, |has_declarations| output.imports(project, has_declarations));
    written.findings.extend(order.iter().flat_map(|&tree| &forest.findings[tree]).cloned());
    output.finish(written, project, &forest.omissions)
}
