use std::collections::{BTreeMap, BTreeSet, HashSet};

use proptest::prelude::*;

use super::{
    testing::{any_position, seeded},
    *,
};
use crate::{
    notation::Notation,
    platform::simd::{Path, Simd, with_simd},
};

/// Rows and diagonals from 0, with `true` for the mover's marbles. It shares no geometry with the real generator.
type Grid = BTreeMap<(i32, i32), bool>;
const STEPS: [(i32, i32); 6] = [(0, 1), (1, 1), (1, 0), (0, -1), (-1, -1), (-1, 0)];

fn grid(position: &Position, mover: Color) -> Grid {
    let square = |name: &[u8]| (i32::from(name[0] - b'a'), i32::from(name[1] - b'1'));
    Cell::all()
        .filter_map(|cell| Some((square(cell.to_string().as_bytes()), position.marble_at(cell)? == mover)))
        .collect()
}

fn is_on_board((row, diagonal): (i32, i32)) -> bool {
    (0..9).contains(&row) && (0..9).contains(&diagonal) && (row - diagonal).abs() <= 4
}

fn add(square: (i32, i32), step: (i32, i32), times: i32) -> (i32, i32) {
    (square.0 + step.0 * times, square.1 + step.1 * times)
}

/// The board after each legal move, straight from the rulebook.
fn plain_successors(grid: &Grid) -> BTreeSet<Grid> {
    let mut successors = BTreeSet::new();
    for (&start, axis, length, step) in grid.keys().flat_map(|start| {
        STEPS
            .iter()
            .flat_map(move |&axis| (1..=3).flat_map(move |length| STEPS.map(|step| (start, axis, length, step))))
    }) {
        let mut moving: Vec<_> = (0..length).map(|nth| add(start, axis, nth)).collect();
        if !moving.iter().all(|square| grid.get(square) == Some(&true) && is_on_board(add(*square, step, 1))) {
            continue;
        }
        if axis == step {
            let foes =
                (length..).map(|nth| add(start, step, nth)).take_while(|square| grid.get(square) == Some(&false));
            moving.extend(foes.take(length as usize - 1));
        }
        if moving.iter().map(|&square| add(square, step, 1)).all(|to| moving.contains(&to) || !grid.contains_key(&to)) {
            let moved = grid.iter().map(|(&square, &own)| (add(square, step, moving.contains(&square).into()), own));
            successors.insert(moved.filter(|&(square, _)| is_on_board(square)).collect());
        }
    }
    successors
}

fn every_move() -> impl Iterator<Item = Move> {
    (0..MOVE_SLOTS).map(Move::from_slot)
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn the_generator_agrees_with_a_plain_one(position in any_position()) {
        let (mover, moves) = (position.side, position.legal_moves());
        let expected = plain_successors(&grid(&position, mover));
        prop_assert_eq!(moves.len(), expected.len());
        prop_assert_eq!(moves.iter().map(|&next| grid(&position.after(next), mover)).collect::<BTreeSet<_>>(), expected);
        for next in moves {
            let after = position.after(next);
            let lost = position.marbles(!mover).count_ones() - after.marbles(!mover).count_ones();
            prop_assert_eq!(after.score(mover), position.score(mover) + lost);
            prop_assert_eq!(next.ejected().is_some(), lost == 1);
        }
    }

    #[test]
    fn every_way_of_asking_agrees_on_every_path(position in any_position()) {
        let (board, moves) = (position.board, position.legal_moves());
        let only = |wanted: fn(Move) -> bool| moves.iter().copied().filter(|&next| wanted(next)).collect::<Vec<_>>();
        prop_assert_eq!(every_move().filter(|&any| board.allows(any)).collect::<HashSet<_>>(), moves.iter().copied().collect());
        for path in Path::available() {
            let mut lists = [(); 3].map(|()| MoveList::new());
            let answers = with_simd!(path, |simd| simd.run(#[inline(always)] || {
                board.list_moves(simd, &mut lists[0]);
                board.list_pushes(simd, &mut lists[1]);
                board.list_ejections(simd, &mut lists[2]);
                (board.count_moves(simd), board.has_moves(), board.can_eject())
            }));
            prop_assert_eq!(answers, (moves.len() as u64, !moves.is_empty(), !only(Move::ejects).is_empty()));
            prop_assert_eq!(lists.map(|list| list.iter().collect::<Vec<_>>()), [moves.clone(), only(Move::pushes), only(Move::ejects)]);
        }
    }

    #[test]
    fn a_move_that_stops_every_ejection_changes_a_cell_of_one(position in any_position()) {
        let (board, threat) = (position.board, position.board.passed().ejection_cells());
        prop_assert_eq!(threat != 0, board.passed().can_eject());
        for next in position.legal_moves().into_iter().filter(|next| threat != 0 && !next.changes(threat)) {
            prop_assert!(board.after(next).can_eject());
        }
    }

    #[test]
    fn moves_and_positions_survive_being_written(position in any_position()) {
        prop_assert_eq!(position.to_string().parse(), Ok(position));
        for next in position.legal_moves() {
            prop_assert_eq!(position.board.move_for_action(next.action()), Some(next));
            for notation in Notation::ALL {
                prop_assert_eq!(position.parse_move(&notation.write(next).to_string()), Ok(next));
            }
        }
    }

    #[test]
    fn two_cells_read_as_a_move_only_if_a_notation_writes_it_so(position in any_position(), from in 0..61_usize) {
        let from = Cell::all().nth(from).unwrap();
        for text in Cell::all().map(|to| format!("{from}{to}")) {
            if let Ok(read) = position.parse_move(&text) {
                prop_assert!(position.legal_moves().contains(&read));
                prop_assert!(Notation::ALL.iter().any(|notation| notation.write(read).to_string() == text), "{text}");
            }
        }
    }

    #[test]
    fn symmetries_carry_moves_with_boards(position in any_position(), nth in 0..Symmetry::COUNT) {
        let symmetry = Symmetry::nth(nth);
        let image = symmetry.board(&position.board);
        for next in position.legal_moves() {
            prop_assert!(image.allows(symmetry.of_move(next)));
            prop_assert_eq!(image.after(symmetry.of_move(next)), symmetry.board(&position.board.after(next)));
        }
    }
}

#[test]
fn the_twelve_symmetries_differ() {
    let lopsided: Position = "5/6/7/8/9/8/7/6/SSs2".parse().unwrap();
    assert_eq!(Symmetry::all().map(|symmetry| symmetry.board(&lopsided.board)).collect::<HashSet<_>>().len(), 12);
}

#[test]
fn action_numbers_never_change() {
    let quiet: BTreeMap<_, _> =
        every_move().filter(|any| any.exists() && !any.pushes()).map(|any| (any.action(), any)).collect();
    assert!(quiet.keys().copied().eq(0..Move::ACTION_COUNT));
    let described = |action: usize| format!("{:?}", quiet[&action]);
    assert_eq!(
        [0, 1, 2, 3, 1733].map(described),
        ["a1 E single", "a1 NE single", "a1 NW single", "a1a2 E inline", "i9 SE single"]
    );
    // The documented order: by lowest cell, then size, then axis, then direction.
    let order = |any: &Move| {
        let cells: BTreeSet<_> = any.marbles().collect();
        let axis = cells.first().unwrap().line_to(*cells.last().unwrap()).map(|(axis, _)| axis as u8);
        (cells.first().copied(), cells.len(), axis, any.direction() as u8)
    };
    assert!(quiet.values().is_sorted_by_key(order));
}

#[test]
fn perft_gives_the_known_counts() {
    let rows = include_str!("perft.tsv").lines().filter(|row| !row.starts_with('#'));
    let mut layouts = 0;
    for row in rows {
        let (name, counts) = row.split_once('\t').unwrap();
        layouts += usize::from(Layout::named(name).is_some());
        for (count, depth) in counts.split('\t').zip(1..) {
            let paths = count_paths(&name.parse().unwrap(), depth, &|| false).unwrap();
            assert_eq!(paths.to_string(), count, "{name} at depth {depth}");
        }
    }
    assert_eq!(layouts, Layout::CORE.len());
}

#[test]
fn each_refusal_names_its_rule() {
    for (row, text, cause) in [
        ("SSss5", "e1e2", "two marbles cannot push two"),
        ("Ss7", "e1e2", "one marble cannot push one"),
        ("SSSsss3", "e1e2", "three marbles cannot push three"),
        ("SSSSs4", "e1e2", "at most three marbles can move at once"),
        ("SSsS5", "e1e2", "the mover's own marble on e4 blocks the push"),
        ("7SS", "e8e9", "the marble on e9 would leave the board"),
        ("s8", "e1e2", "the side to move has no marble on e1"),
        ("SS7", "e2e1d1", "the marble on e1 would leave the board"),
        ("3SS4", "e4e5d4", "a broadside cannot push, and d4 is not empty"),
        ("3SS4", "e5d3", "a broadside cannot push, and d4 is not empty"),
        ("SS7", "e1e5", "the cells do not describe one step by up to three marbles in a line"),
        ("SS7", "e1a9", "\"a9\" is not a cell of the board, such as a1 or e5"),
        ("SS7", "e1", "expected a move of two or three cells, such as a1b2 or c3c5d4"),
    ] {
        let position: Position = format!("5/6/7/8/{row}/3s4/7/6/5").parse().unwrap();
        assert_eq!(position.parse_move(text).unwrap_err().to_string(), cause, "{text} on {row}");
    }
}

#[test]
fn games_end_as_the_rules_say() {
    const STUCK: &str = "5/6/7/8/9/8/7/ss4/Ss3";
    const OPEN: &str = "5/6/7/8/1S5s1/8/7/6/5";
    let (usual, black, white) = (Rules::default(), Some(Color::Black), Some(Color::White));
    let lead_at_350 = Rules { max_plies: 350, at_max_plies: AtMaxPlies::Lead, ..usual };
    for (rows, fields, rules, expected) in [
        (OPEN, "5 5 b", usual, None),
        (OPEN, "6 5 w", usual, Some((black, Reason::Ejections))),
        (OPEN, "7 9 b", usual, Some((white, Reason::Ejections))),
        (OPEN, "7 7 b", usual, Some((None, Reason::Ejections))),
        (STUCK, "5 0 b", usual, Some((white, Reason::NoMoves))),
        (STUCK, "5 0 b", Rules { no_moves: NoMoves::Draw, ..usual }, Some((None, Reason::NoMoves))),
        (OPEN, "1 0 w 0 500", usual, None),
        (OPEN, "1 0 b 0 501", usual, Some((None, Reason::MaxPlies))),
        (OPEN, "1 0 b 0 501", Rules { max_plies: 0, ..usual }, None),
        (OPEN, "1 0 b 0 176", lead_at_350, Some((black, Reason::MaxPlies))),
        (OPEN, "1 1 b 0 176", lead_at_350, Some((None, Reason::MaxPlies))),
        (OPEN, "0 0 w 0 0", Rules { max_plies: 2, ..usual }, None),
    ] {
        let outcome = Game::new(format!("{rows} {fields}").parse().unwrap()).outcome(&rules);
        assert_eq!(outcome.map(|outcome| (outcome.winner, outcome.reason)), expected, "{rows} {fields}");
    }
}

#[test]
fn layouts_are_found_as_people_type_them() {
    for name in ["Belgian Daisy", "belgian_daisy", "belgian", "BELGIAN-DAISY"] {
        assert_eq!(Layout::named(name), Some(Layout::BELGIAN_DAISY));
    }
    assert_eq!(["", "daisy", "belgium"].map(Layout::named), [None; 3]);
}
