//! What programs written against a release rely on. Lines may be added here, and never changed or removed.

use std::{fmt::Display, time::Duration};

use serde_json::Value;
use sumito::*;

use crate::harness::*;

const NETWORK_V1: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/network-v1.nnue");

#[test]
fn a_version_1_network_keeps_its_evaluations() {
    let mut engine = Engine::new();
    engine.set_option("EvalFile", NETWORK_V1).unwrap();
    for (position, centi_marbles) in [
        ("belgian-daisy", 58),
        ("standard", -12),
        ("alien", 10),
        ("2S2/4S1/1sSS3/3ss3/2sSSS3/1ssSS3/sssSss1/1S1ssS/5 1 2 b 10 35", -48),
        ("5/2S3/2S4/2Ss1s2/5s3/2s1ss2/2sSs2/2sSS1/1SSS1 5 5 b 0 60", -349),
        ("3s1/6/2S1s2/1SS1ss2/3Sssss1/SSSSsss1/2SSS2/1S4/S4 3 1 w 0 90", -79),
    ] {
        assert_eq!(engine.evaluate(&position.parse().unwrap()), centi_marbles, "{position}");
    }
}

#[test]
fn the_options_keep_their_types_defaults_and_values() {
    let layouts = "standard var belgian-daisy var german-daisy var dutch-daisy var swiss-daisy var alien var the-wall \
                   var checkerboard var duel var star var domination var infiltration var face-to-face var fujiyama \
                   var crown var pyramid var snakes var snakes-variation";
    let handshake = replies("uci");
    for option in [
        "Hash type spin default 64 min 1 max 131072",
        "Threads type spin default 1 min 1 max 256",
        "MultiPV type spin default 1 min 1 max 867",
        &format!("Layout type combo default standard var {layouts}"),
        "Notation type combo default abapro var abapro var nacre var playstrategy",
        "Level type spin default 10 min 1 max 10",
        "Seed type spin default 0 min 0 max 2147483647",
        "Contempt type spin default 0 min -1000 max 1000",
        "Move Overhead type spin default 10 min 0 max 60000",
        "Ponder type check default false",
        "UCI_ShowWDL type check default false",
        "EvalFile type string default <built-in>",
        "NoMoves type combo default loss var loss var draw",
        "MaxPlies type spin default 1000 min 0 max 1000000",
        "AtMaxPlies type combo default draw var draw var lead",
        "Clear Hash type button",
    ] {
        let released = format!("option name {option}");
        let is_kept = |line: &String| *line == released || line.starts_with(&format!("{released} var "));
        assert!(handshake.iter().any(is_kept), "{option}");
    }
}

#[test]
fn the_subcommands_keep_their_flags() {
    let (input, limits) = ("--from --position --side", "--depth --nodes --movetime");
    for (subcommand, flags) in [
        ("bench", "--help".to_owned()),
        ("perft", "--position --threads --divide".to_owned()),
        ("moves", format!("--position {limits} --json --option")),
        (
            "match",
            format!(
                "--engine --out --resume --games --gauntlet --concurrency --sprt --shard --tc {limits} --margin --timeout \
                 --book --layout --seed --max-plies --at-max-plies --no-moves --resign --draw --draw-after"
            ),
        ),
        ("report", "--json --out".to_owned()),
        ("convert", format!("{input} --to --notation --every-ply -o --out --output")),
        ("analyze", format!("{input} {limits} --multipv --last --shard -j --jobs --option -o --out --output")),
        ("analyse", "--multipv".to_owned()),
        ("annotate", format!("{input} --svg {limits} -j --jobs --option -o --out --output")),
        ("solve", "--position --moves -j --jobs --option".to_owned()),
        ("diagram", "--position --move -o --out --output".to_owned()),
        ("datagen", "--out --games --nodes --seed --shard -j --jobs --option".to_owned()),
        ("train", "--out --from --epochs --batch --rate --weight-decay --lambda --policy-weight --seed -j".to_owned()),
        #[cfg(feature = "board")]
        ("board", "--port --listen --allow-host --engine --data".to_owned()),
    ] {
        let help = run(&[subcommand, "--help"], "").succeeded();
        let words: Vec<_> = help.split(|symbol: char| symbol.is_whitespace() || ",[]".contains(symbol)).collect();
        for flag in flags.split_whitespace() {
            assert!(words.contains(&flag), "{subcommand} {flag}");
        }
    }
    let read_as = |format| run(&["convert", "-", "--from", format, "--to", "fen"], "").stderr;
    for format in ["apgn", "pgn", "playstrategy", "playstrategy-2025", "moves", "fen", "cells", "bcit", "abalone95"] {
        assert!(!read_as(format).contains("invalid value"), "{format}");
    }
    assert!(read_as("unheard-of").contains("invalid value"));
    for format in ["fen", "apgn", "abalone95", "bcit", "bcit-board", "cells"] {
        assert!(!run(&["convert", "-", "--to", format], "standard").succeeded().is_empty(), "{format}");
    }
    run(&["solve", "--position", WIN_IN_ONE, "--threads", "1"], "").succeeded();
}

/// Keys of nested objects and arrays are parted by slashes.
fn assert_has_keys(json: &Value, keys: &str) {
    for key in keys.split_whitespace() {
        assert!(json.pointer(&format!("/{key}")).is_some(), "no {key} in {json}");
    }
}

#[test]
fn the_json_keeps_its_keys() {
    let listed = json_lines(&run(&["moves", "--json"], "").succeeded());
    assert_has_keys(&listed[0], "move marbles/0 direction kind pushed ejected score/cp fen action");

    let flags = ["analyze", "-", "--depth", "1", "--multipv", "2", "--option", "UCI_ShowWDL=true"];
    let of_game = json_lines(&run(&flags, "[Variant \"standard\"]\n1. a1b2 *").succeeded());
    assert_has_keys(&of_game[0], "line ply fen bestmove score/cp wdl/2 depth pv/0 nodes played");
    assert_has_keys(&of_game[0], "lines/1/score/cp lines/1/wdl/2 lines/1/depth lines/1/pv/0");
    let odd = json_lines(&run(&flags, "5/6/7/8/1ss4SS/8/7/6/5 6 0 w 0 1\n5/6/7/8/1ss4SS/8/7/6/5 x").stdout);
    assert_has_keys(&odd[0], "line fen bestmove score/mate result reason");
    assert_has_keys(&odd[1], "line error");

    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/match-v1");
    assert_has_keys(
        &serde_json::from_str(&run(&["report", folder, "--json"], "").succeeded()).unwrap(),
        "version games elo elo_interval/1 pentanomial/4 duplicates sprt/elo0 sprt/elo1 sprt/llr sprt/bounds/1 sprt/state \
         engines/1/name engines/1/wins engines/1/draws engines/1/losses engines/1/forfeits engines/1/rating \
         pairings/0/engines/1 pairings/0/wins pairings/0/draws pairings/0/losses pairings/0/elo \
         pairings/0/elo_interval/1 pairings/0/pentanomial/4",
    );
}

/// The compiler makes most of these checks.
#[test]
fn the_rust_api_keeps_its_names_and_signatures() -> Result<(), Box<dyn std::error::Error>> {
    fn is_value<T: Copy + Eq + std::fmt::Debug + Send + Sync>(_: T) {}
    fn is_key<T: Copy + Eq + std::hash::Hash + std::fmt::Debug + Send + Sync>(_: T) {}
    fn is_data<T: Clone + Eq + std::fmt::Debug + Send + Sync>(_: &T) {}
    fn message<E: std::error::Error + Clone + Eq + Send + Sync + 'static>(error: E) -> String {
        error.to_string()
    }
    fn texts(items: impl IntoIterator<Item = impl Display>) -> String {
        items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(" ")
    }

    use Direction::*;
    let (directions, colors): ([Direction; 6], [Color; 2]) = (Direction::ALL, Color::ALL);
    assert_eq!(directions, [East, NorthEast, NorthWest, West, SouthWest, SouthEast]);
    assert_eq!((texts(directions), texts(colors)), ("E NE NW W SW SE".to_owned(), "Black White".to_owned()));
    let kinds = [MoveKind::Single, MoveKind::Inline, MoveKind::Broadside, MoveKind::Push, MoveKind::Eject];
    assert_eq!(texts(kinds), "single inline broadside push eject");
    let reasons = [Reason::Ejections, Reason::NoMoves, Reason::Repetition, Reason::MaxPlies];
    assert_eq!(texts(reasons), "ejections nomoves repetition maxplies");
    let cell: Cell = "e8".parse()?;
    assert_eq!((Cell::all().min(), cell.step(East)), (Some("a1".parse()?), Some("e9".parse()?)));

    let layouts: &[Layout] = Layout::ALL;
    assert_eq!(layouts[..2], [Layout::STANDARD, Layout::BELGIAN_DAISY]);
    assert_eq!(Layout::named("belgian").map(Layout::name), Some("belgian-daisy"));
    let position: Position = WIN_IN_ONE.parse()?;
    let facts: (Color, Option<Color>, u32, u64) =
        (position.side_to_move(), position.marble_at(cell), position.score(!Color::White), position.plies_played());
    assert_eq!(facts, (Color::Black, Some(Color::Black), 5, 0));
    let (legal, win): (Vec<Move>, Move) = (position.legal_moves(), position.parse_move("e7e8")?);
    assert!(legal.contains(&win) && win.action() < Move::ACTION_COUNT);
    assert_eq!((win.direction(), win.kind(), win.ejected()), (East, MoveKind::Eject, cell.step(East)));
    assert_eq!(texts(win.marbles().chain(win.pushed())), "e7 e8 e9");
    let notations = [Notation::default(), Notation::AbaPro, Notation::Nacre, Notation::PlayStrategy];
    assert_eq!(texts(notations.map(|notation| notation.write(win))), "e7e8 e7e8 e7e9 e7e9");

    let mut rules = Rules::default();
    (rules.no_moves, rules.max_plies, rules.at_max_plies) = (NoMoves::Draw, 350_u32, AtMaxPlies::Lead);
    let mut game = Game::new(position);
    game.play(win)?;
    assert_eq!((game.positions(), game.moves()), (&[position, position.play(win)?][..], &[win][..]));
    assert_eq!(game.outcome(&rules), Some(Outcome { winner: Some(Color::Black), reason: Reason::Ejections }));
    assert_eq!((game.undo(), game.position()), (Some(win), &position));

    let mut limits = Limits::default();
    (limits.depth, limits.nodes, limits.movetime) = (Some(2_u32), Some(1000_u64), None::<Duration>);
    assert!(![Limits::depth(2), Limits::nodes(1000), Limits::movetime(Duration::ZERO)].contains(&limits));
    let mut engine: Box<Engine> = std::thread::spawn(Box::default).join().unwrap();
    engine.new_game();
    let (report, lines): (Report, Vec<Line>) = (engine.search(&game, &limits), engine.enumerate(&game, &limits));
    let Line { score, moves, depth, .. } = report.best().clone();
    let _: (u32, u64, Duration, i32) = (depth, report.nodes, report.elapsed, engine.evaluate(&position));
    assert_eq!((moves, report.best_move(), report.lines().len(), lines.len()), (vec![win], Some(win), 1, legal.len()));
    assert!(match score {
        Score::Win(plies) => plies == 1_u32,
        Score::Cp(_) | Score::Loss(_) => false,
    });
    assert_eq!((engine.rules().no_moves, engine.rules().at_max_plies), (NoMoves::Loss, AtMaxPlies::Draw));

    assert!(message::<OptionError>(engine.set_option("Hash", "0").unwrap_err()).starts_with("Hash: "));
    assert!(message::<ParsePositionError>("5/6".parse::<Position>().unwrap_err()).contains("rows"));
    let no_cell: ParseCellError = "a9".parse::<Cell>().unwrap_err();
    assert_eq!(position.parse_move("a9b9"), Err(MoveError::NoSuchCell(no_cell)));
    assert_eq!(position.parse_move("?"), Err(MoveError::Unreadable));
    use IllegalMove::*;
    let about_a_cell = [NotOwnMarble, OffBoard, Blocked, Occupied].map(|variant| variant(cell));
    let others =
        [GameOver, TooManyMarbles, Outnumbered { marbles: 1, foes: 1 }, NoSuchShape, OtherPosition, GameTooLong];
    for illegal in about_a_cell.into_iter().chain(others) {
        assert_eq!(message(MoveError::Illegal(illegal)), message(illegal));
    }

    is_key((cell, East, Color::Black, win, MoveKind::Push, position));
    is_value((rules, score, Notation::Nacre, Layout::STANDARD, game.outcome(&rules), GameOver));
    is_data(&(game, limits, report, lines));
    Ok(())
}
