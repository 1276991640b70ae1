//! The front end's side of UCI and UGI.

use std::{ops::RangeInclusive, time::Duration};

use super::{
    budget::Budget,
    connection::{Client, Fault},
};
use crate::{
    notation::{Notation, Quoted},
    protocol::{Dialect, Info, reply::move_list, words::split_word},
    rules::Game,
};

const MAX_OPTIONS: usize = 1000;

/// What an engine says of itself in the handshake.
#[derive(Debug, Default)]
pub(crate) struct Identity {
    pub name: Option<String>,
    options: Vec<ListedOption>,
}

#[derive(Debug)]
pub(crate) struct ListedOption {
    name: String,
    /// Its `min` and `max`, if it gives both.
    pub range: Option<RangeInclusive<i64>>,
}

impl Identity {
    pub fn option(&self, name: &str) -> Option<&ListedOption> {
        self.options.iter().find(|listed| listed.name.eq_ignore_ascii_case(name))
    }

    fn read_line(&mut self, line: &str) {
        match line.split_whitespace().collect::<Vec<_>>().as_slice() {
            ["id", "name", name @ ..] if !name.is_empty() => self.name = Some(Quoted(&name.join(" ")).bare()),
            ["option", "name", words @ ..] if self.options.len() < MAX_OPTIONS => {
                let (name, rest) = words.split_at(words.iter().take_while(|&&word| word != "type").count());
                let number = |key: &str| rest.iter().skip_while(|&&word| word != key).nth(1)?.parse().ok();
                let range = number("min").zip(number("max")).map(|(least, most)| least..=most);
                self.options.push(ListedOption { name: Quoted(&name.join(" ")).bare(), range });
            }
            _ => {}
        }
    }
}

/// The words of a `bestmove` line.
pub(crate) struct BestMove {
    pub played: String,
    /// The reply that the engine would ponder on.
    pub expected: Option<String>,
}

/// In a protocol with no handshake, these methods send nothing and succeed at once.
impl Client {
    pub fn handshake(&mut self) -> Result<Identity, Fault> {
        let mut identity = Identity::default();
        let Some(dialect) = self.dialect else { return Ok(identity) };
        let done = format!("{dialect}ok");
        self.send(dialect.to_string());
        self.read_until(self.reply_timeout, |line| {
            identity.read_line(line);
            (line == done).then_some(())
        })?;
        Ok(identity)
    }

    /// Sets options, and returns the engine's first complaint about them, if it has one.
    pub fn set_options(&mut self, options: &[(String, String)]) -> Result<Option<String>, Fault> {
        self.send_and_wait(set_option_commands(options))
    }

    /// Sets the options that are this game's own, and begins it.
    pub fn new_game(&mut self, options: &[(String, String)]) -> Result<(), Fault> {
        self.process.renew_quotas();
        let Some(dialect) = self.dialect else { return Ok(()) };
        self.send_and_wait(format!("{}{dialect}newgame\n", set_option_commands(options))).map(drop)
    }

    fn send_and_wait(&mut self, lines: String) -> Result<Option<String>, Fault> {
        let mut complaint = None;
        if self.dialect.is_some() {
            self.send(lines + "isready");
            self.read_until(self.reply_timeout, |line| {
                complaint = complaint.take().or_else(|| line.strip_prefix("info string error: ").map(str::to_owned));
                (line == "readyok").then_some(())
            })?;
        }
        Ok(complaint)
    }
}

impl Client {
    /// Sends a `go ponder`, whose lines nobody reads until its `bestmove` is waited for.
    pub fn ponder(&self, request: String) {
        self.process.set_pondering(true);
        self.send(request);
    }

    /// Waits for `bestmove`, and returns it and how long it took.
    pub fn read_best_move(
        &mut self,
        timeout: Duration,
        mut on_info: impl FnMut(Info),
    ) -> Result<(BestMove, Duration), Fault> {
        self.process.set_pondering(false);
        self.read_until(timeout, |line| match split_word(line) {
            ("bestmove", rest) => {
                let mut words = rest.split_whitespace().map(str::to_owned);
                let played = words.next().unwrap_or_default();
                Some(BestMove { played, expected: words.skip_while(|word| word != "ponder").nth(1) })
            }
            _ => {
                Info::parse(line).into_iter().for_each(&mut on_info);
                None
            }
        })
    }
}

fn set_option_commands(options: &[(String, String)]) -> String {
    options.iter().map(|(name, value)| format!("setoption name {name} value {value}\n")).collect()
}

pub(crate) fn position_command(game: &Game, notation: Notation) -> String {
    match game.moves() {
        [] => format!("position fen {}", game.start()),
        moves => format!("position fen {} moves {}", game.start(), move_list(moves, notation)),
    }
}

/// What follows `go`.
pub(crate) fn limit_words(budget: Budget, game: &Game, dialect: Dialect) -> String {
    let clocks = match budget {
        Budget::Movetime(milliseconds) => return format!("movetime {milliseconds}"),
        Budget::Nodes(nodes) => return format!("nodes {nodes}"),
        Budget::Depth(depth) => return format!("depth {depth}"),
        Budget::Clocks(clocks) => clocks,
    };
    if dialect == Dialect::Ugi {
        // UGI has no word for a delay, so it is added to both the time and the increment.
        let [black, white] = clocks.map(|clock| (clock.remaining + clock.delay).as_millis());
        let [black_gain, white_gain] = clocks.map(|clock| (clock.increment + clock.delay).as_millis());
        return format!("p1time {black} p2time {white} p1inc {black_gain} p2inc {white_gain}");
    }
    let [black, white] = clocks.map(|clock| clock.remaining.as_millis());
    let [black_gain, white_gain] = clocks.map(|clock| clock.increment.as_millis());
    let mut words = format!("btime {black} wtime {white} binc {black_gain} winc {white_gain}");
    let [black, white] = clocks.map(|clock| clock.delay.as_millis());
    if black + white > 0 {
        words += &format!(" bdelay {black} wdelay {white}");
    }
    if let Some(moves) = clocks[game.position().side.index()].moves_to_go {
        words += &format!(" movestogo {moves}");
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{rules::Layout, search::Clock};

    #[test]
    fn the_handshake_may_be_parted_by_tabs() {
        let mut identity = Identity::default();
        identity.read_line("id\tname \t Deep  Blue");
        identity.read_line("option\tname\tMove\tOverhead\ttype\tspin\tdefault 1\tmin\t-3 max 9");
        identity.read_line("option name Book type string default");
        assert_eq!(identity.name.as_deref(), Some("Deep Blue"));
        assert_eq!(identity.option("move overhead").unwrap().range, Some(-3..=9));
        assert_eq!(identity.option("Book").unwrap().range, None);
    }

    #[test]
    #[cfg(unix)]
    fn a_handshake_that_is_never_answered_times_out() {
        let launch =
            crate::client::Launch { arguments: vec!["1000".into()], ..crate::client::Launch::new("sleep".into()) };
        let mut client = Client::spawn(&launch, Default::default()).unwrap();
        client.reply_timeout = Duration::from_millis(10);
        assert!(matches!(client.handshake(), Err(Fault::TimedOut)));
    }

    #[test]
    fn each_dialect_gets_only_its_own_words() {
        let clock = |seconds, moves| Clock {
            delay: Duration::from_secs(2),
            moves_to_go: Some(moves),
            ..Clock::new(Duration::from_secs(seconds), Duration::from_millis(100))
        };
        let (budget, game) = (Budget::Clocks([clock(60, 7), clock(50, 8)]), Game::new(Layout::STANDARD.position()));
        assert_eq!(
            limit_words(budget, &game, Dialect::Uci),
            "btime 60000 wtime 50000 binc 100 winc 100 bdelay 2000 wdelay 2000 movestogo 7"
        );
        assert_eq!(limit_words(budget, &game, Dialect::Ugi), "p1time 62000 p2time 52000 p1inc 2100 p2inc 2100");
    }
}
