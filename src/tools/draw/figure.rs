//! What a name stands for, among the things that can be drawn.

use std::collections::HashMap;

use super::{Curves, Detail, Outline, Slice};
use crate::base::diagnostic::{Code, Finding};
use crate::base::source::Span;
use crate::base::words::{nearest, one_of};
use crate::front::ir::{Id, Named, Program, Scale, Table, Tree};

#[derive(Clone, Copy)]
pub enum Figure<'a> {
    Tree(Id<Tree>),
    Scale(Id<Scale>),
    /// One result, or all of them.
    Table(&'a [Id<Table>]),
}

pub fn name_or_default(program: &Program, name: Option<&str>) -> String {
    if let Some(name) = name {
        return name.to_owned();
    }
    if find(program, "main").is_err()
        && let Ok(results) = only_table(program)
    {
        return program.tables[results[0]].name.text.clone();
    }
    "main".to_owned()
}

/// What `--as svg` draws with no other flag. Of a table's results it takes the first.
pub fn picture(program: &Program, name: Option<&str>) -> Result<String, String> {
    match find(program, &name_or_default(program, name)).map_err(|finding| finding.message.clone())? {
        Figure::Tree(tree) => {
            Ok(Outline::new(program, tree).map_err(|finding| finding.message.clone())?.svg())
        }
        Figure::Scale(scale) => Ok(Curves::of_scale(&program.scales[scale]).svg()),
        Figure::Table(results) => Ok(Slice::new(program, &results[..1], &[], &[])?.plot(Detail::SVG)?.svg()),
    }
}

/// What `name` means in the first file.
pub fn find<'a>(program: &'a Program, name: &str) -> Result<Figure<'a>, Finding> {
    if name.contains('.') {
        let id = program.results_named(name)?[0];
        let result = program.tables[id].results.iter().find(|&&other| other == id);
        return Ok(Figure::Table(std::slice::from_ref(result.expect("a result is among its table's"))));
    }
    let all = figures(program);
    let wanted = crate::front::syntax::ast::Name::new(name, Span::default()).text;
    all.iter().find(|(named, _)| named.text == wanted).map(|&(_, figure)| figure).ok_or_else(|| {
        let names = || all.iter().map(|(named, _)| named.text.as_str());
        let message = format!("there is no tree, scale or rule table named `{name}`");
        Finding::new(Code::UnknownName, Span::default(), message).help(match nearest(name, names()) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None if all.is_empty() => "the program declares none, so there is nothing to show".to_owned(),
            None => format!("`--name` can be {}", one_of(names())),
        })
    })
}

/// All that can be drawn, those of nearer files first.
pub fn figures(program: &Program) -> Vec<(&Named, Figure<'_>)> {
    let trees = program.trees.iter().map(|(id, tree)| (&tree.name, Figure::Tree(id)));
    let tables = program.declared_tables().map(|(_, table)| (&table.name, Figure::Table(&table.results)));
    let scales = program.scales.iter().map(|(id, scale)| (&scale.name, Figure::Scale(id)));
    let mut all: Vec<(&Named, Figure)> = trees.chain(tables).chain(scales).collect();
    // An override is as near as what it replaces.
    let figures: HashMap<Span, Figure> = all.iter().map(|&(named, figure)| (named.span, figure)).collect();
    for (named, figure) in &mut all {
        *figure = program.replaced.get(&named.span).map_or(*figure, |winner| figures[winner]);
    }
    all.sort_by_key(|(named, _)| program.distances[named.span.file as usize]);
    all
}

/// The results of the table that is meant when none is named: the first file's, or else its imports'.
pub fn only_table(program: &Program) -> Result<Vec<Id<Table>>, Finding> {
    let mut tables: Vec<&Table> = program.declared_tables().map(|(_, table)| table).collect();
    if tables.iter().any(|table| table.name.span.file == 0) {
        tables.retain(|table| table.name.span.file == 0);
    }
    let mut names: Vec<&str> = tables.iter().map(|table| table.name.text.as_str()).collect();
    // An override has the name of what it replaces.
    names.sort_unstable();
    names.dedup();
    let refuse = |message: &str| Finding::new(Code::UnknownName, Span::default(), message);
    match names[..] {
        [name] => program.results_named(name),
        [] => Err(refuse("there is no rule table").help("rows are for the parameters of one")),
        _ => Err(refuse("there are several rule tables").help(format!("`--name` can be {}", one_of(names)))),
    }
}
