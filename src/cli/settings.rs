//! `--set`

use super::Stop;
use crate::base::words::one_of;
use crate::host::ProgramBuilder;
use crate::host::program::batch::Batches;

#[derive(Clone, Default, clap::Args)]
pub struct Settings {
    /// Give a `setting` this value, whatever the files say; repeat it for several
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = name_and_value)]
    pub values: Vec<(String, String)>,
}

fn name_and_value(text: &str) -> Result<(String, String), &'static str> {
    match text.split_once('=').map(|(name, value)| (name.trim(), value.trim())) {
        Some((name, value)) if !name.is_empty() && !value.is_empty() => Ok((name.into(), value.into())),
        _ => Err("write a name, `=` and a value, as in `--set sight=12`"),
    }
}

impl Settings {
    pub fn programs(&self) -> ProgramBuilder<'static> {
        self.values.iter().fold(crate::arena::programs(), |programs, (name, value)| programs.set(name, value))
    }
}

/// Among several files, a value is for those that have the setting. Some file must.
pub fn require_all_taken(finished: &Batches) -> Result<(), Stop> {
    match finished.untaken_settings() {
        [] => Ok(()),
        names => Err(Stop::Usage(format!(
            "none of these files has a setting named {}; check the spelling after `--set`",
            one_of(names)
        ))),
    }
}
