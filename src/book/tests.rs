use super::{graph::Graph, *};
use crate::{
    eval::Evaluator,
    rules::{Game, Layout, Position, Rules, Symmetry},
    search::{Limits, Searcher, Settings},
};

const NODES: u64 = 300;

fn small_book(positions: usize) -> Book {
    let evaluator = Evaluator::built_in();
    let (network, calibration) = (evaluator.fingerprint(), evaluator.calibration());
    let mut book = Book::new(Origin { network, nodes: NODES, rules: Rules::default(), calibration });
    book.add_start(Start { position: Layout::BELGIAN_DAISY.position(), weight: 1 });
    let settings = Settings { line_count: 4, is_analysis: true, ..Settings::new(evaluator.clone()) };
    let mut searcher = Searcher::new(1).unwrap();
    while book.len() < positions {
        for position in book.next_positions(&evaluator, 10.min(positions - book.len())) {
            let report = searcher.search(&Game::new(position), &settings, &Limits::nodes(NODES));
            // A foe that always erred would lead every game away from the best line.
            let quick_moves: Vec<_> = report.lines().iter().take(2).map(|line| line.moves[0]).collect();
            book.insert(&position, report.lines(), &quick_moves);
        }
        book.back_up();
    }
    book
}

#[test]
fn a_move_has_the_value_of_the_position_that_it_leads_to_by_any_order_of_moves() {
    let book = small_book(300);
    let graph = Graph::of(&book);
    assert_eq!(graph.nodes.len(), 300);
    let edges: usize = graph.nodes.iter().map(|node| node.edges.len()).sum();
    assert!(edges > 310, "a tree would have 299 edges, and this has {edges}");
    for node in &graph.nodes {
        for &(played, child) in &node.edges {
            let value = -book.entries[&graph.nodes[child].board].value();
            assert_eq!(book.entries[&node.board].value_of(played), Some(value));
        }
    }
}

#[test]
fn the_best_line_goes_deeper_than_most_positions_lie() {
    let book = small_book(300);
    let sizes = &book.sizes_by_ply()[0];
    let mean_ply = sizes.iter().enumerate().map(|(ply, size)| ply * size).sum::<usize>() / book.len();
    assert!(book.moves(&Layout::BELGIAN_DAISY.position())[0].moves.len() > mean_ply, "{sizes:?}");
    assert!(sizes[1] > 3, "first moves that are not the best are covered too: {sizes:?}");
}

#[test]
fn the_worst_move_is_among_the_first_to_be_covered_if_quick_searches_play_it() {
    let (mut book, evaluator) = (small_book(1), Evaluator::built_in());
    let start = Position::of_board(Layout::BELGIAN_DAISY.position().board.canonical());
    let worst = evaluator.policy(&start).into_iter().min_by(|left, right| left.1.total_cmp(&right.1)).unwrap().0;
    let is_wanted = |book: &Book| {
        book.next_positions(&evaluator, 2).iter().any(|wanted| wanted.board == start.board.after(worst).canonical())
    };
    assert!(!is_wanted(&book));
    book.insert(&start, &book.moves(&start), &[worst]);
    assert!(is_wanted(&book));
}

#[test]
fn all_images_of_a_position_have_the_same_book_moves_in_either_colour() {
    let (book, start) = (small_book(40), Layout::BELGIAN_DAISY.position());
    let scores = |position: &Position, back: Symmetry| {
        let mut moves: Vec<_> =
            book.moves(position).iter().map(|line| (line.score, back.of_move(line.moves[0]).action())).collect();
        moves.sort();
        moves
    };
    for position in [start, start.after(book.moves(&start)[0].moves[0])] {
        let expected = scores(&position, Symmetry::nth(0));
        assert!(expected.len() >= 2);
        for symmetry in Symmetry::all() {
            let image = symmetry.of_position(&position);
            assert_eq!(scores(&image, symmetry.inverse()), expected);
            assert_eq!(scores(&Position { side: !image.side, ..image }, symmetry.inverse()), expected);
        }
    }
    assert_eq!(book.moves(&Layout::STANDARD.position()), []);
}

#[test]
fn a_file_reads_back_and_any_damage_is_refused() {
    let book = small_book(5);
    let bytes = book.to_bytes();
    assert_eq!(Book::from_bytes(&bytes), Ok(book));
    for at in 0..bytes.len() {
        let mut changed = bytes.clone();
        changed[at] ^= 2;
        let error = Book::from_bytes(&changed).unwrap_err();
        match at {
            0..8 => assert_eq!(error, BookError::NotABook),
            8..12 => assert!(matches!(error, BookError::Version(_))),
            _ => assert_eq!(error, BookError::Checksum),
        }
        assert!(Book::from_bytes(&bytes[..at]).is_err());
    }
}

#[test]
fn a_file_with_a_right_checksum_and_an_illegal_move_is_refused() {
    let whole = small_book(1).to_bytes();
    let start = Layout::BELGIAN_DAISY.position().board.canonical();
    let illegal = (0..).find(|&action| start.move_for_action(action).is_none()).unwrap() as u16;
    // Before its checksum, the file ends with a scored move of four bytes and a quick move of three.
    for from_the_end in [7, 3] {
        let mut bytes = whole[..whole.len() - 4].to_vec();
        let at = bytes.len() - from_the_end;
        bytes[at..at + 2].copy_from_slice(&illegal.to_le_bytes());
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        assert_eq!(Book::from_bytes(&bytes), Err(BookError::Damaged("a position or a move is not legal")));
    }
}

#[test]
fn exported_lines_are_distinct_and_begin_with_the_main_line() {
    let (book, start) = (small_book(100), Game::new(Layout::BELGIAN_DAISY.position()));
    let lines: Vec<_> = book.best_lines(&start, 3, 1000).collect();
    assert_eq!(lines[0].moves(), &book.moves(start.position())[0].moves[..3]);
    let ends: std::collections::HashSet<_> = lines.iter().map(|line| line.position().board.canonical()).collect();
    assert!(ends.len() == lines.len() && lines.len() > 20);
    assert!(book.best_lines(&start, 3, 1).count() < lines.len());
}

#[test]
fn the_built_in_book_is_small_and_backed_up() {
    let mut book = Book::built_in();
    assert!(book.to_bytes().len() <= 1_000_000 && book.origin.nodes >= 2_000_000);
    assert_eq!(book.sizes_by_ply().iter().flatten().sum::<usize>(), book.len());
    let main_lines = |book: &Book| book.starts.iter().map(|start| book.moves(&start.position)).collect::<Vec<_>>();
    let stored = main_lines(&book);
    book.back_up();
    assert_eq!(main_lines(&book), stored);
}
