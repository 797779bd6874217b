//! Notes that tell an observer the values in an expression. They take no words, so any code can tick any agent.

use super::Emitter;
use crate::base::arithmetic::{Unary, float};
use crate::base::source::Span;
use crate::base::stack::one_level_deeper;
use crate::compile::assembler::Label;
use crate::compile::{Accepts, Form, Phrase, Role, Term};
use crate::front::ir::{self, Expr, ExprKind, NodeKind, Place, Step, Type};
use crate::front::syntax::token::has_words;
use crate::runtime::{Note, Op, Operand, Slot};

/// The expression whose operands are being emitted.
#[derive(Clone, Copy)]
pub struct Within {
    /// Only to know it again, since one way of emitting it leads to another.
    expr: *const Expr,
    /// Where its operands are written.
    phrase: usize,
    /// The text whose value it tells, which an operand must not tell again.
    told: Option<Span>,
    is_arithmetic: bool,
    /// The name that the nearest `best` binds. Its value heads the phrase.
    element: Option<usize>,
}

impl Emitter<'_> {
    /// Around what `emit` does to work out the expression's value.
    pub(super) fn telling_value(&mut self, expr: &Expr, emit: impl FnOnce(&mut Self) -> Operand) -> Operand {
        let (outer, missing, term) = (self.within, self.missing, self.begin_term(expr));
        if let Some(term) = term {
            self.missing = self.noting(Note::Lacks(term), missing);
        }
        let value = one_level_deeper(|| emit(self));
        (self.within, self.missing) = (outer, missing);
        if let Some(term) = term {
            self.tell(term, value);
        }
        value
    }

    /// Around what `emit` does to jump to a label if the condition is `when`. It may be given another, for no value.
    pub(super) fn telling_truth(
        &mut self,
        condition: &Expr,
        when: bool,
        target: Label,
        emit: impl FnOnce(&mut Self, Label, Option<Label>),
    ) {
        let (outer, term) = (self.within, self.begin_term(condition));
        let passed = self.out.label();
        let lacks = term.filter(|_| self.may_lack_value(condition));
        let lacks = lacks.map(|term| self.noting(Note::Lacks(term), if when { passed } else { target }));
        let target = term.map_or(target, |term| self.noting(Note::Holds(term, when), target));
        one_level_deeper(|| emit(self, target, lacks));
        self.out.extend(term.map(|term| Op::Note(Note::Holds(term, !when))));
        self.out.bind(passed);
        self.within = outer;
    }

    /// The rest of a `let`'s call, after its arguments, is its body.
    pub(super) fn enter_let(&mut self, call: &Expr, body: &Expr) {
        if let Some(within) = self.within {
            let phrase = self.phrase(body.span, Role::Meaning(call.meaning.unwrap_or(call.span)));
            self.within = Some(Within { phrase, told: Some(body.span), ..within });
        }
    }

    /// Begins a round of a `best`. Gives the term that tells, after the last, which element has won.
    pub(super) fn tell_candidate(&mut self, best: &Expr, local: usize, element: Slot) -> Option<u32> {
        let (within, [_, filter, score]) = (self.within?, &best.operands[..]) else { return None };
        // One that is left out has the place of the whole.
        let first = if filter.span.contains(score.span) { score } else { filter };
        let phrase = self.phrase(first.span.to(score.span), Role::Candidate);
        self.within = Some(Within { phrase, told: None, element: Some(local), ..within });
        let [candidate, chosen] = [Form::Candidate, Form::Chosen].map(|form| self.term(phrase, best, form));
        self.tell(candidate, Operand::Slot(element));
        Some(chosen)
    }

    /// The running arm's score, once it has the margin.
    pub(super) fn tell_favored(&mut self, place: usize, score: Slot) {
        if self.is_traced() {
            let written = &self.plan.nodes[self.out.origin].exprs[place];
            let phrase = self.phrase(written.span, Role::Favored(place));
            let term = self.term(phrase, written, Form::Computed);
            self.readings.terms[term as usize].is_whole = true;
            self.tell(term, Operand::Slot(score));
        }
    }

    pub(super) fn tell(&mut self, term: u32, value: Operand) {
        self.readings.terms[term as usize].value = value;
        self.out.push(Op::Note(Note::Read(term)));
    }

    /// Goes into an expression. Gives its term, if its value is to be told.
    fn begin_term(&mut self, expr: &Expr) -> Option<u32> {
        if !self.is_traced() || self.within.is_some_and(|within| std::ptr::eq(within.expr, expr)) {
            return None;
        }
        let outer = self.within;
        let (mut phrase, term) = match outer {
            Some(outer) => {
                let is_in_phrase = self.readings.phrases[outer.phrase].span.contains(expr.span);
                let form =
                    self.form(expr, Some(outer)).filter(|_| is_in_phrase && outer.told != Some(expr.span));
                (outer.phrase, form.map(|form| self.term(outer.phrase, expr, form)))
            }
            None => self.begin_part(expr).map(|(phrase, term)| (phrase, Some(term)))?,
        };
        let mut told = term.map(|_| expr.span).or(outer.and_then(|outer| outer.told));
        // Where a test can give a `let`, the two are the same, and what it stands for is one level down.
        if let Some(meaning) =
            expr.meaning.filter(|&meaning| meaning != expr.span && !expr.operands.is_empty())
        {
            (phrase, told) = (self.phrase(meaning, Role::Meaning(expr.span)), Some(meaning));
        }
        let is_arithmetic = match outer {
            _ if !is_conversion(expr) => matches!(expr.kind, ExprKind::Chain(_)),
            outer => outer.is_some_and(|outer| outer.is_arithmetic),
        };
        let element = outer.and_then(|outer| outer.element);
        self.within = Some(Within { expr, phrase, told, is_arithmetic, element });
        term
    }

    /// Its phrase and term, if it is one of the expressions of the node at hand, or a probe.
    fn begin_part(&mut self, expr: &Expr) -> Option<(usize, u32)> {
        let node = self.plan.nodes.get(self.out.origin);
        let place = node.map_or(&self.plan.probes, |node| &node.exprs).element_offset(expr)?;
        let form = self.form(expr, None)?;
        let phrase = self.phrase(expr.span, Role::Part(place));
        let term = self.term(phrase, expr, form);
        let told = &mut self.readings.terms[term as usize];
        told.is_whole = true;
        if let Some(&NodeKind::Action(leaf)) = node.map(|node| &node.kind) {
            told.accepts = self.target.leaves[leaf.index()].accepts(place);
            // Its value before the call would pass for what the action has written.
            if self.program.leaves[leaf].parameters[place].role == ir::Role::Out {
                told.form = Form::Evident;
            }
        }
        Some((phrase, term))
    }

    /// Nothing where the terms inside it and around it say enough.
    fn form(&self, expr: &Expr, outer: Option<Within>) -> Option<Form> {
        let is_part = outer.is_none();
        match &expr.kind {
            _ if expr.ty.is_list() => is_part.then_some(Form::Length),
            _ if expr.meaning.is_some() => Some(Form::Name),
            &ExprKind::Constant(value) => {
                let (text, shown) =
                    (self.program.sources.text(expr.span), self.program.show_value(value, expr.ty));
                if !has_words(text) || text.rsplit('.').next() == Some(&shown) {
                    return is_part.then_some(Form::Evident);
                }
                Some(if text.contains(' ') { Form::Computed } else { Form::Name })
            }
            ExprKind::Read(Place::Local(local)) if outer.is_some_and(|it| it.element == Some(*local)) => None,
            ExprKind::Now
            | ExprKind::Read(_)
            | ExprKind::Waiting(_)
            | ExprKind::Input(_)
            | ExprKind::Table(_)
            | ExprKind::Bind(_)
            | ExprKind::Count
            | ExprKind::Index => Some(Form::Name),
            ExprKind::Compare(_) => Some(Form::Comparison),
            ExprKind::Chain(_) if is_conversion(expr) => {
                if is_part {
                    self.form(&expr.operands[0], None)
                } else {
                    None
                }
            }
            ExprKind::Chain(_) if outer.is_some_and(|outer| outer.is_arithmetic) => None,
            ExprKind::Chain(_) | ExprKind::If | ExprKind::Best(_) => Some(Form::Computed),
            ExprKind::Not | ExprKind::All | ExprKind::Any if !is_part => None,
            // The value after `not tired` would pass for that of the whole.
            ExprKind::Not | ExprKind::All | ExprKind::Any => {
                Some(if expr.find(&|it| matches!(it.kind, ExprKind::Not)).is_some() {
                    Form::Computed
                } else {
                    Form::Evident
                })
            }
            ExprKind::Discard
            | ExprKind::Absent
            | ExprKind::List
            | ExprKind::Let(_)
            | ExprKind::Bound(_)
            | ExprKind::Error => None,
        }
    }

    fn phrase(&mut self, span: Span, role: Role) -> usize {
        self.readings.phrases.push(Phrase { node: self.out.origin, span, role });
        self.readings.phrases.len() - 1
    }

    fn term(&mut self, phrase: usize, expr: &Expr, form: Form) -> u32 {
        let mut sides = expr.operands.iter().filter(|_| matches!(expr.kind, ExprKind::Compare(_)));
        self.readings.terms.push(Term {
            phrase,
            span: expr.span,
            ty: if form == Form::Length { Type::Int } else { expr.ty },
            form,
            is_whole: false,
            value: Operand::Constant(0),
            may_be_f32: expr.ty == Type::Float && self.plan.may_be_f32(self.target, expr),
            against: sides.find_map(|side| side.as_constant().filter(|_| side.ty == Type::Float)).map(float),
            accepts: Accepts::Anything,
        });
        self.readings.terms.len() as u32 - 1
    }
}

/// Nobody wrote it, so it has the text of its operand.
fn is_conversion(expr: &Expr) -> bool {
    matches!(&expr.kind, ExprKind::Chain(steps) if matches!(steps[..], [Step::Unary(Unary::IntToFloat)]))
}
