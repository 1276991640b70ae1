use serde_json::json;

use super::driver::Driver;
use crate::board::game::{Role, events::Event};

fn timed(mode: &str) -> Driver {
    let mut driver = Driver::new(json!({ "mode": mode, "clock": { "base": 60_000, "increment": 1000 } }));
    driver.now.millis += 99_000;
    driver.play("a1b2 i5h5");
    driver
}

#[test]
fn a_resignation_stops_the_clock_where_it_stood() {
    let mut driver = timed("remote");
    driver.now.millis += 7000;
    driver.host(json!({ "type": "resign" }));
    driver.now.millis += 7000;
    driver.restart();
    assert_eq!(driver.view()["clocks"], json!([53_000, 60_000]));
}

#[test]
fn after_a_restart_a_clock_waits_for_its_own_player() {
    let mut driver = timed("remote");
    driver.now.millis += 5000;
    driver.apply(Event::Tick).unwrap();
    driver.restart();
    for role in [Role::Watcher, Role::Guest] {
        driver.apply(Event::Joined(role)).unwrap();
        driver.now.millis += 100_000;
        driver.apply(Event::Tick).unwrap();
        assert_eq!((&driver.view()["clocks"], &driver.view()["awaited"]), (&json!([55_000, 60_000]), &json!("black")));
    }
    driver.apply(Event::Joined(Role::Host)).unwrap();
    driver.apply(Event::Left(Role::Host)).unwrap();
    driver.now.millis += 2000;
    assert_eq!(driver.game.time_left(driver.now), Some(53_000));
}

#[test]
fn the_computer_pays_only_for_its_search() {
    let mut driver = timed("computer");
    driver.play("a2b3");
    let turn = driver.game.computers_turn().unwrap();
    for (wait, is_on) in [(90_000, true), (3000, false)] {
        driver.now.millis += wait;
        driver.apply(Event::Searching { turn, is_on }).unwrap();
    }
    driver.now.millis += 400;
    driver.play("i6h6");
    assert_eq!(driver.view()["clocks"], json!([61_000, 58_000]));
}

#[test]
fn a_search_that_outlives_its_turn_does_nothing() {
    let mut driver = timed("computer");
    driver.play("a2b3");
    let turn = driver.game.computers_turn().unwrap();
    driver.host(json!({ "type": "undo" }));
    driver.play("a3b3");
    driver.apply(Event::Failed { turn, error: "Too late.".into() }).unwrap();
    assert!(driver.game.computers_turn().is_some_and(|current| current != turn));
}

#[test]
fn a_late_move_is_refused_and_the_flag_falls() {
    let mut driver = timed("hotseat");
    driver.now.millis += 60_000;
    assert_eq!(driver.refusal(json!({ "type": "move", "at": 2, "move": "a2b3" })), "The game is over.");
    driver.apply(Event::Tick).unwrap();
    assert_eq!(driver.view()["result"], json!({ "winner": "white", "reason": "time" }));
    driver.host(json!({ "type": "undo" }));
    assert_eq!(driver.game.time_left(driver.now), Some(60_000));
}
