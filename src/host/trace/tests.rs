//! What a recorder writes, and a reader makes of it.

use std::io::{self, Cursor, Write};
use std::time::Duration;

use super::format::{MAGIC, Record, Step, Tick};
use super::read::{Bookmark, Problem, StoredTick};
use super::{Recorder, Rewrite};
use crate::host::{Behavior, Host, Program, Reload};

const TREE: &str = "
        enum Pace { slow, fast }
        scale Age 0 .. 4 { young, old }
        rules pace(age: Age) -> Pace { if age is young then fast; if age is old then slow }
        var laps = 0
        tree main { match pace(now / 1s) { fast => lap(2), slow => fail } }
        tree lap(length: int) { laps += length; wait }";

fn link(text: &str) -> Behavior<()> {
    Host::<()>::new().link(&Program::parse(text).unwrap(), "main").unwrap()
}

/// Three ticks, a reload, and three more.
fn record() -> Vec<u8> {
    let (old, new, mut recorder) =
        (link(TREE), link(&TREE.replace("fail", "wait")), Recorder::new(Vec::new()));
    let mut agent = old.spawn(0);
    (0..3).for_each(|_| _ = old.tick_observed(&mut agent, &mut (), Duration::from_secs(1), &mut recorder));
    Reload::new(&old, &new).apply(&mut agent, &mut ());
    (0..3).for_each(|_| _ = new.tick_observed(&mut agent, &mut (), Duration::from_secs(1), &mut recorder));
    recorder.finish().unwrap()
}

fn read(bytes: &[u8]) -> (Bookmark, Vec<StoredTick>) {
    let (mut file, mut ticks) = (Cursor::new(bytes), Vec::new());
    let Ok(mut bookmark) = Bookmark::new(&mut file) else { panic!("it is no trace") };
    bookmark.read_on(&mut file, |tick| ticks.push(tick)).unwrap();
    (bookmark, ticks)
}

fn decoded(ticks: &[StoredTick]) -> Vec<Tick> {
    ticks.iter().map(|tick| tick.decode().unwrap()).collect()
}

/// Each tick's second, and whether its source has been edited.
fn seconds(ticks: &[StoredTick]) -> Vec<(u64, bool)> {
    let of = |tick: &StoredTick| {
        (tick.decode().unwrap().now / 1_000_000_000, tick.edition.program.sources[0].1 != TREE)
    };
    ticks.iter().map(of).collect()
}

const RELOADED: [(u64, bool); 6] = [(1, false), (2, false), (3, false), (4, true), (5, true), (6, true)];

#[test]
fn a_trace_has_every_tick_and_each_version_of_the_source() {
    let bytes = record();
    let (bookmark, ticks) = read(&bytes);
    assert_eq!(
        (seconds(&ticks), bookmark.offset, bookmark.has_ended),
        (RELOADED.into(), bytes.len() as u64, true)
    );
}

#[test]
fn a_file_cut_anywhere_gives_the_ticks_before_the_cut_and_has_no_end() {
    let bytes = record();
    let whole = decoded(&read(&bytes).1);
    let mut counts = Vec::new();
    for length in MAGIC.len() + 1..bytes.len() {
        let (bookmark, ticks) = read(&bytes[..length]);
        assert!(whole.starts_with(&decoded(&ticks)) && !bookmark.has_ended);
        counts.push(ticks.len());
    }
    assert!(counts.is_sorted() && (0..=6).all(|count| counts.contains(&count)));
}

/// Shows `check` what a process that is killed would leave: after each write, and in the middle of a long one.
struct Mortal<F>(Vec<u8>, F);

impl<F: FnMut(&[u8])> Write for Mortal<F> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl<F: FnMut(&[u8])> Rewrite for Mortal<F> {
    fn write_over(&mut self, back: u64, bytes: &[u8]) -> io::Result<()> {
        for length in (0..bytes.len()).step_by(20 << 10).chain([bytes.len()]) {
            self.0.write_over(back, &bytes[..length])?;
            self.1(&self.0);
        }
        Ok(())
    }

    fn take_back(&mut self, count: u64) -> io::Result<()> {
        self.0.take_back(count)?;
        self.1(&self.0);
        Ok(())
    }
}

#[test]
fn a_ring_has_its_last_ticks_at_every_instant_and_stays_small() {
    // Its ticks are small, then many times as large, and then small again.
    let behavior = link(
        "var sum = 0
         tree main { if now > 3000s and now < 4500s { for n in [1, 2, 3, 4, 5, 6, 7, 8, 9] { sum += n } } }",
    );
    for kept in [1, 700] {
        let (ticked, mut checks, mut largest) = (std::cell::Cell::new(0), 0, 0);
        let check = |bytes: &[u8]| {
            let ticks = read(bytes).1;
            let last = &ticks[ticks.len() - kept..];
            let expected = (ticked.get() + 1 - kept as u64..=ticked.get()).map(|number| (number, number));
            assert!(last.iter().map(|it| (it.number, it.decode().unwrap().now / 1_000_000_000)).eq(expected));
            (checks, largest) = (checks + 1, bytes.len().max(largest));
        };
        let (mut agent, mut recorder) =
            (behavior.spawn(0), Recorder::keeping_last(Mortal(Vec::new(), check), kept));
        for number in 1..=9000 {
            ticked.set(number);
            behavior.tick_observed(&mut agent, &mut (), Duration::from_secs(1), &mut recorder);
        }
        let Mortal(bytes, mut check) = recorder.finish().unwrap();
        check(&bytes);
        assert!(
            checks > 20 && largest < 1_000_000 && bytes.len() < 200_000,
            "{checks} {largest} {}",
            bytes.len()
        );
    }
}

#[test]
fn every_writer_gets_the_same_ring_after_what_it_held() {
    fn fill<W: Rewrite>(mut writer: W) -> W {
        writer.write_all(b"held").unwrap();
        let (behavior, mut recorder) = (link(TREE), Recorder::keeping_last(writer, 5));
        let mut agent = behavior.spawn(0);
        (0..2000)
            .for_each(|_| _ = behavior.tick_observed(&mut agent, &mut (), Duration::ZERO, &mut recorder));
        recorder.finish().unwrap()
    }
    let (bytes, file) = (fill(Vec::new()), tempfile::NamedTempFile::new().unwrap());
    let (bookmark, _) = read(bytes.strip_prefix(b"held").unwrap());
    assert!(bookmark.ticks == 2000 && bookmark.ring.unwrap().earlier > 0);
    fill(io::BufWriter::new(file.reopen().unwrap()));
    assert!(
        std::fs::read(file.path()).unwrap() == bytes && fill(Cursor::new(Vec::new())).into_inner() == bytes
    );
}

#[test]
fn a_ring_in_a_file_that_only_appends_is_an_error() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let (behavior, appending) =
        (link(TREE), std::fs::File::options().append(true).open(file.path()).unwrap());
    let (mut agent, mut recorder) = (behavior.spawn(0), Recorder::keeping_last(appending, 5));
    (0..2000).for_each(|_| _ = behavior.tick_observed(&mut agent, &mut (), Duration::ZERO, &mut recorder));
    assert!(recorder.finish().unwrap_err().to_string().contains("appending"));
}

#[test]
fn a_panic_in_a_leaf_leaves_the_tick_that_was_under_way() {
    let mut host = Host::<()>::new();
    host.action("crash", |_: &mut ()| -> bool { std::panic::resume_unwind(Box::new(())) });
    let behavior = host.link(&Program::parse("action crash\ntree main { crash }").unwrap(), "main").unwrap();
    let mut bytes = Vec::new();
    let mut recorder = Recorder::keeping_last(&mut bytes, 9);
    // The first is written when the host goes on, and the second when the recorder is dropped.
    for _ in 0..2 {
        let tick = || behavior.tick_observed(&mut behavior.spawn(0), &mut (), Duration::ZERO, &mut recorder);
        assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(tick)).is_err());
    }
    drop(recorder);
    let steps = Vec::from_iter(decoded(&read(&bytes).1).into_iter().map(|tick| tick.steps));
    assert_eq!(steps, [[Step::Entered(0), Step::Entered(2)], [Step::Entered(0), Step::Entered(2)]]);
}

#[test]
fn other_files_are_refused_by_name() {
    for (bytes, words) in [(&b"tree main { wait }"[..], "not a trace"), (b"BTTRACE\x03", "later release")] {
        assert!(
            matches!(Bookmark::new(&mut Cursor::new(bytes)), Err(Problem::Content(text)) if text.contains(words))
        );
    }
}

#[test]
fn what_a_later_release_adds_is_skipped() {
    let frame = |body: &[u8]| {
        [&(body.len() as u32).to_le_bytes()[..], &crc32fast::hash(body).to_le_bytes(), body].concat()
    };
    let mut bytes = record();
    let mut tick = decoded(&read(&bytes).1).pop().unwrap();
    tick.steps.insert(1, Step::Later { kind: 9, content: vec![1, 2, 3] });
    let with_another_field =
        [postcard::to_allocvec(&Record::Tick(tick.clone())).unwrap(), vec![7, 7]].concat();
    bytes.extend([frame(&[200, 1, 255, 255]), frame(&with_another_field)].concat());

    let (bookmark, ticks) = read(&bytes);
    assert_eq!((bookmark.ticks, bookmark.skipped, bookmark.offset), (7, 1, bytes.len() as u64));
    assert_eq!(ticks[6].decode(), Some(tick));
}

#[test]
fn the_version_2_sample_opens_whole() {
    let bytes = include_bytes!("../../../tests/formats/version-2.trace");
    let (bookmark, ticks) = read(bytes);
    assert_eq!(
        (seconds(&ticks), bookmark.offset, bookmark.has_ended),
        (RELOADED.into(), bytes.len() as u64, true)
    );
    assert_eq!(bookmark.ring.map(|ring| ring.kept), Some(10));
    assert_eq!(ticks[0].edition.details.conditions[0], ["age is young", "age is old"]);
    let steps = ticks[0].decode().unwrap().steps;
    assert!(steps.iter().any(|step| matches!(step, Step::Inferred { result, .. } if result == "fast")));
    assert!(steps.iter().any(|step| matches!(step, Step::Read(_, Some(value)) if value == "1s")));
}

#[test]
fn the_version_1_sample_opens_whole() {
    let bytes = include_bytes!("../../../tests/formats/version-1.trace");
    let (bookmark, ticks) = read(bytes);
    let (mut programs, mut text) = (Vec::new(), String::new());
    for tick in &ticks {
        programs.push(&tick.edition.program);
        programs.dedup();
        text += &format!("{:?}\n", (programs.len() - 1, tick.decode().unwrap()));
    }
    insta::with_settings!({ snapshot_path => "../../../tests/formats", prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!("version-1.trace", format!("{programs:?}\n{text}unread: {}", bytes.len() as u64 - bookmark.offset));
    });
}
