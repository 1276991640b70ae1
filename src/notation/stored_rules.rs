//! The rules under the keys that a match's plan and a book's header have for them.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::rules::{AtMaxPlies, NoMoves, Repetition, Rules};

#[derive(Serialize, Deserialize)]
struct Stored {
    max_plies: u32,
    lead_wins_at_max_plies: bool,
    draw_without_moves: bool,
    #[serde(default)]
    ignore_repetition: bool,
}

pub fn serialize<S: Serializer>(rules: &Rules, serializer: S) -> Result<S::Ok, S::Error> {
    let stored = Stored {
        max_plies: rules.max_plies,
        lead_wins_at_max_plies: rules.at_max_plies == AtMaxPlies::Lead,
        draw_without_moves: rules.no_moves == NoMoves::Draw,
        ignore_repetition: rules.repetition == Repetition::None,
    };
    stored.serialize(serializer)
}

pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Rules, D::Error> {
    Stored::deserialize(deserializer).map(|stored| Rules {
        max_plies: stored.max_plies,
        at_max_plies: if stored.lead_wins_at_max_plies { AtMaxPlies::Lead } else { AtMaxPlies::Draw },
        no_moves: if stored.draw_without_moves { NoMoves::Draw } else { NoMoves::Loss },
        repetition: if stored.ignore_repetition { Repetition::None } else { Repetition::Draw },
    })
}
