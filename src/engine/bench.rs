//! The fixed search benchmark. Its node count is a signature of the search and the network: any change to either changes it.

use std::time::Duration;

use crate::{
    eval::Evaluator,
    platform::{Instant, ResourceError},
    rules::{Game, Position},
    search::{Limits, Observer, Report, Searcher, Settings},
};

const DEPTH: u32 = 13;
const HASH_MEBIBYTES: usize = 4;

/// Openings, and positions from the engine's own games.
const POSITIONS: &[&str] = &[
    "belgian-daisy",
    "standard",
    "german-daisy",
    "the-wall",
    "s2S1/s1sS1S/2ss3/1ssSSS2/4S1s2/3Ss1s1/2SSs1s/SSSss1/S4 0 0 w 15 8",
    "2s2/s1s3/2sss2/3SS1S1/3sSsSs1/2SSSS2/SSSsss1/3ss1/S4 0 1 w 3 12",
    "s4/6/3ss1S/2sSSSs1/2ssSSS2/1sssSS2/SSssSs1/SSs3/5 0 0 b 30 16",
    "5/2ss1S/2S2S1/2S1ssS1/3SsSs2/2sSsSs1/Sss1SSs/1SS3/4s 1 0 b 13 20",
    "1s3/6/3ssS1/2Sss1S1/3sssSs1/3sSSSs/2sSsSS/SSSS2/5 1 0 w 0 25",
    "2s1s/2sss1/4ss1/4SS2/2SSSS3/2SsSss1/2sSSSS/1s2s1/5 1 2 b 16 30",
    "2S2/4S1/1sSS3/3ss3/2sSSS3/1ssSS3/sssSss1/1S1ssS/5 1 2 b 10 35",
    "5/S2s2/1ss1S2/2S1S3/sSsSS4/1SSsSs2/1ssSs2/1sS3/2s2 2 2 w 23 40",
    "3S1/3S2/1s1ss2/2Sss3/2SSs4/4s3/sSSS3/sSs1S1/sS3 3 3 w 24 50",
    "5/2S3/2S4/2Ss1s2/5s3/2s1ss2/2sSs2/2sSS1/1SSS1 5 5 b 0 60",
    "5/6/7/2S1S3/2SSSss2/1SSSsss1/2SsSs1/2ss2/1sSs1 3 3 b 14 70",
    "3s1/6/2S1s2/1SS1ss2/3Sssss1/SSSSsss1/2SSS2/1S4/S4 3 1 b 115 90",
];

pub(crate) struct Totals {
    pub nodes: u64,
    pub elapsed: Duration,
}

/// Searches each position on one thread with the default options, and hands each report to `on_position`.
pub(crate) fn run(
    observer: &mut dyn Observer,
    mut on_position: impl FnMut(&Position, &Report),
) -> Result<Totals, ResourceError> {
    let (mut searcher, settings) = (Searcher::new(HASH_MEBIBYTES)?, Settings::new(Evaluator::built_in()));
    let (started, mut nodes) = (Instant::now(), 0);
    for text in POSITIONS {
        if observer.should_stop() {
            break;
        }
        let game = Game::new(text.parse().expect("the benchmark's positions are valid"));
        searcher.clear();
        let report = searcher.search_with(&game, &settings, &Limits::depth(DEPTH), observer);
        nodes += report.nodes;
        on_position(game.position(), &report);
    }
    Ok(Totals { nodes, elapsed: started.elapsed() })
}
