//! Checks that the page's TypeScript types match the Rust messages, and regenerates them on request.

use ts_rs::{Config, TS};

use super::{files::*, new_game::*, puzzles::*, replies::*, requests::*, types::*};
use crate::{
    analysis::review::Mark,
    engine::puzzle::PuzzleKind,
    protocol::{MoveDescription, PuzzleDescription, ReportedScore},
    rules::Color,
};

const REMEDY: &str = "UPDATE_PAGE_TYPES=1 cargo test --lib page_types";

#[test]
fn the_page_has_the_messages_types() {
    let config = Config::new().with_large_int("number");
    macro_rules! declarations {
        ($($name:ty),*) => { [$(format!("export {}\n", <$name>::decl(&config))),*].join("\n") };
    }
    let types = declarations! {
        Color, Mode, Role, ClockSetting, Ending, OfferKind, Offer, ChatMessage, Mark, ReportedScore, MoveDescription,
        Focus, Request, Action, Reply, GameView, Player, NodeView, PositionView, LineView, ReviewView, JudgedMove,
        PlayerAccuracy, LayoutView, NewGame, CreatedGame, GameSummary, FileEntry, FileGame, OpenedFile, Opening,
        PuzzleKind, PuzzleDescription, LineStep
    };
    let wanted = format!("// Made from the types of src/board/game by `{REMEDY}`.\n\n{types}");
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/web/page/messages.d.ts");
    if std::env::var_os("UPDATE_PAGE_TYPES").is_some() {
        std::fs::write(path, &wanted).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap().lines().eq(wanted.lines()), "{path} is out of date: run {REMEDY}");
}
