use serde_json::{Value, json};

use super::driver::Driver;
use crate::board::game::{Event, Inquiry, NewGame, Now, Role, limits};

fn loaded(moves: &str) -> Driver {
    Driver::new(
        json!({ "mode": "analysis", "start": format!("[Variant \"standard\"]\n[Termination \"Resigned\"]\n{moves}") }),
    )
}

fn explore(at: Value, moves: &str) -> Value {
    json!({ "type": "explore", "at": at, "moves": moves.split(' ').collect::<Vec<_>>() })
}

#[test]
fn undo_and_another_move_drop_nothing() {
    let mut driver = loaded("1. a1b2 i5h5 {Solid} 2. a2b3 0-1");
    (0..2).for_each(|_| driver.host(json!({ "type": "undo" })));
    driver.play("i6h6");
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
    assert!(driver.refusal(json!({ "type": "comment", "at": 1, "text": ":-}" })).contains("“}”"));
}

#[test]
fn limits_are_stated() {
    let shuffle = "c3d3 g5f5 d3c3 f5g5 ".repeat(limits::PLIES / 4);
    let mut driver = loaded(&format!("{shuffle} *"));
    assert!(driver.refusal(explore(driver.view()["end"].clone(), "c3d3")).contains("1000 moves by each side"));
    let settings = json!({ "mode": "analysis", "start": format!("[Variant \"standard\"]\n{shuffle} c3d3 *") });
    let begun =
        serde_json::from_value::<NewGame>(settings).unwrap().begin(driver.game.turn(), Now { millis: 0, unix: 0 });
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

#[test]
fn a_review_looks_twice_at_each_move_and_marks_what_was_given_away() {
    let mut driver = loaded("1. a1b2 i5h5 0-1");
    driver.host(json!({ "type": "review" }));
    let mut searches = 0;
    while let Some((at, mut judging)) = driver.game.next_to_review() {
        while let Some(errand) = judging.next_errand() {
            let (cp, pv) = match errand.commands.split_once(" moves").unwrap().1 {
                rest if rest.contains("depth 5 searchmoves i5h5") => (-300, "i5h5"),
                rest if rest.contains("a1b2") => (0, "i6h6 a2b3"),
                _ => (0, "a1b2"),
            };
            searches += 1;
            assert!(judging.hear(&format!("info depth 5 score cp {cp} pv {pv}")).is_none());
            if let Some(judgement) = judging.hear(&format!("bestmove {}", &pv[..4])) {
                driver.apply(Event::Judged { at, judgement: judgement.unwrap() }).unwrap();
            }
        }
    }
    driver.apply(Event::ReviewEnded(None)).unwrap();
    driver.restart();
    let review = &driver.view()["review"];
    assert_eq!((searches, &review["done"], &review["judged"][1]["mark"]), (6, &json!(2), &json!("blunder")));
    assert_eq!((&review["sides"][0]["accuracy"], &review["sides"][1]["blunders"]), (&json!(100.0), &json!(1)));
    assert_eq!(driver.text(), "1. a1b2 i5h5?? (1... i6h6 2. a2b3) 0-1");
}
