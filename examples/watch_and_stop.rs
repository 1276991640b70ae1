//! Searches each position of a game file on a clock, shows the progress, and stops when Enter is pressed.
//!
//! `cargo run --release --example watch_and_stop -- games.apgn`

use std::{error::Error, fs::File, io, ops::ControlFlow, thread, time::Duration};

use sumito::{
    Clock, Engine, Game, Limits, Progress, Stop,
    records::{ReadOptions, Reader},
};

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("expected the path of a game file")?;
    let (mut engine, stop) = (Engine::new(), Stop::new());
    let button = stop.clone();
    thread::spawn(move || io::stdin().lines().next().map(|_| button.stop()));

    for record in Reader::new(File::open(path)?, ReadOptions::default())? {
        let record = record?;
        let mut game = Game::new(*record.game().start());
        let mut clock = Clock::new(Duration::from_secs(2), Duration::from_millis(20));
        engine.new_game();
        for &played in record.game().moves() {
            let show = |progress: &Progress| {
                println!("  depth {:2}: {}", progress.best().depth, progress.best().score);
                ControlFlow::Continue(())
            };
            let report = engine.search_with(&game, &Limits::clock(clock), (show, &stop));
            let best = report.best_move().ok_or("there is no legal move")?;
            println!("{}: {played} was played, and {best} scores {}", game.position(), report.best().score);
            if stop.is_stopped() {
                return Ok(());
            }
            clock.remaining = clock.remaining.saturating_sub(report.elapsed) + clock.increment;
            game.play(played)?;
        }
    }
    Ok(())
}
