//! Pipes, signals, and reads that stop early.

use crate::harness::*;

#[test]
fn a_read_that_stops_early_replaces_no_file_and_says_how_far_it_got() {
    let scratch = Scratch::new();
    for (name, shard) in [("whole", "1/1"), ("first", "1/2"), ("second", "2/2")] {
        let out = scratch.write(name, "from an earlier run\n");
        run(
            &["analyze", "-", "--depth", "1", "--shard", shard, "--out", &out],
            "standard\nbel\0gian\nalien\nstar\nduel\n",
        )
        .failed_with("line 2: this is not a text file");
        assert_eq!(read(&out), "from an earlier run\n");
    }
    let out = scratch.path("whole");
    // What was searched before the stop is not lost, and need not be searched again once the input is mended.
    run(&["analyze", "-", "--depth", "1", "--out", &out], "standard\nbelgian\n").failed_with("--resume");
    run(&["analyze", "-", "--depth", "1", "--out", &out, "--resume"], "standard\nbelgian\n").succeeded();
    run(&["convert", "-", "--to", "fen", "--out", &out], "standard\nalien\nbel\0gian\nstar\n")
        .failed_with("reading stopped there, after 2 records, so ");
}

#[test]
fn a_pipe_is_answered_whatever_follows_its_line() {
    for (jobs, first, key) in
        [("1", "standard\n", "fen"), ("3", "standard\n# a remark", "fen"), ("2", "nowhere", "error")]
    {
        let mut analyze = Live::start(&["analyze", "-", "--depth", "1", "--jobs", jobs]);
        assert!(json_lines(&analyze.ask(first, "{")[0])[0][key].is_string());
        assert!(json_lines(&analyze.ask("belgian\n\n", "{")[0])[0]["fen"].is_string());
    }
    for record in ["[Variant \"standard\"]\n\n1. a1b2 *\n", "id,fen\n1,standard"] {
        let mut convert = Live::start(&["convert", "-", "--to", "fen"]);
        assert_eq!(convert.ask(record, "sssss/").len(), 1);
        assert_eq!(convert.ask(record, "sssss/").len(), 1);
    }
}

#[cfg(unix)]
#[test]
fn a_signal_leaves_no_draft_unless_it_is_ignored() {
    use std::{os::unix::process::ExitStatusExt, process::Command};

    let send = |signal: &str, live: &Live| {
        assert!(Command::new("kill").args([signal, &live.child.id().to_string()]).status().unwrap().success());
    };
    let scratch = Scratch::new();
    let out = scratch.write("out", "old");
    let files = || std::fs::read_dir(scratch.path("")).unwrap().count();
    let start = |shell: &str| {
        let script = format!("{shell} exec \"$0\" convert - --to fen --out \"$1\"");
        let mut convert = Live::spawn(Command::new("sh").args(["-c", &script, PROGRAM, &out]));
        convert.send("standard");
        wait_for("the draft", || files() == 2);
        convert
    };

    let mut convert = start("");
    send("-TERM", &convert);
    assert_eq!((convert.wait().1.signal(), files(), read(&out).as_str()), (Some(15), 1, "old"));

    let mut convert = start("trap '' HUP;");
    send("-HUP", &convert);
    assert!(convert.finish().1.success() && files() == 1 && read(&out).starts_with("sssss/"));
}
