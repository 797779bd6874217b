//! A slow cleanup cannot be inside another, even by way of a call or a block.

use crate::base::diagnostic::{Code, Finding};
use crate::base::source::Span;

/// Those of one declaration, with its calls written out. Each is known by its head.
#[derive(Clone, Copy, Debug, Default)]
pub struct SlowCleanups {
    first: Option<Span>,
    nested: Option<Nested>,
}

#[derive(Clone, Copy, Debug)]
struct Nested {
    outer: Span,
    inner: Span,
    /// The inner one, or the call that leads to it.
    written_at: Span,
}

impl SlowCleanups {
    pub fn add(&mut self, cleanup: Span, written_at: Span, around: Option<Span>) {
        self.first.get_or_insert(cleanup);
        if let Some(outer) = around {
            self.nested.get_or_insert(Nested { outer, inner: cleanup, written_at });
        }
    }

    pub fn any(&self) -> Option<Span> {
        self.first
    }

    pub fn nested(&self) -> Option<Finding> {
        let Nested { outer, inner, written_at } = self.nested?;
        let finding = Finding::new(Code::Type, written_at, "a slow cleanup cannot be inside another");
        let finding =
            if written_at == inner { finding } else { finding.also(inner, "the one that it leads to") };
        Some(finding.label("this runs during a slow cleanup").also(outer, "the cleanup that it is in").help(
            "when the outer one's time is up, all inside it must end at once: give the inner one a plain `finally`.\n\
             For two that run one after the other, put one `do` in the body of the other",
        ))
    }
}
