//! A program's own strings, which have the same word in every agent.

use foldhash::HashMap;

use crate::base::arithmetic::Word;
use crate::base::text::{LentText, Text};
use crate::front::ir::Program;
use crate::runtime::{Store, Stored};

pub struct Literals {
    texts: Vec<Text>,
    words: HashMap<Text, Word>,
}

impl Literals {
    pub fn new(program: &Program) -> Literals {
        let texts: Vec<Text> = program.strings.iter().map(|text| text.as_str().into()).collect();
        Literals { words: texts.iter().cloned().zip(0..).collect(), texts }
    }

    #[inline]
    pub fn lend(&self, word: Word, store: &Store) -> LentText<'_> {
        match self.literal(word) {
            Some(text) => LentText::Borrowed(text),
            None => LentText::Owned(self.text(word, store)),
        }
    }

    pub fn text(&self, word: Word, store: &Store) -> Text {
        if let Some(text) = self.literal(word) {
            return text.clone();
        }
        if let Some(Stored::Text(text)) = store.get(word) { text.into_text() } else { Text::default() }
    }

    /// A literal's if there is one, since instructions compare only words. Nothing if there is none, and no store.
    pub fn word(&self, text: LentText, store: &Store) -> Option<Word> {
        self.words.get(&*text).copied().or_else(|| store.add(Stored::Text(text)))
    }

    #[inline]
    fn literal(&self, word: Word) -> Option<&Text> {
        self.texts.get(usize::try_from(word).ok()?)
    }
}
