//! Tests that run the same nodes share their code, so that a large tree is not compiled for each.
//!
//! They may differ in constants, as `run patrol(1)` and `run patrol(2)` do. Those become variables.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;

use crate::base::arithmetic::Word;
use crate::front::ir::{Expr, ExprKind, Id, Node, Place, Program, StandIns, Test};

pub struct Group<'a> {
    /// It reads the constants that differ as variables, which are numbered after the program's own.
    pub run: Option<Node>,
    /// Each with its values of those.
    pub tests: Vec<(&'a Test, Vec<Word>)>,
}

pub fn groups<'a>(program: &Program, tests: &[&'a Test]) -> impl Iterator<Item = Group<'a>> {
    let mut by_shape: HashMap<String, Vec<(&Test, Vec<Word>)>> = HashMap::new();
    for &test in tests {
        let mut parts = Parts::default();
        if let Some(node) = &test.run {
            parts.node(node);
        }
        parts.stand_ins(&test.stand_ins);
        by_shape.entry(parts.shape).or_default().push((test, parts.constants));
    }
    by_shape.into_values().map(|tests| Group::new(program, tests))
}

impl<'a> Group<'a> {
    pub fn of_one(test: &'a Test) -> Group<'a> {
        Group { run: test.run.clone(), tests: vec![(test, Vec::new())] }
    }

    /// Each test comes with all its constants.
    fn new(program: &Program, mut tests: Vec<(&'a Test, Vec<Word>)>) -> Group<'a> {
        let (first, constants) = &tests[0];
        let differs = |place: usize| tests.iter().any(|(_, own)| own[place] != constants[place]);
        let (mut run, differing) =
            (first.run.clone(), Vec::from_iter((0..constants.len()).filter(|&it| differs(it))));
        let mut place = 0;
        if let Some(node) = &mut run {
            for_each_constant(node, &mut |constant| {
                if let Ok(variable) = differing.binary_search(&place) {
                    constant.kind =
                        ExprKind::Read(Place::Global(Id::new(program.variables.len() + variable)));
                }
                place += 1;
            });
        }
        for (_, constants) in &mut tests {
            *constants = differing.iter().map(|&place| constants[place]).collect();
        }
        Group { run, tests }
    }

    pub fn variables(&self) -> usize {
        self.tests[0].1.len()
    }
}

/// A node taken apart into its constants, and all the rest.
#[derive(Default)]
struct Parts {
    shape: String,
    constants: Vec<Word>,
}

impl Parts {
    fn node(&mut self, node: &Node) {
        _ = write!(self.shape, "{:?} {} {} ", node.kind, node.exprs.len(), node.children.len());
        for expr in &node.exprs {
            self.expr(expr);
        }
        for child in &node.children {
            self.node(child);
        }
    }

    fn stand_ins(&mut self, StandIns { trees, lets }: &StandIns) {
        let leaves = trees.values().chain(lets.values().flatten());
        _ = write!(self.shape, "{:?}", BTreeSet::from_iter(leaves.map(|leaf| leaf.index())));
    }

    fn expr(&mut self, expr: &Expr) {
        _ = write!(self.shape, "{:?} {} ", expr.ty, expr.operands.len());
        match as_variable(expr) {
            Some(value) => self.constants.push(value),
            None => _ = write!(self.shape, "{:?}", expr.kind),
        }
        self.shape.push(';');
        for operand in &expr.operands {
            self.expr(operand);
        }
    }
}

/// The value of a constant that a variable could hold.
fn as_variable(expr: &Expr) -> Option<Word> {
    expr.as_constant().filter(|_| !expr.ty.is_list())
}

/// In the order of [`Parts::constants`].
fn for_each_constant(node: &mut Node, visit: &mut impl FnMut(&mut Expr)) {
    let mut pending: Vec<&mut Expr> = node.exprs.iter_mut().rev().collect();
    while let Some(expr) = pending.pop() {
        if as_variable(expr).is_some() {
            visit(expr);
        }
        pending.extend(expr.operands.iter_mut().rev());
    }
    for child in &mut node.children {
        for_each_constant(child, visit);
    }
}
