//! A tick for the terminal: the nodes that it has touched, as an outline.

use std::collections::{BTreeMap, BTreeSet};

use super::line::{Detail, Line, Mark, Piece};
use super::turns::{Answer, Halting, Turns};
use super::{Account, Narrator, NodeId, Outline, Remark, Topic};
use crate::host::trace::format::{Program, Step, Tick};

/// Levels. Deeper nodes are indented no further, since trees can nest by hundreds.
const DEEPEST: usize = 20;

impl Narrator {
    /// Its lines. Nodes that only pass on what their children answer are left out.
    pub fn text(&mut self, number: u64, tick: &Tick) -> Vec<String> {
        let (Account { lines, remarks }, turns) = self.account_with_turns(number, tick);
        let (outline, mut notes) = (&self.outline, notes(&self.outline, &turns, remarks));
        let lines: BTreeMap<NodeId, Line> =
            lines.into_iter().filter(|line| line.since.is_none()).map(|line| (line.node, line)).collect();
        let leaves = turns.of.keys().copied().filter(|&node| outline.children(node).is_empty());
        let rows = BTreeSet::from_iter(
            leaves.map(|leaf| outline.shown(leaf)).chain(lines.keys().chain(notes.keys()).copied()),
        );

        let (mut text, mut around) = (Vec::from_iter(tick.steps.iter().filter_map(waiting)), Vec::new());
        for node in rows.into_iter().filter(|&node| !outline.is_hidden(node)) {
            while around.pop_if(|end| *end <= node).is_some() {}
            let indent = "  ".repeat(around.len().min(DEEPEST));
            around.push(outline.extent(node).1);
            let mut row =
                lines.get(&node).map_or_else(|| outline.label(node).to_owned(), |line| spell(&line.pieces));
            if !outline.is_body(node) {
                let said = Vec::from_iter(
                    state(&turns, node).into_iter().chain(notes.remove(&node).unwrap_or_default()),
                );
                row += &format!(" → {}", said.join("; "));
            } else if turns
                .of
                .range(node..outline.extent(node).1)
                .all(|(_, turn)| turn.answer.is_none() && !turn.was_halted)
            {
                row += &format!(" → {} does not run", outline.name(node));
            }
            text.push(format!("{indent}{row}"));
            for (detail, pieces) in lines.get(&node).iter().flat_map(|line| &line.details) {
                if *detail != Detail::Argument {
                    let picked = if *detail == Detail::Chosen { " → picked" } else { "" };
                    text.push(format!("{indent}  · {}{picked}", spell(pieces)));
                }
            }
        }
        text.extend(
            tick.steps
                .iter()
                .filter_map(|step| decision(&outline.edition.program, step))
                .chain(changes(outline, tick)),
        );
        text
    }
}

/// For each node, what the rows around its own do not make plain.
fn notes(outline: &Outline, turns: &Turns, remarks: Vec<Remark>) -> BTreeMap<NodeId, Vec<String>> {
    let mut notes = BTreeMap::<_, Vec<_>>::new();
    for Remark { topic, about: (node, _), text, cause, .. } in remarks {
        let is_told = match topic {
            Topic::Absent => false,
            Topic::Failed => cause.is_none() && !matches!(outline.kind(node), "condition" | "fail"),
            Topic::Progress => turns.answer(node).is_some_and(|answer| answer != Answer::Failed),
            Topic::Halted | Topic::FailedByCondition | Topic::FailedByBody => true,
        };
        if is_told {
            notes
                .entry(if topic == Topic::Halted { outline.shown(node) } else { node })
                .or_default()
                .push(text);
        }
    }
    notes
}

fn waiting(step: &Step) -> Option<String> {
    let Step::Waiting { at_end: false, queue } = step else { return None };
    let more = if queue.count as usize > queue.oldest.len() { ", …" } else { "" };
    Some(format!("waiting: {}{more}", queue.oldest.join(", ")))
}

fn decision(program: &Program, step: &Step) -> Option<String> {
    let Step::Inferred { table, result, reason, .. } = step else { return None };
    Some(format!("`{}` gives {result}: {reason}", program.tables[*table as usize].name))
}

/// The last value of each variable.
fn changes(outline: &Outline, tick: &Tick) -> Option<String> {
    let changed =
        tick.steps.iter().filter_map(|step| if let Step::Changed(it) = step { Some(it) } else { None });
    let is_standard =
        |owner: u32| outline.children(owner as NodeId).first().is_some_and(|&it| outline.is_hidden(it));
    let changed = changed.filter(|it| !it.owner.is_some_and(is_standard));
    let last =
        BTreeMap::from_iter(changed.map(|it| ((it.owner, &it.name), format!("{} = {}", it.name, it.value))));
    (!last.is_empty()).then(|| format!("set: {}", Vec::from_iter(last.into_values()).join(", ")))
}

fn state(turns: &Turns, node: NodeId) -> Option<String> {
    let turn = turns.of.get(&node)?;
    let answer = turn.answer.map(|answer| match answer {
        Answer::Pending => "unfinished",
        Answer::Succeeded => "success",
        Answer::Failed => "failure",
        Answer::Running => "running",
        Answer::HeldBack => "held back",
    });
    let halting = turn.halting.map(|halting| if halting == Halting::Halted { "halted" } else { "stopping" });
    let earlier = (turn.was_halted && halting.is_none()).then_some("halted");
    let times = if turn.entries > 1 { format!("{}×, last ", turn.entries) } else { String::new() };
    Some(times + &Vec::from_iter(earlier.into_iter().chain(answer).chain(halting)).join(", then "))
}

pub fn spell(pieces: &[Piece]) -> String {
    let spelled = pieces.iter().map(|piece| match piece {
        Piece::Text(text) => text.clone(),
        Piece::Truth(holds) => if *holds { " ✓" } else { " ✗" }.to_owned(),
        Piece::Value(Mark::Read, value, _) => format!(" ({value})"),
        Piece::Value(Mark::Result, value, _) => format!(" (= {value})"),
    });
    spelled.collect()
}
