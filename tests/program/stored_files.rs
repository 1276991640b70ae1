//! Files that a release wrote must open in every later version, and give the same values.

use sumito::Engine;

const NETWORK_V1: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/network-v1.nnue");

#[test]
fn a_version_1_network_keeps_its_evaluations() {
    let mut engine = Engine::new();
    engine.set_option("EvalFile", NETWORK_V1).unwrap();
    for (position, centi_marbles) in [
        ("belgian-daisy", 58),
        ("standard", -12),
        ("alien", 10),
        ("2S2/4S1/1sSS3/3ss3/2sSSS3/1ssSS3/sssSss1/1S1ssS/5 1 2 b 10 35", -48),
        ("5/2S3/2S4/2Ss1s2/5s3/2s1ss2/2sSs2/2sSS1/1SSS1 5 5 b 0 60", -349),
        ("3s1/6/2S1s2/1SS1ss2/3Sssss1/SSSSsss1/2SSS2/1S4/S4 3 1 w 0 90", -79),
    ] {
        assert_eq!(engine.evaluate(&position.parse().unwrap()), centi_marbles, "{position}");
    }
}
