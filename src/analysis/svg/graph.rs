use super::elements::{circle, document, shape, text};
use crate::{
    analysis::{judgement::Judgement, review::Mark},
    notation::files::{GameResult, Record},
    rules::Color,
    search::Score,
};

const WIDTH: f64 = 720.0;
const HEIGHT: f64 = 340.0;
const LEFT: f64 = 64.0;
const RIGHT: f64 = WIDTH - 20.0;
const TOP: f64 = 44.0;
const BOTTOM: f64 = HEIGHT - 52.0;
/// Marbles at the top of the scale. Larger scores and forced wins are drawn there.
const RANGE: i32 = 5;
const LONGEST_NAME: usize = 30;

/// Markers differ in size as well as colour, so that they can be told apart in a grey print.
fn marker(at: (f64, f64), mark: Mark) -> String {
    let (radius, fill) = [(3.0, "#56b4e9"), (4.5, "#e69f00"), (6.0, "#c2255c")][mark as usize];
    circle(at, radius, fill, "#fff")
}

fn height_of(marbles: f64) -> f64 {
    (TOP + BOTTOM) / 2.0 - marbles.clamp((-RANGE).into(), RANGE.into()) / f64::from(RANGE) * (BOTTOM - TOP) / 2.0
}

fn height_for(score: Score, mover: Color) -> f64 {
    let marbles = match score {
        Score::Cp(centi_marbles) => f64::from(centi_marbles) / 100.0,
        Score::Win(_) => f64::INFINITY,
        Score::Loss(_) => f64::NEG_INFINITY,
    };
    height_of(if mover == Color::White { marbles } else { -marbles })
}

/// The evaluation after each move, with White's advantage upwards, and the marked moves.
pub(crate) fn graph(record: &Record, judgements: &[Judgement]) -> String {
    let across = |plies: usize| LEFT + (RIGHT - LEFT) * plies as f64 / judgements.len().max(1) as f64;
    let start = judgements.first().map(|first| height_for(first.best.score, first.mover));
    let heights =
        start.into_iter().chain(judgements.iter().map(|judged| height_for(judged.played.score, judged.mover)));
    let curve: Vec<_> = heights.enumerate().map(|(plies, height)| (across(plies), height)).collect();
    let title = title(record);

    let mut parts = vec![
        format!(r##"<rect width="{WIDTH}" height="{HEIGHT}" fill="#fff"/>"##),
        text((LEFT, 20.0), 15.0, "start", &title),
    ];
    let area = curve.iter().copied().chain([(RIGHT, height_of(0.0)), (LEFT, height_of(0.0))]);
    parts.push(shape("polygon", area, r##"fill="#dfe3e8""##));
    for marbles in -RANGE..=RANGE {
        let (height, colour) = (height_of(marbles.into()), if marbles == 0 { "#555" } else { "#ccc" });
        parts.push(shape(
            "polyline",
            [(LEFT, height), (RIGHT, height)],
            &format!(r#"stroke="{colour}" stroke-width="0.6""#),
        ));
        let label = if marbles == 0 { "0".to_owned() } else { format!("{marbles:+}").replace('-', "−") };
        parts.push(text((LEFT - 8.0, height), 12.0, "end", &label));
    }
    let axis_name = text((-(TOP + BOTTOM) / 2.0, 18.0), 12.0, "middle", "Evaluation (marbles)");
    parts.push(format!(r#"<g transform="rotate(-90)">{axis_name}</g>"#));
    parts.push(text((LEFT + 6.0, TOP + 14.0), 12.0, "start", "White is better"));
    parts.push(text((LEFT + 6.0, BOTTOM - 14.0), 12.0, "start", "Black is better"));

    let step = (0..6).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u32.pow(power)));
    let step = step.into_iter().find(|&step| judgements.len() <= 24 * step as usize).unwrap_or(u32::MAX);
    for (ply, position) in record.game().positions()[..judgements.len()].iter().enumerate() {
        if position.side == Color::Black && position.move_number.max(1).is_multiple_of(step) {
            let x = across(ply + 1);
            parts.push(shape("polyline", [(x, BOTTOM), (x, BOTTOM + 4.0)], r##"stroke="#555" stroke-width="0.8""##));
            parts.push(text((x, BOTTOM + 14.0), 12.0, "middle", &position.move_number.max(1).to_string()));
        }
    }
    parts.push(text(((LEFT + RIGHT) / 2.0, HEIGHT - 16.0), 12.0, "middle", "Move"));

    parts.push(shape(
        "polyline",
        curve.iter().copied(),
        r##"fill="none" stroke="#222" stroke-width="1.6" stroke-linejoin="round""##,
    ));
    parts.extend(
        judgements.iter().zip(curve.iter().skip(1)).filter_map(|(judged, &at)| Some(marker(at, judged.mark()?))),
    );
    for (mark, x) in Mark::ALL.into_iter().zip([RIGHT - 226.0, RIGHT - 134.0, RIGHT - 56.0]) {
        parts.extend([marker((x, HEIGHT - 16.0), mark), text((x + 10.0, HEIGHT - 16.0), 12.0, "start", mark.name())]);
    }
    document(WIDTH, HEIGHT, &title, &parts)
}

fn title(record: &Record) -> String {
    let [black, white] = Color::ALL.map(|color| match record.player(color) {
        Some(name) if name.chars().count() > LONGEST_NAME => {
            format!("{}… ({color})", name.chars().take(LONGEST_NAME - 1).collect::<String>())
        }
        Some(name) => format!("{name} ({color})"),
        None => color.to_string(),
    });
    match record.final_result() {
        GameResult::Unknown => format!("{black} against {white}"),
        GameResult::Drawn => format!("{black} against {white}: drawn"),
        GameResult::Won(winner) => format!("{black} against {white}: {winner} won"),
    }
}
