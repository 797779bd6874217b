//! `btc new`

use std::path::PathBuf;

use super::write::{self, Existing};
use super::{Console, Stop};
use crate::front::load::disk::is_bt;

/// Writes a starter tree with a table and a test, ready for `run`
#[derive(clap::Args)]
#[command(after_help = "Example:\n  btc new soldier.bt")]
pub struct New {
    /// The `.bt` file to write; one that exists is left as it is
    file: PathBuf,
}

impl New {
    pub fn run(&self, console: &mut Console) -> Result<(), Stop> {
        let name = self.file.display();
        // `check` and `test` would not find it in its folder.
        if !is_bt(&self.file) {
            return Err(Stop::Usage(format!("`{name}` must end in `.bt`, as in `btc new soldier.bt`")));
        }
        write::file(&self.file, include_bytes!("starter.bt"), Existing::Refuse)?;
        console.print(&format!("wrote {name}; try `btc test` and `btc run` on it"))
    }
}
