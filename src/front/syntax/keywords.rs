//! Which words of a text are keywords, since most can be names too. It goes by tokens alone, so the text need not parse.

use super::split::split;
use super::token::{Kind, Tokens};
use super::vocabulary::{DECLARATION_WORDS, INNER_WORDS, NODE_WORDS, PROOF_WORDS, RESERVED, STEP_WORDS};

/// The text's tokens, and for each one of its code whether it is a keyword.
pub fn keywords(text: &str) -> (Tokens<'_>, Vec<bool>) {
    let mut tokens = Tokens::new(0, text);
    let starts: Vec<usize> = split(&mut tokens).iter().map(|chunk| chunk.range.start).collect();
    starts.iter().for_each(|&start| tokens.code[start].follows_end = true);
    let mut reader =
        Reader { tokens: &tokens, found: Vec::new(), depth: 0, unscored: 0, declaration: "", step: "" };
    for (at, token) in tokens.code.iter().enumerate() {
        if starts.binary_search(&at).is_ok() {
            // What is left open spoils only its own declaration.
            (reader.depth, reader.unscored) = (0, 0);
            reader.declaration = tokens.word(at + usize::from(tokens.word(at) == "override"));
        } else if reader.depth == 1 && reader.starts_item(at) {
            reader.step = tokens.word(at);
        }
        let is_keyword = token.kind == Kind::Word && reader.is_keyword(at);
        reader.found.push(is_keyword);
        match tokens.word(at) {
            "best" if is_keyword => reader.unscored += 1,
            "by" if is_keyword => reader.unscored = reader.unscored.saturating_sub(1),
            _ => {}
        }
        reader.depth += usize::from(token.kind.is_opener());
        reader.depth = reader.depth.saturating_sub(usize::from(token.kind.is_closer()));
    }
    let found = reader.found;
    (tokens, found)
}

struct Reader<'a> {
    tokens: &'a Tokens<'a>,
    /// For the tokens before the one at hand.
    found: Vec<bool>,
    depth: usize,
    /// How many `best`s have not come to their `by`.
    unscored: usize,
    /// The first words of the declaration and the test step at hand.
    declaration: &'a str,
    step: &'a str,
}

impl Reader<'_> {
    fn is_keyword(&self, at: usize) -> bool {
        let (word, next) = (self.tokens.word(at), self.on_line(at + 1));
        let previous = self.tokens.word(at.wrapping_sub(1));
        let in_test = self.declaration == "test";
        if RESERVED.contains(&word) {
            return true;
        }
        if self.follows_value(at) {
            // No name can stand here.
            return INNER_WORDS.contains(&word) || matches!(word, "keep" | "for" | "times" | "after");
        }
        if at > 0 && self.found[at - 1] && self.on_line(at) == word && go_together(previous, word) {
            return true;
        }
        match word {
            "best" | "for" => {
                self.is_name(at + 1) && self.on_line(at + 2) == "in" && self.on_line(at + 3) != "else"
            }
            "where" | "by" => self.unscored > 0 && self.tokens.code[at].follows_end,
            "list" => previous == ":" && self.is_name(at + 1),
            "live" | "out" => self.is_name(at + 1) && self.tokens.word(at + 2) == ":",
            "very" | "somewhat" => {
                next == "not" || self.is_name(at + 1) && !matches!(next, "then" | "weight")
            }
            "then" if previous == "|" => next == "|" || self.is_name(at + 1) && self.on_line(at + 2) == "|",
            "weight" if previous == "|" => {
                let heads_a_result = |at: usize| self.found[at] && self.tokens.word(at) == "then";
                next == "|" && (at.saturating_sub(3)..at).any(heads_a_result)
            }
            "times" => {
                in_test
                    && matches!(previous, "tick" | "stop")
                    && self.tokens.kind(at + 1) == Some(Kind::Number)
            }
            "start" | "resume" | "halt" if matches!(previous, "[" | ",") => self.is_name(at + 1),
            "success" | "failure" | "running" => {
                in_test
                    && (previous == "->" || self.step == "given" && self.depth == 1 && previous != "given")
            }
            _ => self.starts_item(at) && self.begins_form(at),
        }
    }

    /// For the first word of a line, a node or an arm.
    fn begins_form(&self, at: usize) -> bool {
        let (word, next) = (self.tokens.word(at), self.on_line(at + 1));
        let goes_on = matches!(next, "=" | "+=" | "-=" | "=>" | "," | "or" | "/" | "*");
        let follows = |keyword| at > 0 && self.found[at - 1] && self.tokens.word(at - 1) == keyword;
        let is_line = self.depth == 1 && !follows("run");
        match word {
            _ if self.depth == 0 => DECLARATION_WORDS.contains(&word) || matches!(word, "then" | "with"),
            _ if matches!(self.declaration, "enum" | "scale" | "rules") => false,
            _ if is_line && self.declaration == "test" => STEP_WORDS.contains(&word),
            _ if is_line && self.declaration == "prove" => {
                !follows("then") && (PROOF_WORDS.contains(&word) || word == "then")
            }
            "on" | "send" | "var" => self.is_name(at + 1),
            "finally" => matches!(next, "{" | "within") && self.tokens.word(at - 1) == "}",
            "then" => !goes_on && !matches!(next, "" | "{" | "}" | ";" | "and"),
            _ => go_together(word, next) || NODE_WORDS.contains(&word) && !goes_on,
        }
    }

    fn starts_item(&self, at: usize) -> bool {
        let Some(previous) = at.checked_sub(1) else { return true };
        let word = self.tokens.word(previous);
        self.tokens.code[at].follows_end
            || matches!(word, "{" | ";" | "=>")
            || word == "run" && self.found[previous]
    }

    fn follows_value(&self, at: usize) -> bool {
        let Some(previous) = at.checked_sub(1) else { return false };
        let is_value = match self.tokens.code[previous].kind {
            Kind::Word => {
                let is_literal = matches!(self.tokens.word(previous), "true" | "false" | "none");
                let is_answer = matches!(self.tokens.word(previous), "success" | "failure" | "running");
                !self.found[previous] || is_literal || is_answer
            }
            kind => kind.is_closer() || matches!(kind, Kind::Number | Kind::String),
        };
        is_value && !self.tokens.code[at].follows_end
    }

    /// Nothing if a line has ended before the token.
    fn on_line(&self, at: usize) -> &str {
        if self.tokens.code.get(at).is_some_and(|token| !token.follows_end) {
            self.tokens.word(at)
        } else {
            ""
        }
    }

    fn is_name(&self, at: usize) -> bool {
        let word = self.on_line(at);
        self.tokens.kind(at) == Some(Kind::Word) && !word.is_empty() && !RESERVED.contains(&word)
    }
}

/// Whether the two words begin a form.
fn go_together(first: &str, second: &str) -> bool {
    matches!(
        (first, second),
        ("reactive" | "random", "sequence" | "selector")
            | ("memory", "sequence" | "for")
            | ("pipeline", "sequence")
            | ("eager", "repeat" | "retry")
            | ("restart", "when")
            | ("wait", "until")
            | ("finally", "within")
            | ("utility", "margin")
            | ("keep", "var")
            | ("override", "tree" | "rules" | "let")
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    /// In the text, exactly the words between « and » are keywords.
    fn check(marked: &str) {
        let text = marked.replace(['«', '»'], "");
        let (tokens, found) = keywords(&text);
        let mut again = text.clone();
        for (token, _) in tokens.code.iter().zip(found).filter(|(_, is_keyword)| *is_keyword).rev() {
            again.insert(token.end as usize, '»');
            again.insert(token.start as usize, '«');
        }
        assert_eq!(again, marked);
    }

    #[test]
    fn a_word_is_a_keyword_where_it_is_part_of_a_form() {
        check(
            "«setting» in = 8 «in» 2 .. 20; «set» set = 1
            «event» keep(at: list) «keep» keep «for» for
            «input» list: «list» list
            «override» «let» by(«live» out: int) = «best» best «in» where «where» by «by» weight
            «let» far = «best» x «in» xs
              «where» (x > 0)
              «by» -x
            «override» «tree» for {
              «keep» «var» keep = 0
              «memory» «for» in «in» in { «on» on(at, _) { «send» send(1) } }
              «restart» «when» when { «pipeline» «sequence» { «wait» «until» until } }
              «eager» «retry» times { recover } «recover» { «memory» «sequence» { timeout = 1s } }
              «do» { stop } «finally» «within» within { «do» { within }
                «finally» «within» 1s { finally } }
            }
            «test» \"t\" {
              «run» «on» a { run }
              «expect» within «within» within; «send» send; «given» after = «success» «after» after, «running»
              «tick» times «times» 2 -> «running» [«start» start, ..]; «tick» «times» 2
              «stop» «times» 2 [«halt» stop]
            }",
        );
    }

    #[test]
    fn the_words_of_a_proof_are_keywords_only_in_its_lines() {
        check(
            "«var» prove = always
            «tree» assume { always; possibly(whenever); prove }
            «prove» \"p\" {
              «run» «sequence» { always; tick }
              «tick» tick; «assume» assume «and»
                possibly
              «always» run
              «possibly» running(run)
              «whenever» then «then» within «within» within
              «whenever» whenever
                «then» (a) «within» 1s
              «whenever» a «then»
                always «within» 1s
            }
            «test» \"t\" { «run» always; «expect» running(possibly) }",
        );
    }

    #[test]
    fn what_is_left_open_spoils_only_its_own_declaration() {
        check("«tree» a { go(«best» x «in»\n«enum» B { wait\n«tree» c {\n  «wait»\n  by }");
    }

    #[test]
    fn elsewhere_it_is_a_name() {
        check(
            "«var» keep = best + set
            «tree» on(«live» safe: bool) {
              on(«not» event) { memory { restart; for } }
              «retry» 2 { send(count + times) }
              recover { send «and» on }
              eager; pipeline; keep += 1
            }
            «rules» r(weight: L) -> G {
              | weight | «then» | «weight» |
              | weight | «then» weight | «then» is | «weight» |
              «if» weight «is» low «then» weight = «very» high, is = very «weight» 0.5
              «if» weight «is» «very» high «then» best «weight» 0.5
              «if» weight «is» low «then» very «weight» 0.5
            }",
        );
    }
}
