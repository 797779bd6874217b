//! `btc completions`

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, Console, Stop};

/// Writes a script that completes `btc` commands in a shell
#[derive(clap::Args)]
#[command(after_help = "Examples:
  source <(btc completions bash)
  btc completions fish > ~/.config/fish/completions/btc.fish")]
pub struct Completions {
    /// The shell that will run it
    shell: Shell,
}

impl Completions {
    pub fn run(&self, console: &mut Console) -> Result<(), Stop> {
        // Into memory first, as the generator would panic on a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "btc", &mut script);
        console.print(String::from_utf8_lossy(&script).trim_end())
    }
}
