//! The game logic for a page that has no server. Each call is a line of JSON, which a file's bytes may follow.
//! `web/site` keeps the games, runs the engines and the timers, and makes the calls.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::game::{
    self, Envelope, Errand, Event, GameFile, Inquiry, Listed, NewGame, Now, ReadQuery, Refusal, Reply, Response, Role,
    Saved, Sitting, WriteQuery,
};
use crate::rules::Color;

#[derive(Deserialize)]
struct TimedCall {
    now: Now,
    #[serde(flatten)]
    call: Call,
}

/// A `game` is as it was stored, and is missing if there is none.
#[derive(Deserialize)]
#[serde(tag = "call", rename_all = "snake_case")]
enum Call {
    Layouts,
    Begin { settings: NewGame, toss: Color },
    Listed { id: String, game: Value },
    Write { game: Option<Value>, query: WriteQuery },
    // These are about the one file that is held.
    Read { query: ReadQuery },
    Entries,
    Openings { fen: String },
    // These are about the one game that is open. `rematch` is an id for one, should it be agreed.
    Open { game: Value, draft: bool },
    Request { request: Envelope, rematch: String },
    Apply { event: Event },
    Wants,
    View,
    // These give an inquiry's number, which the next three take.
    Think,
    Review,
    Errand { inquiry: u32 },
    Hear { inquiry: u32, line: String },
    Forget { inquiry: u32 },
}

/// An inquiry of any kind, whose answers are JSON.
trait AnyInquiry {
    fn errand(&mut self) -> Option<Errand>;
    fn answer(&mut self, line: &str) -> Value;
}

impl<I: Inquiry<Answer: Serialize>> AnyInquiry for I {
    fn errand(&mut self) -> Option<Errand> {
        self.next_errand()
    }

    fn answer(&mut self, line: &str) -> Value {
        json!(self.hear(line))
    }
}

/// What one page has open.
#[derive(Default)]
pub struct Local {
    game: Option<Sitting>,
    file: Option<GameFile>,
    inquiries: HashMap<u32, Box<dyn AnyInquiry>>,
    last_inquiry: u32,
}

fn stored(game: &Sitting) -> Value {
    json!({ "game": game.saved(), "draft": game.is_draft() })
}

impl Local {
    /// The JSON of `Ok` with the result, or of `Err` with words for the user.
    pub fn answer(&mut self, input: &[u8]) -> String {
        let (line, attachment) = input.split_at(input.iter().position(|&byte| byte == b'\n').map_or(0, |end| end + 1));
        let call = serde_json::from_slice(line).map_err(|error| format!("The request is wrong: {error}").into());
        json!(call.and_then(|call| self.run(call, attachment))).to_string()
    }

    fn run(&mut self, TimedCall { now, call }: TimedCall, attachment: &[u8]) -> Result<Value, Refusal> {
        Ok(match call {
            Call::Layouts => json!(game::layouts()),
            Call::Begin { settings, toss } => stored(&settings.begin(toss, now)?),
            Call::Listed { id, game } => json!(match Saved::read(&game) {
                Ok(game) => game.listed(&id, ""),
                Err(Refusal(damaged)) => Listed::Damaged { id, damaged, file: "in this browser".to_owned() },
            }),
            Call::Write { game, query } => json!(Saved::read(&game.ok_or("There is no such game.")?)?.write(&query)?),
            Call::Read { query } => json!(self.file.insert(GameFile::read(attachment, &query)?).entries),
            Call::Entries => json!(self.file()?.entries),
            Call::Openings { fen } => json!(self.file()?.openings(&fen)?),
            Call::Open { game, draft } => {
                let game = self.game.insert(Saved::read(&game)?);
                if draft {
                    game.mark_as_draft();
                }
                self.apply(Event::Arrived(Role::Host), "", now)?
            }
            Call::Request { request, rematch } => self.request(request, &rematch, now)?,
            Call::Apply { event } => self.apply(event, "", now)?,
            Call::Wants => {
                let game = self.game()?;
                json!({
                    "turn": game.computers_turn(), "is_hurried": game.is_hurried(), "is_reviewing": game.is_reviewing(),
                    "time_left": game.time_left(now), "help": game.allows_help(), "plies": game.ply(),
                })
            }
            Call::View => json!(Reply::Game(self.game()?.view(Role::Host, now).into())),
            Call::Think => json!(self.hold(self.game()?.computers_search(now))),
            Call::Review => match self.game()?.next_to_review() {
                Some((at, judging)) => json!({ "at": at, "inquiry": self.hold(judging) }),
                None => Value::Null,
            },
            Call::Errand { inquiry } => json!(self.inquiries.get_mut(&inquiry).and_then(|held| held.errand())),
            Call::Hear { inquiry, line } => json!(self.inquiries.get_mut(&inquiry).map(|held| held.answer(&line))),
            Call::Forget { inquiry } => json!(self.inquiries.remove(&inquiry).is_some()),
        })
    }

    fn game(&self) -> Result<&Sitting, Refusal> {
        self.game.as_ref().ok_or_else(|| "No game is open.".into())
    }

    fn file(&self) -> Result<&GameFile, Refusal> {
        self.file.as_ref().ok_or_else(|| "No file is open.".into())
    }

    fn hold(&mut self, inquiry: impl AnyInquiry + 'static) -> u32 {
        self.last_inquiry += 1;
        self.inquiries.insert(self.last_inquiry, Box::new(inquiry));
        self.last_inquiry
    }

    fn request(&mut self, request: Envelope, rematch: &str, now: Now) -> Result<Value, Refusal> {
        Ok(match self.game()?.respond(Role::Host, request)? {
            Response::Reply(reply) => json!({ "reply": reply }),
            Response::Apply(event) => json!({ "changed": self.apply(event, rematch, now)? }),
            Response::Ask(question) => {
                json!({ "question": { "id": question.id, "is_long": question.is_long(), "inquiry": self.hold(question) } })
            }
            Response::StopAnalysis => json!({ "stop": true }),
            Response::Nothing => json!({}),
        })
    }

    /// Returns what is to be stored.
    fn apply(&mut self, event: Event, rematch: &str, now: Now) -> Result<Value, Refusal> {
        let needs_saving = event.needs_saving();
        let game = self.game.insert(self.game()?.after(event, now)?);
        let rematch = game.begin_rematch(rematch, now);
        Ok(json!({ "stored": needs_saving.then(|| stored(game)), "rematch": rematch.as_ref().map(stored) }))
    }
}
