//! What is typed after `btc eval`, or into the sandbox, and what the prover writes. Each piece becomes a file, so that it is checked like any other.

use super::{File, Loaded};
use crate::base::source::{FileId, Source, Span};
use crate::front::syntax::token::Tokens;
use crate::front::syntax::{self, ast};

impl Loaded {
    /// The last file's only declaration is then a `let` of this expression. Each `NAME=VALUE` of `given`
    /// is a step of one more test, whose name points into that file.
    pub fn add_expression(&mut self, text: &str, given: &[String]) {
        let steps: Vec<ast::Step> = given.iter().filter_map(|setting| self.add_given(setting)).collect();
        let id = self.files.len() as FileId;
        if !steps.is_empty() {
            let name = ast::Name::new("", Span::new(id, 0..text.len()));
            self.files[0].syntax.tests.push(ast::Test { name, steps });
        }
        let tokens = Tokens::new(id, text);
        let parsed = syntax::parse_expression(&tokens);
        let declarations = Vec::from_iter(parsed.map_err(|finding| self.findings.push(finding)));
        self.add_typed("<expression>", &tokens, declarations);
    }

    /// The program's only test is then `run` and this node, and it has no proofs.
    pub fn add_run(&mut self, node: &str) {
        let (id, text) = (self.files.len() as FileId, format!("run {node}"));
        let tokens = Tokens::new(id, &text);
        let step = syntax::parse_run(&tokens).map_err(|finding| self.findings.push(finding));
        let test =
            ast::Test { name: ast::Name::new("", Span::new(id, 0..text.len())), steps: Vec::from_iter(step) };
        self.replace_tests(vec![test]);
        self.add_typed("<sandbox>", &tokens, Vec::new());
    }

    /// The same for a whole `test` block.
    pub fn add_counterexample(&mut self, text: &str) {
        let mut tokens = Tokens::new(self.files.len() as FileId, text);
        let tests = syntax::parse(&mut tokens, &mut self.findings).tests;
        self.replace_tests(tests);
        self.add_typed("<counterexample>", &tokens, Vec::new());
    }

    fn replace_tests(&mut self, tests: Vec<ast::Test>) {
        let first = &mut self.files[0].syntax;
        let others = (std::mem::replace(&mut first.tests, tests), std::mem::take(&mut first.proofs));
        crate::base::stack::with_stack_for(self.depth(), || drop(others));
    }

    fn add_given(&mut self, setting: &str) -> Option<ast::Step> {
        let text = format!("given {setting}");
        let tokens = Tokens::new(self.files.len() as FileId, &text);
        let step = syntax::parse_given(&tokens).map_err(|finding| self.findings.push(finding));
        self.add_typed("<given>", &tokens, Vec::new());
        step.ok()
    }

    /// It imports the first file.
    fn add_typed(&mut self, name: &str, tokens: &Tokens, declarations: Vec<ast::Declaration>) {
        self.files.push(File {
            syntax: ast::File { declarations, depth: tokens.deepest.get(), ..ast::File::default() },
            imports: vec![(Span::default(), 0)],
            ..File::default()
        });
        self.sources.files.push(Source::new(name.into(), None, tokens.text.into()));
    }
}
