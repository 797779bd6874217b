//! Lists: literals, indexing, `count` and `best`.

use crate::base::arithmetic::{Unary, Word};
use crate::base::diagnostic::{Code, Finding};
use crate::base::source::Span;
use crate::base::words::excerpt;
use crate::front::check::definition::never_stored;
use crate::front::check::{Checker, error};
use crate::front::ir::{Element, Expr, ExprKind, Local, Named, Type};
use crate::front::syntax::ast::{self, Reference};

impl Checker<'_> {
    pub(super) fn list_literal(&mut self, written: &[ast::Expr], span: Span, expected: Option<Type>) -> Expr {
        let hint = expected.and_then(Type::element).or(expected.filter(|&ty| ty == Type::Error));
        let (elements, ty) = match written {
            [] => (Vec::new(), hint.unwrap_or(Type::Int)),
            _ => self.nested(|checker| checker.alike(&Vec::from_iter(written), hint)),
        };
        match ty.list() {
            Some(list) => self.list_of(elements, list, span),
            None if ty == Type::Error => error(span),
            None => self.fail(
                never_stored(elements[0].span, "an element").help("write all the elements in one list"),
            ),
        }
    }

    fn list_of(&mut self, elements: Vec<Expr>, ty: Type, span: Span) -> Expr {
        let Some(values) = elements.iter().map(Expr::as_constant).collect() else {
            return self.node_of(ExprKind::List, elements, ty, span);
        };
        let (index, level) = (self.intern_list(values), elements.iter().map(|it| it.level).max());
        Expr { level: level.unwrap_or(self.frame.level), ..Expr::constant(index, ty, span) }
    }

    /// An empty list is one of any type, and the whole numbers of a literal become floats. The host's stay as they are.
    pub(super) fn convert_list(&mut self, list: Expr, ty: Type) -> Result<Expr, Finding> {
        let widens = (list.ty, ty) == (Type::List(Element::Int), Type::List(Element::Float));
        match list.kind {
            ExprKind::Constant(0) => Ok(Expr { ty, ..list }),
            ExprKind::Constant(index) if widens => {
                Ok(Expr { kind: ExprKind::Constant(self.as_floats(index)), ty, ..list })
            }
            ExprKind::List if widens => {
                let widen = |number| self.apply(Unary::IntToFloat, number, Type::Float);
                Ok(Expr { operands: list.operands.into_iter().map(widen).collect(), ty, ..list })
            }
            ExprKind::If if widens => {
                let convert =
                    |part: Expr| if part.ty.is_list() { self.convert_list(part, ty) } else { Ok(part) };
                Ok(Expr {
                    operands: list.operands.into_iter().map(convert).collect::<Result<_, _>>()?,
                    ty,
                    ..list
                })
            }
            _ => Err(self.mismatch(&list, ty)),
        }
    }

    fn as_floats(&mut self, list: Word) -> Word {
        if !self.lists_as_floats.contains_key(&list) {
            let whole = self.program.lists[list as usize].iter();
            let floats = self.intern_list(whole.map(|&number| Unary::IntToFloat.apply(number)).collect());
            self.lists_as_floats.insert(list, floats);
        }
        self.lists_as_floats[&list]
    }

    /// An expression that must be a list, and the type of its elements. `hint` is what is expected of those.
    pub(in crate::front::check) fn list(&mut self, syntax: &ast::Expr, hint: Option<Type>) -> (Expr, Type) {
        let list = self.infer(syntax, hint.and_then(Type::list));
        if list.ty == Type::Error || list.ty.is_list() {
            let element = list.ty.element().unwrap_or_default();
            return (list, element);
        }
        let (text, found) = (excerpt(self.text(list.span)), self.program.a_type(list.ty));
        let finding =
            Finding::new(Code::Type, list.span, format!("expected a list, but `{text}` is {found}"));
        let help = match list.ty {
            Type::Int => format!(
                "to do something that many times, write `repeat {text} {{ … }}`; a list is written as `[1, 2, 4]`"
            ),
            _ => {
                "write one as `[a, b]`, or ask the host for one, as in `input covers: list Place`".to_owned()
            }
        };
        (self.fail(finding.help(help)), Type::Error)
    }

    pub(super) fn element(
        &mut self,
        [list, index]: &[ast::Expr; 2],
        span: Span,
        expected: Option<Type>,
    ) -> Expr {
        let ((list, ty), index) =
            self.nested(|checker| (checker.list(list, expected), checker.expect(index, Type::Int)));
        if let (Some(values), Some(place)) = (self.constant_list(&list), index.as_constant()) {
            let value = usize::try_from(place).ok().and_then(|place| values.get(place));
            return self.literal(value.copied().unwrap_or(0), ty, span);
        }
        self.node_of(ExprKind::Index, vec![list, index], ty, span)
    }

    pub(super) fn count(&mut self, call: &Reference, span: Span) -> Expr {
        let parameter = Local { name: Named { text: "list".into(), span }, ..Local::default() };
        let Some(written) = self.pair_up(call, &[parameter], None)[0] else { return error(span) };
        let (list, _) = self.nested(|checker| checker.list(written, None));
        match self.constant_list(&list) {
            Some(values) => self.literal(values.len() as Word, Type::Int, span),
            None => self.node_of(ExprKind::Count, vec![list], Type::Int, span),
        }
    }

    pub(super) fn best(&mut self, syntax: &ast::Best, span: Span, expected: Option<Type>) -> Expr {
        let (name, operands, ty) = self.nested(|checker| {
            let (list, ty) = checker.list(&syntax.list, expected);
            let (names, (filter, score)) = checker.binding(&[(&syntax.element, ty)], |checker| {
                let filter = match &syntax.filter {
                    Some(filter) => checker.expect(filter, Type::Bool),
                    None => checker.literal(1, Type::Bool, span),
                };
                (filter, checker.score(&syntax.score))
            });
            (names[0], vec![list, filter, score], ty)
        });
        self.node_of(ExprKind::Best(name), operands, ty, span)
    }

    fn score(&mut self, syntax: &ast::Expr) -> Expr {
        let score = self.infer(syntax, Some(Type::Float));
        let help = match score.ty {
            Type::Int | Type::Float | Type::Duration | Type::Error => return score,
            Type::Bool => "put a condition after `where`; to take the first that passes, write `by 0`",
            _ => "give the highest number to the element that should win, as in `by -distance(spot)`",
        };
        let message =
            format!("a score is a number or a duration, but this is {}", self.program.a_type(score.ty));
        self.fail(Finding::new(Code::Type, score.span, message).help(help))
    }

    pub(in crate::front::check) fn constant_list(&self, list: &Expr) -> Option<&[Word]> {
        Some(&self.program.lists[list.as_constant().filter(|_| list.ty.is_list())? as usize])
    }
}
