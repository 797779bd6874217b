//! The two files of the result: checked together with the user's own, and then finished.

use std::io;
use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use super::Translation;
use super::read::Project;
use super::write::Written;
use crate::base::diagnostic::{Code, Finding};
use crate::base::source::Span;
use crate::base::stack::with_stack_for;
use crate::front::check::check;
use crate::front::load::portable::way_to;
use crate::front::load::{Loader, Root, decode, load, tidy};
use crate::tools::import::draft::remark;
use crate::tools::import::{Leaves, Request, heading};

const LEAVES_HEADING: &str =
    "What the host supplies. Correct it as you need: a later import goes by this file.";

pub struct Output<'a> {
    request: &'a Request<'a>,
    /// Both in their folder as the loader knows it, so that an `import` in either leads to the other.
    program: PathBuf,
    leaves: PathBuf,
    /// As the user would name it.
    shown_leaves: PathBuf,
    /// The text of the user's declarations.
    existing: Option<String>,
}

impl<'a> Output<'a> {
    pub fn new(request: &'a Request<'a>) -> Output<'a> {
        let Request { output, loader, .. } = *request;
        let mut name = output.file_stem().unwrap_or_default().to_owned();
        name.push("_leaves.bt");
        let folder = Path::new(".").join(output.parent().unwrap_or(output));
        let folder = request.identify(&folder);
        let existing = match loader.read(&folder.join(&name)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            // Loading it tells what is wrong.
            read => Some(decode(&read.unwrap_or_default(), 0).0),
        };
        let program = folder.join(output.file_name().unwrap_or_default());
        Output {
            request,
            program,
            leaves: folder.join(&name),
            shown_leaves: output.with_file_name(name),
            existing,
        }
    }

    pub fn existing_leaves(&self) -> Option<&Path> {
        self.existing.as_ref().map(|_| self.shown_leaves.as_path())
    }

    /// Of the declarations, if there are any, and of the files that hold stand-ins.
    pub fn imports(&self, project: &Project, has_declarations: bool) -> String {
        let real = project.imports.iter().map(|path| self.request.identify(path));
        let leaves = (has_declarations || self.existing.is_some()).then(|| self.leaves.clone());
        let paths: IndexSet<PathBuf> = leaves.into_iter().chain(real).collect();
        let folder = self.program.parent().unwrap_or(Path::new(""));
        paths.iter().map(|path| format!("import {}\n", way_to(path, folder))).collect()
    }

    pub fn finish(
        &self,
        written: Written,
        project: &mut Project,
        omissions: &[Finding],
    ) -> Result<Translation, Vec<Finding>> {
        if written.findings.iter().any(Finding::is_error) {
            return Err(written.findings.into_iter().filter(Finding::is_error).collect());
        }
        let (errors, mut warnings): (Vec<_>, Vec<_>) =
            self.check(&written, project).into_iter().partition(Finding::is_error);
        if !errors.is_empty() {
            // The others follow from what was cut off.
            let has_limit = errors.iter().any(|error| error.code == Code::Limit);
            return Err(errors.into_iter().filter(|error| !has_limit || error.code == Code::Limit).collect());
        }
        let Written { program, declarations, findings, guesses } = written;

        let mut top = vec![heading(self.request.file)];
        top.extend(omissions.iter().chain(&project.warnings).map(remark));
        let theirs = project.document(0).comments();
        top.extend((!theirs.is_empty()).then(|| format!("\n{}", theirs.join("\n"))));
        let text = program.finish(&top.join("\n"), &[], &findings).map_err(|error| vec![error])?;

        let has_grown = !declarations.text().is_empty();
        let top =
            if self.existing.is_some() { heading(self.request.file) } else { LEAVES_HEADING.to_owned() };
        let leaves = has_grown
            .then(|| declarations.finish(&top, &[], &guesses))
            .transpose()
            .map_err(|error| vec![error])?;
        let leaves = leaves.map(|text| Leaves {
            path: self.shown_leaves.clone(),
            text,
            is_addition: self.existing.is_some(),
        });

        let correct = format!(
            "correct its declaration in `{}`; or delete it there, and name a `TreeNodesModel` with `--with`",
            self.shown_leaves.display()
        );
        warnings.extend(guesses.into_iter().map(|guess| guess.help(&correct)));
        warnings.extend(findings.into_iter().chain(omissions.iter().chain(&project.warnings).cloned()));
        Ok((text, leaves, warnings))
    }

    /// What the checker finds: in the XML if it is in a draft, and otherwise in the user's file.
    fn check(&self, written: &Written, project: &mut Project) -> Vec<Finding> {
        let existing = self.existing.as_deref().map(|text| format!("{text}\n")).unwrap_or_default();
        let leaves = existing.clone() + written.declarations.text();
        let files = [(self.program.as_path(), written.program.text()), (&self.leaves, &leaves)];
        let loaded = load(&[Root::File(&self.program)], &Drafts { files, others: self.request.loader }, &[]);
        let checked = with_stack_for(loaded.depth(), || check(loaded));
        let (sources, mut findings) = (&checked.program.sources, checked.findings);
        let is_ours = |span: Span| {
            span.file == 0
                || sources.file(span.file).path.as_ref() == Some(&self.leaves)
                    && span.start as usize >= existing.len()
        };
        findings.retain(|it| it.is_error() || is_ours(it.span));
        let theirs = project.adopt(sources);
        let place = |span: Span| match span.file {
            0 => written.program.origin(span),
            _ if is_ours(span) => {
                written.declarations.origin(Span { start: span.start - existing.len() as u32, ..span })
            }
            _ => theirs(span),
        };
        findings.iter().map(|finding| finding.moved(place)).collect()
    }
}

/// Has the drafts in the places where they will be.
struct Drafts<'a> {
    files: [(&'a Path, &'a str); 2],
    others: &'a dyn Loader,
}

impl Loader for Drafts<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match self.files.iter().find(|(own, _)| *own == path) {
            Some((_, text)) => Ok(text.as_bytes().to_vec()),
            None => self.others.read(path),
        }
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        match self.files.iter().find(|(own, _)| *own == tidy(path)) {
            Some((own, _)) => Ok(own.to_path_buf()),
            None => self.others.canonicalize(path),
        }
    }

    fn searches_above(&self, folder: &Path) -> bool {
        self.others.searches_above(folder)
    }
}
