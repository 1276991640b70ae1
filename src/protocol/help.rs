//! `help`: text for a person at a terminal. No line begins with a word that a reply does, so clients can ignore it.

use super::{reply::joined, words::expected};

struct Topic {
    names: &'static [&'static str],
    usage: &'static str,
    summary: &'static str,
    details: &'static str,
}

const TOPICS: &[Topic] = &[
    Topic {
        names: &["position"],
        usage: "position startpos|layout NAME|fen FEN [moves M...]",
        summary: "Sets the position.",
        details: "Example: position layout belgian-daisy moves a1b2 i5h5\n\
                  After a rejected position there is none until the next good one.",
    },
    Topic {
        names: &["moves"],
        usage: "moves M...",
        summary: "Plays moves.",
        details: "If one is illegal, none is played.",
    },
    Topic {
        names: &["undo"],
        usage: "undo [N]",
        summary: "Takes back plies.",
        details: "One, unless N says otherwise.",
    },
    Topic {
        names: &["go"],
        usage: "go [LIMIT...]",
        summary: "Searches for the best move.",
        details: "Limits: depth D, nodes N, movetime MS, mate N, infinite, ponder, searchmoves M..., movestogo N.\n\
                  Clocks, in ms: btime, wtime, binc, winc, bdelay, wdelay, or p1time, p2time, p1inc, p2inc.\n\
                  The first limit that is reached ends the search. With none, it runs until stop.",
    },
    Topic {
        names: &["stop"],
        usage: "stop",
        summary: "Ends the search.",
        details: "Also ends enumerate, perft and bench.",
    },
    Topic {
        names: &["ponderhit"],
        usage: "ponderhit",
        summary: "Says that the expected move was played.",
        details: "The time limits of a `go ponder` start to run.",
    },
    Topic {
        names: &["legalmoves", "movelist"],
        usage: "legalmoves",
        summary: "Lists the legal moves.",
        details: "Their number comes first. Also called movelist.",
    },
    Topic {
        names: &["actions"],
        usage: "actions",
        summary: "Lists the legal moves with their action numbers.",
        details: "A number from 0 to 1733 stands for a group of cells and a direction, to index a policy.",
    },
    Topic {
        names: &["enumerate"],
        usage: "enumerate [depth D|nodes N|movetime MS]",
        summary: "Describes and scores every legal move.",
        details: "The best comes first. With no limit, a score is the static evaluation after the move.",
    },
    Topic {
        names: &["eval"],
        usage: "eval",
        summary: "Gives the static evaluation.",
        details: "For the side to move, and then for White. 100 is about one marble.",
    },
    Topic { names: &["d"], usage: "d", summary: "Draws the board.", details: "X is Black and O is White." },
    Topic { names: &["fen"], usage: "fen", summary: "Gives the position as a FEN.", details: "See `help notation`." },
    Topic {
        names: &["query"],
        usage: "query p1turn|gameover|result|reason",
        summary: "Asks about the game.",
        details: "p1 is Black. The reason is ejections, nomoves, repetition, maxplies or none.",
    },
    Topic {
        names: &["perft", "split"],
        usage: "perft D, split D",
        summary: "Counts the move paths of D plies.",
        details: "With split, or go perft, there is a count for each first move too.",
    },
    Topic {
        names: &["bench"],
        usage: "bench",
        summary: "Runs the search benchmark.",
        details: "Its node count is the same on every machine, whatever the options.",
    },
    Topic {
        names: &["uci", "ugi"],
        usage: "uci, ugi",
        summary: "Names the engine and lists its options.",
        details: "After ugi, mate scores count plies and not moves.",
    },
    Topic {
        names: &["setoption"],
        usage: "setoption name N [value V]",
        summary: "Sets an option.",
        details: "Example: setoption name Threads value 2\nThe command uci lists them all.",
    },
    Topic {
        names: &["ucinewgame", "uginewgame"],
        usage: "ucinewgame, uginewgame",
        summary: "Starts afresh.",
        details: "The engine forgets what it has learnt, and sets the start position.",
    },
    Topic {
        names: &["isready"],
        usage: "isready",
        summary: "Waits for the engine.",
        details: "The answer comes at once during a search, and otherwise when all earlier commands are done.",
    },
    Topic {
        names: &["help"],
        usage: "help [rules|notation|COMMAND]",
        summary: "Explains the game, its notation or a command.",
        details: "Example: help go",
    },
    Topic { names: &["quit"], usage: "quit", summary: "Exits.", details: "Any search is stopped first." },
];

pub(super) fn about(topic: &str) -> Result<String, String> {
    let text = match topic {
        "" => joined(TOPICS.iter().map(|topic| format!("{:<52}{}", topic.usage, topic.summary)), "\n"),
        "rules" => include_str!("help/rules.txt").to_owned(),
        "notation" => include_str!("help/notation.txt").to_owned(),
        _ => {
            let found = TOPICS.iter().find(|known| known.names.contains(&topic));
            let found = found.ok_or_else(|| format!("help: {}", expected("rules, notation or a command", topic)))?;
            format!("{}\n{}\n{}", found.usage, found.summary, found.details)
        }
    };
    Ok(joined(text.lines().map(|line| format!("| {line}").trim_end().to_owned()), "\n"))
}
