//! `given` steps.

use super::{ANSWERS, probe, status};
use crate::base::diagnostic::{Code, Finding};
use crate::base::source::Span;
use crate::base::words::{excerpt, nearest};
use crate::front::check::Checker;
use crate::front::check::scope::Symbol;
use crate::front::check::unknown::Wanted;
use crate::front::ir::{Answer, Id, Leaf, Local, Role, Test, TestStepKind};
use crate::front::syntax::ast;

impl Checker<'_> {
    pub(super) fn given(
        &mut self,
        target: &ast::Expr,
        values: &[ast::Expr],
        test: &mut Test,
    ) -> Option<TestStepKind> {
        let cannot = |span: Span, what: String| {
            Finding::new(Code::NotAssignable, span, format!("a test cannot set {what}"))
                .help("`given` scripts an action, an input or a top-level `var`")
        };
        let ast::ExprKind::Reference(target) = &target.kind else {
            self.report(cannot(target.span, "an enum member".into()));
            return None;
        };
        let entry = self.declared(&target.name, Wanted::Variable)?;
        let has_arguments = target.arguments.as_ref().is_some_and(|arguments| !arguments.is_empty());
        if let (Some(extra), Symbol::Input(_) | Symbol::Variable(_)) = (values.get(1), entry.symbol) {
            let finding = Finding::new(
                Code::Arguments,
                extra.span,
                format!("`{}` takes one value at a time", target.name.text),
            );
            self.report(
                finding.help("only an action has a list of answers; write another `given` after a `tick`"),
            );
        }
        match entry.symbol {
            Symbol::Action(_) if has_arguments => {
                let finding = Finding::new(
                    Code::Arguments,
                    target.name.span,
                    "an action's answers cannot depend on its arguments",
                );
                self.report(finding.help(format!(
                    "list them in the order of the calls: `given {} = failure, success`",
                    target.name.text
                )));
                None
            }
            Symbol::Action(action) => {
                let answers = values.iter().filter_map(|answer| self.answer(action, answer, test)).collect();
                Some(TestStepKind::GivenAnswers(action, answers))
            }
            Symbol::Input(input) => {
                let arguments = has_arguments.then(|| self.visible_arguments(input, target, test));
                let value = self.expect(&values[0], self.program.leaves[input].result?);
                Some(TestStepKind::GivenInput { input, arguments, value: probe(test, value) })
            }
            Symbol::Variable(id) => {
                self.arguments(target, &[], Some(entry.span));
                Some(TestStepKind::GivenVariable(
                    id,
                    probe(test, self.expect(&values[0], self.program.variables[id].ty)),
                ))
            }
            other => {
                let finding =
                    cannot(target.name.span, format!("`{}`, which is {}", target.name.text, other.noun()));
                self.report(finding.also(entry.span, "declared here"));
                None
            }
        }
    }

    /// `running`, or `success(spot: Place(1))`.
    fn answer(&mut self, action: Id<Leaf>, syntax: &ast::Expr, test: &mut Test) -> Option<Answer> {
        let reference =
            if let ast::ExprKind::Reference(reference) = &syntax.kind { Some(reference) } else { None };
        let Some((reference, status)) =
            reference.and_then(|reference| Some((reference, status(&reference.name)?)))
        else {
            let text = excerpt(self.text(syntax.span));
            let code = if reference.is_some() { Code::UnknownName } else { Code::Type };
            let finding = Finding::new(code, syntax.span, format!("`{text}` is not an answer of an action"));
            self.report(match nearest(&text, ANSWERS.map(|(word, _)| word)) {
                Some(meant) => finding.did_you_mean(meant),
                None => finding.help("write `success`, `failure` or `running`"),
            });
            return None;
        };
        let leaf = &self.program.leaves[action];
        let (positions, outs): (Vec<usize>, Vec<Local>) = (leaf.parameters.iter().cloned().enumerate())
            .filter(|(_, parameter)| parameter.role == Role::Out)
            .map(|(position, parameter)| {
                (position, Local { role: Role::Value, default: Some(0), ..parameter })
            })
            .unzip();
        let paired = self.pair_up(reference, &outs, Some(leaf.name.span));
        let given = positions
            .into_iter()
            .zip(&outs)
            .zip(paired)
            .filter_map(|((position, out), value)| Some((position, out, value?)));
        let outputs = given
            .map(|(position, out, value)| (position, probe(test, self.expect_for(value, out, true))))
            .collect();
        Some(Answer { status, outputs })
    }
}
