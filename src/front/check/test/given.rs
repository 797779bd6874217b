//! `given` steps.

use super::{ANSWERS, probe, status};
use crate::base::diagnostic::{Code, Finding};
use crate::base::source::Span;
use crate::base::words::{excerpt, nearest};
use crate::front::check::Checker;
use crate::front::check::declare::named;
use crate::front::check::scope::{Entry, Symbol};
use crate::front::check::unknown::Wanted;
use crate::front::ir::{
    Answer, Expr, ExprKind, Given, Id, Leaf, Local, Pattern, Role, Test, TestStep, TestStepKind, Type,
};
use crate::front::syntax::ast::{self, Reference};

impl Checker<'_> {
    pub(super) fn given(
        &mut self,
        target: &ast::Expr,
        values: &[ast::Given],
        has_ticked: bool,
        test: &mut Test,
    ) -> Option<TestStepKind> {
        let ast::ExprKind::Reference(call) = &target.kind else {
            self.report(cannot_set(target.span, "an enum member"));
            return None;
        };
        let (name, entry) = (&call.name, self.declared(&call.name, Wanted::Variable)?);
        match entry.symbol {
            Symbol::Action(action) => Some(self.given_answers(action, call, values, test)),
            Symbol::Tree(tree) => {
                if has_ticked && !test.stand_ins.trees.contains_key(&tree) {
                    let message =
                        format!("`{}` is a tree, so it must be scripted before the first `tick`", name.text);
                    self.report(
                        Finding::new(Code::Syntax, name.span, message)
                            .help("move it up; a later `given` can change its answers"),
                    );
                }
                let action = self.action_for(tree, test);
                Some(self.given_answers(action, call, values, test))
            }
            Symbol::Input(input) => {
                let arguments = self.patterns(input, call, test);
                let value = self.given_value(call, values, self.program.leaves[input].result?, test);
                Some(TestStepKind::GivenInput { input, arguments, value })
            }
            Symbol::Let(id) if self.program.lets[id].parameters.is_empty() => {
                self.arguments(call, &[], Some(entry.span));
                let [is_given, input] = self.inputs_for(id, named(name), test);
                let yes = probe(test, Expr::constant(1, Type::Bool, name.span));
                let kind = TestStepKind::GivenInput {
                    input: is_given,
                    arguments: None,
                    value: Given::Values(vec![yes]),
                };
                test.steps.push(TestStep { kind, span: name.span });
                let value = self.given_value(call, values, self.program.lets[id].value.ty, test);
                Some(TestStepKind::GivenInput { input, arguments: None, value })
            }
            Symbol::Variable(id) => {
                self.arguments(call, &[], Some(entry.span));
                match self.given_value(call, values, self.program.variables[id].ty, test) {
                    Given::Values(values) => Some(TestStepKind::GivenVariable(id, values[0])),
                    Given::ConstantList(_) => unreachable!("no variable is a list"),
                }
            }
            _ => {
                self.report(unscriptable(&name.text, name.span, entry));
                None
            }
        }
    }

    fn given_answers(
        &mut self,
        action: Id<Leaf>,
        call: &Reference,
        written: &[ast::Given],
        test: &mut Test,
    ) -> TestStepKind {
        let arguments: Option<Vec<Pattern>> = self.patterns(action, call, test);
        let answers = written.iter().filter_map(|answer| self.answer(action, answer, test)).collect();
        TestStepKind::GivenAnswers { action, arguments, answers }
    }

    fn given_value(&mut self, call: &Reference, written: &[ast::Given], ty: Type, test: &mut Test) -> Given {
        let name = &call.name.text;
        if let Some(extra) = written.get(1) {
            let finding = Finding::new(
                Code::Arguments,
                extra.value.span,
                format!("`{name}` takes one value at a time"),
            );
            if ty.is_list() {
                self.report(finding.help(format!("a list goes in brackets: `given {name} = [a, b]`")));
                return Given::Values(Vec::new());
            }
            self.report(
                finding.help("only an action has a list of answers; write another `given` after a `tick`"),
            );
        }
        if let Some(after) = &written[0].after {
            let finding =
                Finding::new(Code::Arguments, after.span, "only an action's answer can come `after` a time");
            self.report(
                finding.help(format!("let the time pass with `tick`, and then write `given {name} = …`")),
            );
        }
        let mut value = self.expect(&written[0].value, ty);
        if ty.is_list() && !matches!(value.kind, ExprKind::List) {
            value = self.evaluate(value, "a list that is given by its name");
        }
        match value.kind {
            ExprKind::List => Given::Values(value.operands.into_iter().map(|it| probe(test, it)).collect()),
            ExprKind::Constant(list) if ty.is_list() => {
                Given::ConstantList(self.program.lists[list as usize].clone())
            }
            _ => Given::Values(vec![probe(test, value)]),
        }
    }

    /// `running`, or `success(spot: Place(1)) after 2s`.
    fn answer(&mut self, action: Id<Leaf>, written: &ast::Given, test: &mut Test) -> Option<Answer> {
        let syntax = &written.value;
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
        let delay =
            written.after.as_ref().map_or(Some(0), |time| self.time_span(time, "the time after `after`"))?;
        Some(Answer { status, outputs, delay })
    }
}

fn cannot_set(span: Span, what: &str) -> Finding {
    Finding::new(Code::NotAssignable, span, format!("a test cannot set {what}"))
        .help("`given` scripts an action, an input, a top-level `var`, a tree, or a `let` with no parameters")
}

fn unscriptable(name: &str, span: Span, entry: Entry) -> Finding {
    let finding = cannot_set(span, &format!("`{name}`, which is {}", entry.symbol.noun()))
        .also(entry.span, "declared here");
    match entry.symbol {
        Symbol::Event(_) => finding.help(format!("send one, as the host would: `send {name}`")),
        Symbol::Let(_) => finding.help("it has parameters, so give the inputs that it reads"),
        Symbol::Constant(_) => finding.help(format!(
            "it is fixed before the program is checked; a file can change a `setting` with `set {name} = …`"
        )),
        _ => finding,
    }
}
