//! The commands that ask about a position and change nothing. They need no search, so they can be answered during one.

use super::{
    command::{Command, Query, Request, Setup},
    reply,
    score::ReportedScore,
};
use crate::{
    book::Book,
    engine::{Engine, Preferences},
    notation::{Diagram, Quoted},
    rules::{Color, Game},
    search::{Limits, Line, Searcher, Settings},
};

/// A copy of the options that a query depends on, for use while a search has the engine.
pub(super) struct QueryOptions {
    settings: Settings,
    preferences: Preferences,
    /// `None` for the built-in book.
    book: Option<Book>,
}

impl QueryOptions {
    pub fn of(engine: &Engine) -> QueryOptions {
        QueryOptions {
            settings: engine.search_settings(),
            preferences: engine.preferences(),
            book: engine.chosen_book(),
        }
    }

    /// The whole reply to a request that [has a position of its own](Request::has_own_position).
    pub fn reply(&self, request: &Request) -> String {
        let answer = match &request.command {
            Command::Query(query, Some(setup)) => self.game(setup).and_then(|game| self.answer(*query, &game)),
            Command::Rejected(cause) => Err(cause.clone()),
            _ => unreachable!("only a query can have a position of its own"),
        };
        answer.unwrap_or_else(|cause| request.error_reply(&cause))
    }

    pub fn game(&self, Setup { start, moves }: &Setup) -> Result<Game, String> {
        let mut game = Game::new(start.unwrap_or_else(|| self.preferences.layout.position()));
        play_all(&mut game, moves).map_err(|cause| format!("position: {cause}"))?;
        Ok(game)
    }

    pub fn answer(&self, query: Query, game: &Game) -> Result<String, String> {
        let (position, notation) = (game.position(), self.preferences.notation);
        let outcome = || game.outcome(&self.settings.rules);
        Ok(match query {
            Query::LegalMoves => {
                let moves = position.legal_moves();
                format!("legalmoves {} {}", moves.len(), reply::move_list(&moves, notation)).trim_end().to_owned()
            }
            Query::Actions => {
                let moves = position.legal_moves();
                let pairs: String =
                    moves.iter().map(|&next| format!(" {} {}", notation.write(next), next.action())).collect();
                format!("actions {}{pairs}", moves.len())
            }
            Query::Book => {
                let lines = self.book.clone().unwrap_or_else(Book::built_in).moves(position);
                let scored =
                    |line: &Line| format!(" {} {}", notation.write(line.moves[0]), ReportedScore::from(line.score));
                format!("book {}{}", lines.len(), lines.iter().map(scored).collect::<String>())
            }
            Query::Enumerate => {
                let mut searcher = Searcher::new(1).map_err(|error| format!("enumerate: {error}"))?;
                let lines = searcher.score_statically(game, &self.settings, &Limits::default());
                reply::enumeration(position, &lines, notation)
            }
            Query::Eval => {
                let own = self.settings.evaluator.evaluate_with_rules(position, &self.settings.rules);
                format!("eval cp {own} white {}", if position.side == Color::White { own } else { -own })
            }
            Query::Fen => format!("fen {position}"),
            Query::Diagram => format!("{}\nfen {position}", Diagram(position)),
            Query::P1Turn => format!("response {}", position.side == Color::Black),
            Query::GameOver => format!("response {}", outcome().is_some()),
            Query::Result => format!("response {}", outcome().map_or("none", reply::result_word)),
            Query::Reason => format!("response {}", outcome().map_or("none".to_owned(), |end| end.reason.to_string())),
        })
    }
}

/// Plays all of the moves or none.
pub(super) fn play_all(game: &mut Game, moves: &str) -> Result<(), String> {
    let before = game.moves().len();
    for (nth, text) in moves.split_whitespace().enumerate() {
        if let Err(error) = game.position().parse_move(text).and_then(|next| Ok(game.play(next)?)) {
            game.truncate(before);
            return Err(format!("move {}, {}: {error}", nth + 1, Quoted(text).bare()));
        }
    }
    Ok(())
}
