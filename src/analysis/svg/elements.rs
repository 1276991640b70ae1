//! The few elements that the pictures are made of.

pub(super) fn document(width: f64, height: f64, title: &str, parts: &[String]) -> String {
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
         font-family=\"Helvetica, Arial, sans-serif\" role=\"img\">\n<title>{}</title>\n{}\n</svg>\n",
        escape(title),
        parts.join("\n"),
    )
}

/// `anchor` is `start`, `middle` or `end`; `y` is the middle of the text's height.
pub(super) fn text((x, y): (f64, f64), size: f64, anchor: &str, words: &str) -> String {
    let baseline = y + 0.35 * size;
    format!(
        r##"<text x="{x:.1}" y="{baseline:.1}" font-size="{size}" text-anchor="{anchor}" fill="#333">{}</text>"##,
        escape(words)
    )
}

pub(super) fn circle((x, y): (f64, f64), radius: f64, fill: &str, stroke: &str) -> String {
    format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius}" fill="{fill}" stroke="{stroke}" stroke-width="1.2"/>"#)
}

/// `element` is `polygon` or `polyline`.
pub(super) fn shape(element: &str, points: impl IntoIterator<Item = (f64, f64)>, attributes: &str) -> String {
    let points: Vec<_> = points.into_iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
    format!(r#"<{element} points="{}" {attributes}/>"#, points.join(" "))
}

/// Text as XML takes it. Characters that XML forbids become spaces.
fn escape(words: &str) -> String {
    let words = words.replace(|symbol: char| symbol.is_control() || matches!(symbol, '\u{fffe}' | '\u{ffff}'), " ");
    words.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
