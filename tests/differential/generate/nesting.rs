//! `for` and `best` may nest only so deep. This counts too many at times, but never too few.

use std::collections::HashMap;

use crate::ast::*;

pub fn within_limit(mut program: Program) -> Option<Program> {
    let mut depths = Depths::default();
    for Let { name, value, .. } in &program.lets {
        depths.0.insert(name.clone(), depths.expr(value));
    }
    for Tree { name, locals, body, .. } in &mut program.trees {
        let locals = locals.iter().map(|local| depths.expr(&local.value));
        depths.0.insert(name.clone(), locals.fold(depths.body(body), usize::max));
    }
    depths.0.values().all(|&depth| depth <= 3).then_some(program)
}

/// Of each `let` and tree. An argument may be used at its callee's deepest point.
#[derive(Default)]
struct Depths(HashMap<String, usize>);

impl Depths {
    fn callee(&self, name: &str) -> usize {
        self.0.get(name).copied().unwrap_or(0)
    }

    fn expr(&self, expr: &Expr) -> usize {
        let own = match expr {
            Expr::Best(..) => 1,
            Expr::Call(name, _) => self.callee(name),
            _ => 0,
        };
        own + expr.parts().into_iter().map(|part| self.expr(part)).fold(0, usize::max)
    }

    fn body(&self, body: &mut Body) -> usize {
        body.iter_mut().map(|node| self.node(&mut node.kind)).fold(0, usize::max)
    }

    fn node(&self, kind: &mut Kind) -> usize {
        let (own, cleanup) = match kind {
            Kind::For { .. } => (1, 0),
            Kind::Call(name, _) => (self.callee(name), 0),
            Kind::Finally(_, cleanup) => (0, self.body(cleanup)),
            _ => (0, 0),
        };
        let exprs = kind.exprs().into_iter().map(|expr| self.expr(expr)).fold(cleanup, usize::max);
        own + kind.blocks().into_iter().map(|body| self.body(body)).fold(exprs, usize::max)
    }
}
