//! The lines of `prove` blocks.

use foldhash::HashSet;

use super::declare::named;
use super::flow::Flow;
use super::{Checker, Frame};
use crate::base::diagnostic::{Code, Finding};
use crate::base::limits;
use crate::base::source::FileId;
use crate::front::ir::{Claim, ClaimKind, Expr, ExprKind, Named, Place, Proof, Type};
use crate::front::syntax::ast::{self, LineKind};

/// 100 ms, for a block with no `tick` line.
const USUAL_TIME_STEP: i64 = 100_000_000;

impl Checker<'_> {
    pub(super) fn check_proofs(&mut self, file: FileId) {
        for syntax in &self.files[file as usize].syntax.proofs {
            let mark = self.findings.len();
            self.frame = Frame { file, in_test: true, in_proof: true, ..Frame::default() };
            self.check_outline(syntax);
            let proof = self.proof(syntax);
            self.measure_conditions(&proof);
            if proof.run.is_none() && !self.has_errors_since(mark) {
                self.require_run(&proof);
            }
            if let Some(node) = &proof.run
                && self.measure_test(node, 1).is_some()
                && !self.has_errors_since(mark)
            {
                Flow::new(&self.program, &self.measures, &mut self.findings, &mut self.flow).check_test(node);
            }
            self.program.proofs.push(proof);
        }
    }

    fn check_outline(&mut self, syntax: &ast::Proof) {
        let mut runs = syntax.lines.iter().filter(|line| matches!(line.kind, LineKind::Run(_)));
        if let (Some(first), Some(second)) = (runs.next(), runs.next()) {
            let finding = Finding::new(Code::Syntax, second.span, "a `prove` block has only one `run`");
            self.report(finding.also(first.span, "the first").help("start another block"));
        }
        let is_claim = |line: &ast::Line| {
            matches!(line.kind, LineKind::Always(_) | LineKind::Possibly(_) | LineKind::Whenever { .. })
        };
        if !syntax.lines.iter().any(is_claim) {
            let finding = Finding::new(Code::Syntax, syntax.name.span, "this block claims nothing");
            self.report(finding.help("add a line that begins with `always`, `possibly` or `whenever`"));
        }
    }

    fn proof(&mut self, syntax: &ast::Proof) -> Proof {
        let (mut run, mut time_steps, mut assumptions, mut claims) =
            (None, Vec::new(), Vec::new(), Vec::new());
        for line in &syntax.lines {
            let (kind, condition) = match &line.kind {
                LineKind::Run(block) => {
                    run = Some(self.body(block));
                    continue;
                }
                LineKind::Tick(time) => {
                    time_steps.extend(self.proofs_time(time, "a time step"));
                    continue;
                }
                LineKind::Assume(condition) => {
                    assumptions.push(self.proofs_condition(condition));
                    continue;
                }
                LineKind::Always(condition) => (ClaimKind::Always, condition),
                LineKind::Possibly(condition) => (ClaimKind::Possibly, condition),
                LineKind::Whenever { trigger, response, within } => {
                    let within = self.proofs_time(within, "the time after `within`").unwrap_or(0);
                    (ClaimKind::Whenever { trigger: self.proofs_condition(trigger), within }, response)
                }
            };
            let (written, condition) = (condition.span, self.proofs_condition(condition));
            claims.push(Claim { kind, condition, written, span: line.span });
        }
        time_steps.sort_unstable();
        time_steps.dedup();
        if time_steps.is_empty() {
            time_steps.push(USUAL_TIME_STEP);
        }
        let any_action = match self.program.proofs.first() {
            Some(first) => first.any_action,
            None => self.made_up_leaf(Named { text: "any".into(), ..Named::default() }, Vec::new(), None),
        };
        Proof { name: named(&syntax.name), run, time_steps, assumptions, claims, any_action }
    }

    fn proofs_condition(&mut self, syntax: &ast::Expr) -> Expr {
        self.asking(None, |checker| checker.expect(syntax, Type::Bool))
    }

    fn proofs_time(&mut self, syntax: &ast::Expr, what: &str) -> Option<i64> {
        let time = self.time_span(syntax, what)?;
        if time > limits::PROOF_TIME {
            let finding = Finding::new(Code::Limit, syntax.span, format!("{what} can be a year at most"));
            self.report(finding.help("write a shorter time"));
        }
        Some(time)
    }

    fn measure_conditions(&mut self, proof: &Proof) {
        let size: u64 = proof.conditions().filter_map(|it| self.measure_alone(it)).map(|it| it.size).sum();
        if size > limits::EXPANDED_SIZE {
            let message = "this block's conditions expand to more than 1,000,000 terms";
            self.report(Finding::new(Code::Limit, proof.name.span, message).help("split it into several"));
        }
    }

    /// With nothing that runs, a claim about actions or variables would hold for no good reason.
    fn require_run(&mut self, proof: &Proof) {
        let (mut pending, mut lets) =
            (Vec::from_iter(proof.conditions().map(|it| (it, None))), HashSet::default());
        while let Some((part, named_at)) = pending.pop() {
            let needs_run = match part.kind {
                ExprKind::Read(Place::Global(_)) => true,
                ExprKind::Input(input) => self.program.questions.contains_key(&input),
                ExprKind::Let(id) if lets.insert(id) => {
                    pending.push((&self.program.lets[id].value, named_at.or(Some(part.span))));
                    false
                }
                _ => false,
            };
            if needs_run {
                let finding =
                    Finding::new(Code::Syntax, named_at.unwrap_or(part.span), "this block runs nothing");
                return self
                    .report(finding.label("so this never changes").help("say what it runs: `run main`"));
            }
            pending.extend(part.operands.iter().map(|operand| (operand, named_at)));
        }
    }
}
