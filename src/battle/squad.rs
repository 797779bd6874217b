//! A team whose soldiers all follow one tree.

use std::time::Duration;

use super::leaves::Tree;
use super::soldier::{SoldierId, Team};
use super::turn::Turn;
use super::world::{Battle, Controller};
use crate::Agent;

pub struct Squad<'a> {
    tree: &'a Tree,
    /// The index of the team's first soldier.
    first: usize,
    agents: Vec<Agent>,
}

impl<'a> Squad<'a> {
    pub fn new(tree: &'a Tree, battle: &Battle<'_>, team: Team) -> Squad<'a> {
        let first = battle.soldiers().iter().take_while(|soldier| soldier.team != team).count();
        let members = battle.soldiers().iter().filter(|soldier| soldier.team == team);
        Squad { tree, first, agents: members.map(|soldier| tree.spawn(soldier.seed)).collect() }
    }

    fn agent(&mut self, id: SoldierId) -> &mut Agent {
        &mut self.agents[id.index() - self.first]
    }
}

impl Controller for Squad<'_> {
    fn decide(&mut self, turn: &mut Turn<'_>, step: Duration) {
        self.tree.tick(self.agent(turn.id), turn, step);
    }

    fn dismiss(&mut self, turn: &mut Turn<'_>) {
        self.tree.halt(self.agent(turn.id), turn);
    }
}
