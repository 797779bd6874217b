//! Plays `script.txt` in Rust. Every binding plays it too, and must say the same and save the same bytes.
//!
//! A line that begins with `>` is a command, and the lines after it are what comes of that.
//! After a deliberate change, run this with `BTLANG_UPDATE=1`, and read the diff.

mod values;

use std::sync::Arc;
use std::time::Duration;
use std::{env, fs};

use btlang::{Agent, Behavior, FolderLoader, Host, List, Program, Reload, Run, SavedAgent, Status, Text};
use values::{COVERS, Gait, Place, Route, until};

const STEP: Duration = Duration::from_millis(100);

struct Guard {
    health: f32,
    said: String,
}

impl Guard {
    fn log(&mut self, line: impl AsRef<str>) {
        self.said = format!("{}{}\n", self.said, line.as_ref());
    }
}

fn host() -> Host<Guard> {
    let mut host = Host::<Guard>::new();
    host.input("health", |guard: &Guard| guard.health).doc("From 0 to 1.");
    host.input("patience", |_: &Guard| Duration::from_millis(1500));
    host.input("password", |_: &Guard| Text::from("a word that is too long to be held in place"));
    host.input("distance(to)", |_: &Guard, to: Place| f64::from(to.x * to.x + to.y * to.y).sqrt());
    host.input("route_to(town)", |_: &Guard, town: &str| Arc::new(Route(format!("road to {town}"))));
    host.list("covers", |_: &Guard, list: List<Place>| list.of(&COVERS));
    host.action("say(text, times)", |guard: &mut Guard, text: &str, times: Option<u8>| {
        guard.log(format!("say {text} x{}", times.unwrap_or(1)))
    });
    host.action("walk_to(place, gait)", |guard: &mut Guard, mut steps: Run<u32>, to: Place, gait: Gait| {
        *steps += 1;
        guard.log(format!("{gait:?} to {:.1} {:.1}, step {}", to.x, to.y, *steps).to_lowercase());
        until(*steps == 3)
    })
    .on_halt(|guard: &mut Guard, steps: Run<u32>| guard.log(format!("halt walk_to after {}", *steps)));
    host.action("follow(route, stops)", |guard: &mut Guard, run: Run, route: Arc<Route>, stops: &mut i64| {
        *stops += 1;
        guard.log(format!("{} {}", if run.is_starting() { "take" } else { "follow" }, route.0));
        Status::Running
    })
    .on_halt(|_: &mut Guard, stops: &mut i64| *stops += 100);
    host.action("brake(time)", |guard: &mut Guard, mut spent: Run<i64>, time: Duration| {
        *spent += STEP.as_millis() as i64;
        guard.log(format!("brake {} of {}", *spent, time.as_millis()));
        until(*spent >= time.as_millis() as i64)
    });
    host.event::<(Place, f32)>("heard(at, loudness) keep 2");
    host
}

fn link(host: &Host<Guard>, file: &str) -> Behavior<Guard> {
    let programs = Program::builder().loader(FolderLoader::new("tests/scenario").unwrap());
    let programs = programs.module("game", host.declarations()).set("bravery", 0.75);
    host.link(&programs.renamed("before.bt", "after.bt").load(file).unwrap(), "main").unwrap()
}

fn variables(behavior: &Behavior<Guard>, agent: &Agent) -> String {
    format!(
        "{} {:.15} {} {} {}",
        format!("{:?}", behavior.variable::<Gait>("gait").unwrap().get(agent)).to_lowercase(),
        behavior.variable::<f64>("pace").unwrap().get(agent),
        behavior.variable::<i64>("stops").unwrap().get(agent),
        behavior.variable::<String>("town").unwrap().get(agent),
        behavior.variable::<Option<Arc<Route>>>("route").unwrap().get(agent).unwrap().0,
    )
}

/// What the file holds, which must be that.
fn recorded(name: &str, now: &[u8]) -> Vec<u8> {
    let path = format!("tests/scenario/{name}");
    if env::var_os("BTLANG_UPDATE").is_some() {
        fs::write(&path, now).unwrap();
    }
    let recorded = fs::read(&path).unwrap();
    assert!(recorded == now, "{path} would now be\n{}", String::from_utf8_lossy(now));
    recorded
}

#[test]
fn the_scenario_is_as_recorded() {
    let (host, mut guard) = (host(), Guard { health: 1.0, said: String::new() });
    let mut behavior = link(&host, "before.bt");
    let mut agent = behavior.spawn(7);
    for line in
        fs::read_to_string("tests/scenario/script.txt").unwrap().lines().filter(|it| it.starts_with('>'))
    {
        guard.log(line);
        let words: Vec<&str> = line.split(' ').collect();
        let number = |index: usize| words[index].parse::<f32>().unwrap();
        match words[1] {
            "declarations" => guard.said += &host.declarations(),
            "health" => guard.health = number(2),
            "town" => behavior.variable("town").unwrap().set(&mut agent, Text::from(words[2])),
            "gait" => behavior
                .variable("gait")
                .unwrap()
                .set(&mut agent, if words[2] == "run" { Gait::Run } else { Gait::Walk }),
            "variables" => guard.log(variables(&behavior, &agent)),
            "heard" => {
                let values = (Place { x: number(2), y: number(3) }, number(4));
                let sent = behavior.event("heard").unwrap().send(&mut agent, values);
                guard.log(if sent == btlang::Sent::Queued { "queued" } else { "dropped the oldest" });
            }
            "tick" => {
                for _ in 0..number(2) as usize {
                    let answer = behavior.tick(&mut agent, &mut guard, STEP);
                    guard.log(format!("{answer} at {}", agent.now().as_millis()));
                }
            }
            "stop" => while behavior.stop(&mut agent, &mut guard, STEP) == Status::Running {},
            "reload" => {
                let edited = link(&host, words[2]);
                let report = Reload::new(&behavior, &edited).apply(&mut agent, &mut guard);
                guard.log(format!(
                    "restarted {}, dropped {}",
                    report.restarted,
                    report.dropped_variables.join(" ")
                ));
                behavior = edited;
            }
            "save" => {
                let saved = recorded("guard.agent", behavior.save(&agent).as_bytes());
                let restored = behavior.restore(&SavedAgent::from_bytes(&saved).unwrap()).unwrap();
                guard.log(format!("restarted {}", restored.restarted));
                agent = restored.agent;
            }
            other => panic!("`{other}` is no command"),
        }
    }
    recorded("script.txt", guard.said.as_bytes());
}
