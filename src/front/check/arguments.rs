//! Pairs a call's arguments with its parameters.

use super::{Checker, error};
use crate::base::diagnostic::{Code, Finding};
use crate::base::source::Span;
use crate::base::words::{all_of, count};
use crate::front::ir::{Expr, ExprKind, Local, Node, Place, Role, Type};
use crate::front::syntax::ast::{self, Reference};

/// In the parameters' order, with defaults filled in.
#[derive(Default)]
pub struct Arguments {
    pub exprs: Vec<Expr>,
    pub blocks: Vec<Node>,
}

impl Checker<'_> {
    /// `declared` is where the parameters are, unless they are built in.
    pub(super) fn arguments(
        &mut self,
        call: &Reference,
        parameters: &[Local],
        declared: Option<Span>,
    ) -> Arguments {
        let mut arguments = Arguments { exprs: Vec::with_capacity(parameters.len()), blocks: Vec::new() };
        for (parameter, argument) in parameters.iter().zip(self.pair_up(call, parameters, declared)) {
            match argument.filter(|argument| !(parameter.is_optional && argument.is_none())) {
                Some(argument) if parameter.ty == Type::Tree => {
                    arguments.blocks.push(self.tree_argument(argument))
                }
                None if parameter.ty == Type::Tree => arguments.blocks.push(Node::default()),
                Some(argument) if parameter.role == Role::Out => {
                    arguments.exprs.push(self.out_argument(argument, parameter))
                }
                Some(argument) => {
                    arguments.exprs.push(self.expect_for(argument, parameter, declared.is_some()))
                }
                None => {
                    let span = call.name.span;
                    arguments.exprs.push(parameter.default_argument(span).unwrap_or_else(|| error(span)))
                }
            }
        }
        arguments
    }

    /// The argument of each parameter that has one.
    pub(super) fn pair_up<'s>(
        &mut self,
        call: &'s Reference,
        parameters: &[Local],
        declared: Option<Span>,
    ) -> Vec<Option<&'s ast::Expr>> {
        let name = &call.name.text;
        let mut paired: Vec<Option<&ast::Expr>> = vec![None; parameters.len()];
        let mut mistake = None;
        let mut last_named = None;
        let wrong = |span, message: String| Finding::new(Code::Arguments, span, message);
        let written = call.arguments.as_deref().unwrap_or_default();
        for (position, argument) in written.iter().enumerate() {
            let index = match (&argument.name, last_named) {
                (Some(label), _) => {
                    last_named = Some(label.span);
                    let names = parameters.iter().map(|parameter| parameter.name.text.as_str());
                    let index = names.clone().position(|name| name == label.text);
                    if let (Some(index), Some(_)) = (index, declared) {
                        self.note_use(label, parameters[index].name.span);
                    }
                    match index {
                        Some(index) if paired[index].is_some() => {
                            Err(wrong(label.span, format!("`{}` is given twice", label.text)))
                        }
                        Some(index) => Ok(index),
                        None => Err(self.not_among(label, Code::Arguments, name, "parameter", names)),
                    }
                }
                (None, Some(_)) => Err(wrong(
                    argument.value.span,
                    "an argument without a name cannot follow a named one".into(),
                )),
                (None, None) if position < parameters.len() => Ok(position),
                (None, None) => {
                    let takes = if parameters.is_empty() {
                        "no arguments".into()
                    } else {
                        count(parameters.len(), "argument")
                    };
                    Err(wrong(
                        argument.value.span,
                        format!("`{name}` takes {takes}, but is given {}", written.len()),
                    ))
                }
            };
            match index {
                Ok(index) => paired[index] = Some(&argument.value),
                Err(finding) => {
                    mistake.get_or_insert(finding);
                    self.check_loosely(&argument.value);
                }
            }
        }
        if let Some(block) = &call.block {
            match (0..parameters.len())
                .rev()
                .find(|&index| parameters[index].ty == Type::Tree && paired[index].is_none())
            {
                Some(index) => paired[index] = Some(block),
                None => {
                    let help = "to run the block while a condition holds, write `while` before it; to run it after a node, drop the braces";
                    mistake.get_or_insert(
                        wrong(call.name.span, format!("`{name}` has no parameter left for this block"))
                            .help(help),
                    );
                    self.check_loosely(block);
                }
            }
        }
        let missing = || {
            parameters.iter().zip(&paired).filter(|(p, argument)| argument.is_none() && p.default.is_none())
        };
        if mistake.is_none() && missing().next().is_some() {
            let names = all_of(missing().map(|(parameter, _)| &parameter.name));
            mistake = Some(wrong(call.name.span, format!("`{name}` needs a value for {names}")));
        }
        if let Some(mut finding) = mistake {
            if finding.help.is_none() {
                finding = finding
                    .help(format!("it is called as `{}`", self.program.show_signature(name, parameters)));
            }
            self.report(
                declared.into_iter().fold(finding, |finding, span| finding.also(span, "declared here")),
            );
        }
        paired
    }

    /// Finds the mistakes in the arguments of something whose parameters are not known, and gives their types.
    pub(super) fn check_arguments_loosely(&mut self, call: &Reference) -> Vec<Type> {
        let values = call.arguments.iter().flatten().map(|argument| &argument.value);
        values.chain(call.block.as_deref()).map(|value| self.check_loosely(value)).collect()
    }

    fn check_loosely(&mut self, argument: &ast::Expr) -> Type {
        let mark = self.findings.len();
        let ty = match &argument.kind {
            ast::ExprKind::Block(block) => {
                self.body(block);
                Type::Error
            }
            _ => self.infer(argument, Some(Type::Error)).ty,
        };
        // It might have been meant as a `tree` or `out` argument, so only its names can be judged.
        if !matches!(argument.kind, ast::ExprKind::Block(_)) {
            let found = self.findings.split_off(mark);
            self.findings.extend(found.into_iter().filter(|finding| finding.code == Code::UnknownName));
        }
        ty
    }

    fn out_argument(&mut self, argument: &ast::Expr, parameter: &Local) -> Expr {
        let (span, name) = (argument.span, &parameter.name);
        if matches!(argument.kind, ast::ExprKind::Wildcard) {
            return self.node_of(ExprKind::Discard, Vec::new(), parameter.ty, span);
        }
        let Some(variable) = argument.as_name() else {
            let finding = Finding::new(
                Code::NotAssignable,
                span,
                format!("`{name}` is an `out` parameter, so it needs a variable"),
            );
            return self.fail(
                finding.also(name.span, "declared here").help("pass a `var`, or `_` to discard the value"),
            );
        };
        let Some((place, ty)) = self.assignable(variable, true) else { return error(span) };
        if let Place::Local(index) = place {
            self.frame.usage[index].filled = true;
        }
        if ty != parameter.ty && ty != Type::Error && parameter.ty != Type::Error {
            let (wanted, found) = (self.program.a_type(parameter.ty), self.program.a_type(ty));
            let finding = Finding::new(
                Code::Type,
                span,
                format!("`{name}` writes {wanted}, but `{}` is {found}", variable.text),
            );
            return self.fail(
                finding
                    .also(name.span, "declared here")
                    .help("an `out` argument must have exactly its parameter's type"),
            );
        }
        self.node_of(ExprKind::Read(place), Vec::new(), ty, span)
    }
}
