//! A team whose soldiers all follow one tree.

use std::time::Duration;

use super::leaves::Tree;
use super::soldier::{SoldierId, Team};
use super::turn::Turn;
use super::world::{Battle, Controller};
use crate::{Agent, EventSender};

pub struct Squad<'a> {
    pub tree: &'a Tree,
    messenger: Messenger,
    /// The index of the team's first soldier.
    first: usize,
    agents: Vec<Agent>,
}

impl<'a> Squad<'a> {
    pub fn new(tree: &'a Tree, battle: &Battle<'_>, team: Team) -> Squad<'a> {
        let first = battle.soldiers().iter().take_while(|soldier| soldier.team != team).count();
        let members = battle.soldiers().iter().filter(|soldier| soldier.team == team);
        let agents = members.map(|soldier| tree.spawn(soldier.seed)).collect();
        Squad { tree, messenger: Messenger::new(tree), first, agents }
    }

    pub fn agent(&mut self, id: SoldierId) -> &mut Agent {
        &mut self.agents[id.index() - self.first]
    }
}

impl Controller for Squad<'_> {
    fn listen(&mut self, battle: &Battle<'_>, team: Team) {
        self.messenger.deliver(battle, team, self.first, &mut self.agents);
    }

    fn decide(&mut self, turn: &mut Turn<'_>, step: Duration) {
        self.tree.tick(self.agent(turn.id), turn, step);
    }

    fn dismiss(&mut self, turn: &mut Turn<'_>) {
        self.tree.halt(self.agent(turn.id), turn);
    }
}

/// Turns a battle's news into one tree's events.
pub struct Messenger {
    was_hit: EventSender<(SoldierId, f64)>,
    ally_called: EventSender<(SoldierId, SoldierId)>,
}

impl Messenger {
    pub fn new(tree: &Tree) -> Messenger {
        let fits = "linking has held the tree's events against the host's";
        Messenger {
            was_hit: tree.event("was_hit").expect(fits),
            ally_called: tree.event("ally_called").expect(fits),
        }
    }

    /// `agents` are the team's, and `first` is the index of the first one's soldier.
    pub fn deliver(&self, battle: &Battle<'_>, team: Team, first: usize, agents: &mut [Agent]) {
        let (news, soldier) = (battle.news(), |id: SoldierId| &battle.soldiers()[id.index()]);
        for hit in news.hits.iter().filter(|hit| soldier(hit.on).team == team) {
            self.was_hit.send(&mut agents[hit.on.index() - first], (hit.by, hit.damage));
        }
        for call in news.calls.iter().filter(|call| soldier(call.by).team == team) {
            for &(_, ally) in battle.in_sight(call.by, team).iter() {
                self.ally_called.send(&mut agents[ally.index() - first], (call.by, call.against));
            }
        }
    }
}
