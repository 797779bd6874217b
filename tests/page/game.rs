//! A game for the page's tests: `page-game TREE TRACE [TICKS_TO_KEEP]`. It obeys a line of its input at a time, and answers each.

use std::error::Error;
use std::fs::File;
use std::time::Duration;

use btlang::trace::Recorder;
use btlang::{Host, Program, Reload, Status};

fn main() -> Result<(), Box<dyn Error>> {
    let mut host = Host::<f32>::new();
    host.input("stamina", |stamina: &f32| *stamina);
    host.action("run", |_: &mut f32| Status::Running);
    host.action("rest", |_: &mut f32| Status::Running);
    host.action("crash", |_: &mut f32| -> bool { panic!("as the test has asked") });
    let link = |path: &str| host.link(&Program::load(path)?, "main");

    let arguments = Vec::from_iter(std::env::args().skip(1));
    let (mut behavior, file) = (link(&arguments[0])?, File::create(&arguments[1])?);
    let mut agent = behavior.spawn(0);
    let mut recorder = match arguments.get(2) {
        Some(ticks) => Recorder::keeping_last(file, ticks.parse()?),
        None => Recorder::new(file),
    };
    for line in std::io::stdin().lines() {
        match Vec::from_iter(line?.split(' '))[..] {
            ["tick", ref staminas @ ..] => {
                for stamina in staminas {
                    behavior.tick_observed(
                        &mut agent,
                        &mut stamina.parse()?,
                        Duration::from_millis(100),
                        &mut recorder,
                    );
                }
            }
            ["reload", path] => {
                let edited = link(path)?;
                Reload::new(&behavior, &edited).apply_observed(&mut agent, &mut 0.0, &mut recorder);
                behavior = edited;
            }
            ["exit"] => std::process::exit(0),
            ["abort"] => std::process::abort(),
            _ => return Err("there is no such command".into()),
        }
        println!("done");
    }
    Ok(recorder.finish().map(drop)?)
}
