//! `btc view`

use std::path::PathBuf;

use super::output::Output;
use super::{Console, Stop, files};
use crate::base::words::count;
use crate::host::trace::read::read;
use crate::tools::page::{self, MOST_TRACK_BYTES, Page, Track};

const MOST_BYTES: u64 = 64 << 20;

/// Turns a trace that any host recorded into a debugger page
#[derive(clap::Args)]
#[command(after_help = "Example:\n  btc view guard.trace -o guard.html")]
pub struct View {
    /// A file that a `Recorder` wrote
    trace: PathBuf,
    /// The page to write; `-` is standard output
    #[arg(short, long, value_name = "FILE.html", value_parser = super::output::page)]
    output: Output,
}

impl View {
    pub fn run(&self, console: &mut Console) -> Result<(), Stop> {
        files::require_file(&self.trace)?;
        self.output.spare([&*self.trace])?;
        let page = match self.page().map_err(|error| files::cannot_read(&self.trace, &error))? {
            Ok(page) => page,
            Err(problem) => {
                console.remark(&format!("error: `{}` {problem}", self.trace.display()))?;
                return Err(Stop::Rejected);
            }
        };
        if let Some(warning) = &page.warning {
            console.remark(&format!("warning: {warning}"))?;
        }
        self.output.write(page.html().as_bytes(), console)?;
        if self.output.is_file() {
            console.print(&format!("wrote {}", self.output.path.display()))?;
        }
        Ok(())
    }

    /// The inner error completes "the file …".
    fn page(&self) -> std::io::Result<Result<Page<()>, String>> {
        if self.trace.metadata()?.len() > MOST_BYTES {
            return Ok(Err(too_long(&format!("is over {} MiB", MOST_BYTES >> 20))));
        }
        Ok(page_of(page::label(&self.trace), &std::fs::read(&self.trace)?))
    }
}

fn page_of(title: String, bytes: &[u8]) -> Result<Page<()>, String> {
    let mut trace = read(bytes)?;
    trace.programs.iter_mut().for_each(page::hide_folders);
    match (trace.ticks.len(), trace.unread) {
        (0, 0) => return Err("has no tick: pass the recorder to `tick_observed`".to_owned()),
        (0, _) => return Err("is cut short or damaged before the end of its first tick".to_owned()),
        _ => {}
    }
    let mut warnings = Vec::new();
    if trace.unread > 0 {
        let (ticks, unread) = (count(trace.ticks.len(), "tick"), count(trace.unread, "byte"));
        warnings
            .push(format!("the trace is cut short or damaged after {ticks}, which leaves {unread} unread"));
    }
    if trace.skipped > 0 {
        warnings.push(format!(
            "a later release wrote the trace, and this one cannot show {}",
            count(trace.skipped, "detail")
        ));
    }
    let warning = Some(warnings.join("; ")).filter(|text| !text.is_empty());
    let mut track = Track::default();
    trace.ticks.into_iter().for_each(|(program, tick)| track.push(program, tick));
    if track.bytes() > MOST_TRACK_BYTES {
        return Err(too_long(&format!("has over {} MiB of steps", MOST_TRACK_BYTES >> 20)));
    }
    Ok(Page { title, warning, programs: trace.programs, tracks: vec![track], battle: None })
}

fn too_long(size: &str) -> String {
    format!("{size}, too much for a page; record fewer ticks with `Recorder::keeping_last`")
}
