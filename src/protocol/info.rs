//! Reading an engine's `info` lines.

use super::score::ReportedScore;

/// The parts of an `info` line that has a score.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Info {
    pub depth: Option<u32>,
    /// The line's rank, from 1.
    pub rank: usize,
    pub score: Option<ReportedScore>,
    /// The chances of a win, a draw and a loss, per mille.
    pub wdl: Option<[u32; 3]>,
    /// The expected points of the side to move, from 0 to 1.
    pub points: Option<f32>,
    pub nodes: Option<u64>,
    pub pv: Vec<String>,
}

impl Info {
    /// Returns `None` unless the line is an `info` with an exact score, and not a bound. Unknown words are skipped.
    pub fn parse(line: &str) -> Option<Info> {
        let mut words = line.strip_prefix("info")?.split_whitespace();
        let mut info = Info { rank: 1, ..Info::default() };
        while let Some(word) = words.next() {
            match word {
                "string" => break,
                "lowerbound" | "upperbound" => return None,
                "points" => info.points = words.next()?.parse().ok(),
                "depth" => info.depth = words.next()?.parse().ok(),
                "multipv" => info.rank = words.next()?.parse().ok()?,
                "nodes" => info.nodes = words.next()?.parse().ok(),
                "score" => info.score = ReportedScore::parse(words.next()?, words.next()?),
                "wdl" => {
                    let mut chance = || words.next()?.parse().ok();
                    info.wdl = chance().zip(chance()).zip(chance()).map(|((win, draw), loss)| [win, draw, loss]);
                }
                "pv" => info.pv = words.by_ref().map(str::to_owned).collect(),
                _ => {}
            }
        }
        info.score.is_some().then_some(info)
    }
}
