use crate::harness::*;

fn datagen(file: &str, flags: &[&str]) -> Finished {
    run(&[&["datagen", "--out", file, "--nodes", "100", "--jobs", "1"], flags].concat(), "")
}

fn bytes(file: &str) -> Vec<u8> {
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
fn other_files_are_refused_and_left_alone() {
    let scratch = Scratch::new();
    let notes = scratch.write("notes.txt", "these are no games of any kind");
    datagen(&notes, &[]).failed_with("not a file of Sumito's self-play games");
    assert_eq!(read(&notes), "these are no games of any kind");

    let mut damaged = include_bytes!("../data/v1.games").to_vec();
    damaged[60] ^= 1;
    let file = scratch.write("damaged.games", &damaged);
    run(&["train", &file, "--out", &scratch.path("net")], "").failed_with("damaged at byte 20");
    datagen(&file, &[]).failed_with("damaged at byte 20");
    assert_eq!(bytes(&file), damaged);
}

#[test]
fn training_lowers_the_loss_repeatably_and_gives_a_network_that_plays() {
    let scratch = Scratch::new();
    let games = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/v1.games");
    let nets = ["first.nnue", "second.nnue"].map(|name| {
        let net = scratch.path(name);
        let log = run(
            &["train", games, "--out", &net, "--epochs", "4", "--batch", "128", "--rate", "0.004", "--jobs", "2"],
            "",
        )
        .succeeded();
        let losses: Vec<f64> = log
            .lines()
            .filter(|line| line.starts_with("epoch"))
            .map(|line| field(line, "loss").parse().unwrap())
            .collect();
        assert!(log.contains("validation loss 0.") && losses[3] < 0.8 * losses[0], "{log}");
        net
    });
    assert!(bytes(&nets[0]) == bytes(&nets[1]));
    let lines = replies(format!("eval\nsetoption name EvalFile value {}\neval\ngo depth 3", nets[0]));
    assert!(lines[1].starts_with("eval cp") && lines[0] != lines[1]);
    assert_plays_legally(&lines, "standard");
}
