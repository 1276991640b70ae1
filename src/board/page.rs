//! The page's files, which are part of the program.

macro_rules! files {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("../../web/page/", $name)))),*] };
}

const FILES: &[(&str, &str)] = files![
    "api.js",
    "board.css",
    "board.js",
    "cursor.js",
    "dialogs.js",
    "dom.js",
    "editor.js",
    "geometry.js",
    "gesture.js",
    "help.js",
    "icon.svg",
    "icons.js",
    "index.html",
    "input.js",
    "layouts.js",
    "main.js",
    "navigation.js",
    "new-game.js",
    "open.js",
    "preferences.js",
    "save.js",
    "share.js",
    "socket.js",
    "sounds.js",
    "storage.js",
    "style.css",
    "welcome.js",
    "words.js",
    "game/actions.js",
    "game/advisor.js",
    "game/chat.js",
    "game/details.js",
    "game/editing.js",
    "game/graph.js",
    "game/invitation.js",
    "game/legal-moves.js",
    "game/lines.js",
    "game/marks.js",
    "game/move-list.js",
    "game/notices.js",
    "game/openings.js",
    "game/panels.css",
    "game/panels.js",
    "game/players.js",
    "game/result.js",
    "game/retry.js",
    "game/review.js",
    "game/screen.css",
    "game/screen.js",
    "game/session.js",
    "game/status.js",
    "game/stepping.js",
    "game/tools.js",
    "game/tree.js",
    "game/view.js",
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
