//! How large and deep things are once expanded, worked out without expanding them.
//!
//! A tree's size is its own part plus, for each `live` or `tree` parameter, so many copies of the
//! argument. One walk with a multiplier finds both.

use foldhash::HashMap;

use super::{Checker, error};
use crate::base::diagnostic::{Code, Finding};
use crate::base::fuzzy::{Input, Or};
use crate::base::limits;
use crate::base::source::Span;
use crate::base::words::thousands;
use crate::front::ir::{
    Expr, ExprKind, Id, Inference, Let, Local, Node, NodeKind, Place, Program, Role, Table, Tree, Type,
};

/// What a shape counts as in a centroid without `samples`. Raising it would lower a limit.
const STEPS_PER_WHOLE_SHAPE: usize = 200;

#[derive(Clone, Debug, Default)]
pub struct Measure {
    pub size: u64,
    /// Of the deepest expression.
    pub depth: u32,
    node_depth: u32,
    /// It reads an input, a top-level variable or the clock.
    pub varies: bool,
    pub calls_table: bool,
    /// The size of the largest table that it calls, and which that is.
    largest_table: Option<(u64, Id<Table>)>,
    pub has_errors: bool,
    /// It uses something that has no measure, so passing a limit is probably not news.
    is_partial: bool,
    /// For each of a tree's parameters, how its argument is expanded.
    arguments: Vec<Expansion>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Expansion {
    copies: u64,
    depth: u32,
}

/// What is past a limit, or has not been measured, is missing here and counts as an error.
#[derive(Default)]
pub struct Measures {
    lets: HashMap<Id<Let>, Measure>,
    tables: HashMap<Id<Table>, Measure>,
    trees: HashMap<Id<Tree>, Measure>,
}

impl Measures {
    /// Whether this part of an expression, its operands aside, can change from tick to tick.
    pub fn varies(&self, part: &Expr) -> bool {
        match part.kind {
            ExprKind::Now | ExprKind::Input(_) | ExprKind::Read(Place::Global(_)) => true,
            ExprKind::Let(id) => self.lets.get(&id).is_some_and(|measure| measure.varies),
            _ => false,
        }
    }

    pub fn calls_table(&self, part: &Expr) -> bool {
        match part.kind {
            ExprKind::Table(_) => true,
            ExprKind::Let(id) => self.lets.get(&id).is_some_and(|measure| measure.calls_table),
            _ => false,
        }
    }

    pub fn is_sound_tree(&self, tree: Id<Tree>) -> bool {
        self.trees.get(&tree).is_some_and(|measure| !measure.has_errors)
    }

    pub fn is_sound_table(&self, table: Id<Table>) -> bool {
        self.tables.contains_key(&table)
    }
}

impl Checker<'_> {
    /// Nothing if it is past a limit, which is reported. Outside a tree, any table can be called once.
    pub(super) fn measure_alone(&mut self, expr: &Expr) -> Option<Measure> {
        let measure = self.walk(&[], |walk| walk.expr(expr, 1, 0));
        let most = limits::EXPANDED_SIZE + measure.largest_table.map_or(0, |(size, _)| size);
        self.within_limits(measure, most, expr.span, "this expression")
    }

    /// Gives the value back, or an error if it is past a limit.
    pub(super) fn measure_let(&mut self, id: Id<Let>, value: Expr) -> Expr {
        // A definition can be tried twice.
        self.measures.lets.remove(&id);
        let Some(measure) = self.measure_alone(&value) else { return error(value.span) };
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
        if let Inference::Centroid { scale, samples, aggregate, .. } = table.inference {
            let terms = self.program.scales[scale].terms.len();
            let shapes =
                if aggregate == Or::Max { terms.min(table.outcomes.len()) } else { table.outcomes.len() };
            measure.size += (samples.unwrap_or(STEPS_PER_WHOLE_SHAPE) * shapes) as u64;
        }
        if !measure.has_errors {
            // An outcome is evaluated on its own, so it adds nothing to the depth of a call.
            let largest_table = Some((measure.size, id));
            self.measures
                .tables
                .insert(id, Measure { depth: 0, calls_table: true, largest_table, ..measure });
        }
    }

    /// The trees that it calls must have been measured.
    pub(super) fn measure_tree(&mut self, id: Id<Tree>) {
        let tree = &self.program.trees[id];
        let measure = self.walk(tree.parameters(), |walk| {
            tree.initial_values.iter().for_each(|value| walk.expr(value, 1, 0));
            walk.node(&tree.body, 1, 0);
        });
        if let Some(measure) =
            self.within_limits(measure, limits::EXPANDED_SIZE, tree.name.span, &format!("`{}`", tree.name))
        {
            self.measures.trees.insert(id, measure);
        }
    }

    /// Whether it is sound and within the limits.
    pub(super) fn measure_test(&mut self, node: &Node) -> bool {
        let measure = self.walk(&[], |walk| walk.node(node, 1, 0));
        self.within_limits(measure, limits::EXPANDED_SIZE, node.span, "what this test runs")
            .is_some_and(|measure| !measure.has_errors)
    }

    /// Catches too many variables even where no entry is compiled. Each takes at least one word.
    pub(super) fn check_variable_space(&mut self) {
        if let Some((_, extra)) = self.program.variables.iter().nth(limits::STATE_BYTES / 8) {
            self.findings.push(limits::too_much_state(extra.name.span));
        }
    }

    fn walk(&self, parameters: &[Local], visit: impl FnOnce(&mut Walk)) -> Measure {
        let total = Measure { arguments: vec![Expansion::default(); parameters.len()], ..Measure::default() };
        let mut walk = Walk { program: &self.program, measures: &self.measures, parameters, total };
        visit(&mut walk);
        walk.total
    }

    fn within_limits(&mut self, measure: Measure, most: u64, span: Span, what: &str) -> Option<Measure> {
        let (message, help) = if measure.node_depth as usize > limits::NESTING {
            (
                format!("{what} nests nodes more than {} levels deep", limits::NESTING),
                "each call of a tree is a level too; flatten it".to_owned(),
            )
        } else if measure.depth as usize > limits::NESTING {
            let help = "parentheses, calls, `let`, `const` and `live` arguments each add a level; flatten it";
            (format!("{what} nests more than {} levels deep", limits::NESTING), help.to_owned())
        } else if measure.size > most {
            let message =
                format!("{what} expands to more than {} nodes and terms", thousands(limits::EXPANDED_SIZE));
            (message, self.how_to_shrink(&measure))
        } else {
            self.program.depth = self.program.depth.max((measure.node_depth + measure.depth) as usize);
            return Some(measure);
        };
        if !measure.is_partial {
            self.report(Finding::new(Code::Limit, span, message).help(help));
        }
        None
    }

    fn how_to_shrink(&self, measure: &Measure) -> String {
        // A lesser table is not the cause, however often it is called.
        let Some((size, id)) = measure.largest_table.filter(|&(size, _)| size > limits::EXPANDED_SIZE / 10)
        else {
            return "every use of a tree, a `let` or a `live` argument is a copy of it; keep a shared value in a `var`"
                .to_owned();
        };
        let table = &self.program.tables[id];
        let cure = match table.inference {
            Inference::Centroid { samples: Some(_), .. } => "lower its `samples`, or leave them out",
            _ => "give it fewer rules",
        };
        format!("each call of `{}` counts as {}: {cure}", table.name, thousands(size))
    }
}

struct Walk<'a> {
    program: &'a Program,
    measures: &'a Measures,
    parameters: &'a [Local],
    total: Measure,
}

impl Walk<'_> {
    /// `depth` is the number of levels around the node.
    #[deny(clippy::wildcard_enum_match_arm)]
    fn node(&mut self, node: &Node, copies: u64, depth: u32) {
        let is_body = matches!(node.kind, NodeKind::Body);
        self.add(copies, u64::from(!is_body));
        match node.kind {
            NodeKind::Call(tree) => return self.call(tree, node, copies, depth + 1),
            NodeKind::Parameter(parameter) => self.expand_argument(parameter, copies, depth),
            NodeKind::Error => self.total.has_errors = true,
            // A tick runs each part of these at most once.
            NodeKind::Body
            | NodeKind::Action(_)
            | NodeKind::Scope(..)
            | NodeKind::Condition
            | NodeKind::Assign(_)
            | NodeKind::Succeed
            | NodeKind::Fail
            | NodeKind::Wait
            | NodeKind::WaitUntil
            | NodeKind::Composite(_)
            | NodeKind::Parallel(_)
            | NodeKind::Race
            | NodeKind::Utility
            | NodeKind::Random
            | NodeKind::Choice(_)
            | NodeKind::Match(_)
            | NodeKind::Decorator(_)
            | NodeKind::Finally => {}
        }
        let depth = depth + u32::from(!is_body && !node.children.is_empty());
        self.total.node_depth = self.total.node_depth.max(depth);
        node.exprs.iter().for_each(|expr| self.expr(expr, copies, 0));
        node.children.iter().for_each(|child| self.node(child, copies, depth));
    }

    fn call(&mut self, tree: Id<Tree>, node: &Node, copies: u64, depth: u32) {
        let Some(callee) = self.measures.trees.get(&tree) else { return self.include_unmeasured() };
        self.include(callee, copies, 0);
        self.total.node_depth = self.total.node_depth.max(depth + callee.node_depth);
        let (mut exprs, mut blocks) = (node.exprs.iter(), node.children.iter());
        for (parameter, expansion) in self.program.trees[tree].parameters().iter().zip(&callee.arguments) {
            let all_copies = copies.saturating_mul(expansion.copies);
            match (parameter.ty, parameter.role) {
                (Type::Tree, _) => {
                    blocks.next().map(|block| self.node(block, all_copies, depth + expansion.depth))
                }
                (_, Role::Live) => exprs.next().map(|expr| self.expr(expr, all_copies, expansion.depth)),
                _ => exprs.next().map(|expr| self.expr(expr, copies, 0)),
            };
        }
    }

    /// `base` is the number of levels around the expression that this is a part of.
    fn expr(&mut self, expr: &Expr, copies: u64, base: u32) {
        let level = base + expr.level;
        // Operators add no terms of their own: `a + b` has two.
        self.add(copies, u64::from(expr.operands.len() < 2));
        self.total.depth = self.total.depth.max(level);
        self.total.varies |= self.measures.varies(expr);
        let called = match expr.kind {
            ExprKind::Let(id) => Some((self.measures.lets.get(&id), level + 1)),
            ExprKind::Table(id) => Some((self.measures.tables.get(&id), level)),
            ExprKind::Error => return self.total.has_errors = true,
            ExprKind::Read(Place::Local(local))
                if self.parameters.get(local).is_some_and(|p| p.role == Role::Live) =>
            {
                return self.expand_argument(local, copies, level + 1);
            }
            _ => None,
        };
        match called {
            Some((Some(measure), level)) => self.include(measure, copies, level),
            Some((None, _)) => self.include_unmeasured(),
            None => {}
        }
        expr.operands.iter().for_each(|operand| self.expr(operand, copies, base));
    }

    fn expand_argument(&mut self, parameter: usize, copies: u64, depth: u32) {
        let expansion = &mut self.total.arguments[parameter];
        expansion.copies = expansion.copies.saturating_add(copies);
        expansion.depth = expansion.depth.max(depth);
    }

    fn include(&mut self, part: &Measure, copies: u64, level: u32) {
        self.add(copies, part.size);
        self.total.depth = self.total.depth.max(level + part.depth);
        self.total.calls_table |= part.calls_table;
        if let Some((size, _)) = part.largest_table
            && self.total.largest_table.is_none_or(|(largest, _)| size > largest)
        {
            self.total.largest_table = part.largest_table;
        }
        self.total.has_errors |= part.has_errors;
        self.total.is_partial |= part.is_partial;
    }

    fn include_unmeasured(&mut self) {
        (self.total.has_errors, self.total.is_partial) = (true, true);
    }

    fn add(&mut self, copies: u64, size: u64) {
        self.total.size = self.total.size.saturating_add(copies.saturating_mul(size));
    }
}
