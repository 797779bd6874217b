//! `btc show`

use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::output::Output;
use super::settings::Settings;
use super::{Console, Stop, files};
use crate::base::diagnostic::Diagnostics;
use crate::base::words::{one_of, printable_lines};
use crate::compile::listing::listing;
use crate::front::ir::{Id, Program, Table};
use crate::tools::draw::{Curves, Detail, Figure, Outline, Slice, find, name_or_default, scale_rows};

/// Draws a tree, or plots a scale or a rule table
#[derive(clap::Args)]
#[command(after_help = "Examples:
  btc show soldier.bt
  btc show soldier.bt --as mermaid
  btc show soldier.bt --name stance --over health,stamina -o stance.svg
  btc show soldier.bt --name stance --as csv")]
pub struct Show {
    /// The file that holds it
    file: PathBuf,
    /// The tree, scale or table to show, or one result such as `drive.brake` [default: main, or else the only table]
    #[arg(long)]
    name: Option<String>,
    /// The form to show it in [default: text, or what a name such as `-o tree.svg` implies]
    #[arg(long = "as", value_enum, value_name = "FORM")]
    form: Option<Form>,
    /// For a table: the input that runs across, and the one that runs up [default: the first two, scales first]
    #[arg(long, value_name = "X[,Y]", value_delimiter = ',')]
    over: Vec<String>,
    /// For a table: where to hold other inputs [default: the middle of a scale, false, the first member, or a float's default]
    #[arg(long, value_name = "INPUT=VALUE,…", value_delimiter = ',')]
    at: Vec<String>,
    /// Write to this file; `-` is standard output [default: -]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    settings: Settings,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Form {
    /// For a terminal
    Text,
    /// A picture
    Svg,
    /// A table or a scale as rows of numbers
    Csv,
    /// A tree as a Mermaid flowchart
    Mermaid,
    /// A tree for Graphviz
    Dot,
    /// The instructions that the interpreter runs for a tree
    Bytecode,
}

impl Show {
    pub fn run(&self, console: &mut Console) -> Result<(), Stop> {
        let form = self.form()?;
        let output = Output::named(self.output.as_deref().unwrap_or(Path::new("-")));
        files::require_file(&self.file)?;
        let program = self.settings.programs().load(&self.file).map_err(|errors| console.reject(&errors))?;
        output.spare(program.files())?;
        let mut text = program.ir.with_stack(|| self.draw(&program, form, console))?;
        if !output.is_file() {
            // It may be a terminal.
            text = printable_lines(text.trim_end()) + "\n";
        }
        output.write(text.as_bytes(), console)
    }

    /// The one that was asked for, or that the output's name implies.
    fn form(&self) -> Result<Form, Stop> {
        let path = self.output.as_deref().unwrap_or(Path::new("-"));
        let refuse = |why: &str| Err(Stop::Usage(format!("cannot write `{}`: {why}", path.display())));
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        match (extension.as_str(), self.form) {
            ("png" | "jpg" | "jpeg" | "gif" | "webp" | "bmp" | "pdf", _)
            | ("tif" | "tiff" | "avif" | "heic" | "ico" | "eps" | "ps" | "svgz", None) => {
                refuse("the only picture format is `.svg`")
            }
            (_, Some(form)) => Ok(form),
            ("svg", None) => Ok(Form::Svg),
            ("csv", None) => Ok(Form::Csv),
            ("mmd" | "mermaid", None) => Ok(Form::Mermaid),
            ("dot" | "gv", None) => Ok(Form::Dot),
            (
                "tsv" | "xls" | "xlsx" | "ods" | "json" | "jsonl" | "xml" | "yaml" | "yml" | "toml" | "html"
                | "htm" | "doc" | "docx" | "tex",
                None,
            ) => refuse(&format!(
                "`btc show` has no `.{extension}` form; end the name in `.svg`, `.csv`, `.mmd`, `.dot` or `.txt`, or choose a form with `--as`"
            )),
            (_, None) => Ok(Form::Text),
        }
    }

    fn draw(
        &self,
        program: &crate::host::Program,
        form: Form,
        console: &mut Console,
    ) -> Result<String, Stop> {
        let (ir, name) = (&program.ir, &name_or_default(&program.ir, self.name.as_deref()));
        let mut reject = |finding| console.reject(&Diagnostics::new(vec![finding], &ir.sources));
        let subject = find(ir, name).map_err(&mut reject)?;
        if !matches!(subject, Figure::Table(_)) && self.over.len() + self.at.len() > 0 {
            return Err(Stop::Usage(format!(
                "`--over` and `--at` are for a rule table, and `{name}` is not one; name one with `--name`"
            )));
        }
        let outline = |tree| Outline::new(ir, tree);
        match (subject, form) {
            (Figure::Tree(tree), Form::Text) => Ok(outline(tree).map_err(reject)?.text()),
            (Figure::Tree(tree), Form::Svg) => Ok(outline(tree).map_err(reject)?.svg()),
            (Figure::Tree(tree), Form::Mermaid) => Ok(outline(tree).map_err(reject)?.mermaid()),
            (Figure::Tree(tree), Form::Dot) => Ok(outline(tree).map_err(reject)?.dot()),
            (Figure::Tree(_), Form::Bytecode) => {
                let (plan, target) =
                    program.entry(name).and_then(|entry| program.plan(entry)).map_err(reject)?;
                Ok(listing(ir, &plan, &target))
            }
            (Figure::Tree(_), Form::Csv) => Err(Stop::Usage(format!(
                "only a rule table or a scale has a `.csv` form, and `{name}` is a tree; name one with `--name`"
            ))),
            (_, Form::Mermaid | Form::Dot | Form::Bytecode) => Err(Stop::Usage(format!(
                "only a tree has that form, and `{name}` is not one; plot it with `--as text` or `--as svg`"
            ))),
            (Figure::Scale(scale), Form::Csv) => Ok(scale_rows(&ir.scales[scale])),
            (Figure::Scale(scale), Form::Svg) => Ok(Curves::of_scale(&ir.scales[scale]).svg()),
            (Figure::Scale(scale), Form::Text) => Ok(Curves::of_scale(&ir.scales[scale]).text()),
            (Figure::Table(results), _) => {
                let mut notes = Vec::new();
                let text = self.draw_table(ir, results, form, &mut notes).map_err(Stop::Usage)?;
                notes.iter().try_for_each(|note| console.remark(&format!("note: {note}")))?;
                Ok(text)
            }
        }
    }

    /// An error is a mistake in the flags.
    fn draw_table(
        &self,
        program: &Program,
        results: &[Id<Table>],
        form: Form,
        notes: &mut Vec<String>,
    ) -> Result<String, String> {
        let slice = |results| Slice::new(program, results, &self.over, &self.at);
        match (form, results) {
            (Form::Csv, _) => slice(results)?.rows(notes),
            (Form::Svg, [_]) => Ok(slice(results)?.plot(Detail::SVG)?.svg()),
            (Form::Svg, _) => Err(format!(
                "a picture shows one result; `--name` can be {}",
                one_of(results.iter().map(|&id| program.tables[id].title()))
            )),
            _ => {
                let plots = results.chunks(1).map(|result| Ok(slice(result)?.plot(Detail::TEXT)?.text()));
                Ok(plots.collect::<Result<Vec<String>, String>>()?.join("\n"))
            }
        }
    }
}
