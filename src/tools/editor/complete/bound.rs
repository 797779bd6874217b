//! The names that `on`, `for` and `best` have bound where the text ends.

use crate::front::syntax::token::{Kind, Tokens};

/// The innermost first. The declaration at hand begins at the token `start`.
pub fn bound_names<'a>(tokens: &Tokens<'a>, are_keywords: &[bool], start: usize) -> Vec<&'a str> {
    // Each name, with how many brackets are open where it can be used.
    let mut in_blocks: Vec<(&str, usize)> = Vec::new();
    let mut in_scores: Vec<(&str, usize)> = Vec::new();
    // Those of an `on` or a `for` whose block has not begun.
    let (mut waiting, mut depth) = (Vec::new(), 0_usize);
    for (at, token) in tokens.code.iter().enumerate().skip(start) {
        let goes_on = are_keywords[at] && matches!(tokens.word(at), "where" | "by" | "then");
        if token.follows_end && !goes_on
            || matches!(token.kind, Kind::Semicolon | Kind::Comma | Kind::OpenBrace)
        {
            while in_scores.pop_if(|(_, its)| *its >= depth).is_some() {}
        }
        match tokens.word(at) {
            "best" if are_keywords[at] => in_scores.push((tokens.word(at + 1), depth)),
            "for" if are_keywords[at] => waiting = vec![tokens.word(at + 1)],
            "on" if are_keywords[at] && tokens.word(at + 2) == "(" => {
                let list =
                    (at + 3..).take_while(|&at| matches!(tokens.kind(at), Some(Kind::Word | Kind::Comma)));
                waiting = list.map(|at| tokens.word(at)).filter(|word| !matches!(*word, "," | "_")).collect();
            }
            "{" => in_blocks.extend(waiting.drain(..).map(|name| (name, depth + 1))),
            _ => {}
        }
        depth =
            (depth + usize::from(token.kind.is_opener())).saturating_sub(usize::from(token.kind.is_closer()));
        for names in [&mut in_blocks, &mut in_scores] {
            while names.pop_if(|(_, its)| *its > depth).is_some() {}
        }
    }
    in_blocks.into_iter().chain(in_scores).rev().map(|(name, _)| name).collect()
}
