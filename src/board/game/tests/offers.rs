use serde_json::{Value, json};

use super::driver::Driver;
use crate::board::game::Role;

fn offer(kind: &str) -> Value {
    json!({ "type": "offer", "kind": kind })
}

fn answer(kind: &str, accept: bool) -> Value {
    json!({ "type": "answer", "kind": kind, "accept": accept })
}

#[test]
fn a_take_back_is_withdrawn_or_declined_and_closes_with_the_game() {
    let mut driver = Driver::new(json!({ "mode": "remote" }));
    assert_eq!(driver.view()["can_undo"], false);
    driver.play("a1b2");
    assert!(driver.refusal(json!({ "type": "undo" })).contains("consent"));
    driver.host(offer("takeback"));
    assert!(driver.refusal(answer("takeback", true)).contains("has not asked"));
    assert!(driver.try_as(Role::Guest, json!({ "type": "withdraw" })).is_err());
    driver.host(json!({ "type": "withdraw" }));
    assert_eq!([&driver.view()["offer"], &driver.view()["declined"]], [&Value::Null; 2]);
    driver.host(offer("takeback"));
    driver.guest(answer("takeback", false));
    driver.play("i5h5");
    assert_eq!(driver.view()["declined"]["kind"], "takeback");
    driver.guest(offer("takeback"));
    driver.host(answer("takeback", true));
    assert_eq!((driver.game.ply(), driver.refusal(json!({ "type": "redo" }))), (1, "There is no move to redo.".into()));
    driver.host(offer("takeback"));
    driver.guest(json!({ "type": "resign" }));
    assert_eq!(driver.view()["offer"], Value::Null);
}

#[test]
fn a_draw_offer_stands_until_the_opponent_moves() {
    let mut driver = Driver::new(json!({ "mode": "remote" }));
    driver.host(offer("draw"));
    driver.play("a1b2");
    assert_eq!(driver.refusal(answer("draw", true)), "Your opponent has not asked for that.");
    driver.play("i5h5");
    assert!(driver.try_as(Role::Guest, answer("draw", true)).is_err());
    driver.guest(offer("draw"));
    driver.host(answer("draw", true));
    assert_eq!(driver.view()["result"], json!({ "winner": null, "reason": "agreement" }));
    assert_eq!(driver.text(), "1. a1b2 i5h5 1/2-1/2");
}

#[test]
fn the_computer_takes_a_draw_only_if_it_stands_worse() {
    for (points, is_drawn) in [(0.5, false), (0.3, true)] {
        let mut driver = Driver::new(json!({ "mode": "computer", "side": "white" }));
        assert_eq!(driver.view()["can_undo"], false);
        driver.choose("a1b2", points).unwrap();
        driver.host(offer("draw"));
        let view = driver.view();
        assert_eq!((view["result"].is_object(), view["declined"].is_object()), (is_drawn, !is_drawn));
    }
}

#[test]
fn a_rematch_changes_sides_and_is_made_once() {
    let mut driver = Driver::new(json!({ "mode": "remote", "name": "Ann" }));
    driver.host(json!({ "type": "resign" }));
    driver.host(offer("rematch"));
    assert!(driver.game.begin_rematch("next", driver.now).is_none());
    driver.guest(offer("rematch"));
    let rematch = driver.game.begin_rematch("next", driver.now).unwrap().view(Role::Host, driver.now);
    assert_eq!(
        rematch.players.map(|player| (player.name, player.mine)),
        [("Guest".into(), false), ("Ann".into(), true)]
    );
    driver.guest(offer("rematch"));
    assert!(driver.game.begin_rematch("other", driver.now).is_none());
    assert_eq!(driver.view()["next_game"], "next");
}

#[test]
fn two_players_never_have_one_name() {
    let mut driver = Driver::new(json!({ "mode": "remote", "name": "guest", "side": "white" }));
    assert_eq!(driver.view()["players"][0]["name"], "Guest (2)");
    assert_eq!(driver.refusal(json!({ "type": "name", "name": " GUEST  (2)" })), "The other player has that name.");
}

#[test]
fn a_request_that_is_sent_again_counts_once() {
    let mut driver = Driver::new(json!({ "mode": "remote" }));
    for _ in 0..2 {
        driver.host(json!({ "type": "chat", "text": "Hello", "ref": "one" }));
        driver.host(json!({ "type": "move", "at": 0, "move": "a1b2", "ref": "move" }));
        driver.restart();
    }
    driver.host(json!({ "type": "chat", "text": "Hello", "ref": "two" }));
    assert_eq!(["chat", "tree"].map(|list| driver.view()[list].as_array().unwrap().len()), [2, 2]);
}
