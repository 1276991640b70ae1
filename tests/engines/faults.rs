//! Engines that misbehave.

use std::{
    env,
    fs::{self, File},
    io::{self, Read, Write},
    process::{self, Command, Stdio},
    thread,
    time::Duration,
};

use crate::input;

fn sleep(seconds: f64) {
    thread::sleep(Duration::from_secs_f64(seconds));
}

/// Adds this process's id to the file `ids`, and holds a lock on `ids.lock` for as long as the process lives.
fn sign_in(ids: &str) {
    let lock = File::options().create(true).append(true).read(true).open(format!("{ids}.lock")).unwrap();
    lock.lock_shared().unwrap();
    std::mem::forget(lock);
    let mut list = File::options().create(true).append(true).open(ids).unwrap();
    list.write_all(format!("{}\n", process::id()).as_bytes()).unwrap();
}

/// An engine with one fault.
pub fn faulty(fault: &str, ids: &str) {
    sign_in(ids);
    match fault {
        "exit" => process::exit(4),
        "asleep" => return sleep(1000.0),
        _ => {}
    }
    for line in input() {
        match (line.split(' ').next().unwrap(), fault) {
            ("uci", _) => println!("uciok"),
            ("isready", _) => println!("readyok"),
            ("go", "crash") => {
                eprintln!("out of marbles");
                process::exit(3);
            }
            ("go", "hang") => drop(Command::new(env::current_exe().unwrap()).args(["faulty", "asleep", ids]).status()),
            ("go", "flood") => loop {
                print!("{}", "info string more\n".repeat(4096));
            },
            ("go", "endless") => drop(io::copy(&mut io::repeat(0), &mut io::stdout())),
            ("go", "noisy") => {
                io::copy(&mut io::repeat(0).take(5_000_000), &mut io::stderr()).unwrap();
                println!("bestmove (none)");
            }
            ("go", "illegal") => println!("bestmove a1i9"),
            ("quit", _) => return,
            _ => {}
        }
    }
}

/// Plays as `program` does, with a habit. `detail` is the seconds of `slow`, or the file of ids of any other habit.
pub fn wrapper(program: &str, habit: &str, detail: &str) {
    if habit != "slow" && !detail.is_empty() {
        sign_in(detail);
    }
    let mut engine = Command::new(program).stdin(Stdio::piped()).spawn().unwrap();
    let mut pipe = engine.stdin.take().unwrap();
    for mut line in input() {
        match (line.split(' ').next().unwrap(), habit) {
            ("go", "slow") => {
                sleep(detail.parse().unwrap());
                line = "go depth 1".to_owned();
            }
            #[cfg(unix)]
            ("go", "suspending") => {
                let script = "sleep 0.1; kill -STOP $0; sleep 1.1; kill -CONT $0";
                Command::new("sh")
                    .args(["-c", script, &std::os::unix::process::parent_id().to_string()])
                    .status()
                    .unwrap();
                line = "go depth 1".to_owned();
            }
            ("ucinewgame", "noisy") => eprint!("{}", format!("\x1b[2J{:0999}\n", 0).repeat(3000)),
            ("go", "colourblind") => line = line.replace("btime", "x").replace("wtime", "btime").replace('x', "wtime"),
            ("position", "forgetful") => line.truncate(line.find(" moves ").unwrap_or(line.len())),
            _ => {}
        }
        if writeln!(pipe, "{line}").is_err() || line == "quit" {
            break;
        }
    }
    drop(pipe);
    engine.wait().unwrap();
    if habit == "stubborn" {
        sleep(1000.0);
    }
}

/// Puts another file in the place of its own, and crashes, as soon as it is asked for a move.
pub fn replace_own_file() {
    if input().next().is_some() {
        // A program that is running cannot be written to, but it can be renamed.
        let own = env::current_exe().unwrap();
        let old = own.with_extension(process::id().to_string());
        fs::rename(&own, &old).unwrap();
        fs::copy(&old, &own).unwrap();
        File::options().append(true).open(&own).unwrap().write_all(b"#").unwrap();
    }
}
