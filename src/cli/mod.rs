//! The `btc` command line: one module a command. All terminal and process work is here.

mod check;
mod columns;
mod completions;
mod console;
mod coverage;
pub mod embedded;
mod eval;
mod fighter;
mod files;
mod fmt;
mod import;
mod in_order;
mod jobs;
mod league;
mod live;
mod lsp;
mod new;
mod output;
mod prove;
mod render;
mod rows;
mod run;
mod scenario;
mod search;
mod settings;
mod show;
mod signals;
mod test;
mod tune;
mod view;
mod watching;
mod write;

use std::ffi::OsString;
use std::io::ErrorKind;
use std::path::Path;

use clap::{Parser, Subcommand, ValueEnum};
use console::{Console, Stop};
use fighter::Fighter;

use crate::host::{Program, ProgramBuilder};

/// Checks, tests, proves, draws and runs `.bt` behavior trees and fuzzy rule tables.
#[derive(Parser)]
#[command(name = "btc", version, after_help = "Example:\n  btc new soldier.bt\n  btc run soldier.bt")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Check(check::Check),
    Test(test::Test),
    Prove(prove::Prove),
    Fmt(fmt::Fmt),
    Run(run::Run),
    Tune(tune::Tune),
    League(league::League),
    New(new::New),
    Import(import::Import),
    Eval(eval::Eval),
    Show(show::Show),
    View(view::View),
    Lsp(lsp::Lsp),
    Completions(completions::Completions),
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
enum Format {
    /// For people
    #[default]
    Human,
    /// For programs, on standard output
    Json,
}

/// The whole of `btc`. The first argument is its own name, and the result is its exit status.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let mut console = Console::new();
    let cli = match Cli::try_parse_from(arguments) {
        Ok(cli) => cli,
        // Help and the version come this way too.
        Err(answer) => {
            return match answer.print() {
                Err(error) if error.kind() != ErrorKind::BrokenPipe => console.exit(Err(Stop::Io(error))),
                _ => answer.exit_code() as u8,
            };
        }
    };
    let outcome = match cli.command {
        Command::Check(command) => command.run(&mut console),
        Command::Test(command) => command.run(&mut console),
        Command::Prove(command) => command.run(&mut console),
        Command::Fmt(command) => command.run(&mut console),
        Command::Completions(command) => command.run(&mut console),
        Command::Run(command) => command.run(&mut console),
        Command::Tune(command) => command.run(&mut console),
        Command::League(command) => command.run(&mut console),
        Command::New(command) => command.run(&mut console),
        Command::Import(command) => command.run(&mut console),
        Command::Eval(command) => command.run(&mut console),
        Command::Show(command) => command.run(&mut console),
        Command::View(command) => command.run(&mut console),
        Command::Lsp(command) => command.run(),
    };
    console.exit(outcome)
}

/// For a command that runs the program, and so shows its warnings too. Nothing if it has errors.
fn load_to_run(
    programs: &ProgramBuilder,
    path: &Path,
    console: &mut Console,
) -> Result<Option<Program>, Stop> {
    let loaded = programs.load(path);
    console.report_aside(loaded.as_ref().map_or_else(|errors| errors, Program::warnings))?;
    Ok(loaded.ok())
}
