//! Snapshots of each stage, for the programs in `tests/stages`. A change to any shows in review.

use std::fmt::Write;
use std::path::Path;

use crate::compile::listing::{listing, listing_of_passes};
use crate::front::ir::{self, Expr, ExprKind, Node};
use crate::front::syntax::{self, token::Tokens};
use crate::host::Program;

fn snapshot(stage: &str, pattern: &str, show: impl Fn(&Path) -> String) {
    insta::with_settings!({ snapshot_path => "../tests/stages/snapshots", prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::glob!("../tests/stages", pattern, |path| insta::assert_snapshot!(stage, show(path)));
    });
}

#[test]
fn tokens() {
    snapshot("tokens", "small.bt", |path| {
        let text = std::fs::read_to_string(path).unwrap();
        let mut tokens = Tokens::new(0, &text);
        syntax::parse(&mut tokens, &mut Vec::new());
        let show = |token: &syntax::token::Token| {
            format!(
                "{}{:?}({})",
                if token.follows_end { "\n" } else { " " },
                token.kind,
                tokens.text_of(*token)
            )
        };
        tokens.code.iter().map(show).collect()
    });
}

#[test]
fn syntax_tree() {
    snapshot("syntax", "small.bt", |path| {
        let text = std::fs::read_to_string(path).unwrap();
        format!("{:#?}", syntax::parse(&mut Tokens::new(0, &text), &mut Vec::new()))
    });
}

#[test]
fn typed_program() {
    snapshot("typed", "*.bt", |path| {
        let (program, mut text) = (Program::load(path).unwrap().ir, String::new());
        for (_, tree) in program.trees.iter() {
            _ = writeln!(text, "{}", program.show_signature(&tree.name.text, &tree.locals));
            show_node(&program, &tree.body, 1, &mut text);
        }
        text
    });
}

#[test]
fn bytecode() {
    snapshot("bytecode", "*.bt", |path| listed(path, listing));
}

#[test]
fn optimizer_passes() {
    snapshot("passes", "small.bt", |path| listed(path, listing_of_passes));
}

fn listed(
    path: &Path,
    list: fn(&ir::Program, &crate::compile::Plan, &crate::compile::Target) -> String,
) -> String {
    let program = Program::load(path).unwrap();
    let (plan, target) = program.plan(program.entry("main").unwrap()).unwrap();
    list(&program.ir, &plan, &target)
}

fn show_node(program: &ir::Program, node: &Node, depth: usize, text: &mut String) {
    let exprs: String = node.exprs.iter().map(|expr| format!(" {}", show_expr(program, expr))).collect();
    _ = writeln!(text, "{}{:?}{exprs}", "  ".repeat(depth), node.kind);
    node.children.iter().for_each(|child| show_node(program, child, depth + 1, text));
}

fn show_expr(program: &ir::Program, expr: &Expr) -> String {
    let operands: String =
        expr.operands.iter().map(|operand| format!(" {}", show_expr(program, operand))).collect();
    match expr.kind {
        ExprKind::Constant(value) => {
            format!("{}:{}", program.show_value(value, expr.ty), program.type_name(expr.ty))
        }
        ref kind => format!("({kind:?}{operands}):{}", program.type_name(expr.ty)),
    }
}
