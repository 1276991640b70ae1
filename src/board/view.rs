//! A game as one connection may see it.

use serde_json::{Value, json};

use super::{
    oracle::Side,
    room::{Room, State},
    table::{Mode, Role},
};

pub(super) fn game(room: &Room, state: &State, role: Role) -> Value {
    let table = &state.table;
    let players = Side::BOTH.map(|side| {
        let player = table.player_of(side);
        json!({
            "name": table.names[side as usize],
            "mine": player == Some(role),
            "present": player.is_none_or(|player| state.present[player as usize] > 0),
        })
    });
    let invitation = (role == Role::Host && table.mode == Mode::Remote).then_some(&table.guest_token);
    json!({
        "type": "game",
        "role": role,
        "mode": table.mode,
        "players": players,
        "watchers": state.present[Role::Watcher as usize],
        "start": state.start.to_string(),
        "history": state.history,
        "now": state.now,
        "ending": table.ending,
        "clocks": state.clocks(),
        "clock_running": state.is_clock_running(),
        "thinking": state.thinking.is_some(),
        "paused": table.paused,
        "can_redo": !table.undone.is_empty(),
        "side_line": table.main_line.is_some(),
        "takeback": table.takeback,
        "help": table.allows_help(),
        "chat": table.chat,
        "colors": state.colors,
        "trouble": state.trouble.as_ref().map(ToString::to_string),
        "invitation": invitation,
        "outside_origin": room.server.guard.outside_origin().filter(|_| role == Role::Host),
    })
}
