//! `running(walk)` and its like. Each is an input that the checker makes up, and a test or the prover answers.

use crate::base::diagnostic::{Code, Finding};
use crate::base::source::Span;
use crate::front::check::scope::Symbol;
use crate::front::check::unknown::Wanted;
use crate::front::check::{Checker, error};
use crate::front::ir::{Expr, ExprKind, Id, Leaf, Named, Question, Test, Tree, Type};
use crate::front::syntax::ast::{self, Reference};

/// Where questions can be asked: the trees that are scripted there, each with the action that stands for it.
pub type Askable = foldhash::HashMap<Id<Tree>, Id<Leaf>>;

impl Checker<'_> {
    /// Checks a condition of a `prove` block, or of a test's `expect`.
    pub(in crate::front::check) fn asking<T>(
        &mut self,
        test: Option<&Test>,
        check: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.frame.askable = Some(test.map(|test| test.stand_ins.trees.clone()).unwrap_or_default());
        let checked = check(self);
        self.frame.askable = None;
        checked
    }

    pub(super) fn question(&mut self, question: Question, call: &Reference, span: Span) -> Expr {
        let Some(action) = self.asked_action(question.word(), call, span) else { return error(span) };
        let input = match self.question_inputs.get(&(question, action)) {
            Some(&input) => input,
            None => {
                self.made_up_leaf(Named { text: question.word().into(), span }, Vec::new(), Some(Type::Bool))
            }
        };
        self.question_inputs.insert((question, action), input);
        self.program.questions.insert(input, (question, action));
        self.node_of(ExprKind::Input(input), Vec::new(), Type::Bool, span)
    }

    fn asked_action(&mut self, word: &str, call: &Reference, span: Span) -> Option<Id<Leaf>> {
        let written = match call.arguments.as_deref() {
            Some([ast::Argument { name: None, value }]) if call.block.is_none() => Some(&value.kind),
            _ => None,
        };
        let Some(ast::ExprKind::Reference(asked)) = written else {
            let finding =
                Finding::new(Code::Arguments, span, format!("`{word}` takes the name of one action"));
            self.report(finding.help(format!("write it like `{word}(walk)`")));
            return None;
        };
        let (name, entry) = (&asked.name, self.declared(&asked.name, Wanted::Action)?);
        let scripted = |tree| self.frame.askable.as_ref()?.get(&tree).copied();
        let action = match entry.symbol {
            Symbol::Action(action) => action,
            Symbol::Tree(tree) if let Some(action) = scripted(tree) => action,
            other => {
                let message = format!("`{}` is {}, not an action", name.text, other.noun());
                let help = match other {
                    Symbol::Tree(_) => {
                        "ask about an action that it calls, or have it set a top-level `var`".into()
                    }
                    _ if other.is_value() => format!("write `{}` alone", name.text),
                    _ => format!("`{word}` asks only about actions"),
                };
                self.report(
                    Finding::new(Code::Type, name.span, message).also(entry.span, "declared here").help(help),
                );
                return None;
            }
        };
        if asked.arguments.iter().flatten().next().is_some() || asked.block.is_some() {
            let message = format!("`{word}` asks about every call of an action, whatever its arguments");
            self.report(
                Finding::new(Code::Arguments, span, message).help(format!("write `{word}({})`", name.text)),
            );
            return None;
        }
        Some(action)
    }
}
