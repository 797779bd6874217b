//! Lists. None is a value, so code asks for a length or for one element.

use super::Emitter;
use crate::base::arithmetic::{Binary, Comparison, Word};
use crate::front::ir::{Expr, ExprKind, Id, Leaf, Type};
use crate::runtime::{Note, Op, Operand, Part, Slot};

/// A list of which all but the elements has been worked out. It lasts as long as the passing words that this took.
pub enum OpenList<'e> {
    Hosts(Id<Leaf>, &'e Expr, Vec<Operand>),
    Constant(Word),
    Literal(&'e [Expr]),
    /// The word says which of an `if`'s lists it is.
    Picked(Slot, Vec<OpenList<'e>>),
}

impl Emitter<'_> {
    #[expect(clippy::wildcard_enum_match_arm, reason = "nothing else can be a list")]
    pub(super) fn open<'e>(&mut self, list: &'e Expr) -> OpenList<'e> {
        match list.kind {
            ExprKind::Input(leaf) => OpenList::Hosts(leaf, list, self.values(&list.operands)),
            ExprKind::Constant(index) => OpenList::Constant(index),
            ExprKind::List => OpenList::Literal(&list.operands),
            ExprKind::Bind(first) => {
                let (within, body) = (self.within, self.bind(first, list));
                let list = self.open(body);
                self.within = within;
                list
            }
            ExprKind::If => {
                let (picked, mut lists) = (self.temporary(1), Vec::new());
                let (first, mut end) = (self.free, self.free);
                self.pick(list, |emitter, value| {
                    emitter.out.push(Op::Set { to: picked, value: lists.len() as Word });
                    lists.push(emitter.open(value));
                    (end, emitter.free) = (end.max(emitter.free), first);
                });
                self.free = end;
                OpenList::Picked(picked, lists)
            }
            _ => unreachable!("{:?} is no list", list.kind),
        }
    }

    pub(super) fn count(&mut self, list: &OpenList, to: Slot) {
        match list {
            OpenList::Hosts(leaf, call, arguments) => {
                self.read_part(*leaf, call, arguments.clone(), Part::Count, to)
            }
            OpenList::Constant(index) => {
                self.out.push(Op::Set { to, value: self.program.lists[*index as usize].len() as Word })
            }
            OpenList::Literal(elements) => self.out.push(Op::Set { to, value: elements.len() as Word }),
            OpenList::Picked(picked, lists) => {
                self.one_of(*picked, lists, |_| {}, |it, list| it.count(list, to))
            }
        }
    }

    /// `ty` is that of the elements.
    pub(super) fn element(&mut self, list: &OpenList, index: Slot, to: Slot, ty: Type) {
        let width = self.target.width(ty);
        match list {
            OpenList::Hosts(leaf, call, arguments) => {
                self.read_part(*leaf, call, arguments.clone(), Part::Element(Operand::Slot(index)), to)
            }
            OpenList::Constant(list) => {
                self.out.push(Op::Element { to, index, list: self.out.code.lists.len() as u32 });
                self.out.code.lists.push(self.program.lists[*list as usize].clone());
                self.store(Operand::Constant(0), to.wrapping_add(1), width - 1);
            }
            OpenList::Literal(elements) => self.one_of(
                index,
                elements,
                |it| it.store(Operand::Constant(0), to, width),
                |it, element| it.value_into(element, to),
            ),
            OpenList::Picked(picked, lists) => {
                self.one_of(*picked, lists, |_| {}, |it, list| it.element(list, index, to, ty))
            }
        }
    }

    /// Runs the code of the case in the place that `which` holds.
    fn one_of<T>(
        &mut self,
        which: Slot,
        cases: &[T],
        outside: impl FnOnce(&mut Self),
        mut each: impl FnMut(&mut Self, &T),
    ) {
        let (starts, done) = (self.labels(cases.len()), self.out.label());
        self.out.switch(which, &starts);
        outside(self);
        for (case, start) in cases.iter().zip(starts) {
            self.out.jump(done);
            self.out.bind(start);
            each(self, case);
        }
        self.out.bind(done);
    }

    pub(super) fn best(&mut self, local: usize, best: &Expr, to: Slot) {
        let [list, filter, score] = &best.operands[..] else { unreachable!("a `best` has three parts") };
        let (list, width) = (self.open(list), self.target.width(best.ty));
        let [length, index, is_found, highest] = [(); 4].map(|()| self.temporary(1));
        let [element, chosen] = [(); 2].map(|()| self.temporary(width));
        self.locals[local] = Operand::Slot(element);
        self.count(&list, length);
        for (to, width) in [(index, 1), (is_found, 1), (chosen, width)] {
            self.store(Operand::Constant(0), to, width);
        }
        let (round, [wins, next, done, is_told]) = (self.out.here(), [(); 4].map(|()| self.out.label()));
        self.compare(Comparison::GreaterOrEqualInt, Operand::Slot(index), Operand::Slot(length), true, done);
        let mut told = None;
        let own = self.or_else(next, |emitter| {
            emitter.element(&list, index, element, best.ty);
            told = emitter.tell_candidate(best, local, element);
            emitter.branch(filter, false, next);
            emitter.value(score)
        });
        let mut greater = Comparison::GreaterInt;
        if score.ty == Type::Float {
            // NaN is not equal to itself.
            self.compare(Comparison::EqualFloat, own, own, false, next);
            greater = Comparison::GreaterFloat;
        }
        self.compare(Comparison::Equal, Operand::Slot(is_found), Operand::Constant(0), true, wins);
        self.compare(greater, own, Operand::Slot(highest), false, next);
        self.out.bind(wins);
        self.store(Operand::Constant(1), is_found, 1);
        self.store(own, highest, 1);
        self.store(Operand::Slot(element), chosen, width);
        self.out.bind(next);
        self.binary(Binary::AddInt, index, index, Operand::Constant(1));
        self.out.jump(round);
        self.out.bind(done);
        if let Some(term) = told {
            let nothing = self.noting(Note::Lacks(term), is_told);
            self.out.push(Op::JumpIfEqual { when: true, a: is_found, value: 0, target: nothing });
            self.tell(term, Operand::Slot(chosen));
        }
        self.out.bind(is_told);
        self.store(Operand::Slot(chosen), to, width);
    }
}
