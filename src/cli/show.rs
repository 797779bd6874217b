//! `btc show`

use std::path::PathBuf;

use super::files::{self, Existing};
use super::{Console, Stop, load};
use crate::compile::listing::listing;
use crate::diagnostic::Diagnostics;

/// Prints what a tree compiles to
#[derive(clap::Args)]
#[command(after_help = "Example:\n  btc show soldier.bt --as bytecode")]
pub struct Show {
    /// The file that holds it
    file: PathBuf,
    /// The tree to show
    #[arg(long, default_value = "main")]
    name: String,
    /// The form to show it in
    #[arg(long = "as", value_enum, value_name = "FORM")]
    form: Form,
    /// Write to this file, not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Form {
    /// The instructions that the interpreter runs
    Bytecode,
}

impl Show {
    pub fn run(&self, console: &mut Console) -> Result<(), Stop> {
        let program = load(&self.file, console)?;
        let text = match self.form {
            Form::Bytecode => program
                .entry(&self.name)
                .and_then(|entry| program.plan(entry))
                .map(|(plan, target)| listing(&program.ir, &plan, &target)),
        };
        let text =
            text.map_err(|finding| console.reject(&Diagnostics::new(vec![finding], &program.ir.sources)))?;
        match &self.output {
            Some(path) => files::write(path, text.as_bytes(), Existing::Replace),
            None => console.print(text.trim_end()),
        }
    }
}
