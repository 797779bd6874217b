//! Small passes over finished code. None changes what a host or an observer can see.

use super::assembler::{Assembly, entries, retarget};
use crate::base::Status;
use crate::runtime::{Bytecode, NO_ROUTINE, Op, Pc};

type Pass = fn(&mut Assembly);

/// Each with its name, in order.
pub const PASSES: [(&str, Pass); 7] = [
    ("thread jumps", thread_jumps),
    ("drop unreachable code", drop_unreachable),
    ("turn branches around jumps", turn_branches),
    ("drop jumps to the next instruction", drop_idle_jumps),
    ("fuse displacing with rejoining", fuse_rejoins),
    ("let leaves end the tick", end_ticks_in_leaves),
    ("skip empty halt routines", skip_empty_halts),
];

pub fn optimize(assembly: &mut Assembly) {
    for (_, pass) in PASSES {
        pass(assembly);
    }
}

/// A jump to a jump goes to where that leads, and a jump to an ending becomes it.
fn thread_jumps(Assembly { code, .. }: &mut Assembly) {
    let mut ends: Vec<Pc> = (0..)
        .zip(&code.ops)
        .map(|(pc, op)| if let Op::Jump { target } = op { *target } else { pc })
        .collect();
    // Each round doubles the length of the chains that are settled. No jumps form a circle.
    loop {
        let further: Vec<Pc> = ends.iter().map(|&end| ends[end as usize]).collect();
        if further == ends {
            break;
        }
        ends = further;
    }
    retarget(code, |pc| ends[pc as usize]);
    for (pc, &end) in ends.iter().enumerate() {
        if let (Op::Jump { .. }, ending @ (Op::Finish { .. } | Op::Return { .. })) =
            (code.ops[pc], code.ops[end as usize])
        {
            code.ops[pc] = ending;
        }
    }
}

fn drop_unreachable(assembly: &mut Assembly) {
    let code = &mut assembly.code;
    let mut is_reached = vec![false; code.ops.len()];
    let mut pending: Vec<Pc> = entries(code).map(|pc| *pc).chain([0]).collect();
    while let Some(pc) = pending.pop() {
        if !std::mem::replace(&mut is_reached[pc as usize], true) {
            let op = code.ops[pc as usize];
            pending.extend(op.target());
            if op.goes_on() {
                pending.push(pc + 1);
            }
        }
    }
    keep(assembly, &is_reached);
}

/// `if c goto a; goto b; a:` becomes `if not c goto b; a:`.
fn turn_branches(assembly: &mut Assembly) {
    let code = &mut assembly.code;
    let is_target = targets(code);
    let mut is_kept = vec![true; code.ops.len()];
    for pc in 1..code.ops.len() {
        if let (Some(mut opposite), Op::Jump { target }) = (code.ops[pc - 1].opposite(), code.ops[pc])
            && let Some(own) = opposite.target_mut()
            && *own == pc as Pc + 1
            && !is_target[pc]
        {
            *own = target;
            (code.ops[pc - 1], is_kept[pc]) = (opposite, false);
        }
    }
    keep(assembly, &is_kept);
}

fn drop_idle_jumps(assembly: &mut Assembly) {
    let is_kept: Vec<bool> =
        (1..).zip(&assembly.code.ops).map(|(target, op)| *op != Op::Jump { target }).collect();
    keep(assembly, &is_kept);
}

/// Mostly a child that is set aside is rejoined at once.
fn fuse_rejoins(assembly: &mut Assembly) {
    let code = &mut assembly.code;
    let is_target = targets(code);
    let mut is_kept = vec![true; code.ops.len()];
    for pc in 1..code.ops.len() {
        if let (Op::Displace { position, is_preemptible }, Op::Rejoin { position: same, points }) =
            (code.ops[pc - 1], code.ops[pc])
            && position == same
            && !is_target[pc]
        {
            (code.ops[pc - 1], is_kept[pc]) = (Op::Enter { position, points, is_preemptible }, false);
        }
    }
    keep(assembly, &is_kept);
}

/// A running action or timer that nothing waits on ends the tick itself.
fn end_ticks_in_leaves(Assembly { code, .. }: &mut Assembly) {
    let mut ends_tick_at: Vec<bool> =
        code.ops.iter().map(|&op| op == Op::Finish { status: Status::Running }).collect();
    // An inner node's exit jumps back to that of the node around it, so those come first.
    for pc in 0..code.ops.len() {
        if let Op::Jump { target } = code.ops[pc] {
            ends_tick_at[pc] = ends_tick_at[target as usize];
        }
        if ends_tick_at[pc] && pc > 0 && matches!(code.ops[pc - 1], Op::Dismiss { .. }) {
            ends_tick_at[pc - 1] = true;
        }
    }
    for op in &mut code.ops {
        if let Op::Act { ends_tick, point, .. } | Op::Wait { ends_tick, point, .. } = op {
            *ends_tick = ends_tick_at[code.points[*point as usize].running as usize];
        }
    }
}

/// A routine that only returns is not called.
fn skip_empty_halts(assembly: &mut Assembly) {
    let code = &mut assembly.code;
    for point in &mut code.points {
        if let Op::Return { .. } = code.ops[point.halt as usize] {
            point.halt = NO_ROUTINE;
        }
    }
    drop_unreachable(assembly);
}

/// For each instruction, whether anything but the one before it leads there.
fn targets(code: &mut Bytecode) -> Vec<bool> {
    let mut is_target = vec![false; code.ops.len()];
    retarget(code, |pc| {
        is_target[pc as usize] = true;
        pc
    });
    is_target
}

/// Removes the other instructions. What led to one of them leads to the next that is kept.
fn keep(Assembly { code, origins }: &mut Assembly, is_kept: &[bool]) {
    let (mut new_places, mut next) = (Vec::with_capacity(is_kept.len()), 0);
    for &kept in is_kept {
        new_places.push(next);
        next += Pc::from(kept);
    }
    retarget(code, |pc| new_places[pc as usize]);
    code.first_aside = new_places.get(code.first_aside as usize).copied().unwrap_or(next);
    let mut kept = is_kept.iter();
    code.ops.retain(|_| kept.next() == Some(&true));
    let mut kept = is_kept.iter();
    origins.retain(|_| kept.next() == Some(&true));
}
