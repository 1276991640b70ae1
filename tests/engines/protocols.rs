//! Engines that keep to their protocols.

use std::{env, process, thread, time::Duration};

use sumito::{Color, Position};

use crate::input;

/// A CodinGame bot. It checks the shape of what it reads, and plays the first listed move from its other end.
pub fn codingame() {
    let mut lines = input();
    let mut next = || lines.next().unwrap_or_else(|| process::exit(0));
    let numbers = |line: String| line.split(' ').map(|word| word.parse().unwrap()).collect::<Vec<i32>>();
    let (id, folder) = (next(), env::current_dir().unwrap());
    eprintln!("started as {id} in {}", folder.file_name().unwrap().display());
    loop {
        assert!(matches!(numbers(next())[..], [0..=5, 0..=5]), "the scores");
        assert_eq!([(); 9].map(|()| next().len()), [5, 6, 7, 8, 9, 8, 7, 6, 5], "the rows");
        assert!(matches!(numbers(next())[..], [_, _, _, _, -1..=5]), "the last move");
        let moves: Vec<_> = (0..numbers(next())[0]).map(|_| numbers(next())).collect();
        let [x1, y1, x2, y2, direction] = moves[0][..] else { panic!("a move") };
        println!("{x2} {y2} {x1} {y1} {direction} good luck");
    }
}

/// Answers each FEN with the next. As Steinbeisser, it takes the sixth field for the plies played.
pub fn fenline(is_steinbeisser: bool) {
    for line in input() {
        let words: Vec<_> = line.split(' ').collect();
        let (position, sixth): (Position, u32) = (words[..6].join(" ").parse().unwrap(), words[5].parse().unwrap());
        if is_steinbeisser && (sixth >= 350 || (sixth % 2 == 1) != (position.side_to_move() == Color::White)) {
            eprintln!("{} cannot be to move after {sixth} plies", words[3]);
            process::exit(1);
        }
        let chosen = position.legal_moves().into_iter().max_by_key(|legal| legal.pushed().count());
        let after = position.play(chosen.unwrap()).unwrap();
        match is_steinbeisser {
            true => println!("{} 12 1 100 1 7 7", after.with_counters(after.quiet_plies(), sixth + 1)),
            false => println!("{after} 12 {} 100 1", words[7]),
        }
    }
}

/// Plays `moves`, each of which is followed by the reply that it expects. It talks a lot as it ponders. Under a limit by
/// nodes, its last score is only a bound.
pub fn scripted(moves: &str, seconds_to_stop: &str) {
    let mut moves = moves.split_whitespace();
    let mut next = || moves.next().unwrap_or_default();
    for line in input() {
        match line.split(' ').collect::<Vec<_>>()[..] {
            ["uci"] => println!("option name Ponder type check default false\nuciok"),
            ["isready"] => println!("readyok"),
            ["go", "ponder", ..] => {
                (1..=3000)
                    .for_each(|depth| println!("info depth {depth} score cp 7 string and so on, and so on, and so on"));
            }
            ["go", "nodes", ..] => {
                println!("info depth 3 score cp 12\ninfo depth 4 score cp 900 upperbound\nbestmove {}", next());
                next();
            }
            ["go", ..] | ["ponderhit"] => println!("bestmove {} ponder {}", next(), next()),
            ["stop"] => {
                thread::sleep(Duration::from_secs_f64(seconds_to_stop.parse().unwrap()));
                println!("bestmove a1i9");
            }
            ["quit"] => return,
            _ => {}
        }
    }
}
