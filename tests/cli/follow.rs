//! The server of `btc view --follow`. `tests/page` follows a game in a browser.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::time::Duration;

use btlang::trace::Recorder;
use btlang::{Host, Program};
use serde_json::Value;

use crate::Folder;
use crate::page::frames;

struct Server {
    child: Child,
    address: String,
}

impl Server {
    fn new(folder: &Folder) -> Server {
        let mut command = folder.command(&["view", "--follow", "a.trace"]);
        let (mut child, mut line) =
            (command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap(), String::new());
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut line).unwrap();
        Server { child, address: line.split('/').nth(2).unwrap().to_owned() }
    }

    /// The status and the body.
    fn ask(&self, request: &str, headers: &str) -> (u16, String) {
        let (mut stream, mut answer) = (TcpStream::connect(&self.address).unwrap(), String::new());
        write!(stream, "{request} HTTP/1.1\r\n{headers}Connection: close\r\n\r\n").unwrap();
        stream.read_to_string(&mut answer).unwrap();
        (answer[9..12].parse().unwrap(), answer.split_once("\r\n\r\n").unwrap().1.to_owned())
    }

    /// What a page that has a run up to a tick is sent, once the last tick is this one.
    fn news(&self, (run, after): (u64, u64), last: u64) -> Value {
        let mut revision = 0;
        loop {
            let (_, body) = self
                .ask(&format!("GET /ticks?{run},{after},{revision}"), &format!("Host: {}\r\n", self.address));
            let news: Value = serde_json::from_str(&body).unwrap();
            if news["first"].as_u64().unwrap() + frames(&news["track"]) as u64 == last + 1 {
                return news;
            }
            assert_ne!(news["revision"], revision, "nothing more comes after {}", news["first"]);
            revision = news["revision"].as_u64().unwrap();
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

fn play(recorder: &mut Recorder<File>, ticks: usize) {
    thread_local!(static BEHAVIOR: btlang::Behavior<()> = {
        Host::<()>::new().link(&Program::parse("tree main { while now > 0s { wait } }").unwrap(), "main").unwrap()
    });
    BEHAVIOR.with(|behavior| {
        let mut agent = behavior.spawn(0);
        (0..ticks)
            .for_each(|_| _ = behavior.tick_observed(&mut agent, &mut (), Duration::from_secs(1), recorder));
    });
}

#[test]
fn it_serves_only_its_page_and_only_to_its_own_address() {
    let folder = Folder::with(&[("secret.txt", "secret")]);
    let server = Server::new(&folder);
    let port = server.address.strip_prefix("127.0.0.1:").unwrap();
    let own = format!("Host: {}\r\n", server.address);
    for (request, headers, status) in [
        ("GET /", own.clone(), 200),
        ("GET /ticks?0,0,0", format!("Host: localhost:{port}\r\nOrigin: http://localhost:{port}\r\n"), 200),
        ("GET /", format!("Host: example.org:{port}\r\n"), 403),
        ("GET /", format!("Host: localhost.example.org:{port}\r\n"), 403),
        ("GET /", "Host: 127.0.0.1:1\r\n".to_owned(), 403),
        ("GET /", String::new(), 403),
        ("GET /", format!("{own}Host: example.org\r\n"), 403),
        ("GET /ticks?0,0,0", format!("{own}Origin: http://example.org\r\n"), 403),
        ("GET /ticks?0,0,0", format!("{own}Origin: null\r\n"), 403),
        ("POST /", own.clone(), 405),
        ("GET /secret.txt", own.clone(), 404),
        ("GET /../secret.txt", own.clone(), 404),
        ("GET /ticks?many", own.clone(), 404),
    ] {
        let (given, body) = server.ask(request, &headers);
        assert!(given == status && (status == 200 || body.len() < 99), "{request} {headers}: {given}");
    }
}

#[test]
fn it_follows_a_ring_through_its_laps_keeps_a_bounded_history_and_notices_a_new_game() {
    let folder = Folder::with(&[]);
    let server = Server::new(&folder);
    let mut recorder = Recorder::keeping_last(File::create(folder.path("a.trace")).unwrap(), 3000);
    play(&mut recorder, 1);
    let run = server.news((0, 0), 1)["run"].as_u64().unwrap();
    for after in (1..24_000).step_by(2000) {
        play(&mut recorder, 2000);
        let news = server.news((run, after), after + 2000);
        assert_eq!((&news["run"], &news["first"]), (&run.into(), &(after + 1).into()));
        assert_eq!(news["library"]["texts"], Value::Array(Vec::new()), "the page has the program");
    }
    assert_eq!(server.news((0, 0), 24_001)["first"], 4002);

    drop(recorder);
    let mut recorder = Recorder::new(File::create(folder.path("a.trace")).unwrap());
    play(&mut recorder, 3);
    let news = server.news((run, 24_001), 3);
    assert!(news["run"] != run && news["first"] == 1, "{news}");
}

#[test]
fn what_cannot_be_followed_is_refused_at_once() {
    let folder = Folder::with(&[("a.bt", "tree main { wait }")]);
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    for (arguments, status, words) in [
        (&["a.bt"][..], 1, "is not a trace"),
        (&["nowhere/a.trace"], 2, "cannot read"),
        (&["a.trace", "--port", &port], 2, "try another `--port`"),
        (&["a.trace", "-o", "a.html"], 2, "cannot be used with"),
    ] {
        let outcome = folder.btc(&[&["view", "--follow"], arguments].concat());
        assert!(outcome.status == status && outcome.err.contains(words), "{outcome:?}");
    }
}
