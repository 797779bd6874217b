//! `btc show`

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::output::Output;
use super::settings::Settings;
use super::{Console, Stop, files, rows};
use crate::base::diagnostic::{Code, Diagnostics, Finding};
use crate::base::source::Span;
use crate::base::words::{nearest, one_of, printable_lines};
use crate::compile::listing::listing;
use crate::front::ir::{Id, Named, Program, Scale, Table, Tree};
use crate::tools::draw::{Curves, Detail, Outline, Slice, scale_rows};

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

#[derive(Clone, Copy)]
enum Subject<'a> {
    Tree(Id<Tree>),
    Scale(Id<Scale>),
    /// One result, or all of them.
    Table(&'a [Id<Table>]),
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
        if !matches!(subject, Subject::Table(_)) && self.over.len() + self.at.len() > 0 {
            return Err(Stop::Usage(format!(
                "`--over` and `--at` are for a rule table, and `{name}` is not one; name one with `--name`"
            )));
        }
        let outline = |tree| Outline::new(ir, tree);
        match (subject, form) {
            (Subject::Tree(tree), Form::Text) => Ok(outline(tree).map_err(reject)?.text()),
            (Subject::Tree(tree), Form::Svg) => Ok(outline(tree).map_err(reject)?.svg()),
            (Subject::Tree(tree), Form::Mermaid) => Ok(outline(tree).map_err(reject)?.mermaid()),
            (Subject::Tree(tree), Form::Dot) => Ok(outline(tree).map_err(reject)?.dot()),
            (Subject::Tree(_), Form::Bytecode) => {
                let (plan, target) =
                    program.entry(name).and_then(|entry| program.plan(entry)).map_err(reject)?;
                Ok(listing(ir, &plan, &target))
            }
            (Subject::Tree(_), Form::Csv) => Err(Stop::Usage(format!(
                "only a rule table or a scale has a `.csv` form, and `{name}` is a tree; name one with `--name`"
            ))),
            (_, Form::Mermaid | Form::Dot | Form::Bytecode) => Err(Stop::Usage(format!(
                "only a tree has that form, and `{name}` is not one; plot it with `--as text` or `--as svg`"
            ))),
            (Subject::Scale(scale), Form::Csv) => Ok(scale_rows(&ir.scales[scale])),
            (Subject::Scale(scale), Form::Svg) => Ok(Curves::of_scale(&ir.scales[scale]).svg()),
            (Subject::Scale(scale), Form::Text) => Ok(Curves::of_scale(&ir.scales[scale]).text()),
            (Subject::Table(results), _) => {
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

fn name_or_default(program: &Program, name: Option<&str>) -> String {
    if let Some(name) = name {
        return name.to_owned();
    }
    if find(program, "main").is_err()
        && let Ok(results) = rows::only_table(program)
    {
        return program.tables[results[0]].name.text.clone();
    }
    "main".to_owned()
}

/// What `--as svg` draws with no other flag. Of a table's results it takes the first.
pub fn picture(program: &Program, name: Option<&str>) -> Result<String, String> {
    match find(program, &name_or_default(program, name)).map_err(|finding| finding.message.clone())? {
        Subject::Tree(tree) => {
            Ok(Outline::new(program, tree).map_err(|finding| finding.message.clone())?.svg())
        }
        Subject::Scale(scale) => Ok(Curves::of_scale(&program.scales[scale]).svg()),
        Subject::Table(results) => Ok(Slice::new(program, &results[..1], &[], &[])?.plot(Detail::SVG)?.svg()),
    }
}

/// What `name` means in the first file.
fn find<'a>(program: &'a Program, name: &str) -> Result<Subject<'a>, Finding> {
    if name.contains('.') {
        let id = program.results_named(name)?[0];
        let result = program.tables[id].results.iter().find(|&&other| other == id);
        return Ok(Subject::Table(std::slice::from_ref(result.expect("a result is among its table's"))));
    }
    let trees = program.trees.iter().map(|(id, tree)| (&tree.name, Subject::Tree(id)));
    let tables = program.declared_tables().map(|(_, table)| (&table.name, Subject::Table(&table.results)));
    let scales = program.scales.iter().map(|(id, scale)| (&scale.name, Subject::Scale(id)));
    let mut all: Vec<(&Named, Subject)> = trees.chain(tables).chain(scales).collect();
    // An override is as near as what it replaces.
    let subjects: HashMap<Span, Subject> =
        all.iter().map(|&(named, subject)| (named.span, subject)).collect();
    for (named, subject) in &mut all {
        *subject = program.replaced.get(&named.span).map_or(*subject, |winner| subjects[winner]);
    }
    all.sort_by_key(|(named, _)| program.distances[named.span.file as usize]);
    let wanted = crate::front::syntax::ast::Name::new(name, Span::default()).text;
    all.iter().find(|(named, _)| named.text == wanted).map(|&(_, subject)| subject).ok_or_else(|| {
        let names = || all.iter().map(|(named, _)| named.text.as_str());
        let message = format!("there is no tree, scale or rule table named `{name}`");
        Finding::new(Code::UnknownName, Span::default(), message).help(match nearest(name, names()) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None if all.is_empty() => "the program declares none, so there is nothing to show".to_owned(),
            None => format!("`--name` can be {}", one_of(names())),
        })
    })
}
