use serde_json::{Value, json};

use super::driver::Driver;
use crate::board::game::{Role, Saved};

fn version_1(changes: Value) -> Value {
    let mut stored = json!({
        "version": 1, "mode": "analysis", "host_side": "black", "level": 10, "names": ["Black", "White"], "clock": null,
        "source": "[Variant \"standard\"]\n1. a1b2 {Usual} (1. a2b3 i5h5) (1. z9) 1... i5h5 0-1",
        "moves": [], "undone": [], "main_line": null, "forfeit": null, "takeback": null, "paused": false, "chat": [],
        "updated": 0,
    });
    stored.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    stored
}

fn line(moves: &str) -> Value {
    moves.split(' ').map(|text| json!({ "move": text })).collect()
}

#[test]
fn every_line_of_version_1_comes_into_the_tree() {
    let lines = json!({ "main_line": line("a1b2 i7h7"), "moves": line("a1b2 i6h6"), "undone": line("i7h7 a3b3") });
    let text = Driver::of(&version_1(lines).to_string()).text();
    assert_eq!(text, "1. a1b2 {Usual} (1. z9) (1. a2b3 i5h5) 1... i7h7 (1... i5h5) (1... i6h6 2. a3b3 i7h7) *");
}

#[test]
fn a_version_1_loss_on_time_keeps_its_clocks() {
    let stored = version_1(json!({
        "mode": "remote", "clock": { "base": 9000, "increment": 0 }, "source": "standard", "takeback": "white",
        "moves": [{ "move": "a1b2", "clocks": [9000, 8000] }], "forfeit": { "winner": "black", "reason": "time" },
    }));
    let view = Driver::of(&stored.to_string()).view();
    assert_eq!(
        [&view["clocks"], &view["result"]["reason"], &view["offer"]],
        [&json!([9000, 0]), &json!("time"), &Value::Null]
    );
}

#[test]
fn a_game_that_does_not_hold_together_is_damaged() {
    let mut driver = Driver::new(json!({ "mode": "hotseat" }));
    driver.play("a1b2 i5h5");
    for (pointer, value) in [
        ("/moves/1/move", json!("a1b2")),
        ("/moves/1/from", json!(2)),
        ("/moves/1/key", json!(1)),
        ("/head", json!(9)),
        ("/tip", json!(1)),
        ("/start", json!("nowhere")),
        ("/names", json!(["One"])),
    ] {
        let mut stored = driver.stored.clone();
        *stored.pointer_mut(pointer).unwrap() = value;
        assert!(Saved::read(&stored).unwrap_err().0.contains("damaged"), "{pointer}");
    }
    assert!(
        Saved::read(&version_1(json!({ "moves": line("a1b2 a1b2") }))).unwrap_err().0.contains("ply 2 is not legal")
    );
}

#[test]
fn a_draft_is_kept_from_its_first_change() {
    let mut driver = Driver::new(json!({ "mode": "analysis", "draft": true }));
    driver.host(json!({ "type": "review" }));
    assert!(driver.try_as(Role::Host, json!({ "type": "delete", "at": 0 })).is_err() && driver.game.is_draft());
    driver.host(json!({ "type": "explore", "at": 0, "moves": ["a1b2"] }));
    assert!(!driver.game.is_draft());
}
