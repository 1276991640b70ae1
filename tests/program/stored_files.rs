//! Files that a release wrote must open in every later version, and give the same values.

use sumito::Engine;

#[test]
fn networks_of_each_version_and_width_keep_their_evaluations() {
    let positions = [
        "belgian-daisy",
        "standard",
        "alien",
        "2S2/4S1/1sSS3/3ss3/2sSSS3/1ssSS3/sssSss1/1S1ssS/5 1 2 b 10 35",
        "5/2S3/2S4/2Ss1s2/5s3/2s1ss2/2sSs2/2sSS1/1SSS1 5 5 b 0 60",
        "3s1/6/2S1s2/1SS1ss2/3Sssss1/SSSSsss1/2SSS2/1S4/S4 3 1 w 0 90",
    ];
    let mut engine = Engine::new();
    for (name, centi_marbles) in [
        ("network-v1", [58, -12, 10, -48, -349, -79]),
        ("network-v2", [73, 0, 17, -35, -682, -65]),
        ("network-v2-narrow", [74, -1, 16, -71, -648, -88]),
    ] {
        engine.set_option("EvalFile", &format!("{}/tests/data/{name}.nnue", env!("CARGO_MANIFEST_DIR"))).unwrap();
        assert_eq!(positions.map(|position| engine.evaluate(&position.parse().unwrap())), centi_marbles, "{name}");
    }
}
