//! Lowers an expression that needs no agent to a [`Formula`]: a constant, or a rule's outcome.

use foldhash::HashMap;

use super::{Expr, ExprKind, Place, Program, Step, Type};
use crate::base::arithmetic::{Binary, Comparison, Word};
use crate::base::fuzzy::{Formula, FormulaStep};

impl Program {
    /// `expr` must be free of mistakes, be no list, and read nothing but its `parameters`.
    pub fn formula(&self, expr: &Expr, parameters: usize) -> Formula {
        let mut lowering = Lowering {
            program: self,
            formula: Formula { steps: Vec::new(), height: parameters },
            top: parameters,
            bindings: (0..parameters).map(Binding::Stacked).collect(),
            bound: HashMap::default(),
        };
        self.with_stack(|| lowering.push(expr, 0));
        lowering.formula
    }
}

/// Where the bindings of a `let`'s parameters start.
type Frame = usize;

#[derive(Clone, Copy)]
enum Binding<'a> {
    Stacked(usize),
    List(&'a Expr, Frame),
}

/// What is asked of a list. A formula has no loops and no lists, so each is written out.
#[derive(Clone, Copy)]
enum Query<'a> {
    Count,
    /// With the index at this position.
    Element(usize),
    /// A `best`, and its frame.
    Best(&'a Expr, Frame),
}

struct Lowering<'a> {
    program: &'a Program,
    formula: Formula,
    top: usize,
    /// A stack of frames.
    bindings: Vec<Binding<'a>>,
    /// The position of the element that each `best` is looking at.
    bound: HashMap<usize, usize>,
}

impl<'a> Lowering<'a> {
    /// Leaves the value on the stack.
    fn push(&mut self, expr: &'a Expr, frame: Frame) {
        let (start, operands) = (self.top, &expr.operands);
        match &expr.kind {
            ExprKind::Constant(value) => self.step(FormulaStep::Constant(*value), start),
            ExprKind::Read(Place::Local(local)) => match self.bindings[frame + local] {
                Binding::Stacked(position) => self.step(FormulaStep::Copy(position), start),
                Binding::List(..) => unreachable!("a list is only asked about"),
            },
            ExprKind::Bound(name) => self.step(FormulaStep::Copy(self.bound[name]), start),
            ExprKind::Let(id) => {
                let body = &self.program.lets[*id].value;
                self.call(operands, frame, |it, inner| it.push(body, inner));
            }
            ExprKind::Count => self.ask(&operands[0], frame, Query::Count),
            ExprKind::Index => {
                self.push(&operands[1], frame);
                self.ask(&operands[0], frame, Query::Element(start));
                self.step(FormulaStep::Squeeze(1), start);
            }
            ExprKind::Best(_) => self.ask(&operands[0], frame, Query::Best(expr, frame)),
            ExprKind::Table(table) => {
                self.push_all(operands, frame);
                self.step(FormulaStep::Infer(self.program.engine(*table).clone()), start);
            }
            ExprKind::Chain(steps) => self.chain(steps.iter().copied(), operands, frame),
            ExprKind::All => {
                self.chain(operands[1..].iter().map(|_| Step::Binary(Binary::MinInt)), operands, frame)
            }
            ExprKind::Any => {
                self.chain(operands[1..].iter().map(|_| Step::Binary(Binary::MaxInt)), operands, frame)
            }
            ExprKind::Compare(comparison) => {
                self.push_all(operands, frame);
                self.step(FormulaStep::Compare(*comparison), start);
            }
            ExprKind::Not => {
                self.push_all(operands, frame);
                self.step(FormulaStep::Constant(0), start + 1);
                self.step(FormulaStep::Compare(Comparison::Equal), start);
            }
            ExprKind::If => self.pick(expr, frame, |it, value| it.push(value, frame)),
            other @ (ExprKind::Now
            | ExprKind::Read(_)
            | ExprKind::Discard
            | ExprKind::Absent
            | ExprKind::Waiting(_)
            | ExprKind::List
            | ExprKind::Input(_)
            | ExprKind::Bind(_)
            | ExprKind::Error) => unreachable!("the checker lets no {other:?} into a formula"),
        }
    }

    /// `body` is given the frame of a `let` with these arguments.
    fn call(&mut self, arguments: &'a [Expr], frame: Frame, body: impl FnOnce(&mut Self, Frame)) {
        let (start, inner) = (self.top, self.bindings.len());
        for argument in arguments {
            if argument.ty.is_list() {
                self.bindings.push(Binding::List(argument, frame));
            } else {
                self.push(argument, frame);
                self.bindings.push(Binding::Stacked(self.top - 1));
            }
        }
        let stacked = self.top - start;
        body(self, inner);
        self.bindings.truncate(inner);
        self.step(FormulaStep::Squeeze(stacked), start);
    }

    /// `each` pushes what is wanted of one of an `if`'s values.
    fn pick(&mut self, expr: &'a Expr, frame: Frame, mut each: impl FnMut(&mut Self, &'a Expr)) {
        let (start, (branches, otherwise)) = (self.top, expr.branches());
        each(self, otherwise);
        for [condition, value] in branches.iter().rev() {
            self.push(condition, frame);
            each(self, value);
            self.step(FormulaStep::Select, start);
        }
    }

    #[expect(clippy::wildcard_enum_match_arm, reason = "nothing else can be a list of constants")]
    fn ask(&mut self, list: &'a Expr, frame: Frame, query: Query<'a>) {
        match list.kind {
            ExprKind::Constant(index) => {
                let values = &self.program.lists[index as usize];
                self.answer(query, values.len(), |it, place| it.constant(values[place]));
            }
            ExprKind::List => {
                self.answer(query, list.operands.len(), |it, place| it.push(&list.operands[place], frame))
            }
            ExprKind::If => self.pick(list, frame, |it, value| it.ask(value, frame, query)),
            ExprKind::Let(id) => {
                let body = &self.program.lets[id].value;
                self.call(&list.operands, frame, |it, inner| it.ask(body, inner, query));
            }
            ExprKind::Read(Place::Local(local))
                if let Binding::List(list, frame) = self.bindings[frame + local] =>
            {
                self.ask(list, frame, query)
            }
            _ => unreachable!("the checker lets no list of the host into a formula"),
        }
    }

    /// `element` pushes the one in that place.
    fn answer(&mut self, query: Query<'a>, length: usize, element: impl Fn(&mut Self, usize)) {
        let start = self.top;
        match query {
            Query::Count => self.constant(length as Word),
            Query::Element(index) => {
                self.constant(0);
                for place in 0..length {
                    self.copy(index);
                    self.constant(place as Word);
                    self.step(FormulaStep::Compare(Comparison::Equal), start + 1);
                    element(self, place);
                    self.step(FormulaStep::Select, start);
                }
            }
            Query::Best(best, frame) => {
                // The best so far, its score, and whether there is one.
                (0..3).for_each(|_| self.constant(0));
                for place in 0..length {
                    element(self, place);
                    self.challenge(best, frame);
                }
                self.copy(start);
                self.step(FormulaStep::Squeeze(3), start);
            }
        }
    }

    /// On the stack are the three values of a `best`, then an element. Leaves those three, brought up to date.
    fn challenge(&mut self, best: &'a Expr, frame: Frame) {
        let (ExprKind::Best(name), [_, filter, score]) = (&best.kind, &best.operands[..]) else {
            unreachable!("only a `best` is asked for")
        };
        let [chosen, highest, is_found, element, own_score, wins] =
            [0, 1, 2, 3, 4, 5].map(|it| self.top - 4 + it);
        let (equal, greater) = if score.ty == Type::Float {
            (Comparison::EqualFloat, Comparison::GreaterFloat)
        } else {
            (Comparison::Equal, Comparison::GreaterInt)
        };
        let outer = self.bound.insert(*name, element);
        self.push(score, frame);
        self.push(filter, frame);
        self.bound.extend(outer.map(|position| (*name, position)));
        // NaN is not equal to itself.
        self.compare(own_score, equal, own_score);
        self.step(FormulaStep::Binary(Binary::MinInt), wins);
        self.constant(1);
        self.copy(is_found);
        self.compare(own_score, greater, highest);
        self.step(FormulaStep::Select, wins + 1);
        self.step(FormulaStep::Binary(Binary::MinInt), wins);
        for (old, new) in [(chosen, element), (highest, own_score), (is_found, wins)] {
            [old, wins, new].into_iter().for_each(|position| self.copy(position));
            self.step(FormulaStep::Select, self.top - 3);
            self.step(FormulaStep::Store(old), self.top - 1);
        }
        self.step(FormulaStep::Squeeze(self.top - 1 - is_found), is_found);
    }

    fn compare(&mut self, left: usize, comparison: Comparison, right: usize) {
        self.copy(left);
        self.copy(right);
        self.step(FormulaStep::Compare(comparison), self.top - 2);
    }

    fn constant(&mut self, value: Word) {
        self.step(FormulaStep::Constant(value), self.top);
    }

    fn copy(&mut self, position: usize) {
        self.step(FormulaStep::Copy(position), self.top);
    }

    fn push_all(&mut self, exprs: &'a [Expr], frame: Frame) {
        exprs.iter().for_each(|expr| self.push(expr, frame));
    }

    fn chain(&mut self, steps: impl Iterator<Item = Step>, operands: &'a [Expr], frame: Frame) {
        let (start, mut next) = (self.top, 1);
        self.push(&operands[0], frame);
        for step in steps {
            match step {
                Step::Unary(operation) => self.step(FormulaStep::Unary(operation), start),
                Step::Binary(operation) => {
                    self.push(&operands[next], frame);
                    next += 1;
                    self.step(FormulaStep::Binary(operation), start);
                }
            }
        }
    }

    /// Adds a step that leaves its result at `position`.
    fn step(&mut self, step: FormulaStep, position: usize) {
        self.formula.steps.push(step);
        self.top = position + 1;
        self.formula.height = self.formula.height.max(self.top);
    }
}
