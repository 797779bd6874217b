//! `--jobs`

use std::num::NonZero;

use clap::value_parser;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::Stop;

#[derive(Clone, Copy, clap::Args)]
pub struct Jobs {
    /// How many threads to use, which never changes the result [default: one a core]
    #[arg(long, value_name = "J", allow_negative_numbers = true, value_parser = value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

impl Jobs {
    /// With no more threads than there are tasks.
    pub fn pool(self, tasks: usize) -> Result<ThreadPool, Stop> {
        let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
        let jobs = self.jobs.map_or_else(cores, usize::from).min(tasks);
        (ThreadPoolBuilder::new().num_threads(jobs).build())
            .map_err(|error| Stop::Usage(format!("cannot start {jobs} threads: {error}; try fewer `--jobs`")))
    }
}
