//! Hover, definition, occurrences and outline.

use lsp_server::ErrorCode;
use lsp_types::{
    DocumentHighlight, DocumentSymbol, Hover, HoverContents, Location, SymbolInformation, SymbolKind,
};

use super::client::Client;
use super::view::Question;
use super::{Answer, Refusal, reply, uri};
use crate::base::source::Span;
use crate::front::check::index::{Declared, Kind};
use crate::tools::editor::names;

pub fn hover(question: &Question) -> Answer {
    let hover = names::hover(&question.analysis.index, question.offset()?).map(|(word, explanation)| Hover {
        contents: HoverContents::Markup(question.view.client.hover_format.show(&explanation)),
        range: Some(question.ruler().range(word.range())),
    });
    reply(hover)
}

pub fn occurrences(question: &Question) -> Answer {
    let (found, ruler) = (names::occurrences(&question.analysis.index, question.offset()?), question.ruler());
    let mark = |name: &Span| DocumentHighlight { range: ruler.range(name.range()), kind: None };
    reply(found.map(|names| names.iter().map(mark).collect::<Vec<_>>()))
}

pub fn definition(question: &Question) -> Answer {
    let index = &question.analysis.index;
    let Some(target) = names::definition(index, question.offset()?) else { return reply(()) };
    let (view, source) = (question.view, index.sources.file(target.file));
    if source.path.is_some() {
        return reply(view.location(&index.sources, target));
    }
    let copy = view.workspace.modules.path(source).map_err(|error| {
        Refusal(ErrorCode::RequestFailed, format!("cannot write a copy of {} to show: {error}", source.name))
    })?;
    reply(uri::from_path(&copy).map(|uri| Location::new(uri, view.ruler(source).range(target.range()))))
}

#[expect(deprecated, reason = "a symbol cannot be made without its field `deprecated`")]
pub fn outline(question: &Question) -> Answer {
    let (index, client, ruler) = (&question.analysis.index, question.view.client, question.ruler());
    // As written, so that a test's keeps its quotes and is never empty.
    let name = |declared: &Declared| index.sources.text(declared.name.span).to_owned();
    if client.takes_nested_symbols {
        let symbol = |declared: &Declared, children| DocumentSymbol {
            name: name(declared),
            detail: Some(declared.ty.clone()),
            kind: kind(client, declared),
            tags: None,
            deprecated: None,
            range: ruler.range(declared.whole.range()),
            selection_range: ruler.range(declared.name.span.range()),
            children: Some(children),
        };
        let mut symbols = Vec::new();
        for (declared, parts) in names::outline(index) {
            symbols.push(symbol(declared, parts.iter().map(|part| symbol(part, Vec::new())).collect()));
        }
        return reply(symbols);
    }
    let mut symbols = Vec::new();
    if let Some(uri) = question.view.uri(ruler.source) {
        let symbol = |declared: &Declared, container_name| SymbolInformation {
            name: name(declared),
            kind: kind(client, declared),
            tags: None,
            deprecated: None,
            location: Location::new(uri.clone(), ruler.range(declared.whole.range())),
            container_name,
        };
        for (declared, parts) in names::outline(index) {
            symbols.push(symbol(declared, None));
            symbols.extend(parts.iter().map(|part| symbol(part, Some(name(declared)))));
        }
    }
    reply(symbols)
}

fn kind(client: &Client, declared: &Declared) -> SymbolKind {
    match declared.kind {
        Kind::Type => SymbolKind::CLASS,
        Kind::Action => SymbolKind::METHOD,
        Kind::Input => SymbolKind::PROPERTY,
        Kind::Event => SymbolKind::EVENT,
        Kind::Enum | Kind::Scale => SymbolKind::ENUM,
        Kind::Tree | Kind::Table | Kind::Let => SymbolKind::FUNCTION,
        Kind::Variable | Kind::Parameter { .. } => SymbolKind::VARIABLE,
        Kind::Constant => SymbolKind::CONSTANT,
        Kind::Member => client.symbol_kind(SymbolKind::ENUM_MEMBER, SymbolKind::CONSTANT),
        Kind::Test => client.symbol_kind(SymbolKind::EVENT, SymbolKind::FUNCTION),
    }
}
