use rand::{Rng, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

use crate::harness::*;

const ERROR: &str = "info string error: ";

#[test]
fn an_illegal_move_is_named_with_its_place_and_its_rule() {
    let lines = replies("position fen 5/6/7/8/9/8/1SSss2/6/S3s moves a1b1 a5b6 c2c3");
    assert_eq!(lines, ["info string error: position: move 3, c2c3: two marbles cannot push two"]);
}

#[test]
fn a_rejected_position_leaves_none() {
    let too_long = format!("position startpos moves{}", " c3d3".repeat(300_000));
    for rejected in
        ["position", "position fen 5/6", "position layout nowhere", "position startpos moves e5e6", &too_long]
    {
        let asked = "go depth 1\nlegalmoves\nenumerate\nquery gameover\nfen\neval\nperft 2\nd\nmoves a1b2\nundo";
        let lines = replies(format!("{rejected}\n{asked}\nucinewgame\nperft 1"));
        let (errors, answers): (Vec<_>, Vec<_>) = lines.iter().partition(|line| line.starts_with(ERROR));
        let expected = [
            "bestmove (none)",
            "legalmoves 0",
            "enumerateok",
            "response none",
            "fen (none)",
            "eval (none)",
            "perft 2 nodes 0",
            "fen (none)",
        ];
        assert_eq!((errors.len(), &answers[..8]), (11, expected.map(str::to_owned).each_ref().as_slice()));
        assert!(answers[8].starts_with("perft 1 nodes 44 "));
    }
}

#[test]
fn any_other_rejected_command_changes_nothing() {
    let mut engine = Live::engine();
    let before = engine.ask("moves a1b2\nfen", "fen");
    for (command, cause, closing) in [
        ("moves i5h5 e5e6", "moves: move 2, e5e6: the side to move has no marble on e5", None),
        ("undo 2", "undo: expected at most the 1 plies that were played, not 2", None),
        ("undo all", "undo: expected a number of plies, not \"all\"", None),
        ("go depth", "go: expected a whole number from 0 after depth", Some("bestmove (none)")),
        ("go nodes -1", "go: expected a whole number from 0 after nodes, not \"-1\"", Some("bestmove (none)")),
        (
            "go searchmoves a1b2",
            "go: searchmoves: move 1, a1b2: the side to move has no marble on a1",
            Some("bestmove (none)"),
        ),
        ("enumerate mate 2", "enumerate: expected depth, nodes or movetime, not \"mate\"", Some("enumerateok")),
        (
            "enumerate depth 1 position startpos",
            "enumerate: expected no limit with a position of its own, not \"depth 1\"",
            Some("enumerateok"),
        ),
        ("query weather", "query: expected p1turn, gameover, result or reason, not \"weather\"", Some("response none")),
        ("setoption name Ponder value maybe", "Ponder: expected false or true, not \"maybe\"", None),
        ("setoption Hash 4", "setoption: expected name NAME value VALUE, not \"Hash\"", None),
        ("perft 65", "perft: expected a depth from 0 to 64, not \"65\"", Some("perft 65 nodes 0")),
        ("go perft 65", "go: expected a depth from 0 to 64, not \"65\"", Some("perft 65 nodes 0")),
        ("split deep", "split: expected a depth from 0 to 64, not \"deep\"", Some("perft 0 nodes 0")),
        ("help me", "help: expected rules, notation or a command, not \"me\"", None),
    ] {
        let expected = [format!("{ERROR}{cause}")].into_iter().chain(closing.map(str::to_owned)).chain(before.clone());
        assert_eq!(engine.ask(&format!("{command}\nfen"), "fen"), expected.collect::<Vec<_>>());
    }
}

#[test]
fn a_game_has_at_most_100_000_plies() {
    let lines =
        replies(format!("position startpos moves {}\nmoves a1b2\ngo depth 3", "c3d3 g5f5 d3c3 f5g5 ".repeat(25_000)));
    assert_eq!(lines[0], "info string error: moves: move 1, a1b2: a game can have at most 100000 plies");
    assert_plays_legally(&lines, "standard");
}

#[test]
fn a_bad_network_file_is_refused_and_the_old_network_stays() {
    let scratch = Scratch::new();
    let cut_short = scratch.write("cut short.nnue", &include_bytes!("../../src/eval/sumito.nnue")[..5000]);
    for (file, cause) in
        [(cut_short, "damaged"), (scratch.path(""), "not a Sumito network"), (scratch.path("none"), "cannot load")]
    {
        let lines = replies(format!(
            "setoption name EvalFile value classic\nmoves a1b2\neval\nsetoption name EvalFile value {file}\neval"
        ));
        assert!(lines[1].starts_with(ERROR) && lines[1].contains(cause), "{lines:?}");
        assert_eq!(lines[0], lines[2]);
    }
}

#[test]
fn a_hundred_thousand_mangled_lines_cause_no_panic_or_hang() {
    const COMMANDS: &str = "position moves undo go enumerate legalmoves eval d fen query split perft setoption help ponderhit uginewgame ugi";
    const LINES: &[&str] = &[
        "position startpos moves a1b2 i5h5 c3c5d4",
        "position layout belgian-daisy moves a1d4 i5f5 a2c4 i6g6 c2c7",
        "position fen ss1SS/sssSSS/1ss1SS1/8/9/8/1SS1ss1/SSSsss/SS1ss 5 5 w 4294967295 4294967295",
        "position fen SsSsS/sSsSsS/SSssSSs/ssSSssSS/SSSssSSSs/ssSSssSS/SSssSSs/sSsSsS/SsSsS 0 0 b",
        "moves b1c2 g5f5",
        "undo 1",
        "go depth 2 searchmoves a1b2 mate 3",
        "go btime 100 wtime -5 binc 99999999999999999999 movestogo 0 bdelay 1 ponder",
        "enumerate nodes 50",
        "legalmoves",
        "eval",
        "d",
        "query reason",
        "split 2",
        "setoption name MultiPV value 3",
        "setoption name MaxPlies value 2",
        "setoption name Contempt value -100",
        "setoption name Level value 2",
        "setoption name Layout value star",
        "help go",
        "ponderhit",
        "uginewgame",
    ];
    let (mut rng, mut engine) = (ChaCha8Rng::seed_from_u64(7), Live::engine());
    let (mut searches, mut answers) = (0, 0);
    for _ in 0..1000 {
        let mut script = Vec::new();
        for _ in 0..100 {
            let mut line = LINES.choose(&mut rng).unwrap().as_bytes().to_vec();
            for _ in 0..rng.random_range(0..4) {
                let (at, donor) = (rng.random_range(0..=line.len()), LINES.choose(&mut rng).unwrap().as_bytes());
                let added = match rng.random_range(0..3) {
                    0 => vec![rng.random()],
                    1 => donor[rng.random_range(0..donor.len())..]
                        .iter()
                        .copied()
                        .take(rng.random_range(0..12))
                        .collect(),
                    _ => Vec::new(),
                };
                line.splice(
                    at..line.len().min(at + rng.random_range(0..4)),
                    added.into_iter().filter(|&byte| byte != b'\n'),
                );
            }
            let words = String::from_utf8_lossy(&line).to_lowercase();
            // Unknown words before a command are skipped.
            let is_command = |word: &&str| COMMANDS.split(' ').any(|known| known == *word);
            let words: Vec<_> = words.split_whitespace().skip_while(|word| !is_command(word)).take(2).collect();
            searches += usize::from(words.first() == Some(&"go") && words.get(1) != Some(&"perft"));
            script.extend(line.into_iter().chain([b'\n']));
        }
        engine.send([script.as_slice(), b"stop\nugi"].concat());
        answers += starting_with(&engine.until("ugiok"), "bestmove").len();
    }
    let (rest, status) = engine.finish();
    assert!(status.success() && searches > 5000);
    assert_eq!(answers + starting_with(&rest, "bestmove").len(), searches);
}
