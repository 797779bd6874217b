//! The values that a host gives to settings. Each becomes a file of one `set`, so that it is checked like any other.

use super::{File, Loaded};
use crate::base::diagnostic::{Code, Finding};
use crate::base::limits;
use crate::base::source::{FileId, HOSTS_SET, Source, Span};
use crate::front::syntax::token::Tokens;
use crate::front::syntax::{self, ast};

impl Loaded {
    /// Names mean in `value` what they do in the first file.
    pub fn add_set(&mut self, name: &str, value: &str) {
        let (id, text) = (self.files.len() as FileId, format!("set {name} = {value}"));
        let (mut syntax, mut mistakes) = (ast::File::default(), Vec::new());
        if text.len() <= limits::FILE_BYTES {
            syntax = syntax::parse(&mut Tokens::new(id, &text), &mut mistakes);
        }
        let has_more = !(syntax.imports.is_empty()
            && syntax.declarations.is_empty()
            && syntax.tests.is_empty()
            && syntax.proofs.is_empty());
        if mistakes.is_empty() && (has_more || syntax.sets.len() != 1) {
            let finding =
                Finding::new(Code::Syntax, Span::new(id, 0..3), "this is not one name and one value");
            mistakes
                .push(finding.help("write the value as in a `.bt` file: `12`, `4s`, `calm` or `\"text\"`"));
        }
        let sets = if mistakes.is_empty() { std::mem::take(&mut syntax.sets) } else { Vec::new() };
        self.findings.extend(mistakes.into_iter().take(1));
        // So its mistakes are the first file's, like those of any import.
        self.files[0].imports.push((Span::default(), id));
        self.files.push(File {
            syntax: ast::File { sets, depth: syntax.depth, ..ast::File::default() },
            imports: vec![(Span::default(), 0)],
            is_the_hosts_set: true,
            ..File::default()
        });
        self.sources.files.push(Source::new(HOSTS_SET.into(), None, text));
        crate::base::stack::with_stack_for(syntax.depth, || drop(syntax));
    }

    #[cfg(feature = "tools")]
    pub fn has_setting(&self, name: &str) -> bool {
        let name = ast::Name::new(name.trim(), Span::default()).text;
        let mut declarations = self.files.iter().flat_map(|file| &file.syntax.declarations);
        declarations.any(|it| it.name.text == name && matches!(it.kind, ast::DeclarationKind::Setting { .. }))
    }
}
