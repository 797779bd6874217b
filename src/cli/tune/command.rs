//! `btc tune --command`

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use tempfile::NamedTempFile;

use super::destination::Destination;
use super::report::{Evidence, Line, Unit};
use super::score::last_number;
use super::scored::{Halt, Referee};
use super::{Tune, Work};
use crate::base::words::excerpt_of;
use crate::cli::{Console, Stop};
use crate::front::load::reason;
use crate::host::Program;
use crate::tools::tune::Tuning;
use crate::tools::tune::judge::{Comparison, Occasion, Verdict};

/// That one run may print.
const MOST_BYTES: u64 = 64 << 20;

/// The end of its output, in which the number must be.
const LAST_BYTES: u64 = 64 << 10;

/// Of what a run that fails has printed.
const SHOWN_LINES: usize = 12;

struct Outsider<'a> {
    words: &'a [OsString],
    timeout: Duration,
    original: &'a Program,
    destination: &'a Destination,
}

impl Tune {
    pub(super) fn by_command(&self, work: &Work, console: &mut Console) -> Result<(), Stop> {
        let timeout = Duration::from_secs(self.timeout.into());
        let outsider = Outsider {
            words: &self.command,
            timeout,
            original: &work.original,
            destination: &work.destination,
        };
        let space = self.space(work, &self.wish(), console)?;
        self.search(&outsider, &space, self.budget.unwrap_or(Tuning::BUDGET), work, console)
    }
}

impl Referee for Outsider<'_> {
    type Entrant = Program;

    const KIND: &'static str = "command";
    const UNIT: &'static str = "run";
    const SCORE: &'static str = "score";

    fn cases(&self) -> usize {
        1
    }

    fn enter(&self, program: &Program) -> Result<Program, Halt> {
        Ok(program.clone())
    }

    fn verdict(
        &self,
        program: &Program,
        Occasion { seed, .. }: Occasion,
        should_stop: &dyn Fn() -> bool,
    ) -> Result<Verdict, Halt> {
        let name = self.words[0].display();
        let cannot = |error: io::Error| {
            let advice = if name.to_string().contains(' ') {
                "; there is no shell, so give its arguments as separate words"
            } else if error.kind() == io::ErrorKind::NotFound && Path::new(&self.words[0]).is_file() {
                "; write `./` before a program in this folder, or name its interpreter first"
            } else {
                ""
            };
            Halt::Failed(format!("cannot run the judge `{name}`: {}{advice}", reason(&error)))
        };
        let candidate = self.destination.candidate(&program.ir.sources.file(0).text);
        let candidate = candidate
            .map_err(|error| Halt::Failed(format!("cannot write a candidate beside the output: {error}")))?;
        // Files, since a pipe would stay open for as long as anything that the judge has started.
        let mut outputs = [tempfile::tempfile().map_err(cannot)?, tempfile::tempfile().map_err(cannot)?];
        let running = self.start(&candidate, seed, &outputs).map_err(cannot)?;
        let ending = self.wait(running, &outputs, should_stop).map_err(cannot)?;
        let [printed, complaints] = outputs.each_mut().map(last_text);
        let (printed, complaints) = (printed.map_err(cannot)?, complaints.map_err(cannot)?);
        let what = match ending {
            Ending::Exit(status) if status.success() => match last_number(&printed) {
                Ok(score) => return Ok(Verdict::of(score)),
                Err(what) => what,
            },
            Ending::Exit(status) => format!("failed ({status})"),
            Ending::Late => format!(
                "took more than {} s, and was stopped; `--timeout` allows longer",
                self.timeout.as_secs()
            ),
            Ending::Endless => format!("printed more than {} MiB, and was stopped", MOST_BYTES >> 20),
            Ending::Unwanted => return Err(Halt::Interrupted),
        };
        let said = last_lines("standard output", &printed) + &last_lines("standard error", &complaints);
        Err(Halt::Failed(format!("the judge `{name}` {what}{}{said}", self.occasion(program, seed))))
    }

    fn evidence(&self, comparison: &Comparison) -> Evidence {
        let [before, after, gain] = comparison.measures();
        let line = Line { what: "score", name: String::new(), unit: Unit::Plain, measures: [before, after] };
        Evidence::of_seeds(comparison.seeds.clone(), vec![line], gain, Unit::Plain)
    }
}

enum Ending {
    Exit(ExitStatus),
    Late,
    Endless,
    Unwanted,
}

impl Outsider<'_> {
    fn start(&self, candidate: &NamedTempFile, seed: u64, outputs: &[File; 2]) -> io::Result<Running> {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]).arg(candidate.path()).arg(seed.to_string());
        command.stdin(Stdio::null()).stdout(outputs[0].try_clone()?).stderr(outputs[1].try_clone()?);
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        command.spawn().map(Running)
    }

    fn wait(
        &self,
        mut running: Running,
        outputs: &[File; 2],
        should_stop: &dyn Fn() -> bool,
    ) -> io::Result<Ending> {
        let start = Instant::now();
        loop {
            if let Some(status) = running.0.try_wait()? {
                return Ok(Ending::Exit(status));
            }
            let ending = if should_stop() {
                Ending::Unwanted
            } else if start.elapsed() > self.timeout {
                Ending::Late
            } else if outputs[0].metadata()?.len() + outputs[1].metadata()?.len() > MOST_BYTES {
                Ending::Endless
            } else {
                std::thread::sleep(
                    (start.elapsed() / 20).clamp(Duration::from_micros(200), Duration::from_millis(20)),
                );
                continue;
            };
            running.stop();
            return Ok(ending);
        }
    }

    /// What was being judged, as that may be what the judge cannot bear.
    fn occasion(&self, candidate: &Program, seed: u64) -> String {
        let known: HashSet<&str> = self.original.ir.sources.file(0).text.lines().collect();
        let new = candidate.ir.sources.file(0).text.lines().filter(|line| !known.contains(line));
        match indented(new.map(str::trim).take(SHOWN_LINES)) {
            lines if lines.is_empty() => format!("\nit was given the file as it is, and the seed {seed}"),
            lines => format!("\nit was given the seed {seed}, and a candidate with:{lines}"),
        }
    }
}

struct Running(Child);

impl Running {
    /// Along with whatever it has started.
    fn stop(&mut self) {
        #[cfg(unix)]
        {
            use rustix::process::{Pid, Signal, kill_process_group};
            // It is asked first, so that it can take back a job that it has handed on.
            let (group, start) = (Pid::from_child(&self.0), Instant::now());
            _ = kill_process_group(group, Signal::TERM);
            while self.0.try_wait().is_ok_and(|it| it.is_none()) && start.elapsed() < Duration::from_secs(1) {
                std::thread::sleep(Duration::from_millis(5));
            }
            _ = kill_process_group(group, Signal::KILL);
        }
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

fn last_text(file: &mut File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(LAST_BYTES)))?;
    file.take(LAST_BYTES).read_to_end(&mut bytes)?;
    // The escape sequences of colors have digits in them.
    let text = String::from_utf8_lossy(&bytes);
    Ok(Vec::from_iter(text.split(['\r', '\t']).map(strip_ansi_escapes::strip_str)).join(" "))
}

fn last_lines(stream: &str, text: &str) -> String {
    let lines: Vec<&str> = text.trim_end().lines().collect();
    let last = indented(lines[lines.len().saturating_sub(SHOWN_LINES)..].iter().copied());
    if last.is_empty() { last } else { format!("\nits {stream} ends with:{last}") }
}

fn indented<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    lines.map(|line| format!("\n  {}", excerpt_of(line, 200))).collect()
}
