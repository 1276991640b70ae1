//! The game logic for the static site, which has no server. Each call is a line of JSON, which a file's bytes may
//! follow. `web/site` makes the calls, and carries out the room's effects.

use serde::Deserialize;
use serde_json::{Value, json};

use super::game::{
    self, GameFile, GameSummary, Input, LineQuery, NewGame, ReadQuery, Refusal, Reply, Role, Room, Saved, Timestamp,
    WriteQuery,
};
use crate::rules::Color;

#[derive(Deserialize)]
struct TimedCall {
    now: Timestamp,
    #[serde(flatten)]
    call: Call,
}

/// Each `game` is as the browser's database has it.
#[derive(Deserialize)]
#[serde(tag = "call", rename_all = "snake_case")]
enum Call {
    Layouts,
    Steps { query: LineQuery },
    Begin { settings: NewGame, toss: Color },
    Summary { id: String, game: Value },
    Write { game: Option<Value>, query: WriteQuery },
    // These are about the one file that is held.
    Read { query: ReadQuery },
    Entries,
    Openings { fen: String },
    // These are about the one game that is open.
    Open { game: Value, draft: bool },
    Handle { input: Input },
    View,
}

/// What one page has open.
#[derive(Default)]
pub struct Local {
    room: Option<Room>,
    file: Option<GameFile>,
}

impl Local {
    /// Returns the JSON of `Ok` with the call's result, or of `Err` with a message for the user.
    pub fn answer(&mut self, input: &[u8]) -> String {
        let (line, attachment) = input.split_at(input.iter().position(|&byte| byte == b'\n').map_or(0, |end| end + 1));
        let call = serde_json::from_slice(line).map_err(|error| format!("The request is wrong: {error}").into());
        json!(call.and_then(|call| self.run(call, attachment))).to_string()
    }

    fn run(&mut self, TimedCall { now, call }: TimedCall, attachment: &[u8]) -> Result<Value, Refusal> {
        let (room, file) = (self.room.as_mut().ok_or("No game is open."), self.file.as_ref().ok_or("No file is open."));
        Ok(match call {
            Call::Layouts => json!(game::layouts()),
            Call::Steps { query } => json!(query.steps()?),
            Call::Begin { settings, toss } => {
                let game = settings.begin(toss, now)?;
                json!({ "game": game.saved(), "draft": game.is_draft() })
            }
            Call::Summary { id, game } => json!(match Saved::read(&game) {
                Ok(game) => game.summary(&id, ""),
                Err(Refusal(damaged)) => GameSummary::Damaged { id, damaged, file: "in this browser".to_owned() },
            }),
            Call::Write { game, query } => json!(Saved::read(&game.ok_or("There is no such game.")?)?.write(&query)?),
            Call::Read { query } => json!(self.file.insert(GameFile::read(attachment, &query)?).entries),
            Call::Entries => json!(file?.entries),
            Call::Openings { fen } => json!(file?.openings(&fen)?),
            Call::Open { game, draft } => {
                let mut game = Saved::read(&game)?;
                game.set_draft(draft);
                self.room = Some(Room::new(game));
                Value::Null
            }
            Call::Handle { input } => json!(room?.handle(input, now)),
            Call::View => json!(Reply::Game(room?.game().view(Role::Host, now).into())),
        })
    }
}
