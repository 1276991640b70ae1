//! `sumito datagen`, and its files.

use sumito::{
    AtMaxPlies, Color, Layout, Rules,
    self_play::{GameReader, SelfPlayGame},
};

use crate::harness::*;

fn datagen(file: &str, flags: &[&str]) -> Finished {
    run(&[&["datagen", "--out", file, "--nodes", "100", "--jobs", "1"], flags].concat(), "")
}

pub fn bytes(file: &str) -> Vec<u8> {
    std::fs::read(file).unwrap()
}

#[test]
fn datagen_continues_a_file_that_was_cut_short() {
    let scratch = Scratch::new();
    let whole = scratch.path("whole.games");
    datagen(&whole, &["--games", "6"]).succeeded();
    let cut = scratch.write("cut.games", &bytes(&whole)[..bytes(&whole).len() / 2]);
    datagen(&cut, &["--games", "6"]).succeeded();
    assert_eq!(bytes(&cut), bytes(&whole));
    datagen(&cut, &["--seed", "2"]).failed_with("begun with seed 1");
}

#[test]
fn shards_hold_the_games_of_the_whole() {
    let scratch = Scratch::new();
    let [whole, first, second] = ["1/1", "1/2", "2/2"].map(|shard| {
        let file = scratch.path(&shard.replace('/', "-"));
        datagen(&file, &["--games", "2", "--shard", shard]).succeeded();
        bytes(&file)
    });
    assert_eq!(whole, [&first, &second[20..]].concat());
}

#[test]
fn games_that_explore_often_leave_the_best_move() {
    let scratch = Scratch::new();
    let share = |name: &str, flags: &[&str]| {
        let file = scratch.path(name);
        datagen(&file, &[&["--games", "60"], flags].concat()).succeeded();
        let (games, _) = games_in(&bytes(&file));
        // A game's first moves may be drawn by the policy in any case.
        let plies: Vec<_> = games.iter().flat_map(|game| game.plies().iter().skip(16)).collect();
        plies.iter().filter(|ply| ply.played != ply.best).count() as f64 / plies.len() as f64
    };
    assert!(share("none", &["--exploring-share", "0"]) < 0.03);
    assert!((0.03..0.15).contains(&share("default", &[])));
    assert!((0.24..0.32).contains(&share("all", &["--exploring-share", "1"])));
}

#[test]
fn other_files_are_refused_and_left_alone() {
    let scratch = Scratch::new();
    let notes = scratch.write("notes.txt", "these are no games of any kind");
    datagen(&notes, &[]).failed_with("not a file of Sumito's self-play games");
    assert_eq!(read(&notes), "these are no games of any kind");
}

pub const GAMES_V1: &[u8] = include_bytes!("../../data/v1.games");

pub fn games_in(bytes: &[u8]) -> (Vec<SelfPlayGame>, Vec<std::ops::Range<u64>>) {
    let mut reader = GameReader::new(bytes).unwrap();
    (reader.by_ref().map(Result::unwrap).collect(), reader.damage().to_vec())
}

#[test]
fn a_damaged_game_costs_only_itself() {
    let ((whole, damage), end) = (games_in(GAMES_V1), GAMES_V1.len() as u64);
    assert!(whole.len() > 3 && damage.is_empty());
    for game in &whole {
        assert!(game.positions().zip(game.plies()).all(|(position, ply)| position.play(ply.played).is_ok()));
    }
    let first_record = 20..53 + 6 * whole[0].plies().len() as u64;
    // Its length, made greater and made impossible; its start; and a ply.
    for (at, flipped) in [(21, 2), (21, 128), (32, 1), (60, 1)] {
        let mut damaged = GAMES_V1.to_vec();
        damaged[at] ^= flipped;
        assert_eq!(games_in(&damaged), (whole[1..].to_vec(), vec![first_record.clone()]));
    }
    let zeros = end..end + 300_000;
    assert_eq!(games_in(&[GAMES_V1, &[0; 300_000]].concat()), (whole.clone(), vec![zeros.clone()]));
    assert_eq!(
        games_in(&[GAMES_V1, &[0; 300_000], &GAMES_V1[20..]].concat()),
        ([&whole[..], &whole].concat(), vec![zeros])
    );
    assert_eq!(games_in(&GAMES_V1[..GAMES_V1.len() - 1]), (whole[..whole.len() - 1].to_vec(), vec![]));
}

#[test]
fn a_tail_of_zeros_is_skipped_with_a_warning() {
    let scratch = Scratch::new();
    let whole = scratch.path("whole.games");
    datagen(&whole, &["--games", "3"]).succeeded();
    let padded = scratch.write("padded.games", [bytes(&whole), vec![0; 4096]].concat());
    let warning = format!("is damaged at byte {}: 4096 bytes are skipped", bytes(&whole).len());
    for finished in [
        run(&["train", &padded, "--out", &scratch.path("net"), "--epochs", "1"], ""),
        datagen(&padded, &["--games", "3"]),
    ] {
        assert!(finished.stderr.contains(&warning), "{}", finished.stderr);
        finished.succeeded();
    }
    assert_eq!(bytes(&padded), bytes(&whole));
}

#[test]
fn continuing_with_other_settings_is_recorded() {
    let scratch = Scratch::new();
    let file = scratch.path("mixed.games");
    for (games, options, warns) in
        [("1", "Contempt=0", false), ("2", "Contempt=0", false), ("3", "EvalFile=classic", true)]
    {
        let finished = datagen(&file, &["--games", games, "--option", options]);
        assert_eq!(finished.stderr.contains("played with other settings"), warns);
        finished.succeeded();
    }
    let history: serde_json::Value = serde_json::from_str(&read(file + ".json")).unwrap();
    let runs: Vec<_> = history["runs"]
        .as_array()
        .unwrap()
        .iter()
        .map(|run| (&run["games_before"], run["network"] == "classic"))
        .collect();
    assert_eq!(runs, [(&0.into(), false), (&2.into(), true)]);
}

#[test]
fn games_vary_in_rules_and_opponents_and_end_by_their_own_rules() {
    let scratch = Scratch::new();
    let file = scratch.path("varied.games");
    datagen(&file, &["--games", "40", "--opponent-share", "0.3"]).succeeded();
    let games = games_in(&bytes(&file)).0;
    let by_lead: Vec<_> = games.iter().filter(|game| game.rules().at_max_plies == AtMaxPlies::Lead).collect();
    assert!((10..=30).contains(&by_lead.len()) && games.iter().any(|game| game.rules() == Rules::default()));
    assert!(by_lead.iter().any(|game| game.rules().max_plies != by_lead[0].rules().max_plies));
    for game in by_lead {
        let (plies, limit) = (game.plies().len(), game.rules().max_plies as usize);
        assert!(if game.winner().is_none() { plies == limit } else { plies <= limit });
    }
    for opponent in [None, Some(Color::Black), Some(Color::White)] {
        assert!(games.iter().any(|game| game.opponent() == opponent));
    }
    let lost_by_classic = |game: &&SelfPlayGame| game.opponent().is_some_and(|side| game.winner() == Some(!side));
    assert!(2 * games.iter().filter(lost_by_classic).count() > games.iter().filter_map(|game| game.opponent()).count());
}

#[test]
fn rules_that_are_given_hold_for_every_game() {
    let scratch = Scratch::new();
    let file = scratch.path("fixed.games");
    let flags = ["--games", "4", "--option", "maxplies=9", "--option", "NoMoves=draw"];
    datagen(&file, &[&flags[..], &["--lead-share", "1"]].concat()).failed_with("--option MaxPlies fixes them");
    datagen(&file, &flags).succeeded();
    let rules: Vec<_> = games_in(&bytes(&file)).0.iter().map(|game| game.rules()).collect();
    assert_eq!(rules.iter().filter(|rules| rules.max_plies == 9 && rules.no_moves == sumito::NoMoves::Draw).count(), 4);
}

#[test]
fn games_start_from_the_layout_or_the_book_that_is_named() {
    let scratch = Scratch::new();
    let german = Layout::named("german-daisy").unwrap().position();
    let book = scratch.write("book.txt", format!("{german}\n"));
    let starts = |name: &str, flags: &[&str]| -> Vec<_> {
        datagen(&scratch.path(name), &[&["--games", "12", "--option", "MaxPlies=2"], flags].concat()).succeeded();
        games_in(&bytes(&scratch.path(name))).0.iter().map(|game| game.positions().next().unwrap()).collect()
    };
    assert_eq!(starts("book", &["--book", &book]), [german; 12]);
    let from_flag = starts("flag", &["--layout", "german-daisy"]);
    assert!(from_flag.contains(&german) && !from_flag.contains(&Layout::BELGIAN_DAISY.position()));
    assert_eq!(starts("option", &["--option", "Layout=german-daisy"]), from_flag);

    let ignored = datagen(&scratch.path("level"), &["--games", "0", "--option", "level=3"]);
    assert!(ignored.stderr.contains("Level has no effect on self-play"), "{}", ignored.stderr);
}

#[test]
fn a_file_of_version_1_has_the_default_rules_and_can_be_continued() {
    let scratch = Scratch::new();
    let (old, file) = (games_in(GAMES_V1).0, scratch.write("v1.games", GAMES_V1));
    assert!(old.iter().all(|game| game.rules() == Rules::default() && game.opponent().is_none()));
    let history = r#"{"version": 1, "runs": [{"games_before": 0, "engine": "Sumito 0.1.0", "network": "classic",
        "nodes": 100, "options": []}]}"#;
    let history = scratch.write("v1.games.json", history);
    let (seed, count) =
        (GameReader::new(GAMES_V1).unwrap().seed(), old.iter().map(|game| game.number()).max().unwrap() + 2);
    datagen(&file, &["--seed", &seed.to_string(), "--games", &count.to_string(), "--lead-share", "1"]).succeeded();
    let (games, damage) = games_in(&bytes(&file));
    assert!(games.starts_with(&old) && damage.is_empty() && bytes(&file)[8] == 2);
    assert_eq!(games.last().unwrap().rules().at_max_plies, AtMaxPlies::Lead);
    let history: serde_json::Value = serde_json::from_str(&read(history)).unwrap();
    assert_eq!(
        (&history["runs"][0]["engine"], &history["runs"][1]["lead_share"]),
        (&"Sumito 0.1.0".into(), &1.0.into())
    );
}
