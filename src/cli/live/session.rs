//! The battle being watched, and what time, keys and saves do to it.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::side::Side;
use crate::battle::scenario::Scenario;
use crate::battle::soldier::{Soldier, SoldierId, Team};
use crate::battle::world::{Battle, Controller};

/// Times real time.
const SLOWEST: f64 = 0.125;
const FASTEST: f64 = 64.0;
/// How long a reload is announced.
const NOTICE: Duration = Duration::from_secs(3);

pub struct Session<'a> {
    pub battle: Battle<'a>,
    pub sides: [Side; 2],
    pub seed: u64,
    pub chosen: SoldierId,
    pub is_paused: bool,
    pub speed: f64,
    /// A tree has changed since the first update.
    pub is_edited: bool,
    /// For each team, how much longer its reload is announced.
    pub notices: [Duration; 2],
    /// Updates that are due, and the part of the next.
    owed: f64,
}

impl<'a> Session<'a> {
    pub fn new(scenario: &'a Scenario, sides: [Side; 2], seed: u64) -> Session<'a> {
        let mut session = Session {
            battle: Battle::new(scenario, seed),
            sides,
            seed,
            chosen: SoldierId(0),
            is_paused: false,
            speed: 1.0,
            is_edited: false,
            notices: Default::default(),
            owed: 0.0,
        };
        session.restart();
        session
    }

    pub fn soldier(&self) -> &Soldier {
        &self.battle.soldiers()[self.chosen.index()]
    }

    /// Breaks if the key means to leave.
    pub fn press(&mut self, key: KeyEvent) -> ControlFlow<()> {
        match key.code {
            KeyCode::Char('c') if key.modifiers.contains(KeyModifiers::CONTROL) => {
                return ControlFlow::Break(());
            }
            KeyCode::Char('q' | 'Q') | KeyCode::Esc => return ControlFlow::Break(()),
            KeyCode::Char(' ') => self.is_paused = !self.is_paused,
            KeyCode::Char('.') | KeyCode::Right => {
                self.is_paused = true;
                self.step();
            }
            KeyCode::Char('+' | '=') => self.speed = (self.speed * 2.0).min(FASTEST),
            KeyCode::Char('-') => self.speed = (self.speed / 2.0).max(SLOWEST),
            KeyCode::Down => self.choose_next(1),
            KeyCode::Up => self.choose_next(self.battle.soldiers().len() - 1),
            KeyCode::Tab => {
                let enemies = self.battle.roster(self.soldier().team.other());
                self.chosen = enemies.nearest(self.soldier().position, self.chosen).unwrap_or(self.chosen);
            }
            KeyCode::Char('r' | 'R') => self.restart(),
            _ => {}
        }
        ControlFlow::Continue(())
    }

    /// Plays the updates that fall in `elapsed`. Once `budget` is spent the battle slows down instead,
    /// so that a large one still answers keys.
    pub fn pass(&mut self, elapsed: Duration, budget: Duration) {
        self.notices = self.notices.map(|left| left.saturating_sub(elapsed));
        if self.is_paused {
            return;
        }
        self.owed += elapsed.as_secs_f64() * self.speed * self.battle.scenario().updates_per_second;
        let start = Instant::now();
        while self.owed >= 1.0 && self.battle.outcome().is_none() && start.elapsed() < budget {
            self.owed -= 1.0;
            self.step();
        }
        self.owed = self.owed.fract();
    }

    pub fn reload_saved(&mut self) {
        for team in Team::BOTH {
            let side = &mut self.sides[team.index()];
            if !side.take_change() {
                continue;
            }
            let is_taken = side.reload(&self.battle);
            self.notices[team.index()] = if is_taken { NOTICE } else { Duration::ZERO };
            if is_taken && self.battle.updates() == 0 {
                // Moved agents would keep the old file's first values.
                side.enlist(&self.battle, team);
            } else {
                self.is_edited |= is_taken && self.battle.outcome().is_none();
            }
        }
    }

    fn step(&mut self) {
        if self.battle.outcome().is_none() {
            self.battle.update(self.sides.each_mut().map(|side| side as &mut dyn Controller));
        }
    }

    fn restart(&mut self) {
        self.battle = Battle::new(self.battle.scenario(), self.seed);
        Team::BOTH.into_iter().for_each(|team| self.sides[team.index()].enlist(&self.battle, team));
        (self.is_edited, self.owed) = (false, 0.0);
    }

    /// The first living soldier, going round by `stride` at a time.
    fn choose_next(&mut self, stride: usize) {
        let soldiers = self.battle.soldiers();
        let around =
            std::iter::successors(Some(self.chosen.index()), |index| Some((index + stride) % soldiers.len()));
        let living = around.skip(1).take(soldiers.len()).find(|&index| soldiers[index].is_alive());
        self.chosen = living.map_or(self.chosen, |index| SoldierId(index as u32));
    }
}
