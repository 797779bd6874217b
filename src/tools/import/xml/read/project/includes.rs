//! Finds and reads the files that `<include>` names.

use std::path::{Path, PathBuf};

use super::{Project, TreeId, cannot_read, steps};
use crate::base::diagnostic::{Code, Finding};
use crate::base::limits;
use crate::base::source::Span;
use crate::base::words::excerpt;
use crate::front::load::tidy;
use crate::tools::import::notes::cannot_import;
use crate::tools::import::xml::read::element::{self, Element};

impl Project<'_> {
    /// Reads its includes. `route` holds the documents that are being followed, each with its include.
    pub(super) fn follow(&mut self, index: usize, route: &mut Vec<(usize, Span)>) -> Result<(), Finding> {
        if self.followed.contains_key(&index) {
            return Ok(());
        }
        let document = self.document(index);
        for include in document.root.children_named("include") {
            route.push((index, include.span));
            if route.len() > limits::NESTING {
                let message = format!("includes are nested more than {} files deep", limits::NESTING);
                return Err(Finding::new(Code::Limit, include.span, message));
            }
            let included = self.include(include)?;
            if let Some(start) = route.iter().position(|&(document, _)| document == included) {
                let finding =
                    Finding::new(Code::Import, include.span, "these files include each other in a circle");
                let others = route[start..route.len() - 1].iter();
                return Err(others.fold(finding, |finding, &(_, span)| finding.also(span, "by way of this")));
            }
            self.follow(included, route)?;
            route.pop();
        }
        self.followed.insert(index, self.followed.len());
        if self.own_documents == 0 {
            self.own_trees.extend(document.trees().map(|(place, _)| TreeId { document: index, place }));
        }
        Ok(())
    }

    fn include(&mut self, include: &Element) -> Result<usize, Finding> {
        let Some(attribute) = include.attribute("path") else {
            return Err(cannot_import(include.span, "this `<include>` needs a `path`"));
        };
        let written = PathBuf::from(attribute.value.replace('\\', "/"));
        let user = self.sources.file(include.span.file).path.clone().unwrap_or_default();
        let mut path = match include.attribute("ros_pkg").filter(|_| written.is_relative()) {
            Some(package) => self.in_package(&package.value, &written, &user).ok_or_else(|| {
                let message =
                    format!("no package `{}` holds `{}`", excerpt(&package.value), excerpt(&attribute.value));
                Finding::new(Code::Import, package.span, message)
                    .help("name that package, or a folder above it, with `--with`")
            })?,
            None => user.parent().unwrap_or(&user).join(&written),
        };
        if written.has_root()
            && self.request.loader.canonicalize(&path).is_err()
            && let Some(alike) = self.most_alike(&path)
        {
            let message = format!(
                "there is no such file here, so `{}` is taken",
                alike.file_name().unwrap_or_default().display()
            );
            self.warnings.push(
                Finding::new(Code::Guessed, attribute.span, message)
                    .help(format!("that is `{}`", alike.display())),
            );
            path = alike;
        }
        if let Some(document) = self.known(&path) {
            return Ok(document);
        }
        let bytes =
            self.request.loader.read(&path).map_err(|error| cannot_read(attribute.span, &path, &error))?;
        // Or an error in it would show a line of any file that someone else's tree names.
        if !encoding_rs::UTF_8.decode(&bytes).0.contains("<root") {
            return Err(cannot_read(attribute.span, &path, &std::io::Error::other("it holds no `<root>`")));
        }
        let shown =
            Some(tidy(&path)).filter(|short| self.request.identify(short) == self.request.identify(&path));
        self.add(&shown.unwrap_or(path), &bytes)
    }

    /// The files of that name that `--with` offers.
    fn offered_like(&self, path: &Path) -> impl Iterator<Item = &PathBuf> {
        self.request
            .named
            .iter()
            .chain(self.request.found)
            .filter(move |offered| offered.file_name() == path.file_name())
    }

    /// A package is around the file that includes, or around one that `--with` offers.
    fn in_package(&self, package: &str, inside: &Path, user: &Path) -> Option<PathBuf> {
        let user = self.request.identify(user);
        let files: Vec<PathBuf> =
            self.offered_like(inside).map(|path| self.request.identify(path)).chain([user.clone()]).collect();
        let folders = files.iter().flat_map(|file| file.ancestors().skip(1));
        let holds_it = |folder: &&Path| self.request.loader.canonicalize(&folder.join(inside)).is_ok();
        let packages = folders.filter(holds_it).filter(|folder| {
            folder.ends_with(package) || self.package_at(folder).as_deref() == Some(package)
        });
        packages.map(|folder| folder.join(inside)).min_by_key(|path| steps(&user, path))
    }

    fn package_at(&self, folder: &Path) -> Option<String> {
        let bytes = self.request.loader.read(&folder.join("package.xml")).ok()?;
        let manifest = element::parse(&encoding_rs::UTF_8.decode(&bytes).0, 0).ok()?;
        manifest.children_named("name").next().map(|name| name.text.trim().to_owned())
    }

    /// For a path of another machine: the offered file whose own ends most like it.
    fn most_alike(&self, path: &Path) -> Option<PathBuf> {
        let unlikeness = |offered: &&PathBuf| {
            let shared = offered.iter().rev().zip(path.iter().rev()).take_while(|(one, other)| one == other);
            std::cmp::Reverse(shared.count())
        };
        self.offered_like(path).min_by_key(unlikeness).cloned()
    }
}
