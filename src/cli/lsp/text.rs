//! Completion, colors and formatting.

use lsp_types::{
    CompletionItem, CompletionItemKind, Documentation, InsertTextFormat, Position, SemanticToken,
    SemanticTokenType, SemanticTokens, TextEdit,
};

use super::client::{Client, TextFormat};
use super::view::Question;
use super::{Answer, reply};
use crate::tools::editor::Explanation;
use crate::tools::editor::complete::{self, Completion, Sort};
use crate::tools::editor::highlight::{self, Color};

pub fn complete(question: &Question) -> Answer {
    let completions = complete::complete(&question.analysis.index, question.offset()?);
    let items = completions.into_iter().enumerate().map(|(rank, it)| item(question.view.client, rank, it));
    // One at a time, as an item takes several times the room of its text.
    let mut list = String::from("[");
    for item in items {
        if list.len() > 1 {
            list.push(',');
        }
        list += &reply(item)?;
    }
    Ok(list + "]")
}

fn item(client: &Client, rank: usize, completion: Completion) -> CompletionItem {
    let Completion { label, sort, explanation, blanks } = completion;
    let kind = match sort {
        Sort::Function => CompletionItemKind::FUNCTION,
        Sort::Field => CompletionItemKind::FIELD,
        Sort::Variable => CompletionItemKind::VARIABLE,
        Sort::Type => CompletionItemKind::CLASS,
        Sort::Module => CompletionItemKind::MODULE,
        Sort::Keyword => CompletionItemKind::KEYWORD,
        Sort::Member => client.completion_kind(CompletionItemKind::ENUM_MEMBER, CompletionItemKind::VALUE),
    };
    let mut item = CompletionItem {
        label,
        kind: Some(kind),
        sort_text: Some(format!("{rank:07}")),
        ..CompletionItem::default()
    };
    match explanation {
        Some(Explanation::Declaration { signature, comment }) => {
            (item.detail, item.documentation) = (Some(signature), Some(Documentation::String(comment)));
        }
        Some(word @ Explanation::Word(_)) => {
            item.documentation = Some(match client.completion_format {
                TextFormat::Plain => Documentation::String(word.plain_text()),
                TextFormat::Markdown => Documentation::MarkupContent(TextFormat::Markdown.show(&word)),
            });
        }
        None => {}
    }
    if client.takes_snippets && !blanks.is_empty() {
        let blanks: Vec<String> =
            blanks.iter().zip(1..).map(|(name, n)| format!("${{{n}:{name}}}")).collect();
        item.insert_text = Some(format!("{}({})", item.label, blanks.join(", ")));
        item.insert_text_format = Some(InsertTextFormat::SNIPPET);
    }
    item
}

/// The token types that the editor takes, each with the color that it stands for.
pub fn legend(client: &Client) -> Vec<(Color, SemanticTokenType)> {
    let all = [
        (Color::Comment, SemanticTokenType::COMMENT),
        (Color::String, SemanticTokenType::STRING),
        (Color::Number, SemanticTokenType::NUMBER),
        (Color::Operator, SemanticTokenType::OPERATOR),
        (Color::Keyword, SemanticTokenType::KEYWORD),
        (Color::Type, SemanticTokenType::TYPE),
        (Color::Enum, SemanticTokenType::ENUM),
        (Color::Member, SemanticTokenType::ENUM_MEMBER),
        (Color::Action, SemanticTokenType::METHOD),
        (Color::Input, SemanticTokenType::PROPERTY),
        (Color::Function, SemanticTokenType::FUNCTION),
        (Color::Variable, SemanticTokenType::VARIABLE),
        (Color::Parameter, SemanticTokenType::PARAMETER),
    ];
    all.into_iter().filter(|(_, name)| client.takes_token_type(name.as_str())).collect()
}

pub fn highlight(question: &Question) -> Answer {
    let (ruler, legend) = (question.ruler(), legend(question.view.client));
    let (source, mut data, mut last) = (ruler.source, Vec::new(), Position::default());
    for (token, color) in highlight::colors(&question.analysis.index) {
        let Some(token_type) = legend.iter().position(|(it, _)| *it == color) else { continue };
        // Not every editor takes a token of several lines.
        for line in source.line_of(token.start)..=source.line_of(token.end) {
            let bounds = source.line_range(line);
            let piece = token.start.max(bounds.start)..token.end.min(bounds.end);
            if piece.is_empty() {
                continue;
            }
            let lsp_types::Range { start, end } = ruler.range(piece);
            data.push(SemanticToken {
                delta_line: start.line - last.line,
                delta_start: start.character - if start.line == last.line { last.character } else { 0 },
                length: end.character - start.character,
                token_type: token_type as u32,
                token_modifiers_bitset: 0,
            });
            last = start;
        }
    }
    reply(SemanticTokens { result_id: None, data })
}

/// As `btc fmt` does it. A text that does not parse is left as it is; its diagnostics say why.
pub fn format(question: &Question) -> Answer {
    let (old, mut edits) = (&question.analysis.source().text, Vec::new());
    if let Ok(new) = crate::tools::format::format(old)
        && new != *old
    {
        edits.push(TextEdit::new(question.ruler().range(0..old.len()), new));
    }
    reply(edits)
}
