use std::time::Duration;

use proptest::prelude::*;

use super::{
    table::{Bound, Entry, TranspositionTable},
    time_budget::TimeBudget,
    value::win_at,
    *,
};
use crate::{
    eval::Evaluator,
    rules::{
        AtMaxPlies, Game, Move, NoMoves, Repetition, Rules, Symmetry,
        testing::{any_position, seeded},
    },
};

fn game(start: &str, moves: &str) -> Game {
    let mut game = Game::new(start.parse().unwrap());
    moves.split_whitespace().for_each(|text| game.play(game.position().parse_move(text).unwrap()).unwrap());
    game
}

fn settings() -> Settings {
    Settings::new(Evaluator::built_in())
}

fn search(game: &Game, settings: &Settings, limits: &Limits) -> Report {
    Searcher::new(1).unwrap().search(game, settings, limits)
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn lines_are_legal_distinct_sorted_and_stop_with_the_game(
        position in any_position(), line_count in 1..6_usize, nodes in 0..6000_u64, max_plies in 0..12_u32,
    ) {
        let rules = Rules { max_plies: if max_plies < 2 { 0 } else { max_plies }, ..Rules::default() };
        let report = search(&Game::new(position), &Settings { line_count, rules, ..settings() }, &Limits::nodes(nodes));
        prop_assert!(report.nodes <= nodes.max(1));
        prop_assert_eq!(report.lines.len(), line_count.min(position.legal_moves().len()).max(1));
        prop_assert!(report.lines.is_sorted_by_key(|line| -line.value));
        for (nth, line) in report.lines.iter().enumerate() {
            prop_assert!(report.lines[..nth].iter().all(|other| other.moves[0] != line.moves[0]));
            let mut game = Game::new(position);
            for &next in &line.moves {
                prop_assert_eq!(game.outcome(&rules), None);
                prop_assert_eq!(game.play(next), Ok(()));
            }
        }
    }

    #[test]
    fn no_move_is_allowed_more_time_than_there_is(
        times in [0..100_000_u64, 0..5000, 0..5000, 0..100], moves_to_go in proptest::option::of(1..50_u32),
    ) {
        let [remaining, increment, delay, overhead] = times.map(Duration::from_millis);
        let budget = TimeBudget::new(&Clock { remaining, increment, delay, moves_to_go }, overhead, 0, None);
        prop_assert!(budget.hard <= (remaining + delay).saturating_sub(overhead));
        prop_assert!(budget.hard >= delay.saturating_sub(overhead) + remaining.saturating_sub(overhead) / 100);
    }
}

/// The clock after each of Black's moves in a game of 1,000 plies, when every move takes the same part of what it may.
fn sudden_death(lag: Duration, limit: Option<usize>, spend: impl Fn(TimeBudget) -> Duration) -> Vec<Duration> {
    let mut clock = Clock::new(Duration::from_secs(10), Duration::ZERO);
    let after_move = |played: usize| {
        let budget =
            TimeBudget::new(&clock, settings().move_overhead, played as u64, limit.map(|plies| plies - played));
        clock.remaining = clock.remaining.checked_sub(spend(budget) + lag).unwrap_or_else(|| panic!("ply {played}"));
        clock.remaining
    };
    (0..1000).step_by(2).map(after_move).collect()
}

#[test]
fn a_clock_with_no_increment_lasts_a_thousand_plies() {
    for limit in [Some(1000), None] {
        // A move takes about a quarter of its hard limit, and this allows for more than that.
        let clocks = sudden_death(Duration::from_micros(1200), limit, |budget| budget.hard.mul_f64(0.3));
        assert!(clocks[25] < Duration::from_secs(5) && clocks[499] > Duration::from_millis(5), "{clocks:?}");
    }
}

#[test]
fn clearing_makes_a_search_repeat_exactly() {
    let (daisy, settings, mut searcher) = (game("belgian", ""), settings(), Searcher::new(16).unwrap());
    let first = searcher.search(&daisy, &settings, &Limits::nodes(20_000));
    // The short searches are undone from the table's journal, and the long one by clearing it all.
    for (nodes, threads) in [(5000, 1), (100_000, 2), (400_000, 1)] {
        searcher.set_threads(threads).unwrap();
        searcher.search(&game("belgian", "a1b2"), &settings, &Limits::nodes(nodes));
        searcher.set_threads(1).unwrap();
        searcher.clear();
        assert_eq!(searcher.search(&daisy, &settings, &Limits::nodes(20_000)).lines, first.lines);
    }
}

#[test]
fn the_side_that_is_behind_takes_a_third_repetition() {
    let behind = "sssss/ssssss/2sss2/8/9/8/2SSS2/6/SSSSS 0 5 b";
    let twice = game(behind, "c3d3 g5f5 d3c3 f5g5 c3d3 g5f5 d3c3 f5g5");
    let report = search(&twice, &settings(), &Limits::depth(5));
    assert_eq!((report.best().score, report.best_move()), (Score::Cp(0), Some(twice.moves()[0])));

    let once = game(behind, "c3d3 g5f5 d3c3 f5g5");
    assert!(search(&once, &settings(), &Limits::depth(3)).best().value < -100);
    let Score::Cp(score) = search(&twice, &Settings { contempt: 30, ..settings() }, &Limits::depth(5)).best().score
    else {
        panic!()
    };
    assert!((-30..=-29).contains(&score));
}

#[test]
fn a_stand_off_is_played_on_but_analysed_as_it_is() {
    // Black is one marble short, so slightly worse.
    let twice = game("sssss/ssssss/2sss2/8/9/8/2SSS2/SSSSSS/1SSSS 0 0 b 200 101", &"c3d3 g5f5 d3c3 f5g5 ".repeat(2));
    let (repeating, analysis) = (twice.moves()[0], Settings { is_analysis: true, ..settings() });
    assert_ne!(search(&twice, &settings(), &Limits::depth(5)).best_move(), Some(repeating));
    let analysed = search(&twice, &analysis, &Limits::depth(5));
    assert_eq!((analysed.best().score, analysed.best_move()), (Score::Cp(0), Some(repeating)));

    let listed = Searcher::new(1).unwrap().score_statically(&twice, &settings(), &Limits::default());
    assert_eq!(listed.iter().find(|line| line.moves == [repeating]).unwrap().score, Score::Cp(0));
}

#[test]
fn a_reported_score_leaves_out_the_wish_to_end_a_stand_off() {
    let fen = "sssss/ssssss/2sss2/8/9/8/2SSS2/SSSSSS/SSSSS 0 0 b 200 101";
    let best = |is_analysis| {
        search(&game(fen, ""), &Settings { is_analysis, ..settings() }, &Limits::nodes(200_000)).best().value
    };
    assert!(settings().evaluator.calibration().centi_marbles(best(false) - best(true)).abs() <= 12);

    let twice = game(fen, &"c3d3 g5f5 d3c3 f5g5 ".repeat(2));
    let repeating = Limits { root_moves: vec![twice.moves()[0]], ..Limits::depth(5) };
    let line = |dislikes_stand_offs| {
        let line = search(&twice, &Settings { dislikes_stand_offs, ..settings() }, &repeating).best().clone();
        (line.search_value.signum(), line.score)
    };
    assert_eq!([line(true), line(false)], [(-1, Score::Cp(0)), (0, Score::Cp(0))]);
}

fn by_lead() -> Settings {
    let rules =
        Rules { max_plies: 350, at_max_plies: AtMaxPlies::Lead, repetition: Repetition::None, ..Rules::default() };
    Settings { rules, ..settings() }
}

#[test]
fn a_search_late_in_a_game_does_not_change_the_score_of_the_same_board_early_on() {
    let at_move = |number| game(&format!("5/2ss2/1ssss2/2sssss1/4ss3/3SSSS1/1SSSSS1/SSSSS1/5 1 0 b 0 {number}"), "");
    let mut searcher = Searcher::new(16).unwrap();
    let fresh = searcher.search(&at_move(20), &by_lead(), &Limits::depth(8)).lines;
    searcher.clear();
    searcher.search(&at_move(143), &by_lead(), &Limits::depth(14));
    assert_eq!(searcher.search(&at_move(20), &by_lead(), &Limits::depth(8)).lines, fresh);
}

#[test]
fn the_length_limit_decides_only_while_it_lies_ahead() {
    let ahead = |move_number| game(&format!("sssss/ssssss/2sss2/8/9/8/2SSS2/SSSSSS/SSSSS 2 0 b 0 {move_number}"), "");
    let score = |move_number, at_max_plies| {
        let rules = Rules { max_plies: 20, at_max_plies, ..Rules::default() };
        search(&ahead(move_number), &Settings { rules, ..settings() }, &Limits::depth(8)).best().score
    };
    assert_eq!(score(9, AtMaxPlies::Draw), Score::Cp(0));
    assert_eq!(score(9, AtMaxPlies::Lead), Score::Win(4));
    assert!(matches!(score(11, AtMaxPlies::Draw), Score::Cp(1..)));
}

#[test]
fn leaving_no_move_wins_or_draws_by_the_option() {
    let trap = game("5/6/7/8/9/8/1S5/S5/sS3 0 0 b", "");
    let limits = Limits { root_moves: vec![trap.position().parse_move("c2b2").unwrap()], ..Limits::depth(3) };
    assert_eq!(search(&trap, &settings(), &limits).best().score, Score::Win(1));
    let rules = Rules { no_moves: NoMoves::Draw, ..Rules::default() };
    assert_eq!(search(&trap, &Settings { rules, ..settings() }, &limits).best().score, Score::Cp(0));
}

#[test]
fn the_table_counts_a_win_from_where_it_is_probed() {
    let (table, best) = (TranspositionTable::new(1).unwrap(), game("standard", "a1b2").moves()[0]);
    let entry = Entry { best, value: win_at(9), depth: 7, bound: Bound::Lower };
    table.store(0xABCD_0000_1234_5678, 4, entry);
    assert_eq!(table.probe(0xABCD_0000_1234_5678, 2), Some(Entry { value: win_at(7), ..entry }));
    assert_eq!(table.probe(0xABCD_0000_1234_5679, 2), None);

    let worse = Entry { best: Move::NONE, value: -40, depth: 8, bound: Bound::Upper };
    table.store(0xABCD_0000_1234_5678, 4, worse);
    assert_eq!(table.probe(0xABCD_0000_1234_5678, 2), Some(Entry { best, ..worse }));
}

#[test]
fn the_table_knows_its_fullness_though_its_pages_fill_unevenly() {
    use rand::{Rng, SeedableRng};
    let (table, mut rng) = (TranspositionTable::new(1).unwrap(), rand_chacha::ChaCha8Rng::seed_from_u64(1));
    let entry = Entry { best: Move::NONE, value: 0, depth: 1, bound: Bound::Exact };
    (0..500_000).for_each(|_| table.store(rng.random::<u64>() | 1 << 63, 0, entry));
    assert!((480..=520).contains(&table.fullness()), "{}", table.fullness());
}

#[test]
fn a_lead_grows_into_a_win_as_the_limit_nears() {
    let score = |move_number: u32, at_max_plies| {
        let game = game(&format!("5/2ss2/1ssss2/2sssss1/4ss3/3SSSS1/1SSSSS1/SSSSS1/5 1 0 b 200 {move_number}"), "");
        let rules = Rules { max_plies: 350, at_max_plies, ..Rules::default() };
        search(&game, &Settings { rules, dislikes_stand_offs: false, ..settings() }, &Limits::depth(6)).best().clone()
    };
    let [early, late, last] = [101, 156, 170].map(|move_number| score(move_number, AtMaxPlies::Lead));
    assert!(early.score < late.score && late.score < last.score);
    assert!(late.expected_points() > 0.8 && score(156, AtMaxPlies::Draw).expected_points() < 0.6, "{late:?}");
}

#[test]
fn a_win_that_is_found_is_kept() {
    let winning = game("1s3/s4S/6S/1sSsS3/3ssSS2/3S2ss/4SSS/S3s1/5 5 3 b 0 26", "");
    for evaluator in [Evaluator::built_in(), Evaluator::classic()] {
        let settings = Settings::new(evaluator);
        let scores = (1..=12).map(|depth| search(&winning, &settings, &Limits::depth(depth)).best().score);
        let from_first_win: Vec<_> = scores.skip_while(|score| matches!(score, Score::Cp(_))).collect();
        assert!(from_first_win.is_sorted() && from_first_win.last() == Some(&Score::Win(5)), "{from_first_win:?}");
    }
}

#[test]
fn a_short_win_is_found_before_a_deep_search_meets_a_long_one() {
    for far_ahead in [
        "5/S2sS1/1S1ssS1/3ssss1/2SSs2ss/s2SS3/2sSS2/4s1/5 1 4 w 1 86",
        "s4/1SSs1s/SSsSSs1/3sSSs1/3SSSS2/2S1sS2/3ss2/6/5 4 0 b 3 101",
    ] {
        assert_eq!(search(&game(far_ahead, ""), &settings(), &Limits::nodes(200_000)).best().score, Score::Win(7));
    }
}

#[test]
fn a_search_with_time_to_spare_proves_the_distance() {
    let losing = game("1s3/6/2sS3/Sss2S2/SsS1SS3/1SS1SS2/5S1/s1S2s/1sSs1 5 0 w 14 57", "");
    let report = search(&losing, &settings(), &Limits::nodes(20_000_000));
    assert!(report.best().score == Score::Loss(8) && report.nodes < 20_000_000, "{report:?}");
}

#[test]
fn analysis_scores_belong_to_the_position() {
    let analysis = Settings { is_analysis: true, line_count: 6, ..settings() };
    let middle = "2S2/4S1/1sSS3/3ss3/2sSSS3/1ssSS3/sssSss1/1S1ssS/5 1 2 b";
    let repeated = game("sssss/ssssss/2sss2/8/9/8/2SSS2/1S4/SSSSS 0 5 b", &"c3d3 g5f5 d3c3 f5g5 ".repeat(2));
    assert_eq!(search(&repeated, &analysis, &Limits::depth(5)).best().score, Score::Cp(0));
    for original in [game(middle, ""), game("belgian", "a1b2 i5h5"), repeated] {
        let lines = search(&original, &analysis, &Limits::nodes(5000)).lines;
        for (symmetry, quiet_plies) in Symmetry::all().zip((0..).step_by(20)) {
            let mut image = Game::new(symmetry.of_position(original.start()).with_counters(quiet_plies, 1));
            original.moves().iter().for_each(|&played| image.play(symmetry.of_move(played)).unwrap());
            for (line, expected) in search(&image, &analysis, &Limits::nodes(5000)).lines.iter().zip(&lines) {
                assert_eq!(line.score, expected.score);
                line.moves.iter().fold(*image.position(), |position, &next| position.play(next).unwrap());
            }
        }
    }
}

#[test]
fn moves_that_mirror_each_other_share_a_score() {
    let (daisy, every_move) =
        (game("belgian", ""), Settings { is_analysis: true, line_count: usize::MAX, ..settings() });
    let lines = search(&daisy, &every_move, &Limits::depth(4)).lines;
    let scores: std::collections::HashMap<_, _> = lines.iter().map(|line| (line.moves[0], line.score)).collect();
    assert_eq!((lines.len(), scores.len()), (52, 52));
    assert!(scores.iter().all(|(&first, score)| scores[&Symmetry::nth(3).of_move(first)] == *score));
}
