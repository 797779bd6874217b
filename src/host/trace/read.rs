//! Reads a trace file back.

use super::format::{MAGIC, Place, Program, Record, Step, Tick, VERSION};

/// Whatever its ticks mention exists in their program.
#[derive(Debug, Default)]
pub struct Trace {
    pub programs: Vec<Program>,
    /// Each with the index of its program.
    pub ticks: Vec<(usize, Tick)>,
    /// Bytes at the end that are not a whole, sound record, as a crash leaves them.
    pub unread: usize,
    /// Records and steps of kinds that a later release has added.
    pub skipped: usize,
}

/// The error completes "the file …".
pub fn read(bytes: &[u8]) -> Result<Trace, String> {
    let mut rest = match bytes.strip_prefix(MAGIC) {
        Some([1..=VERSION, rest @ ..]) => rest,
        Some([version @ (1..), ..]) => {
            return Err(format!(
                "is a trace of format {version}, from a later release; this one reads up to {VERSION}"
            ));
        }
        _ => return Err("is not a trace: a `Recorder` writes those".to_owned()),
    };
    let mut trace = Trace::default();
    while let Some((content, after)) = next_record(rest)
        && trace.add(content).is_some()
    {
        rest = after;
    }
    trace.unread = rest.len();
    Ok(trace)
}

impl Trace {
    /// Nothing if the record is not sound.
    fn add(&mut self, content: &[u8]) -> Option<()> {
        if postcard::from_bytes::<u32>(content).ok()? >= Record::KINDS {
            self.skipped += 1;
            return Some(());
        }
        // Any fields after those that we know are left unread.
        match postcard::from_bytes(content).ok()? {
            Record::Program(program) if program.is_sound() => self.programs.push(program),
            Record::Tick(mut tick) if self.programs.last()?.has_all_of(&tick) => {
                self.skipped += tick.steps.extract_if(.., |step| matches!(step, Step::Later { .. })).count();
                self.ticks.push((self.programs.len() - 1, tick));
            }
            Record::Program(_) | Record::Tick(_) => return None,
        }
        Some(())
    }
}

/// Its content, and what comes after it.
fn next_record(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let (length, rest) = bytes.split_first_chunk()?;
    let (checksum, rest) = rest.split_first_chunk()?;
    let (body, rest) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
    if crc32fast::hash(body).to_le_bytes() == *checksum { Some((body, rest)) } else { None }
}

impl Program {
    fn is_sound(&self) -> bool {
        let exists = |&(file, start, end): &Place| {
            self.sources
                .get(file as usize)
                .is_some_and(|(_, text)| text.get(start as usize..end as usize).is_some())
        };
        let mut nodes = self.nodes.iter().enumerate();
        !self.nodes.is_empty()
            && nodes.all(|(index, node)| {
                (node.parent as usize) < index.max(1) && exists(&node.head) && exists(&node.whole)
            })
            && self.tables.iter().flat_map(|table| &table.rules).all(exists)
    }

    fn has_all_of(&self, tick: &Tick) -> bool {
        let is_node = |node: &u32| (*node as usize) < self.nodes.len();
        tick.variables.iter().all(|variable| variable.owner.iter().all(is_node))
            && tick.steps.iter().all(|step| match step {
                Step::Entered(node)
                | Step::Succeeded(node)
                | Step::Failed(node)
                | Step::Running(node)
                | Step::Halted(node)
                | Step::Stopping(node)
                | Step::HeldBack(node) => is_node(node),
                Step::Changed(variable) => variable.owner.iter().all(is_node),
                Step::Waiting { .. } | Step::Later { .. } => true,
                Step::Inferred { table, arguments, fired, .. } => {
                    self.tables.get(*table as usize).is_some_and(|table| {
                        arguments.len() == table.parameters.len()
                            && fired.iter().all(|(rule, ..)| (*rule as usize) < table.rules.len())
                    })
                }
            })
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::host::trace::Recorder;
    use crate::host::{Host, Reload};

    const TREE: &str = "
        enum Pace { slow, fast }
        scale Age 0 .. 4 { young, old }
        rules pace(age: Age) -> Pace { if age is young then fast; if age is old then slow }
        var laps = 0
        tree main { match pace(now / 1s) { fast => lap(2), slow => fail } }
        tree lap(length: int) { laps += length; wait }";

    /// Three ticks, a reload, and three more.
    fn record(mut recorder: Recorder<Vec<u8>>) -> Vec<u8> {
        let [old, new] = [TREE, &TREE.replace("fail", "wait")]
            .map(|text| Host::<()>::new().link(&crate::host::Program::parse(text).unwrap(), "main").unwrap());
        let mut agent = old.spawn(0);
        (0..3)
            .for_each(|_| _ = old.tick_observed(&mut agent, &mut (), Duration::from_secs(1), &mut recorder));
        Reload::new(&old, &new).apply(&mut agent, &mut ());
        (0..3)
            .for_each(|_| _ = new.tick_observed(&mut agent, &mut (), Duration::from_secs(1), &mut recorder));
        recorder.finish().unwrap()
    }

    fn seconds(trace: &Trace) -> Vec<(usize, u64)> {
        trace.ticks.iter().map(|(program, tick)| (*program, tick.now / 1_000_000_000)).collect()
    }

    #[test]
    fn a_trace_has_every_tick_and_each_version_of_the_source() {
        let trace = read(&record(Recorder::new(Vec::new()))).unwrap();
        assert_eq!(seconds(&trace), [(0, 1), (0, 2), (0, 3), (1, 4), (1, 5), (1, 6)]);
        assert_eq!((trace.programs[0].sources[0].1.as_str(), trace.unread), (TREE, 0));
        assert!(trace.programs[1].sources[0].1.contains("slow => wait"));
    }

    #[test]
    fn it_can_keep_only_the_last_ticks() {
        let trace = read(&record(Recorder::keeping_last(Vec::new(), 2))).unwrap();
        assert_eq!((seconds(&trace), trace.programs.len()), (vec![(0, 5), (0, 6)], 1));
        assert_eq!(trace.ticks[0].1.variables[0].value, "2");
    }

    #[test]
    fn a_file_cut_anywhere_gives_the_ticks_before_the_cut() {
        let bytes = record(Recorder::new(Vec::new()));
        let whole = read(&bytes).unwrap();
        let counts: Vec<usize> = (MAGIC.len() + 1..=bytes.len())
            .map(|length| read(&bytes[..length]).unwrap().ticks)
            .inspect(|ticks| assert!(whole.ticks.starts_with(ticks)))
            .map(|ticks| ticks.len())
            .collect();
        assert!(counts.is_sorted() && (0..=6).all(|count| counts.contains(&count)));
    }

    #[test]
    fn a_panic_in_a_leaf_leaves_the_tick_that_was_under_way() {
        let mut host = Host::<()>::new();
        host.action("crash", |_: &mut ()| -> bool { std::panic::resume_unwind(Box::new(())) });
        let behavior = host
            .link(&crate::host::Program::parse("action crash\ntree main { crash }").unwrap(), "main")
            .unwrap();
        let mut bytes = Vec::new();
        let tick = || {
            behavior.tick_observed(
                &mut behavior.spawn(0),
                &mut (),
                Duration::ZERO,
                &mut Recorder::keeping_last(&mut bytes, 9),
            )
        };
        assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(tick)).is_err());
        assert_eq!(read(&bytes).unwrap().ticks[0].1.steps, [Step::Entered(0), Step::Entered(2)]);
    }

    #[test]
    fn other_files_are_refused_by_name() {
        assert!(read(b"tree main { wait }").unwrap_err().contains("not a trace"));
        assert!(read(b"BTTRACE\x03").unwrap_err().contains("later release"));
    }

    #[test]
    fn what_a_later_release_adds_is_skipped_and_counted() {
        let frame = |body: &[u8]| {
            [&(body.len() as u32).to_le_bytes()[..], &crc32fast::hash(body).to_le_bytes(), body].concat()
        };
        let mut bytes = record(Recorder::new(Vec::new()));
        let (program, known) = read(&bytes).unwrap().ticks.pop().unwrap();
        let mut tick = known.clone();
        tick.steps.insert(1, Step::Later { kind: 9, content: vec![1, 2, 3] });
        let with_another_field = [postcard::to_allocvec(&Record::Tick(tick)).unwrap(), vec![7, 7]].concat();
        bytes.extend([frame(&[200, 1, 255, 255]), frame(&with_another_field)].concat());

        let trace = read(&bytes).unwrap();
        assert_eq!((trace.ticks.len(), trace.skipped, trace.unread), (7, 2, 0));
        assert_eq!(trace.ticks[6], (program, known));
    }

    #[test]
    fn the_version_2_sample_opens_whole() {
        let sample = read(include_bytes!("../../../tests/formats/version-2.trace")).unwrap();
        assert_eq!(seconds(&sample), [(0, 1), (0, 2), (0, 3), (1, 4), (1, 5), (1, 6)]);
        assert_eq!((sample.programs[0].sources[0].1.as_str(), sample.skipped, sample.unread), (TREE, 0, 0));
        assert!(matches!(&sample.ticks[0].1.steps[2], Step::Inferred { result, .. } if result == "fast"));
    }

    #[test]
    fn the_version_1_sample_opens_whole() {
        let trace = read(include_bytes!("../../../tests/formats/version-1.trace")).unwrap();
        let ticks: String = trace.ticks.iter().map(|tick| format!("{tick:?}\n")).collect();
        insta::with_settings!({ snapshot_path => "../../../tests/formats", prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!("version-1.trace", format!("{:?}\n{ticks}unread: {}", trace.programs, trace.unread));
        });
    }
}
