//! Bytecode as text, for `btc show --as bytecode`.

use std::fmt::Write;

use super::assembler::Assembly;
use super::{Plan, Purpose, Target, emit, optimize};
use crate::base::arithmetic::{Binary, Comparison, Word, int};
use crate::base::words::{count, excerpt, join, printable};
use crate::front::ir::{Id, NodeKind, Program, Type};
use crate::runtime::{self, Bytecode, Op, Operand, Part, Pc, PointId, Points, Site, Slot, Test, Threshold};

/// The plan must have been laid out for the same target.
pub fn listing(program: &Program, plan: &Plan, target: &Target) -> String {
    let (mut assembly, _) = program.with_stack(|| emit::emit(program, plan, target, Purpose::Ticking));
    optimize::optimize(&mut assembly);
    list(program, plan, &assembly)
}

/// The code as it is emitted, and after each pass that changes it.
#[cfg(test)]
pub fn listing_of_passes(program: &Program, plan: &Plan, target: &Target) -> String {
    let (mut assembly, _) = emit::emit(program, plan, target, Purpose::Ticking);
    let mut stages = vec![("emitted", list(program, plan, &assembly))];
    for (name, pass) in optimize::PASSES {
        pass(&mut assembly);
        stages.push((name, list(program, plan, &assembly)));
    }
    stages.dedup_by(|later, earlier| later.1 == earlier.1);
    stages.iter().map(|(name, text)| format!("==== {name}\n{text}\n")).collect()
}

fn list(program: &Program, plan: &Plan, Assembly { code, origins }: &Assembly) -> String {
    let lister = Lister { program, plan, code, names: slot_names(program, plan, code) };
    let mut text = format!(
        "// {}, {} of state an agent\n",
        count(code.ops.len(), "instruction"),
        count(code.initial.len() * 8, "byte")
    );
    let mut marks = vec![Vec::new(); code.ops.len()];
    marks[0].push("tick".to_owned());
    marks[code.halt as usize].push("halt the agent".to_owned());
    if code.stop != code.halt {
        marks[code.stop as usize].push("stop the agent".to_owned());
    }
    for id in plan.nodes.iter().flat_map(|node| [node.point(), node.held_point()]).flatten() {
        let point = code.points[id as usize];
        marks[point.resume as usize].push(format!("resume p{id}"));
        if point.halt != runtime::NO_ROUTINE {
            marks[point.halt as usize].push(format!("halt p{id}"));
        }
    }
    let mut last_origin = None;
    for (pc, (op, &origin)) in code.ops.iter().zip(origins).enumerate() {
        if !marks[pc].is_empty() {
            _ = writeln!(text, "{}:", marks[pc].join(", "));
        }
        let node = &plan.nodes[origin];
        let is_new = last_origin.replace(origin) != Some(origin)
            && origin != 0
            && !matches!(node.kind, NodeKind::Body);
        let line = program.sources.file(node.head.file).line_of(node.head.start as usize) + 1;
        let comment = is_new.then(|| format!("// {line}: {}", excerpt(program.sources.text(node.head))));
        let row = format!("{pc:>5}  {:<58} {}", lister.op(*op, pc), comment.unwrap_or_default());
        _ = writeln!(text, "{}", printable(row.trim_end()));
    }
    text
}

fn slot_names(program: &Program, plan: &Plan, code: &Bytecode) -> Vec<String> {
    let name = |slot: usize| {
        if slot < plan.state_words { format!("s{slot}") } else { format!("t{}", slot - plan.state_words) }
    };
    let mut names: Vec<String> = (0..code.initial.len() + 1).map(name).collect();
    let variables = program.variables.iter().map(|(_, variable)| variable.name.text.as_str());
    for (slot, name) in [(runtime::CLOCK, "now"), (runtime::ROOT, "root")]
        .into_iter()
        .chain(plan.globals.iter().copied().zip(variables))
    {
        names[usize::from(slot)] = name.to_owned();
    }
    for (slot, name) in [(plan.hurry, "hurry"), (plan.stopping_rival, "rival")] {
        slot.into_iter().for_each(|slot| names[usize::from(slot)] = name.to_owned());
    }
    for (event, queue) in &plan.queues {
        names[usize::from(queue.slot)] = program.events[*event].name.text.clone();
    }
    names
}

struct Lister<'a> {
    program: &'a Program,
    plan: &'a Plan,
    code: &'a Bytecode,
    names: Vec<String>,
}

impl Lister<'_> {
    fn op(&self, op: Op, pc: usize) -> String {
        let s = |slot: Slot| &self.names[usize::from(slot)];
        let jump = |when: bool, condition: String, target| {
            format!("{} {condition} goto {target}", if when { "if" } else { "unless" })
        };
        let compare = |test: Test, a, b: String, target| {
            jump(test.when(), format!("{} {} {b}", s(a), symbol(test.comparison())), target)
        };
        let or_else = |target: Pc| {
            let goes_on =
                [self.code.ops[target as usize], Op::Jump { target }].contains(&self.code.ops[pc + 1]);
            if goes_on { String::new() } else { format!(", no value {target}") }
        };
        let until = |is_preemptible| if is_preemptible { " until an action starts" } else { "" };
        let running = |ends_tick: bool, point: PointId| match self.code.points[point as usize].running {
            target if ends_tick && matches!(self.code.ops[target as usize], Op::Finish { .. }) => {
                "answers".to_owned()
            }
            target => target.to_string(),
        };
        match op {
            Op::Set { to, value } => format!("{} = {}", s(to), untyped(value)),
            Op::Copy { to, from } => format!("{} = {}", s(to), s(from)),
            Op::Unary { operation, to, a } => format!("{} = {operation:?} {}", s(to), s(a)),
            Op::Binary { operation, to, a, b } => format!("{} = {operation:?} {}, {}", s(to), s(a), s(b)),
            Op::BinaryConstant { operation, to, a, value } => {
                format!("{} = {operation:?} {}, {}", s(to), s(a), operand(operation, value))
            }
            Op::Read { to, site, target } => {
                format!("{} = {}{}", s(to), self.site(&self.code.inputs[site as usize]), or_else(target))
            }
            Op::Snap { at, edges } => format!("snap {} to edges {edges}", s(at)),
            Op::Infer { to, table, arguments, target } => {
                format!("{} = infer table {table} from {}…{}", s(to), s(arguments), or_else(target))
            }
            Op::InferHolding { to, table, arguments, target, .. } => {
                let (from, margin) = (s(arguments), s(arguments - 1));
                format!("{} = infer table {table} from {from}…, margin {margin}{}", s(to), or_else(target))
            }
            Op::DrawBelow { to, total } => format!("{} = draw below {}", s(to), s(total)),
            Op::DrawBetween { to, a, b } => format!("{} = draw from {} to {}", s(to), s(a), s(b)),
            Op::Shuffle { at, count } => format!("{} = shuffle {count}", s(at)),
            Op::Rank { at, count, scores, favored } => {
                format!("{} = rank {count} by {}…, favoring {}", s(at), s(scores), s(favored))
            }
            Op::Next { to, at, .. } => format!("{} = next in {}", s(to), s(at)),
            Op::Element { to, index, list } => format!("{} = list {list}[{}]", s(to), s(index)),
            Op::Formula { count, .. } => format!("formula of {count}"),
            Op::Send { queue, from, .. } => format!("send {} from {}…", self.event(queue), s(from)),
            Op::Take { queue, to } => format!("{}… = take {}", s(to), self.event(queue)),
            Op::AgeEvents { since } => format!("age events, {} = now", s(since)),
            Op::Jump { target } => format!("goto {target}"),
            Op::JumpIf { test, a, b, target } => compare(test, a, s(b).clone(), target),
            Op::JumpIfConstant { test, a, value, target } => {
                let ty = if test.comparison() as u8 >= Comparison::EqualFloat as u8 {
                    Type::Float
                } else {
                    Type::Int
                };
                compare(test, a, self.program.show_value(value, ty), target)
            }
            Op::JumpIfEqual { when, a, value, target } => {
                jump(when, format!("{} == {}", s(a), value as i64), target)
            }
            Op::JumpIfAtMost { when, a, limit, target } => jump(when, format!("{} <= {limit}", s(a)), target),
            Op::JumpIfInput { when, site, target } => {
                jump(when, self.test_of_input(&self.code.inputs[site as usize]), target)
            }
            Op::JumpIfDisplaced { points, target } => {
                jump(true, format!("displaced in {}", range(points)), target)
            }
            Op::JumpIfPreemptible { when, target } => jump(when, "displaced is preemptible".into(), target),
            Op::JumpIfAt { when, position, points, target } => {
                jump(when, format!("{} in {}", s(position), range(points)), target)
            }
            Op::Count { tally, has_failed, enough, target } => {
                let answer = if has_failed { "failure" } else { "success" };
                format!("count a {answer} in {}, at {enough} goto {target}", s(tally))
            }
            Op::Switch { a, first, count } => {
                format!("goto {:?}[{}]", &self.code.switches[first as usize..][..count as usize], s(a))
            }
            Op::Finish { status } => format!("answer {status}"),
            Op::Act { ends_tick, position, site, point, target } => {
                let (call, running) =
                    (self.site(&self.code.actions[site as usize]), running(ends_tick, point));
                format!("act {call} as {}=p{point}, failure {target}, running {running}", s(position))
            }
            Op::Wait { ends_tick, position, deadline, point } => {
                let running = running(ends_tick, point);
                format!("wait until {} as {}=p{point}, running {running}", s(deadline), s(position))
            }
            Op::ActOnce { site } => format!("act once {}", self.site(&self.code.actions[site as usize])),
            Op::HaltAction { site } => {
                format!("halt {}", self.program.leaves[Id::new(self.code.actions[site as usize].leaf)].name)
            }
            Op::Mark { position, point } => format!("{} = {}", s(position), point_name(point)),
            Op::Open { position, point, inner } => format!("{} = p{point}, {} = idle", s(position), s(inner)),
            Op::Resume { position } => format!("resume {}", s(position)),
            Op::Branch { position, points } => {
                format!("resume {} if in {}, else halt it", s(position), range(points))
            }
            Op::Halt { position, points } => format!("halt {} if in {}", s(position), range(points)),
            Op::Return { position } => format!("return through {}", s(position)),
            Op::Displace { position, is_preemptible } => {
                format!("displace {}{}", s(position), until(is_preemptible))
            }
            Op::Enter { position, points, is_preemptible } => {
                format!(
                    "resume {} if in {}, else displace it{}",
                    s(position),
                    range(points),
                    until(is_preemptible)
                )
            }
            Op::Abandon { position, points } => {
                format!("halt {} or displaced if in {}", s(position), range(points))
            }
            Op::Rejoin { points, .. } => format!("resume displaced if in {}", range(points)),
            Op::Dismiss { points } => format!("halt displaced if in {}", range(points)),
            Op::Preempt => "preempt displaced".to_owned(),
            Op::PreemptFor { cleanups } => {
                format!("preempt displaced if its branch has {}", self.cleanups(cleanups))
            }
            Op::HasCleanup { to, point, cleanups } => {
                format!("{} = the branch of {} has {}", s(to), s(point), self.cleanups(cleanups))
            }
            Op::Linger { position, point } => format!("{} = p{point}, stopping", s(position)),
            Op::Note(note) => format!("note {note:?}"),
        }
    }

    fn cleanups(&self, list: u32) -> String {
        excerpt(&join(self.code.cleanups[list as usize].iter().map(|point| format!("p{point}")), "or"))
    }

    fn event(&self, queue: u32) -> &str {
        &self.program.events[self.plan.queues[queue as usize].0].name.text
    }

    fn test_of_input(&self, site: &Site) -> String {
        let call = self.site(site);
        // Of the two ways to say it, the shorter is the one that was written.
        let as_written = |ways: [(&str, f64); 2]| {
            let [one, other] = ways.map(|(symbol, limit)| format!("{call} {symbol} {limit:?}"));
            std::cmp::min_by_key(one, other, String::len)
        };
        match site.threshold {
            _ if self.program.leaves[Id::new(site.leaf)].result == Some(Type::Bool) => call,
            Threshold::AtMost(limit) => as_written([("<=", limit), ("<", limit.next_up())]),
            Threshold::AtLeast(limit) => as_written([(">=", limit), (">", limit.next_down())]),
            Threshold::Stretch { first, more } => match (int(first), int(first.wrapping_add(more))) {
                (first, last) if first == last => format!("{call} == {first}"),
                (i64::MIN, last) => format!("{call} <= {last}"),
                (first, i64::MAX) => format!("{call} >= {first}"),
                (first, _) => format!("{call} != {}", first - 1),
            },
        }
    }

    fn site(&self, site: &Site) -> String {
        let leaf = &self.program.leaves[Id::new(site.leaf)];
        let show = |operand, ty| match operand {
            Operand::Constant(value) => self.program.show_value(value, ty),
            Operand::Slot(slot) => self.names[usize::from(slot)].clone(),
        };
        let argument = |(index, &operand): (usize, &Operand)| {
            if site.absent >> index & 1 == 1 {
                "none".to_owned()
            } else {
                show(operand, leaf.parameters[index].ty)
            }
        };
        let arguments: Vec<String> = site.arguments.iter().enumerate().map(argument).collect();
        let call = if arguments.is_empty() {
            leaf.name.to_string()
        } else {
            format!("{}({})", leaf.name, arguments.join(", "))
        };
        match site.part {
            Part::Whole => call,
            Part::Count => format!("count({call})"),
            Part::Element(index) => format!("{call}[{}]", show(index, Type::Int)),
        }
    }
}

/// A word has no type, but few integers look like a float of everyday size.
fn untyped(value: Word) -> String {
    let as_float = f64::from_bits(value);
    if (1e-100..1e100).contains(&as_float.abs()) {
        format!("{as_float:?}")
    } else {
        (value as i64).to_string()
    }
}

fn operand(operation: Binary, value: Word) -> String {
    if format!("{operation:?}").ends_with("Float") || operation == Binary::Meet {
        format!("{:?}", f64::from_bits(value))
    } else {
        (value as i64).to_string()
    }
}

fn symbol(comparison: Comparison) -> &'static str {
    ["==", "!=", "<", "<=", ">", ">="][comparison as usize % 6]
}

fn point_name(point: PointId) -> String {
    match point {
        runtime::SUCCEEDED => "succeeded".to_owned(),
        runtime::FAILED => "failed".to_owned(),
        _ => format!("p{point}"),
    }
}

fn range(points: Points) -> String {
    match points.count {
        0 => "none".to_owned(),
        1 => point_name(points.first),
        _ => format!("{}..{}", point_name(points.first), point_name(points.end() - 1)),
    }
}
