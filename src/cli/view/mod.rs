//! `btc view`

mod history;
mod server;

use std::fs::File;
use std::io::BufReader;
use std::path::PathBuf;

use super::output::Output;
use super::{Console, Stop, files};
use crate::host::trace::read::Problem;
use crate::tools::page::{self, Stretch};

/// Turns a trace that any host recorded into a debugger page, or follows one that is being written
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  btc view guard.trace -o guard.html\n  btc view --follow guard.trace")]
pub struct View {
    /// A file that a `Recorder` wrote
    trace: PathBuf,
    /// The page to write; `-` is standard output
    #[arg(short, long, value_name = "FILE.html", required_unless_present_any = ["follow", "port"], value_parser = super::output::page)]
    output: Option<Output>,
    /// Only these ticks, as in `500..900`, `500..` or `..900` [default: the last that fit into a page]
    #[arg(long, value_name = "FIRST..LAST", value_parser = stretch)]
    ticks: Option<Stretch>,
    /// Serve the page to this computer, and show ticks as the game writes them
    #[arg(long, conflicts_with_all = ["output", "ticks"])]
    follow: bool,
    /// The port for `--follow` [default: any that is free]
    #[arg(long, requires = "follow", conflicts_with = "output")]
    port: Option<u16>,
}

impl View {
    pub fn run(&self, console: &mut Console) -> Result<(), Stop> {
        let Some(output) = &self.output else { return self.follow(console) };
        files::require_file(&self.trace)?;
        output.spare([&*self.trace])?;
        let page = File::open(&self.trace).map_err(Problem::Io).and_then(|file| {
            page::of_trace(
                page::label(&self.trace),
                &mut BufReader::new(file),
                self.ticks.unwrap_or_default(),
            )
        });
        let page = page.map_err(|problem| self.refuse(problem, console))?;
        if let Some(warning) = &page.warning {
            console.remark(&format!("warning: {warning}"))?;
        }
        output.write_page(&page.html(), console)
    }

    fn follow(&self, console: &mut Console) -> Result<(), Stop> {
        // The game may not have started yet, but its folder is no such thing.
        let folder = self.trace.parent().filter(|folder| !folder.as_os_str().is_empty());
        if self.trace.exists() || folder.is_some_and(|folder| !folder.is_dir()) {
            files::require_file(&self.trace)?;
        } else {
            console.remark(&format!(
                "note: there is no `{}` yet; the page waits for it",
                self.trace.display()
            ))?;
        }
        let history =
            history::History::new(self.trace.clone()).map_err(|problem| self.refuse(problem, console))?;
        server::serve(history, page::label(&self.trace), self.port.unwrap_or(0), console)
    }

    fn refuse(&self, problem: Problem, console: &mut Console) -> Stop {
        let text = match problem {
            Problem::Io(error) => return files::cannot_read(&self.trace, &error),
            Problem::Empty => "has no tick: pass the recorder to `tick_observed`".to_owned(),
            Problem::Content(text) => text,
        };
        console.remark(&format!("error: `{}` {text}", self.trace.display())).err().unwrap_or(Stop::Rejected)
    }
}

/// Numbers may be typed as the page and the warnings write them.
fn stretch(text: &str) -> Result<Stretch, &'static str> {
    const FORM: &str = "write the first and the last tick, as in `500..900`; either can be left out";
    let (first, last) = text.split_once("..").ok_or(FORM)?;
    let number = |text: &str| match text.trim() {
        "" => Ok(None),
        digits => digits.replace([',', '_'], "").parse().map(Some).map_err(|_| FORM),
    };
    match (number(first)?, number(last)?) {
        (Some(first), Some(last)) if first > last => Err("the first tick comes after the last"),
        (first, last) => Ok(Stretch { first, last }),
    }
}
