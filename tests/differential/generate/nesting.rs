//! `for` and `best` may nest only so deep, and slow cleanups not at all. This counts too many at times, but never too few.

use std::collections::{HashMap, HashSet};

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
    let mut cleanups = SlowCleanups::default();
    for Tree { name, body, .. } in &mut program.trees {
        cleanups.tree = name.clone();
        cleanups.visit(body, false)?;
    }
    depths.0.values().all(|&depth| depth <= 3).then_some(program)
}

#[derive(Default)]
struct SlowCleanups {
    tree: String,
    /// The trees that have one, and those that use a block inside one.
    owners: HashSet<String>,
    borrowers: HashSet<String>,
}

impl SlowCleanups {
    fn visit(&mut self, body: &mut Body, is_inside: bool) -> Option<()> {
        for Node { kind, .. } in body {
            let (is_slow, callee) = match kind {
                Kind::Call(name, _) => (self.owners.contains(name), name.clone()),
                _ => (matches!(kind, Kind::SlowFinally(..)), String::new()),
            };
            if is_slow && is_inside {
                return None;
            }
            self.owners.extend(is_slow.then(|| self.tree.clone()));
            self.borrowers.extend((is_inside && callee.starts_with("given")).then(|| self.tree.clone()));
            for (place, block) in kind.blocks().into_iter().enumerate() {
                let is_cleanup = is_slow && callee.is_empty() && place == 1;
                self.visit(block, is_inside || is_cleanup || self.borrowers.contains(&callee))?;
            }
        }
        Some(())
    }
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
