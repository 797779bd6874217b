//! A team whose tree follows its file.

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use crate::base::diagnostic::{Diagnostics, Severity};
use crate::base::words::{count, printable};
use crate::battle::leaves::{self, Tree};
use crate::battle::soldier::{SoldierId, Team};
use crate::battle::squad::Messenger;
use crate::battle::turn::Turn;
use crate::battle::world::{Battle, Controller};
use crate::cli::fighter::Fighter;
use crate::cli::render;
use crate::cli::settings::Settings;
use crate::host::trace::Node;
use crate::host::{Reload, Watcher};
use crate::runtime::Agent;

pub struct Side {
    /// Safe to show.
    pub name: String,
    /// Why the last save was not taken, safe to show.
    pub problem: Option<String>,
    /// Of the last save that was taken.
    pub warnings: Diagnostics,
    tree: Tree,
    file: Option<(PathBuf, Watcher)>,
    settings: Settings,
    /// The index of the team's first soldier.
    first: u32,
    agents: Vec<Agent>,
}

impl Side {
    /// With no soldiers yet.
    pub fn new(tree: Tree, fighter: &Fighter, settings: Settings) -> io::Result<Side> {
        let name = printable(&fighter.name());
        let warnings = Diagnostics::default();
        let mut side =
            Side { name, problem: None, warnings, tree, file: None, settings, first: 0, agents: Vec::new() };
        if let Some(path) = fighter.file() {
            let mut watcher = Watcher::new()?;
            watcher.watch([path])?;
            side.file = Some((path.to_owned(), watcher));
            // Loading finds the imports, and any save made before the watch began.
            if let Some(tree) = side.load() {
                side.tree = tree;
            }
        }
        Ok(side)
    }

    /// Gives each of the team's soldiers a new agent.
    pub fn enlist(&mut self, battle: &Battle<'_>, team: Team) {
        self.first = battle.soldiers().iter().take_while(|soldier| soldier.team != team).count() as u32;
        let members = battle.soldiers().iter().filter(|soldier| soldier.team == team);
        self.agents = members.map(|soldier| self.tree.spawn(soldier.seed)).collect();
    }

    pub fn running_paths(&self, id: SoldierId) -> Vec<Vec<Node<'_>>> {
        self.tree.running_paths(&self.agents[(id.0 - self.first) as usize])
    }

    /// Whether its file or an import has been saved since this last said so.
    pub fn take_change(&mut self) -> bool {
        self.file.as_mut().is_some_and(|(_, watcher)| watcher.take_change())
    }

    /// Moves the agents to the tree as it is saved now, and says whether it could.
    pub fn reload(&mut self, battle: &Battle<'_>) -> bool {
        let Some(tree) = self.load() else { return false };
        let reload = Reload::new(&self.tree, &tree);
        for (id, agent) in (self.first..).map(SoldierId).zip(&mut self.agents) {
            reload.apply(agent, &mut Turn::new(battle, id));
        }
        self.tree = tree;
        true
    }

    fn load(&mut self) -> Option<Tree> {
        let (path, watcher) = self.file.as_mut()?;
        let loaded = self.settings.programs().load(&*path);
        // Even a failed load's files, since the fix may be to make a missing import.
        let files = loaded.as_ref().map_or_else(|errors| errors, |program| program.warnings()).files();
        let unwatched = watcher.watch(files.chain([path.as_path()])).err();
        let linked = loaded.and_then(|program| {
            let tree = leaves::host().link(&program, "main")?;
            self.warnings = program.warnings().clone();
            Ok(tree)
        });
        self.problem = (linked.as_ref().err().map(describe))
            .or(unwatched.map(|error| printable(&format!("error: cannot watch for changes: {error}"))));
        linked.ok()
    }
}

/// There is room for only the first error.
fn describe(diagnostics: &Diagnostics) -> String {
    let mut errors = diagnostics.iter().filter(|diagnostic| diagnostic.severity() == Severity::Error);
    let first = errors.next().map(|error| render::render(error, false)).unwrap_or_default();
    match errors.count() {
        0 => first,
        more => format!("{first}and {}, which `btc check` shows", count(more, "more error")),
    }
}

impl Controller for Side {
    fn listen(&mut self, battle: &Battle<'_>, team: Team) {
        // Made anew, as any save may change the tree.
        Messenger::new(&self.tree).deliver(battle, team, self.first as usize, &mut self.agents);
    }

    fn decide(&mut self, turn: &mut Turn<'_>, step: Duration) {
        self.tree.tick(&mut self.agents[(turn.id.0 - self.first) as usize], turn, step);
    }

    fn dismiss(&mut self, turn: &mut Turn<'_>) {
        self.tree.halt(&mut self.agents[(turn.id.0 - self.first) as usize], turn);
    }
}
