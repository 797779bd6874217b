//! Programs that are random but for which forms are inside which.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

use super::{Generator, nesting};
use crate::ast::*;

/// It runs each parent, with its child, again and again. They are named as by [`Kind::form`], or are
/// `call`, `keep var` for a call of a tree that has one, `block` for a `tree` argument, `finally` or `finally within`.
pub fn program_with(pairs: &[(&str, &str)], seed: u64) -> Option<Program> {
    let mut pairer = Pairer { generator: Generator::default(), dice: Pcg32::seed_from_u64(seed) };
    pairer.fresh().declarations();
    let looped = |&(parent, child): &(&str, &str)| {
        let leaves = pairer.fresh().body(0);
        let child = pairer.around(child, leaves);
        let parent = pairer.around(parent, vec![child]);
        let body = vec![pairer.generator.numbered(Kind::Decorator(Decorator::Optional, None, vec![parent]))];
        pairer.generator.numbered(Kind::Rounds {
            retries: false,
            is_eager: false,
            count: None,
            body,
            recovery: None,
        })
    };
    let loops = pairs.iter().map(looped).collect();
    let main = pairer.generator.numbered(Kind::Parallel(None, loops));
    let mut program = pairer.generator.program;
    program.trees.push(Tree { name: "main".into(), body: vec![main], ..Tree::default() });
    nesting::within_limit(program)
}

struct Pairer {
    generator: Generator,
    dice: Pcg32,
}

impl Pairer {
    /// With a new tape.
    fn fresh(&mut self) -> &mut Generator {
        let mut tape = vec![0; 100];
        self.dice.fill_bytes(&mut tape);
        self.generator.tape = tape.into_iter();
        &mut self.generator
    }

    fn around(&mut self, form: &str, inner: Body) -> Node {
        let kind = match form {
            "send" => self.fresh().send(),
            "finally" => Kind::Finally(self.fresh().body(0), inner),
            "slow do" | "finally within" => {
                let mut kind = self.fresh().slow_finally(0);
                *kind.blocks().swap_remove(usize::from(form != "slow do")) = inner;
                kind
            }
            "call" | "keep var" | "block" => self.fresh().call_around(form, inner),
            _ => {
                let mut drawn = std::iter::repeat_with(|| self.fresh().branch(0));
                let mut kind = drawn.by_ref().take(10_000).find(|kind| kind.form() == form).expect(form);
                let generator = self.fresh();
                let block = generator.pick_any(kind.blocks()).expect("a body");
                let at = generator.below(block.len());
                block.splice(at..at, inner);
                kind
            }
        };
        self.generator.numbered(kind)
    }
}

impl Generator {
    fn call_around(&mut self, form: &str, inner: Body) -> Kind {
        let name = format!("task{}", self.program.trees.len());
        let (mut tree, mut arguments) =
            (Tree { name: name.clone(), body: inner, ..Tree::default() }, Vec::new());
        if form == "keep var" {
            let (counter, one) = (String::from("local0"), Expr::Literal(Value::Int(1)));
            let (ty, value) = (Type::Int, one.clone());
            tree.locals.push(Variable { name: counter.clone(), ty, value, is_kept: true, layer: None });
            let steps = [self.action_given(&counter, ty), Kind::Assign(counter, Some(Operator::Add), one)];
            tree.body.splice(0..0, steps.into_iter().rev().map(|kind| self.numbered(kind)));
        } else if form == "block" {
            let parameter = String::from("given0");
            let call = self.numbered(Kind::Call(parameter.clone(), Vec::new()));
            let value = Passed::Block(std::mem::replace(&mut tree.body, vec![call]));
            tree.parameters.push(Parameter { name: parameter.clone(), role: Role::Tree, default: None });
            arguments.push(Argument { parameter, is_named: false, value });
        }
        self.program.trees.push(tree);
        Kind::Call(name, arguments)
    }
}
