//! `btc new`

use std::path::PathBuf;

use super::write::{self, Existing};
use super::{Console, Stop};
use crate::front::load::disk::is_bt;

/// Writes a starter tree with a test: a soldier for `run`, or a character for your own game
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  btc new soldier.bt\n  btc new sentry.bt --own-game")]
pub struct New {
    /// The `.bt` file to write; one that exists is left as it is
    file: PathBuf,
    /// Declare its own actions and inputs, in place of the bundled battle's
    #[arg(long)]
    own_game: bool,
}

impl New {
    pub fn run(&self, console: &mut Console) -> Result<(), Stop> {
        let name = self.file.display();
        // `check` and `test` would not find it in its folder.
        if !is_bt(&self.file) {
            return Err(Stop::Usage(format!("`{name}` must end in `.bt`, as in `btc new soldier.bt`")));
        }
        let (text, next) = if self.own_game {
            (include_str!("own_game.bt"), "`btc test --replay tests.html`")
        } else {
            (include_str!("starter.bt"), "`btc test` and `btc run`")
        };
        write::file(&self.file, text.as_bytes(), Existing::Refuse)?;
        console.print(&format!("wrote {name}; try {next} on it"))
    }
}
