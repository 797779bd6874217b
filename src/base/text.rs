//! Strings that are cheap to copy.

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use arrayvec::ArrayString;

/// What a [`Text`] holds with no allocation.
const SHORT_BYTES: usize = 24;

/// A `string` that a host gives to trees, or takes from them. It dereferences to a `str`.
///
/// Cloning one never allocates, so keep your strings in this form and hand out clones. Making one allocates
/// only if it is longer than 24 bytes, and is no `Arc<str>` already.
///
/// ```
/// use btlang::{Host, Program, Status, Text};
///
/// let mut host = Host::<Text>::new();
/// host.input("password", |spoken: &Text| spoken.clone());
/// let program = Program::parse("input password: string\ntree main { password == \"swordfish\" }")?;
/// let behavior = host.link(&program, "main")?;
///
/// let answer = behavior.tick(&mut behavior.spawn(0), &mut "swordfish".into(), Default::default());
/// assert_eq!(answer, Status::Success);
/// # Ok::<(), btlang::Diagnostics>(())
/// ```
#[derive(Clone)]
pub struct Text(Form);

#[derive(Clone)]
enum Form {
    Short(ArrayString<SHORT_BYTES>),
    Shared(Arc<str>),
}

impl Text {
    /// The whole of it.
    pub fn as_str(&self) -> &str {
        match &self.0 {
            Form::Short(text) => text,
            Form::Shared(text) => text,
        }
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Text {
        Text(ArrayString::from(text).map_or_else(|_| Form::Shared(text.into()), Form::Short))
    }
}

impl From<String> for Text {
    fn from(text: String) -> Text {
        text.as_str().into()
    }
}

impl From<Arc<str>> for Text {
    fn from(text: Arc<str>) -> Text {
        Text(Form::Shared(text))
    }
}

impl Default for Text {
    fn default() -> Text {
        "".into()
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl AsRef<str> for Text {
    fn as_ref(&self) -> &str {
        self
    }
}

impl Borrow<str> for Text {
    fn borrow(&self) -> &str {
        self
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Text) -> bool {
        self.as_str() == other.as_str()
    }
}

impl PartialEq<&str> for Text {
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == *other
    }
}

impl Eq for Text {}

impl PartialOrd for Text {
    fn partial_cmp(&self, other: &Text) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Text {
    fn cmp(&self, other: &Text) -> Ordering {
        self.as_str().cmp(other)
    }
}

impl Hash for Text {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_str().hash(state);
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self)
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), f)
    }
}

/// As a `Cow`, for a [`Text`].
#[derive(Clone)]
#[doc(hidden)]
pub enum LentText<'a> {
    Borrowed(&'a str),
    Owned(Text),
}

impl LentText<'_> {
    pub fn into_text(self) -> Text {
        match self {
            LentText::Borrowed(text) => text.into(),
            LentText::Owned(text) => text,
        }
    }
}

impl<'a> From<&'a str> for LentText<'a> {
    fn from(text: &'a str) -> LentText<'a> {
        LentText::Borrowed(text)
    }
}

impl Deref for LentText<'_> {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        match self {
            LentText::Borrowed(text) => text,
            LentText::Owned(text) => text,
        }
    }
}

impl fmt::Debug for LentText<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&**self, f)
    }
}
