//! Writing SVG.

use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

/// Around every picture.
pub const MARGIN: f64 = 16.0;

/// From one line of text to the next.
pub const LINE: f64 = 20.0;

/// A name, the property that it sets, and its colors in a light and a dark theme.
type Class = (&'static str, &'static str, &'static str, &'static str);

/// A picture brings its own background, so it is readable whatever the page's.
const CLASSES: [Class; 9] = [
    ("page", "fill", "#fff", "#0d1117"),
    ("ink", "fill", "#1f2328", "#e6edf3"),
    ("soft", "fill", "#59636e", "#9ea7b3"),
    ("control", "fill", "#eef1f4", "#242b35"),
    ("action", "fill", "#dcecff", "#14335c"),
    ("condition", "fill", "#fff2c2", "#4a3a0c"),
    ("call", "fill", "#ebdfff", "#382563"),
    ("line", "stroke", "#6e7781", "#8b949e"),
    ("grid", "stroke", "#e1e5ea", "#2a313a"),
];

/// Each stands out from both backgrounds.
pub const COLORS: [&str; 6] = ["#2f81d6", "#d9730d", "#1a9e77", "#c65aa6", "#8a6fe0", "#a08c00"];

/// The room that text needs. A column of the font is 0.6 of its size, and a wide character takes two.
pub fn width(text: &str) -> f64 {
    text.width() as f64 * 8.0
}

#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

/// A picture that grows to hold what is drawn.
#[derive(Default)]
pub struct Svg {
    body: String,
    right: f64,
    bottom: f64,
}

impl Svg {
    /// `y` is the middle of the line.
    pub fn text(&mut self, x: f64, y: f64, anchor: Anchor, attributes: &str, text: &str) {
        let (anchor, share) = match anchor {
            Anchor::Start => ("", 1.0),
            Anchor::Middle => (r#" text-anchor="middle""#, 0.5),
            Anchor::End => (r#" text-anchor="end""#, 0.0),
        };
        self.reach(x + width(text) * share, y + LINE / 2.0);
        _ = writeln!(
            self.body,
            r#"<text x="{x:.0}" y="{:.0}"{anchor} {attributes}>{}</text>"#,
            y + 4.0,
            escape(text)
        );
    }

    pub fn rect(&mut self, [x, y, width, height]: [f64; 4], attributes: &str) {
        self.reach(x + width, y + height);
        _ = writeln!(self.body, r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" {attributes}/>"#);
    }

    /// It must lie within what else is drawn.
    pub fn path(&mut self, data: &str, attributes: &str) {
        _ = writeln!(self.body, r#"<path d="{data}" {attributes}/>"#);
    }

    pub fn line(&mut self, data: &str, color: &str) {
        self.path(data, &format!(r#"fill="none" stroke="{color}" stroke-width="2" stroke-linejoin="round""#));
    }

    /// A plot's title and the lines under it. Gives where they end.
    pub fn heading(&mut self, lines: &[String]) -> f64 {
        for (index, line) in lines.iter().enumerate() {
            let look = if index == 0 { r#"class="ink" font-weight="bold""# } else { r#"class="soft""# };
            self.text(MARGIN, MARGIN + LINE * (index as f64 + 0.5), Anchor::Start, look, line);
        }
        MARGIN + LINE * (lines.len() as f64 + 0.5)
    }

    pub fn reach(&mut self, x: f64, y: f64) {
        (self.right, self.bottom) = (self.right.max(x), self.bottom.max(y));
    }

    pub fn finish(self, title: &str) -> String {
        let (width, height) = ((self.right + MARGIN).ceil(), (self.bottom + MARGIN).ceil());
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" class="btc" role="img" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="Menlo,Consolas,'DejaVu Sans Mono',monospace" font-size="13">
<title>{}</title>
<style>
{}
@media (prefers-color-scheme:dark){{{}}}
</style>
<rect class="page" width="100%" height="100%" rx="6"/>
{}</svg>
"#,
            escape(title),
            style(|(.., light, _)| light),
            style(|(.., dark)| dark),
            self.body
        )
    }
}

/// Scoped, as the picture may be pasted into a page.
fn style(color: fn(Class) -> &'static str) -> String {
    CLASSES.map(|class| format!(".btc .{}{{{}:{}}}", class.0, class.1, color(class))).concat()
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
