//! How large and deep things are once expanded, worked out without expanding them.
//!
//! A tree's size is its own part plus, for each `live` or `tree` parameter, so many copies of the
//! argument. One walk with a multiplier finds both. A loop over a literal list is a multiplier too, so
//! whatever takes a list is measured once for each length that it is given.

mod slow_cleanups;
mod walk;

use std::cell::{Cell, RefCell};

use foldhash::HashMap;
use slow_cleanups::SlowCleanups;
use walk::{Callee, Extent, Walk};

use super::{Checker, error};
use crate::base::diagnostic::{Code, Finding};
use crate::base::fuzzy::{Aggregate, Input};
use crate::base::limits;
use crate::base::source::Span;
use crate::base::words::thousands;
use crate::front::ir::{Expr, ExprKind, Id, Inference, Let, Local, Node, Place, Table, Tree};

/// What a shape counts as in a centroid without `samples`. Raising it would lower a limit.
const STEPS_PER_WHOLE_SHAPE: usize = 200;

#[derive(Clone, Debug, Default)]
pub struct Measure {
    pub size: u64,
    /// Of the deepest expression.
    pub depth: u32,
    node_depth: u32,
    /// How many loops over the host's lists are inside one another, and the innermost of them.
    loops: (u32, Span),
    slow_cleanups: SlowCleanups,
    /// Of a `let` that is a list.
    extent: Extent,
    /// It reads an input, an event, a top-level variable or the clock.
    pub varies: bool,
    /// `degree` does not count, so that an outcome can use it.
    pub calls_table: bool,
    /// The size of the largest table that it calls, and which that is.
    largest_table: Option<(u64, Id<Table>)>,
    /// Something in it is counted for each of several rounds.
    has_rounds: bool,
    pub has_errors: bool,
    /// It uses something that has no measure, so passing a limit is probably not news.
    is_partial: bool,
    /// For each parameter, how its argument is expanded.
    arguments: Vec<Expansion>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Expansion {
    copies: u64,
    depth: u32,
    loops: u32,
    /// The head of a slow cleanup in which it is used.
    slow_cleanup: Option<Span>,
}

/// What is past a limit, or has not been measured, is missing here and counts as an error.
#[derive(Default)]
pub struct Measures {
    lets: HashMap<Id<Let>, Measure>,
    tables: HashMap<Id<Table>, Measure>,
    trees: HashMap<Id<Tree>, Measure>,
    /// With the extent of each list argument.
    given_lists: RefCell<HashMap<(Callee, Vec<Extent>), Measure>>,
    /// The nodes and terms that have been walked for those.
    spent_on_lists: Cell<u64>,
}

impl Measures {
    /// Whether this part of an expression, its operands aside, can change from tick to tick.
    pub fn varies(&self, part: &Expr) -> bool {
        match part.kind {
            ExprKind::Now | ExprKind::Input(_) | ExprKind::Waiting(_) | ExprKind::Read(Place::Global(_)) => {
                true
            }
            ExprKind::Let(id) => self.lets.get(&id).is_some_and(|measure| measure.varies),
            _ => false,
        }
    }

    pub fn calls_table(&self, part: &Expr) -> bool {
        match part.kind {
            ExprKind::Table(id) => self.tables.get(&id).is_none_or(|measure| measure.calls_table),
            ExprKind::Let(id) => self.lets.get(&id).is_some_and(|measure| measure.calls_table),
            _ => false,
        }
    }

    pub fn is_sound_tree(&self, tree: Id<Tree>) -> bool {
        self.trees.get(&tree).is_some_and(|measure| !measure.has_errors)
    }

    pub fn has_slow_cleanup(&self, tree: Id<Tree>) -> bool {
        self.trees.get(&tree).is_some_and(|measure| measure.slow_cleanups.any().is_some())
    }

    pub fn is_sound_table(&self, table: Id<Table>) -> bool {
        self.tables.contains_key(&table)
    }
}

impl Checker<'_> {
    /// Nothing if it is past a limit, which is reported. Outside a tree, any table can be called once.
    pub(super) fn measure_alone(&mut self, expr: &Expr) -> Option<Measure> {
        self.measure_expr(expr, &[])
    }

    fn measure_expr(&mut self, expr: &Expr, parameters: &[Local]) -> Option<Measure> {
        let measure = self.walk(parameters, |walk| walk.value(expr));
        let most = limits::EXPANDED_SIZE + measure.largest_table.map_or(0, |(size, _)| size);
        self.within_limits(measure, most, expr.span, "this expression")
    }

    /// Gives the value back, or an error if it is past a limit.
    pub(super) fn measure_let(&mut self, id: Id<Let>, value: Expr) -> Expr {
        // A definition can be tried twice.
        self.measures.lets.remove(&id);
        let parameters = self.program.lets[id].parameters.clone();
        let Some(measure) = self.measure_expr(&value, &parameters) else { return error(value.span) };
        self.measures.lets.insert(id, measure);
        value
    }

    /// The table must be free of mistakes.
    pub(super) fn measure_table(&mut self, id: Id<Table>) {
        let table = &self.program.tables[id];
        let mut measure = self
            .walk(&[], |walk| table.outcomes.iter().chain(&table.otherwise).for_each(|e| walk.expr(e, 1, 0)));
        let terms =
            |input: &Input| if let Input::Scale(scale) = input { scale.terms.len() as u64 } else { 1 };
        measure.size += table.rule_base.inputs.iter().map(terms).sum::<u64>();
        measure.size += table.rule_base.rules.iter().map(|rule| rule.condition.size()).sum::<u64>();
        if let Inference::Shapes { scale, samples, method } = table.inference {
            let (terms, whole) = (table.conclusions.len(), &self.program.scales[scale].shapes.terms);
            // Each bend of one shape begins a stretch for all the others.
            let bends: usize = whole.iter().map(|shape| shape.corners().len().saturating_sub(4)).sum();
            let shapes = if method.aggregate == Aggregate::Max {
                terms.min(table.outcomes.len())
            } else {
                table.outcomes.len()
            };
            measure.size += (samples.unwrap_or(STEPS_PER_WHOLE_SHAPE + bends) * shapes) as u64;
        }
        if !measure.has_errors {
            // An outcome is evaluated on its own, so it adds nothing to the depth of a call.
            let largest_table = Some((measure.size, id));
            let calls_table = table.inference != Inference::Degree;
            self.measures.tables.insert(id, Measure { depth: 0, calls_table, largest_table, ..measure });
        }
    }

    /// The trees that it calls must have been measured.
    pub(super) fn measure_tree(&mut self, id: Id<Tree>) {
        let tree = &self.program.trees[id];
        let measure = self.walk(tree.parameters(), |walk| walk.tree(tree));
        if let Some(measure) =
            self.within_limits(measure, limits::EXPANDED_SIZE, tree.name.span, &format!("`{}`", tree.name))
        {
            self.measures.trees.insert(id, measure);
        }
    }

    /// The work of a tick with lists of the host that are so long, if it is sound and within the limits.
    pub(super) fn measure_test(&mut self, node: &Node, longest_list: u64) -> Option<u64> {
        let measure = self.walk(&[], |walk| walk.node(node, 1, 0));
        let what = if self.frame.in_proof { "what this block runs" } else { "what this test runs" };
        let measure = self.within_limits(measure, limits::EXPANDED_SIZE, node.span, what)?;
        (!measure.has_errors)
            .then_some(measure.size.saturating_mul(longest_list.saturating_pow(measure.loops.0)))
    }

    /// Catches too many variables even where no entry is compiled. Each takes at least one word.
    pub(super) fn check_variable_space(&mut self) {
        if let Some((_, extra)) = self.program.variables.iter().nth(limits::STATE_BYTES / 8) {
            self.findings.push(limits::too_much_state(extra.name.span));
        }
    }

    fn walk(&self, parameters: &[Local], visit: impl FnOnce(&mut Walk)) -> Measure {
        let mut walk = Walk::new(&self.program, &self.measures, parameters);
        visit(&mut walk);
        walk.total
    }

    fn within_limits(&mut self, measure: Measure, most: u64, span: Span, what: &str) -> Option<Measure> {
        if let Some(finding) = measure.slow_cleanups.nested() {
            self.report(finding);
            return None;
        }
        let (message, help) = if measure.node_depth as usize > limits::NESTING {
            (
                format!("{what} nests nodes more than {} levels deep", limits::NESTING),
                "each call of a tree is a level too; flatten it".to_owned(),
            )
        } else if measure.depth as usize > limits::NESTING {
            let help = "parentheses, calls, `let`, `const` and `live` arguments each add a level; flatten it";
            (format!("{what} nests more than {} levels deep", limits::NESTING), help.to_owned())
        } else if measure.loops.0 > limits::LIST_NESTING {
            let message = format!(
                "{what} nests `for` and `best` more than {} deep over the host's lists",
                limits::LIST_NESTING
            );
            (message, "those in the trees and `let`s that it calls count too; choose one element first, and keep it in a `var`".to_owned())
        } else if measure.size > most {
            let message =
                format!("{what} expands to more than {} nodes and terms", thousands(limits::EXPANDED_SIZE));
            (message, self.how_to_shrink(&measure))
        } else {
            self.program.depth = self.program.depth.max((measure.node_depth + measure.depth) as usize);
            return Some(measure);
        };
        if !measure.is_partial {
            let mut finding = Finding::new(Code::Limit, span, message).help(help);
            if let (depth, innermost) = measure.loops
                && depth > limits::LIST_NESTING
            {
                finding = finding.also(innermost, "the innermost goes through this");
            }
            self.report(finding);
        }
        None
    }

    fn how_to_shrink(&self, measure: &Measure) -> String {
        // A lesser table is not the cause, however often it is called.
        let Some((size, id)) = measure.largest_table.filter(|&(size, _)| size > limits::EXPANDED_SIZE / 10)
        else {
            let mut help =
                "every use of a tree, a `let` or a `live` argument is a copy of it; keep a shared value in a `var`".to_owned();
            if measure.has_rounds {
                help += ".\nSo is every round of an `eager` loop with a constant count, and of a `for` or `best` over a literal list";
            }
            return help;
        };
        let table = &self.program.tables[id];
        let cure = match table.inference {
            Inference::Shapes { samples: Some(_), .. } => "lower its `samples`, or leave them out",
            _ => "give it fewer rules",
        };
        format!("each call of `{}` counts as {}: {cure}", table.title(), thousands(size))
    }
}
