//! Random lists, and what reads them.

use super::{Generator, TYPES};
use crate::ast::*;

impl Generator {
    /// Its first element gives it its type, unless the place does.
    pub(super) fn elements(&mut self, ty: Type, depth: usize, is_expected: bool) -> Expr {
        Expr::List(self.several(usize::from(!is_expected), 3, |own, index| match index {
            0 if !is_expected => own.expr(ty, depth),
            _ => own.expected(ty, depth),
        }))
    }

    /// Mostly the host's.
    fn list_of(&mut self, ty: Type, depth: usize) -> Expr {
        let list = Type::List(TYPES.iter().find(|own| **own == ty).expect("no list of lists"));
        self.one_in(2, |own| own.call(list, depth.max(1))).flatten().unwrap_or_else(|| self.expr(list, depth))
    }

    pub(super) fn each(&mut self, ty: Type, depth: usize) -> Each {
        Each { list: self.list_of(ty, depth), name: self.fresh_name(), ty }
    }

    pub(super) fn read_list(&mut self, ty: Type, depth: usize) -> Expr {
        match (ty, self.below(5)) {
            (Type::Int, 0 | 1) => {
                let element = self.pick(&TYPES);
                Expr::Count(self.list_of(element, depth).into())
            }
            (_, 0..=2) => Expr::Index(ty, [self.list_of(ty, depth), self.expr(Type::Int, depth)].into()),
            _ => {
                let each = self.each(ty, depth);
                self.seeing(&[(each.name.clone(), ty)], |own| {
                    let filter = own.one_in(2, |own| own.expr(Type::Bool, depth).into());
                    let score = own.one_in(2, |own| own.score_of(&each)).flatten().unwrap_or_else(|| {
                        let number = own.pick(&[Type::Float, Type::Int, Type::Duration]);
                        own.expr(number, depth)
                    });
                    Expr::Best(each.into(), filter, score.into())
                })
            }
        }
    }

    /// One that tells the elements apart.
    fn score_of(&mut self, each: &Each) -> Option<Expr> {
        let element = Expr::Name(each.name.clone());
        let score = match each.ty {
            Type::Int | Type::Float | Type::Duration => element,
            Type::Place => Expr::Call("gap".into(), vec![element]),
            Type::Route => Expr::Call("stretch".into(), vec![element]),
            Type::Text => Expr::Call("letters".into(), vec![element]),
            _ => return None,
        };
        Some(self.one_in(2, |_| Expr::Negate(score.clone().into())).unwrap_or(score))
    }
}
