//! The protocol of CodinGame's Abalone: the whole board and every legal move go out, and five numbers come back.

use std::fmt::{self, Write};

use rand::{Rng, seq::SliceRandom};

use crate::rules::{AtMaxPlies, Cell, Color, Direction, Game, IllegalMove, Move, Position, Repetition, Rules};

/// CodinGame's limits, in milliseconds. The protocol does not send them, so a bot has them built in.
pub(crate) const FIRST_MOVE_TIME: u32 = 1000;
pub(crate) const MOVE_TIME: u32 = 75;
pub(crate) const PLIES: u32 = 350;

/// Whether these are CodinGame's rules, which a bot assumes.
pub(crate) fn has_its_rules(rules: &Rules) -> bool {
    (rules.max_plies, rules.at_max_plies, rules.repetition) == (PLIES, AtMaxPlies::Lead, Repetition::None)
}

fn digit(color: Color) -> char {
    ['2', '1'][color.index()]
}

/// `x` is the place in the row, and `y` the row from the top.
fn coordinates(cell: Cell) -> [i32; 2] {
    [cell.diagonal() - (cell.row() - 4).max(0), 8 - cell.row()]
}

fn cell_at(x: i32, y: i32) -> Result<Cell, String> {
    let place = usize::try_from(x).ok().filter(|_| (0..9).contains(&y));
    place.and_then(|place| Cell::in_row(8 - y).nth(place)).ok_or_else(|| format!("there is no cell at x {x}, y {y}"))
}

fn ends(played: Move) -> [Cell; 2] {
    let (first, _) = played.first_marble();
    [first, played.marbles().last().unwrap_or(first)]
}

/// Displays as `x1 y1 x2 y2 direction`.
struct Numbers(Move);

impl fmt::Display for Numbers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [[x1, y1], [x2, y2]] = ends(self.0).map(coordinates);
        write!(f, "{x1} {y1} {x2} {y2} {}", self.0.direction() as usize)
    }
}

/// All that a bot reads for its turn. The moves are shuffled, since the generator's order would give away the pushes.
pub(crate) fn request(game: &Game, is_first_turn: bool, rng: &mut impl Rng) -> String {
    let (position, side) = (game.position(), game.position().side);
    let mut text = if is_first_turn { format!("{}\n", digit(side)) } else { String::new() };
    text += &format!("{} {}\n", position.score(side), position.score(!side));
    for row in (0..9).rev() {
        text.extend(Cell::in_row(row).map(|cell| position.marble_at(cell).map_or('0', digit)).chain(['\n']));
    }
    text += &game.moves().last().map_or_else(|| "-1 -1 -1 -1 -1".to_owned(), |&last| Numbers(last).to_string());
    let mut legal = position.legal_moves();
    legal.shuffle(rng);
    text += &format!("\n{}", legal.len());
    for listed in legal {
        // Writing to a string cannot fail.
        let _ = write!(text, "\n{}", Numbers(listed));
    }
    text
}

/// Either end of the group may come first, and words after the fifth are the bot's own comment.
pub(crate) fn read_reply(position: &Position, reply: &str) -> Result<Move, String> {
    let numbers: Vec<i32> = reply.split_whitespace().take(5).map_while(|word| word.parse().ok()).collect();
    let [x1, y1, x2, y2, direction] = numbers[..] else { return Err("expected x1 y1 x2 y2 direction".to_owned()) };
    let direction = usize::try_from(direction).ok().and_then(|nth| Direction::ALL.get(nth));
    let (direction, first, second) =
        (*direction.ok_or("expected a direction from 0 to 5")?, cell_at(x1, y1)?, cell_at(x2, y2)?);
    let is_tail = |tail: Cell, head: Cell| tail.ray(direction).any(|cell| cell == head);
    let found = match (is_tail(first, second), is_tail(second, first)) {
        (true, _) => position.board.in_line_move(first, direction),
        (_, true) => position.board.in_line_move(second, direction),
        _ => position.board.broadside_move(first, second, direction),
    };
    let found = found.map_err(|illegal: IllegalMove| illegal.to_string())?;
    match ends(found) {
        group if group == [first, second] || group == [second, first] => Ok(found),
        [tail, head] => Err(format!("the marbles that would move are those from {tail} to {head}")),
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand_chacha::ChaCha8Rng;

    use super::*;

    const PUSHES: &str = "S4/6/7/8/1ss3SSs/8/7/SS4/4s 5 2 b 0 1";

    fn lines(game: &Game, seed: u64) -> Vec<String> {
        request(game, game.moves().len() < 2, &mut ChaCha8Rng::seed_from_u64(seed)).lines().map(str::to_owned).collect()
    }

    #[test]
    fn a_turn_has_the_score_the_rows_and_the_last_move() {
        let mut game = Game::new(PUSHES.parse().unwrap());
        let rows = "20000 000000 0000000 00000000 011000221 00000000 0000000 220000 00001";
        assert_eq!(lines(&game, 1)[..12].join(" "), format!("2 5 2 {rows} -1 -1 -1 -1 -1"));
        for (played, start, last) in [("i5h5", ["1", "2 5"].as_slice(), "0 0 0 0 5"), ("e2e3", &["5 2"], "1 4 2 4 0")] {
            game.play(game.position().parse_move(played).unwrap()).unwrap();
            let lines = lines(&game, 1);
            let (head, rest) = lines.split_at(start.len());
            assert_eq!((head.join("|"), rest[9].as_str()), (start.join("|"), last));
            assert_eq!(rest[10].parse(), Ok(rest.len() - 11));
        }
    }

    #[test]
    fn each_listed_move_reads_back_from_either_end_and_their_order_tells_nothing() {
        let game = Game::new(PUSHES.parse().unwrap());
        let (position, listed) = (game.position(), lines(&game, 1).split_off(13));
        let mut read: Vec<_> = listed.iter().map(|line| read_reply(position, line).unwrap()).collect();
        for (line, &played) in listed.iter().zip(&read) {
            let turned = format!("{} {} {} good luck", &line[4..7], &line[..3], &line[8..]);
            assert_eq!(read_reply(position, &turned), Ok(played));
        }
        read.sort_by_key(|played| played.slot());
        read.dedup();
        assert_eq!(read.len(), position.legal_moves().len());

        let place_of_win = |seed| lines(&game, seed).iter().position(|line| line == "6 4 7 4 0").unwrap();
        assert!((0..20).map(place_of_win).collect::<std::collections::HashSet<_>>().len() > 8);
    }

    #[test]
    fn a_wrong_reply_is_explained() {
        for (reply, cause) in [
            ("6 4 7 4", "expected x1 y1 x2 y2 direction"),
            ("6 4 7 4 6", "expected a direction from 0 to 5"),
            ("5 0 5 0 3", "there is no cell at x 5, y 0"),
            ("-1 -2147483648 0 0 0", "there is no cell at x -1, y -2147483648"),
            ("6 4 6 4 0", "the marbles that would move are those from e7 to e8"),
            ("7 4 7 4 0", "one marble cannot push one"),
            ("1 4 2 4 1", "the side to move has no marble on e2"),
        ] {
            assert_eq!(read_reply(&PUSHES.parse().unwrap(), reply), Err(cause.to_owned()));
        }
    }
}
