//! The page's types are made from the messages, and this keeps them so.

use ts_rs::{Config, TS};

use super::{files::*, new_game::*, replies::*, requests::*, terms::*};
use crate::{
    analysis::review::Mark,
    protocol::{MoveDescription, ReportedScore},
    rules::Color,
};

const REMEDY: &str = "UPDATE_PAGE_TYPES=1 cargo test --lib page_types";

#[test]
fn the_page_has_the_messages_types() {
    let config = Config::new().with_large_int("number");
    macro_rules! declarations {
        ($($name:ty),*) => { [$(format!("export {}\n", <$name>::decl(&config))),*].join("\n") };
    }
    let types = declarations!(
        Color,
        Mode,
        Role,
        ClockSetting,
        Ending,
        OfferKind,
        Offer,
        Remark,
        Mark,
        ReportedScore,
        MoveDescription,
        Focus,
        Request,
        Action,
        Reply,
        GameView,
        Player,
        NodeView,
        Situation,
        LineView,
        ReviewView,
        Judged,
        SideView,
        Layout,
        NewGame,
        Created,
        Listed,
        FileEntry,
        FileGame,
        OpenedFile,
        Opening
    );
    let wanted = format!("// Made from the types of src/board/game by `{REMEDY}`.\n\n{types}");
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/web/page/messages.d.ts");
    if std::env::var_os("UPDATE_PAGE_TYPES").is_some() {
        std::fs::write(path, &wanted).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap().lines().eq(wanted.lines()), "{path} is out of date: run {REMEDY}");
}
