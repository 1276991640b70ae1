//! The effects that a room returns, under a host whose engines, disk and clock the test plays.

use std::collections::VecDeque;

use serde_json::{Value, json};

use super::driver::Driver;
use crate::board::game::{Role, Room, Timestamp};

struct Host {
    room: Room,
    now: Timestamp,
    save_error: Option<&'static str>,
    /// Each search that has been asked for and has not ended, with its commands.
    searches: VecDeque<(Value, String)>,
    timer: Value,
}

impl Host {
    fn new(settings: Value) -> Host {
        let Driver { game, now, .. } = Driver::new(settings);
        let mut host = Host { room: Room::new(game), now, save_error: None, searches: [].into(), timer: Value::Null };
        host.handle(json!({ "type": "join", "client": 1, "role": "host" }));
        host
    }

    /// Returns the types of the effects, or for a reply its own type.
    fn handle(&mut self, input: Value) -> String {
        let mut types = Vec::new();
        for effect in self.room.handle(serde_json::from_value(input).unwrap(), self.now).iter().map(|it| json!(it)) {
            let name = effect["reply"]["type"].as_str().or(effect["type"].as_str()).unwrap();
            types.push(name.to_owned());
            match name {
                "save" => types.push(self.handle(json!({ "type": "saved", "error": self.save_error }))),
                "search" => self.searches.push_back((effect["search"].clone(), effect["request"].to_string())),
                "set_timer" => self.timer = effect["millis"].clone(),
                _ => {}
            }
        }
        types.join(" ").trim().to_owned()
    }

    fn request(&mut self, request: Value) -> String {
        self.handle(json!({ "type": "request", "client": 1, "request": request, "unused_id": "next" }))
    }

    /// Ends the oldest search with a best line, or with the engine's failure.
    fn end_search(&mut self, result: Result<(f32, &str), &str>) -> String {
        let search = self.searches.pop_front().unwrap().0;
        self.handle(json!({ "type": "search_started", "search": search }));
        if let Ok((points, pv)) = result {
            for line in [format!("info depth 5 score cp 0 points {points} pv {pv}"), format!("bestmove {}", &pv[..4])] {
                self.handle(json!({ "type": "search_output", "search": search, "line": line }));
            }
        }
        self.handle(json!({ "type": "search_ended", "search": search, "error": result.err() }))
    }

    fn wait_for_timer(&mut self) -> String {
        self.now.millis += self.timer.take().as_u64().unwrap();
        self.handle(json!({ "type": "timer" }))
    }

    fn view(&self) -> Value {
        json!(self.room.game().view(Role::Host, self.now))
    }
}

fn play(at: u32, text: &str) -> Value {
    json!({ "type": "move", "at": at, "move": text, "ref": text })
}

#[test]
fn a_change_is_shown_and_confirmed_only_once_it_is_saved() {
    let mut host = Host::new(json!({ "mode": "hotseat" }));
    host.save_error = Some("The disk is full.");
    assert_eq!((host.request(play(0, "a1b2")), &host.view()["end"]), ("save error".into(), &json!(0)));
    host.save_error = None;
    assert_eq!((host.request(play(0, "a1b2")), &host.view()["end"]), ("save show done".into(), &json!(1)));
}

#[test]
fn a_running_clock_is_saved_each_second_and_shown_when_its_flag_falls() {
    let mut host = Host::new(json!({ "mode": "hotseat", "clock": { "base": 1500, "increment": 0 } }));
    host.request(play(0, "a1b2"));
    host.request(play(1, "i5h5"));
    assert_eq!([host.wait_for_timer(), host.wait_for_timer()], ["save set_timer", "save show"]);
    assert_eq!((host.now.millis, &host.view()["result"]["reason"]), (1500, &json!("time")));
}

#[test]
fn the_computers_reply_waits_a_moment_and_an_undo_cancels_it() {
    let mut host = Host::new(json!({ "mode": "computer" }));
    host.request(play(0, "a1b2"));
    assert_eq!(host.request(json!({ "type": "undo" })), "save show stop_search");
    assert_eq!(host.request(play(0, "a2b3")), "save show done");
    assert_eq!(host.end_search(Ok((0.5, "i6h6"))), "search");
    host.end_search(Ok((0.5, "i5h5")));
    assert_eq!((host.wait_for_timer(), host.now.millis), ("save show".into(), 450));
    assert_eq!(host.view()["tree"][3]["played"]["move"], "i5h5");
}

#[test]
fn a_search_is_tried_three_times_and_then_its_failure_is_shown() {
    let mut host = Host::new(json!({ "mode": "computer", "side": "white" }));
    (0..3).for_each(|_| drop(host.end_search(Err("The engine crashed."))));
    assert_eq!((host.searches.len(), &host.view()["engine_error"]), (0, &json!("The engine crashed.")));
    assert_eq!(host.request(json!({ "type": "move_now" })), "save show search");
}

#[test]
fn reviving_a_game_between_two_people_stops_the_engines_help() {
    let mut host = Host::new(json!({ "mode": "hotseat" }));
    host.request(json!({ "type": "resign" }));
    assert_eq!(host.request(json!({ "type": "hint", "id": 1, "at": 0 })), "search");
    assert_eq!(host.request(json!({ "type": "undo" })), "save show stop_search");
    assert_eq!(host.end_search(Ok((0.5, "a1b2"))), "");
}

#[test]
fn a_review_looks_twice_at_each_move_and_marks_what_was_given_away() {
    let mut host = Host::new(json!({ "mode": "analysis", "start": "[Variant \"standard\"]\n1. a1b2 i5h5 0-1" }));
    host.request(json!({ "type": "review" }));
    let mut effects = Vec::new();
    while let Some((_, commands)) = host.searches.front() {
        effects.push(host.end_search(Ok(match commands {
            _ if commands.contains("depth 5 searchmoves i5h5") => (0.1, "i5h5"),
            _ if commands.contains("moves a1b2") => (0.5, "i6h6 a2b3"),
            _ => (0.5, "a1b2"),
        })));
    }
    assert_eq!((effects.len(), effects[5].as_str()), (6, "save show"));
    let review = &host.view()["review"];
    assert_eq!((&review["done"], &review["judged"][1]["mark"]), (&json!(2), &json!("blunder")));
    assert_eq!((&review["sides"][0]["accuracy"], &review["sides"][1]["blunders"]), (&json!(100.0), &json!(1)));
    let stored = Driver::of(&json!(host.room.game().saved()).to_string());
    assert_eq!(stored.text(), "1. a1b2 i5h5?? (1... i6h6 2. a2b3) 0-1");
}

#[test]
fn a_review_counts_a_book_move_for_neither_player() {
    let start = "[Variant \"standard\"]\n1. a1b2 {book} i5h5 0-1";
    let mut host = Host::new(json!({ "mode": "analysis", "start": start }));
    host.request(json!({ "type": "review" }));
    while let Some((_, commands)) = host.searches.front() {
        let best = if commands.contains("moves a1b2") { "i5h5" } else { "a1b2" };
        host.end_search(Ok((0.5, best)));
    }
    let sides = &host.view()["review"]["sides"];
    assert_eq!((&sides[0]["accuracy"], &sides[1]["accuracy"]), (&json!(null), &json!(100.0)));
}
