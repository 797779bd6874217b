//! Plays the script that every binding plays.

use std::fs;
use std::sync::Arc;
use std::time::Duration;

use bevy::prelude::*;
use btlang_bevy::{
    Agent, BtPlugin, Host, Kind, List, Reloaded, Restored, Run, SavedAgent, Sent, Status, Text, Turn,
};
use values::{COVERS, Gait, Place, Route, until};

use crate::game::{Game, STEP, Said};

#[path = "../../../../tests/scenario/values.rs"]
mod values;

#[derive(Component)]
struct Health(f32);

type Reach<'w, 's> = (Query<'w, 's, &'static Health>, ResMut<'w, Said>);
type Guard<'w, 's> = Turn<Reach<'w, 's>>;

fn log(guard: &mut Guard, line: String) {
    guard.world.1.0.push(line);
}

fn host() -> Host<Reach<'static, 'static>> {
    let mut host = Host::new();
    host.input("health", |guard: &Guard| guard.world.0.get(guard.entity).unwrap().0).doc("From 0 to 1.");
    host.input("patience", |_: &Guard| Duration::from_millis(1500));
    host.input("password", |_: &Guard| Text::from("a word that is too long to be held in place"));
    host.input("distance(to)", |_: &Guard, to: Place| f64::from(to.x * to.x + to.y * to.y).sqrt());
    host.input("route_to(town)", |_: &Guard, town: &str| Arc::new(Route(format!("road to {town}"))));
    host.list("covers", |_: &Guard, list: List<Place>| list.of(&COVERS));
    host.action("say(text, times)", |guard: &mut Guard, text: &str, times: Option<u8>| {
        log(guard, format!("say {text} x{}", times.unwrap_or(1)))
    });
    host.action("walk_to(place, gait)", |guard: &mut Guard, mut steps: Run<u32>, to: Place, gait: Gait| {
        *steps += 1;
        log(guard, format!("{gait:?} to {:.1} {:.1}, step {}", to.x, to.y, *steps).to_lowercase());
        until(*steps == 3)
    })
    .on_halt(|guard: &mut Guard, steps: Run<u32>| log(guard, format!("halt walk_to after {}", *steps)));
    host.action("follow(route, stops)", |guard: &mut Guard, run: Run, route: Arc<Route>, stops: &mut i64| {
        *stops += 1;
        log(guard, format!("{} {}", if run.is_starting() { "take" } else { "follow" }, route.0));
        Status::Running
    })
    .on_halt(|_: &mut Guard, stops: &mut i64| *stops += 100);
    host.action("brake(time)", |guard: &mut Guard, mut spent: Run<i64>, time: Duration| {
        *spent += STEP.as_millis() as i64;
        log(guard, format!("brake {} of {}", *spent, time.as_millis()));
        until(*spent >= time.as_millis() as i64)
    });
    host.event::<(Place, f32)>("heard(at, loudness) keep 2");
    host
}

fn variables(agent: &Agent) -> Result<String> {
    Ok(format!(
        "{} {:.15} {} {} {}",
        format!("{:?}", agent.get::<Gait>("gait")?).to_lowercase(),
        agent.get::<f64>("pace")?,
        agent.get::<i64>("stops")?,
        agent.get::<String>("town")?,
        agent.get::<Option<Arc<Route>>>("route")?.unwrap().0,
    ))
}

fn shared(name: &str) -> Vec<u8> {
    fs::read(format!("../../tests/scenario/{name}")).unwrap()
}

#[test]
fn the_scenario_is_as_in_rust() -> Result {
    let (host, script) = (host(), String::from_utf8(shared("script.txt"))?);
    let declarations = host.declarations();
    let mut game = Game::with(BtPlugin::new(host).renamed("before.bt", "after.bt"), &[]);
    ["before.bt", "after.bt"].into_iter().for_each(|name| game.write(name, shared(name)));
    game.app.add_observer(|it: On<Reloaded>, mut said: ResMut<Said>| {
        let report = &it.report;
        said.0.push(format!(
            "restarted {}, dropped {}",
            report.restarted,
            report.dropped_variables.join(" ")
        ));
    });
    game.app.add_observer(|it: On<Restored>, mut said: ResMut<Said>| {
        said.0.push(format!("restarted {}", it.report.as_ref().unwrap().restarted));
    });
    let kind = |game: &Game, file: &str| Kind::new(game.load(file)).set("bravery", 0.75);
    let guard = game.cast("Guard", Agent::seeded(kind(&game, "before.bt"), 7));
    game.world().entity_mut(guard).insert(Health(1.0));

    let mut lines = Vec::new();
    for line in script.lines().filter(|it| it.starts_with('>')) {
        lines.push(line.to_owned());
        let words: Vec<&str> = line.split(' ').collect();
        let number = |index: usize| words[index].parse::<f32>().unwrap();
        match words[1] {
            "declarations" => lines.extend(declarations.lines().map(String::from)),
            "health" => _ = game.world().entity_mut(guard).insert(Health(number(2))),
            "town" => game.agent(guard).set("town", Text::from(words[2]))?,
            "gait" => {
                game.agent(guard).set("gait", if words[2] == "run" { Gait::Run } else { Gait::Walk })?
            }
            "variables" => lines.push(variables(game.agent(guard))?),
            "heard" => {
                let sent =
                    game.agent(guard).send("heard", (Place { x: number(2), y: number(3) }, number(4)))?;
                lines.push(if sent == Sent::Queued { "queued" } else { "dropped the oldest" }.to_owned());
            }
            "tick" => {
                for _ in 0..number(2) as usize {
                    lines.extend(game.tick());
                    let agent = game.agent(guard);
                    lines.push(format!("{} at {}", agent.answer().unwrap(), agent.now().as_millis()));
                }
            }
            "stop" => {
                game.agent(guard).stop();
                while game.agent(guard).answer() == Some(Status::Running) {
                    lines.extend(game.tick());
                }
            }
            "reload" => {
                let edited = kind(&game, words[2]);
                game.agent(guard).reload(edited);
                lines.extend(game.wait_for_words());
            }
            "save" => {
                let (agent, from_rust) = (game.agent(guard), SavedAgent::from_bytes(&shared("guard.agent"))?);
                assert_eq!(agent.save().as_ref(), Some(&from_rust));
                *agent = Agent::restored(agent.kind().clone(), from_rust);
                lines.extend(game.wait_for_words());
            }
            other => panic!("`{other}` is no command"),
        }
    }
    assert_eq!(lines, Vec::from_iter(script.lines()));
    Ok(())
}
