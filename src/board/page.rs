//! The page's files, which are part of the program.

macro_rules! files {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("page/", $name)))),*] };
}

const FILES: &[(&str, &str)] = files![
    "index.html",
    "style.css",
    "icon.svg",
    "analysis.js",
    "api.js",
    "board.js",
    "chat.js",
    "dom.js",
    "editor.js",
    "enumerator.js",
    "files.js",
    "game.js",
    "geometry.js",
    "help.js",
    "input.js",
    "main.js",
    "players.js",
    "preferences.js",
    "welcome.js",
    "words.js",
];

/// A file's media type and content.
pub(super) fn file(path: &str) -> Option<(&'static str, &'static str)> {
    let wanted = Some(path.trim_start_matches('/')).filter(|name| !name.is_empty()).unwrap_or("index.html");
    let &(name, content) = FILES.iter().find(|(name, _)| *name == wanted)?;
    let media_type = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Some((media_type, content))
}
