//! A mistake as the passes report it: words and spans, not yet tied to the text.

use super::{Code, Severity};
use crate::base::source::Span;

#[derive(Clone, Debug)]
pub struct Finding(Box<Details>);

#[derive(Clone, Debug)]
pub struct Details {
    pub code: Code,
    /// What to change.
    pub span: Span,
    pub message: String,
    /// A few words under the span.
    pub label: String,
    /// Other places that take part in the mistake.
    pub related: Vec<(Span, String)>,
    pub help: Option<String>,
    /// The likeliest first.
    pub fixes: Vec<Fix>,
}

/// An edit that an editor can offer.
#[derive(Clone, Debug)]
pub struct Fix {
    pub title: String,
    pub span: Span,
    pub text: String,
}

impl Finding {
    pub fn new(code: Code, span: Span, message: impl Into<String>) -> Finding {
        let (message, label) = (message.into(), String::new());
        Finding(Box::new(Details {
            code,
            span,
            message,
            label,
            related: Vec::new(),
            help: None,
            fixes: Vec::new(),
        }))
    }

    pub fn label(mut self, label: impl Into<String>) -> Finding {
        self.0.label = label.into();
        self
    }

    pub fn also(mut self, span: Span, label: impl Into<String>) -> Finding {
        self.0.related.push((span, label.into()));
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Finding {
        self.0.help = Some(help.into());
        self
    }

    pub fn fix(mut self, title: impl Into<String>, span: Span, text: impl Into<String>) -> Finding {
        self.0.fixes.push(Fix { title: title.into(), span, text: text.into() });
        self
    }

    /// Offers `text` in place of what the finding points at.
    pub fn replace_with(self, text: &str) -> Finding {
        let span = self.span;
        self.fix(format!("Change to `{text}`"), span, text)
    }

    pub fn did_you_mean(self, name: &str) -> Finding {
        self.help(format!("did you mean `{name}`?")).replace_with(name)
    }

    /// The same, about other places. Its fixes would not fit there.
    #[cfg(feature = "tools")]
    pub fn moved(&self, place: impl Fn(Span) -> Span) -> Finding {
        let related = self.related.iter().map(|(span, label)| (place(*span), label.clone())).collect();
        Finding(Box::new(Details {
            span: place(self.span),
            related,
            fixes: Vec::new(),
            ..Details::clone(self)
        }))
    }

    pub fn is_error(&self) -> bool {
        self.code.severity() == Severity::Error
    }
}

impl std::ops::Deref for Finding {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}
