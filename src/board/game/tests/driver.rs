//! Applies events to a game and stores it, with a clock that only the test moves.

use serde_json::{Value, json};

use crate::{
    board::game::{
        GameState, NewGame, Refusal, Role, Saved, Timestamp, WriteQuery,
        events::{Choice, Event},
        requests::{Envelope, Request},
    },
    rules::Color,
};

pub struct Driver {
    pub game: GameState,
    pub now: Timestamp,
    /// What is on the disk.
    pub stored: Value,
}

impl Driver {
    pub fn new(mut settings: Value) -> Driver {
        settings.as_object_mut().unwrap().entry("start").or_insert("standard".into());
        let now = Timestamp { millis: 0, unix: 0 };
        let game = serde_json::from_value::<NewGame>(settings).unwrap().begin(Color::Black, now).unwrap();
        let mut driver = Driver { stored: json!(game.saved()), game, now };
        driver.all_join();
        driver
    }

    pub fn of(stored: &str) -> Driver {
        let stored = serde_json::from_str(stored).unwrap();
        Driver { game: Saved::read(&stored).unwrap(), now: Timestamp { millis: 0, unix: 0 }, stored }
    }

    pub fn all_join(&mut self) {
        [Role::Host, Role::Guest].into_iter().for_each(|role| self.apply(Event::Joined(role)).unwrap());
    }

    pub(in crate::board::game) fn apply(&mut self, event: Event) -> Result<(), Refusal> {
        let needs_saving = event.needs_saving();
        self.game = self.game.after(event, self.now)?;
        if needs_saving {
            self.stored = json!(self.game.saved());
        }
        Ok(())
    }

    pub fn restart(&mut self) {
        self.game = Saved::read(&serde_json::from_str(&self.stored.to_string()).unwrap()).unwrap();
    }

    pub fn try_as(&mut self, role: Role, message: Value) -> Result<(), Refusal> {
        let Envelope { reference, request: Request::Act(action) } = serde_json::from_value(message).unwrap() else {
            panic!("it is no action")
        };
        self.apply(Event::Act { role, action, reference })
    }

    pub fn host(&mut self, message: Value) {
        self.try_as(Role::Host, message).unwrap();
    }

    pub fn guest(&mut self, message: Value) {
        self.try_as(Role::Guest, message).unwrap();
    }

    pub fn refusal(&mut self, message: Value) -> String {
        self.try_as(Role::Host, message).unwrap_err().0
    }

    /// Plays moves, each by whoever is to move.
    pub fn play(&mut self, moves: &str) {
        for text in moves.split(' ') {
            match self.game.player_of(self.game.turn()) {
                Some(role) => {
                    self.try_as(role, json!({ "type": "move", "at": self.game.head_key(), "move": text })).unwrap()
                }
                None => self.choose(text, 0.5).unwrap(),
            }
        }
    }

    pub fn choose(&mut self, text: &str, points: f32) -> Result<(), Refusal> {
        let (turn, choice) =
            (self.game.computers_turn().unwrap(), Choice { text: text.to_owned(), points: Some(points) });
        self.apply(Event::Chosen { turn, choice })
    }

    pub fn view(&self) -> Value {
        json!(self.game.view(Role::Host, self.now))
    }

    /// The key of the position after these moves.
    pub fn key(&self, moves: &str) -> Value {
        let view = self.view();
        let nodes = view["tree"].as_array().unwrap();
        moves.split(' ').fold(json!(0), |parent, text| {
            nodes.iter().find(|node| node["parent"] == parent && node["played"]["move"] == text).unwrap()["key"].clone()
        })
    }

    pub fn apgn(&self) -> String {
        self.game.write(&WriteQuery { format: "apgn".into(), ..WriteQuery::default() }).unwrap()
    }

    /// The game as APGN, without its tags and on one line.
    pub fn text(&self) -> String {
        self.apgn().split_once("\n\n").unwrap().1.trim().replace('\n', " ")
    }
}
