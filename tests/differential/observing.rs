//! An observer changes nothing, and what it is told adds up.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use btlang::trace::{Event, Node, Observer, VariableValue};
use btlang::{Agent, Behavior, Sent, Status};
use proptest::prelude::*;

use crate::ast::Value;
use crate::objects::all_are_released;
use crate::script::{Compiled, Player};
use crate::world::{ACTIONS, World};
use crate::{generate, host, print::Printed, script, seeded};

proptest! {
    #![proptest_config(seeded::config(100))]

    #[test]
    fn observed_ticks_do_what_plain_ticks_do(program in generate::programs(), script in script::scripts()) {
        let host = host::host();
        let behavior = host.link(&host::load(&host, &Printed::new(&program).text())?, "main")?;
        let mut plain = Compiled { behavior: &behavior, agent: behavior.spawn(script.agent_seed) };
        let mut observed = Observed { behavior: &behavior, agent: plain.agent.clone(), ledger: Ledger::default() };
        let mut worlds = [(); 2].map(|()| World::new(script.world_seed));
        for step in script.steps.chunks(1) {
            prop_assert_eq!(observed.play(&mut worlds[0], step), plain.play(&mut worlds[1], step));
            prop_assert_eq!(behavior.save(&observed.agent), behavior.save(&plain.agent));

            let running: BTreeSet<usize> = behavior.running_paths(&plain.agent).concat().into_iter().map(Node::id).collect();
            prop_assert_eq!(&running, &observed.ledger.open, "`running` is on the left");
            for node in behavior.running_paths(&plain.agent).concat() {
                prop_assert_eq!(node.is_stopping(), observed.ledger.stopping.contains(&node.id()), "{:?}", node);
                prop_assert!(!node.is_held_back() || observed.ledger.held_back.contains(&node.id()), "{:?}", node);
            }
            running_agrees_with_the_world(&behavior, &plain.agent, &worlds[1])?;
        }
        prop_assert!(observed.ledger.open.is_empty());
        drop((observed, plain));
        all_are_released()?;
    }
}

/// The ticket and name of each action with a halt hook that has started and not ended.
pub fn open_actions(world: &World) -> BTreeMap<u32, &'static str> {
    let mut open = BTreeMap::new();
    for event in world.events.iter().filter(|event| event.action.hears_halts) {
        match event.answer {
            Some(Status::Running) => open.insert(event.ticket, event.action.name),
            _ => open.remove(&event.ticket),
        };
    }
    open
}

pub fn hears_halts(name: &str) -> bool {
    ACTIONS.iter().any(|action| action.name == name && action.hears_halts)
}

pub fn running_agrees_with_the_world(
    behavior: &Behavior<World>,
    agent: &Agent,
    world: &World,
) -> Result<(), TestCaseError> {
    let paths = behavior.running_paths(agent);
    prop_assert_eq!(paths.is_empty(), !agent.is_running());
    let started = paths.iter().filter_map(|path| path.last()).filter(|node| !node.is_held_back());
    let mut listed: Vec<&str> =
        started.filter_map(|node| node.name()).filter(|name| hears_halts(name)).collect();
    let mut open: Vec<&str> = open_actions(world).into_values().collect();
    listed.sort_unstable();
    open.sort_unstable();
    prop_assert_eq!(listed, open, "`running` is on the left");
    Ok(())
}

pub struct Observed<'a, O> {
    pub behavior: &'a Behavior<World>,
    pub agent: Agent,
    pub ledger: O,
}

impl<O: Observer> Player for Observed<'_, O> {
    fn tick(&mut self, world: &mut World, step: Duration) -> Status {
        self.behavior.tick_observed(&mut self.agent, world, step, &mut self.ledger)
    }

    fn stop(&mut self, world: &mut World, step: Duration) -> Status {
        self.behavior.stop_observed(&mut self.agent, world, step, &mut self.ledger)
    }

    fn halt(&mut self, world: &mut World) {
        self.behavior.halt_observed(&mut self.agent, world, &mut self.ledger);
    }

    fn reset(&mut self, world: &mut World) {
        self.halt(world);
        self.behavior.reset(&mut self.agent, world);
    }

    fn send(&mut self, world: &World, event: &'static str, values: &[Value]) -> Sent {
        host::send(self.behavior, &mut self.agent, world, event, values)
    }
}

/// What the events say of the agent. Panics at one that is out of turn.
#[derive(Default)]
struct Ledger {
    open: BTreeSet<usize>,
    stopping: BTreeSet<usize>,
    /// At any time so far.
    held_back: BTreeSet<usize>,
    /// By owner and name.
    variables: BTreeMap<(Option<usize>, String), String>,
    /// The last that was read, which is that of a whole expression by the time that its node acts on it.
    value: Option<String>,
}

impl Observer for Ledger {
    fn observe(&mut self, event: Event) {
        let key = |reading: VariableValue| (reading.owner().map(Node::id), reading.name().to_owned());
        match event {
            Event::Entered(node) => assert!(self.open.insert(node.id()), "{event:?}"),
            Event::Stopping(node) => {
                assert!(self.open.contains(&node.id()), "{event:?}");
                self.stopping.insert(node.id());
            }
            Event::HeldBack(node) => {
                assert!(self.open.contains(&node.id()), "{event:?}");
                self.held_back.insert(node.id());
            }
            Event::Answered(node, status) => {
                assert!(self.open.contains(&node.id()) && !self.stopping.contains(&node.id()), "{event:?}");
                if node.kind() == "condition" {
                    assert_eq!(
                        self.value.take().is_some_and(|it| it == "true"),
                        status == Status::Success,
                        "{event:?}"
                    );
                }
                if status != Status::Running {
                    self.open.remove(&node.id());
                }
            }
            Event::Halted(node) => {
                assert!(self.open.remove(&node.id()), "{event:?}");
                self.stopping.remove(&node.id());
            }
            Event::Began(moment) => {
                self.variables = moment.variables().map(|it| (key(it), it.value())).collect()
            }
            Event::Read(reading) => {
                assert!(self.open.contains(&reading.node().id()), "{event:?}");
                self.value = reading.value();
            }
            Event::Changed(reading) => _ = self.variables.insert(key(reading), reading.value()),
            Event::Ended(moment) => {
                moment.variables().for_each(|it| assert_eq!(self.variables[&key(it)], it.value(), "{it}"));
            }
            _ => {}
        }
    }
}
