use serde_json::{Value, json};

use super::driver::Driver;
use crate::board::game::{NewGame, Role, Timestamp, limits};

fn loaded(moves: &str) -> Driver {
    Driver::new(
        json!({ "mode": "analysis", "start": format!("[Variant \"standard\"]\n[Termination \"Resigned\"]\n{moves}") }),
    )
}

fn explore(at: Value, moves: &str) -> Value {
    json!({ "type": "explore", "at": at, "moves": moves.split(' ').collect::<Vec<_>>() })
}

#[test]
fn a_move_in_an_analysis_is_a_variation_and_leaves_the_result() {
    let mut driver = loaded("1. a1b2 i5h5 {Solid} 2. a2b3 0-1");
    assert!(driver.refusal(json!({ "type": "move", "at": 1, "move": "i6h6" })).contains("variation"));
    assert_eq!(driver.refusal(json!({ "type": "undo" })), "There is no move to take back.");
    driver.host(explore(json!(1), "i6h6"));
    assert_eq!(driver.text(), "1. a1b2 i5h5 {Solid} (1... i6h6) 2. a2b3 0-1");
}

#[test]
fn a_move_after_a_resignation_leaves_the_result() {
    let mut driver = loaded("1. a1b2 i5h5 0-1");
    driver.host(explore(driver.key("a1b2 i5h5"), "a2b3 i6h6"));
    driver.restart();
    assert_eq!(driver.view()["result"], json!({ "winner": "white", "reason": "resignation" }));
    assert_eq!(driver.text(), "1. a1b2 i5h5 (1... i5h5 2. a2b3 i6h6) 0-1");
    driver.host(json!({ "type": "promote", "at": driver.key("a1b2 i5h5 a2b3") }));
    assert_eq!(driver.text(), "1. a1b2 i5h5 2. a2b3 i6h6 *");
}

#[test]
fn the_result_goes_and_comes_with_its_line() {
    let mut driver = loaded("1. a1b2 i5h5 (1... i6h6) 0-1");
    driver.host(json!({ "type": "promote", "at": driver.key("a1b2 i6h6") }));
    assert_eq!(driver.text(), "1. a1b2 i6h6 (1... i5h5) *");
    driver.host(json!({ "type": "delete", "at": driver.key("a1b2 i6h6") }));
    assert_eq!(driver.text(), "1. a1b2 i5h5 0-1");
    assert!(driver.apgn().contains("[Termination \"Resigned\"]"));
}

#[test]
fn tags_beside_no_result_are_saved_until_the_main_line_changes() {
    let mut driver = loaded("[Plies \"2\"]\n[Result \"*\"]\n1. a1b2 i5h5 *");
    let has_tags =
        |driver: &Driver| ["[Termination \"Resigned\"]", "[Plies \"2\"]"].map(|tag| driver.apgn().contains(tag));
    driver.host(explore(json!(1), "i6h6"));
    driver.restart();
    assert_eq!(has_tags(&driver), [true; 2]);
    // This is how release 0.1 stored the game.
    driver.stored.as_object_mut().unwrap().remove("recorded_end").unwrap();
    driver.restart();
    assert_eq!(has_tags(&driver), [true; 2]);
    driver.host(explore(json!(2), "a2b3"));
    assert_eq!(has_tags(&driver), [false; 2]);
}

#[test]
fn a_result_is_saved_if_only_the_board_has_it_or_the_game_has_no_moves() {
    let start = "[FEN \"5/6/7/8/1ss3SSs/8/7/6/5 5 0 b\"]\n[Termination \"Au score\"]\n1. e7e8 *";
    let driver = Driver::new(json!({ "mode": "analysis", "start": start }));
    assert_eq!((driver.text().as_str(), driver.apgn().contains("[Termination \"Au score\"]")), ("1. e7e8 1-0", true));
    let mut driver = loaded("0-1");
    assert_eq!((driver.text().as_str(), driver.apgn().contains("Resigned")), ("0-1", true));
    driver.host(explore(json!(0), "a1b2"));
    assert_eq!((driver.text().as_str(), driver.apgn().contains("Resigned")), ("1. a1b2 *", false));
}

#[test]
fn a_game_that_was_played_here_stays_as_it_was_played() {
    let mut driver = Driver::new(json!({ "mode": "hotseat" }));
    driver.play("a1b2 i5h5");
    assert_eq!(driver.refusal(explore(json!(0), "a2b3")), "The game can be studied when it is over.");
    driver.host(json!({ "type": "resign" }));
    driver.host(explore(json!(0), "a2b3 i5h5"));
    driver.host(explore(driver.key("a2b3"), "i6h6"));
    driver.host(json!({ "type": "promote", "at": driver.key("a2b3 i6h6") }));
    for (kind, moves) in [("promote", "a2b3 i6h6"), ("delete", "a1b2 i5h5")] {
        assert!(driver.refusal(json!({ "type": kind, "at": driver.key(moves) })).contains("as it was played"));
    }
    assert_eq!(driver.text(), "1. a1b2 (1. a2b3 i6h6 (1... i5h5)) 1... i5h5 0-1");
}

#[test]
fn editing_a_comment_keeps_its_commands() {
    let mut driver = loaded("1. a1b2 {Old [%clk 0:01:00] words} {More} 0-1");
    assert_eq!(driver.view()["tree"][1]["comment"], "Old words More");
    driver.host(json!({ "type": "comment", "at": 1, "text": " New\nwords " }));
    assert_eq!(driver.text(), "1. a1b2 {[%clk 0:01:00] New words} 0-1");
    driver.host(json!({ "type": "comment", "at": 1, "text": ":-}" }));
    let reopened = Driver::new(json!({ "mode": "analysis", "start": driver.apgn() }));
    assert_eq!(reopened.view()["tree"][1]["comment"], ":-}");
}

#[test]
fn limits_are_stated() {
    let shuffle = "c3d3 g5f5 d3c3 f5g5 ".repeat(limits::PLIES / 4);
    let mut driver = loaded(&format!("{shuffle} *"));
    assert!(driver.refusal(explore(driver.view()["end"].clone(), "c3d3")).contains("1000 moves by each side"));
    let settings = json!({ "mode": "analysis", "start": format!("[Variant \"standard\"]\n{shuffle} c3d3 *") });
    let begun = serde_json::from_value::<NewGame>(settings)
        .unwrap()
        .begin(driver.game.turn(), Timestamp { millis: 0, unix: 0 });
    assert!(begun.unwrap_err().0.contains("1000 moves by each side"));

    let (mut driver, mut at) = (loaded("*"), json!(0));
    let refusal = shuffle.split(' ').find_map(|text| {
        let other = if ["c3d3", "d3c3"].contains(&text) { "a1b2" } else { "i9h8" };
        driver.host(explore(at.clone(), other));
        let refused = driver.try_as(Role::Host, explore(at.clone(), text)).err();
        at = json!(driver.game.moves.last_key);
        refused
    });
    assert_eq!(refusal.unwrap().0, "A game here can have at most 60 levels of variations.");
}
