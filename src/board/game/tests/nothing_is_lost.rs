//! Random actions by everybody, with restarts between them, against a plain model of all that has been played and said.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use serde_json::{Value, json};

use super::driver::Driver;
use crate::{
    board::game::{
        Mode, Role,
        events::Event,
        moves::{nodes_of, text_of},
        study::comment_of,
    },
    notation::{NodeId, Tree, files::Record},
    rules::testing::seeded,
};

type Line = Vec<String>;

fn line_to(tree: &Tree, node: NodeId) -> Line {
    tree.game_to(node).moves().iter().map(|&played| text_of(played)).collect()
}

/// Every line of a tree, with the comment at its end.
fn contents(tree: &Tree) -> BTreeMap<Line, String> {
    let mut lines = BTreeMap::<Line, String>::new();
    nodes_of(tree).for_each(|node| *lines.entry(line_to(tree, node)).or_default() += &comment_of(tree.notes(node)));
    lines
}

#[derive(Default)]
struct Model {
    lines: BTreeMap<Line, String>,
    remarks: Vec<String>,
    /// The kinds of action that were not refused.
    succeeded: BTreeSet<String>,
}

/// Sends one action, and notes in the model what it must have done if it was not refused.
fn act(driver: &mut Driver, model: &mut Model, [kind, place, choice]: [usize; 3]) {
    let (game, tree) = (&driver.game, &driver.game.moves.tree);
    let nodes: Vec<_> = nodes_of(tree).collect();
    let node = if kind < 10 { game.head } else { nodes[place % nodes.len()] };
    let (at, line, legal) = (game.moves.key(node), line_to(tree, node), tree.position(node).legal_moves());
    // Few moves are tried, so that lines often meet those that are there.
    let text = legal.get(choice % 3).map_or_else(String::new, |&legal| text_of(legal));
    let (offered, words) = (["takeback", "draw", "rematch"][choice % 3], format!("words {choice}"));
    let message = match kind {
        0..10 => json!({ "type": "move", "at": at, "move": text }),
        10..14 => json!({ "type": "explore", "at": at, "moves": [text] }),
        14 | 15 => json!({ "type": "undo" }),
        16 => json!({ "type": "promote", "at": at }),
        17 => json!({ "type": "delete", "at": at }),
        18 => json!({ "type": "comment", "at": at, "text": words }),
        19 => json!({ "type": "chat", "text": words }),
        20 => json!({ "type": "offer", "kind": offered }),
        21 | 22 => {
            json!({ "type": "answer", "kind": game.meta.offer.map_or(json!(offered), |open| json!(open.kind)), "accept": place % 4 > 0 })
        }
        23 => json!({ "type": "pause", "paused": place % 4 == 0 }),
        _ => json!({ "type": (["redo", "redo", "resign", "withdraw", "move_now"][choice % 5]) }),
    };
    let name = message["type"].as_str().unwrap().to_owned();
    let role = if game.mode() == Mode::Remote && place % 2 == 1 { Role::Guest } else { Role::Host };
    let is_computers = name == "move" && game.computers_turn().is_some();
    let before = (game.result(), line_to(tree, game.end()));
    if (if is_computers { driver.choose(&text, 0.3) } else { driver.try_as(role, message) }).is_err() {
        return;
    }
    let is_too_late = driver.game.meta.clocks.is_some_and(|clocks| clocks.contains(&0));
    match name.as_str() {
        "move" if is_too_late => {}
        "move" | "explore" => drop(model.lines.entry([line, vec![text]].concat()).or_default()),
        "delete" => model.lines.retain(|other, _| !other.starts_with(&line)),
        "comment" => drop(model.lines.insert(line, words)),
        "chat" => model.remarks.push(words),
        _ => {}
    }
    if before.0.is_some() && ["explore", "comment", "chat"].contains(&name.as_str()) {
        assert_eq!((driver.game.result(), line_to(&driver.game.moves.tree, driver.game.end())), before);
    }
    model.succeeded.insert(name);
}

/// What is shown of a game, but for what depends on who is there.
fn lasting(driver: &Driver) -> Vec<Value> {
    let view = driver.view();
    ["tree", "end", "result", "can_undo", "can_redo", "offer", "chat", "paused"].map(|key| view[key].clone()).into()
}

fn run(mode: &str, is_timed: bool, steps: &[[usize; 3]]) -> Model {
    let clock = is_timed.then(|| json!({ "base": 20_000, "increment": 500 }));
    let start = "[Variant \"standard\"]\n1. a1b2 {Usual} (1. a2b3) i5h5 0-1";
    let mut driver = Driver::new(json!({ "mode": mode, "start": start, "clock": clock }));
    let mut model = Model { lines: contents(&driver.game.moves.tree), ..Model::default() };
    for &step @ [kind, wait, _] in steps {
        match kind {
            28 | 29 => {
                let before = lasting(&driver);
                driver.restart();
                assert_eq!(lasting(&driver), before);
                driver.all_join();
            }
            30 => {
                driver.now.millis += wait as u64 % 30_000;
                driver.apply(Event::Tick).unwrap();
            }
            _ => act(&mut driver, &mut model, step),
        }
        assert_eq!(contents(&driver.game.moves.tree), model.lines);
        assert!(driver.game.meta.chat.iter().map(|remark| &remark.text).eq(&model.remarks));
    }
    // A file cannot hold variations of a game that has no move.
    if driver.game.end() != NodeId::ROOT {
        assert_eq!(contents(&driver.apgn().parse::<Record>().unwrap().tree), model.lines);
    }
    model
}

const MODES: [&str; 5] = ["computer", "hotseat", "remote", "engines", "analysis"];

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn no_move_variation_or_remark_is_lost(
        mode in proptest::sample::select(&MODES[..]),
        is_timed: bool,
        steps in proptest::collection::vec([0..31_usize, 0..100_000_usize, 0..600_usize], 0..120),
    ) {
        run(mode, is_timed, &steps);
    }
}

#[test]
fn the_random_actions_are_not_all_refused() {
    use rand::{Rng, SeedableRng};
    let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(61);
    let steps: Vec<_> = (0..600).map(|_| [31, 100_000, 600].map(|bound| rng.random_range(0..bound))).collect();
    let succeeded: BTreeSet<_> =
        ["remote", "hotseat", "analysis"].iter().flat_map(|mode| run(mode, false, &steps).succeeded).collect();
    for kind in ["move", "explore", "undo", "redo", "promote", "delete", "comment", "chat", "offer", "answer", "resign"]
    {
        assert!(succeeded.contains(kind), "{kind}");
    }
}
