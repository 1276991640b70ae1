//! Engines for the referee's tests, on every system. The first argument names one, and the others are its own.

mod faults;
mod protocols;

use std::io;

/// The lines of stdin.
fn input() -> impl Iterator<Item = String> {
    io::stdin().lines().map_while(Result::ok)
}

fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["codingame"] => protocols::codingame(),
        ["fenline"] => protocols::fenline(false),
        ["steinbeisser"] => protocols::fenline(true),
        ["scripted", moves] => protocols::scripted(moves, "0"),
        ["scripted", moves, seconds_to_stop] => protocols::scripted(moves, seconds_to_stop),
        ["faulty", fault, ids] => faults::faulty(fault, ids),
        ["wrapper", program, habit, ref detail @ ..] => faults::wrapper(program, habit, detail.first().unwrap_or(&"")),
        ["self-replacing"] => faults::replace_own_file(),
        _ => panic!("no mock engine takes the arguments {arguments:?}"),
    }
}
