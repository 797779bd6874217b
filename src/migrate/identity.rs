//! Which node of one program is which of another.
//!
//! A node is known by its path: at each step a kind, a name, and a place among the siblings that
//! share both. Place alone would lose a branch when another is put before it, so siblings whose
//! text is the same are paired first.

use std::collections::{HashMap, VecDeque};

use super::state::{Identity, NodeIndex};
use crate::compile::{NodeId, Plan, PlanNode};
use crate::ir::{Decorator, Id, NodeKind, Program, Variable};
use crate::source::Span;
use crate::syntax::token::{Kind, Tokens};

/// What a save or a reload looks things up by.
pub struct Identities {
    /// One for each node of the plan.
    pub nodes: Vec<Identity>,
    pub cooldowns: Vec<NodeId>,
    /// For each top-level variable. One that a nearer one hides has its file's name added.
    pub variable_names: Vec<String>,
    pub variables: HashMap<String, Id<Variable>>,
}

impl Identities {
    pub fn new(program: &Program, plan: &Plan) -> Identities {
        let mut texts = Texts { program, checksums: HashMap::new() };
        let identity = |node: &PlanNode| Identity {
            parent: 0,
            kind: node.kind.word().into(),
            name: node.kind.name(program).unwrap_or_default().to_owned(),
            head: if matches!(node.kind, NodeKind::Body) { 0 } else { texts.checksum(node.head) },
            whole: 0,
        };
        let mut nodes: Vec<Identity> = plan.nodes.iter().map(identity).collect();
        for (id, node) in plan.nodes.iter().enumerate() {
            for (index, &child) in node.children.iter().enumerate() {
                nodes[child].parent = id as NodeIndex;
                nodes[child].head ^= texts.of_arm(node, index);
            }
        }
        for (id, node) in plan.nodes.iter().enumerate().rev() {
            let mut whole = crc32fast::Hasher::new_with_initial(nodes[id].head);
            node.children.iter().for_each(|&child| whole.update(&nodes[child].whole.to_le_bytes()));
            nodes[id].whole = whole.finalize();
        }
        let cooldowns = (0..nodes.len())
            .filter(|&id| matches!(plan.nodes[id].kind, NodeKind::Decorator(Decorator::Cooldown)))
            .collect();

        // Files are numbered breadth first, so the nearest variable of each name comes first.
        let (mut variable_names, mut variables) = (Vec::new(), HashMap::new());
        for (id, variable) in program.variables.iter() {
            let file = program
                .sources
                .file(variable.name.span.file)
                .name
                .rsplit(['/', '\\'])
                .next()
                .unwrap_or_default();
            let mut name = variable.name.text.clone();
            while variables.contains_key(&name) {
                name = format!("{name} in {file}");
            }
            variables.insert(name.clone(), id);
            variable_names.push(name);
        }
        Identities { nodes, cooldowns, variable_names, variables }
    }
}

struct Texts<'a> {
    program: &'a Program,
    /// A tree's text is read once, however often it is called.
    checksums: HashMap<Span, u32>,
}

impl Texts<'_> {
    /// Of the tokens alone, so that comments and layout change nothing.
    fn checksum(&mut self, span: Span) -> u32 {
        *self.checksums.entry(span).or_insert_with(|| {
            let tokens = Tokens::new(span.file, self.program.sources.text(span));
            let mut checksum = crc32fast::Hasher::new();
            for &token in
                tokens.code.iter().filter(|token| !matches!(token.kind, Kind::Comma | Kind::Semicolon))
            {
                checksum.update(tokens.text_of(token).as_bytes());
                checksum.update(b" ");
            }
            checksum.finalize()
        })
    }

    /// Of what stands before one of a node's blocks: its condition, patterns or score.
    fn of_arm(&mut self, node: &PlanNode, index: usize) -> u32 {
        match &node.kind {
            NodeKind::Match(patterns) => {
                let values = patterns[index]
                    .iter()
                    .flatten()
                    .map(|&value| self.program.show_value(value, node.exprs[0].ty) + " ");
                crc32fast::hash(values.collect::<String>().as_bytes())
            }
            NodeKind::Choice(_) | NodeKind::Utility | NodeKind::Random => {
                node.exprs.get(index).map_or(0, |expr| self.checksum(expr.span))
            }
            NodeKind::Finally => index as u32,
            _ => 0,
        }
    }
}

/// For each old node, the new one that it has become. No two become the same.
pub fn correspond(old: &[Identity], new: &[Identity], plan: &Plan) -> Vec<Option<NodeId>> {
    let mut children = vec![Vec::new(); old.len()];
    old.iter().enumerate().skip(1).for_each(|(index, node)| children[node.parent as usize].push(index));
    let mut counterparts = vec![None; old.len()];
    counterparts[0] = (old[0].kind == new[0].kind && old[0].name == new[0].name).then_some(0);
    for parent in (0..old.len()).filter(|&parent| !children[parent].is_empty()) {
        let Some(counterpart) = counterparts[parent] else { continue };
        let mut unpaired = plan.nodes[counterpart].children.clone();
        let likenesses: [fn(&Identity) -> u32; 3] = [|node| node.whole, |node| node.head, |_| 0];
        for likeness in likenesses {
            let mut candidates: HashMap<(&str, &str, u32), VecDeque<NodeId>> = HashMap::new();
            unpaired.drain(..).for_each(|id| {
                candidates
                    .entry((&new[id].kind, &new[id].name, likeness(&new[id])))
                    .or_default()
                    .push_back(id)
            });
            for &child in &children[parent] {
                let key = (&*old[child].kind, &*old[child].name, likeness(&old[child]));
                counterparts[child] = counterparts[child].or_else(|| candidates.get_mut(&key)?.pop_front());
            }
            unpaired.extend(candidates.into_values().flatten());
            unpaired.sort_unstable();
        }
    }
    counterparts
}
