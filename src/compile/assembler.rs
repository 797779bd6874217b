//! Collects instructions whose targets are labels, and resolves those.

use super::NodeId;
use crate::runtime::{Bytecode, NO_ROUTINE, Op, Pc};

/// Until the end, every `Pc` in the code holds one of these.
pub type Label = u32;

/// The first instruction, which is also [`NO_ROUTINE`].
pub const START: Label = 0;

/// Code, with the node that each instruction came from.
#[derive(Default)]
pub struct Assembly {
    pub code: Bytecode,
    pub origins: Vec<NodeId>,
}

#[derive(Default)]
pub struct Assembler {
    /// All but the instructions.
    pub code: Bytecode,
    pub origin: NodeId,
    /// The straight path, then what is set aside: halt routines, and exits with work to do.
    sections: [Vec<(Op, NodeId)>; 2],
    section: usize,
    /// A section, and an index into it.
    labels: Vec<(usize, usize)>,
}

impl Assembler {
    pub fn new() -> Assembler {
        Assembler { labels: vec![(0, 0)], ..Assembler::default() }
    }

    pub fn push(&mut self, op: Op) {
        self.sections[self.section].push((op, self.origin));
    }

    pub fn extend(&mut self, ops: impl IntoIterator<Item = Op>) {
        for op in ops {
            self.push(op);
        }
    }

    pub fn jump(&mut self, target: Label) {
        self.push(Op::Jump { target });
    }

    /// Leaves a place in the straight path, which does nothing unless it is filled.
    pub fn reserve(&mut self) -> usize {
        let next = self.label();
        self.jump(next);
        self.bind(next);
        self.sections[0].len() - 1
    }

    pub fn count_since(&self, reserved: usize) -> usize {
        self.sections[0].len() - reserved - 1
    }

    pub fn fill(&mut self, reserved: usize, op: Op) {
        self.sections[0][reserved].0 = op;
    }

    pub fn label(&mut self) -> Label {
        self.labels.push((usize::MAX, 0));
        self.labels.len() as Label - 1
    }

    pub fn bind(&mut self, label: Label) {
        self.labels[label as usize] = (self.section, self.sections[self.section].len());
    }

    pub fn here(&mut self) -> Label {
        let label = self.label();
        self.bind(label);
        label
    }

    /// Out of the straight path: these instructions, then `last`, which must not go on.
    pub fn aside(&mut self, ops: impl IntoIterator<Item = Op>, last: Op) -> Label {
        self.routine(|out| {
            out.extend(ops);
            out.push(last);
        })
    }

    /// The same for code with labels of its own. It must not run off its end, or set anything aside itself.
    pub fn routine(&mut self, emit: impl FnOnce(&mut Assembler)) -> Label {
        self.section = 1;
        let label = self.here();
        emit(self);
        self.section = 0;
        label
    }

    pub fn switch(&mut self, a: crate::runtime::Slot, targets: &[Label]) {
        self.push(Op::Switch { a, first: self.code.switches.len() as u32, count: targets.len() as u32 });
        self.code.switches.extend(targets);
    }

    pub fn finish(self) -> Assembly {
        let starts = [0, self.sections[0].len()];
        let (ops, origins) = self.sections.into_iter().flatten().unzip();
        let mut code = Bytecode { ops, first_aside: starts[1] as Pc, ..self.code };
        retarget(&mut code, |label| {
            let (section, index) = self.labels[label as usize];
            (starts[section] + index) as Pc
        });
        Assembly { code, origins }
    }
}

/// Every place outside the instructions from which running can start or go on.
pub fn entries(code: &mut Bytecode) -> impl Iterator<Item = &mut Pc> {
    let of_points = code.points.iter_mut().flat_map(|point| {
        // No routine is no address, and must not follow a jump that stands first.
        let halt = Some(&mut point.halt).filter(|halt| **halt != NO_ROUTINE);
        [&mut point.resume, &mut point.running].into_iter().chain(halt)
    });
    of_points
        .chain(&mut code.switches)
        .chain([&mut code.halt, &mut code.stop])
        .chain(code.lone_halts.iter_mut().map(|(_, start)| start))
        .chain(code.probes.iter_mut().flat_map(|(start, _)| start))
}

pub fn retarget(code: &mut Bytecode, mut new: impl FnMut(Pc) -> Pc) {
    code.ops.iter_mut().filter_map(Op::target_mut).for_each(|target| *target = new(*target));
    entries(code).for_each(|target| *target = new(*target));
}
