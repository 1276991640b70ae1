use std::f64::consts::FRAC_PI_3;

use super::elements::{circle, document, shape, text};
use crate::rules::{Cell, Color, Move, Position};

const WIDTH: f64 = 460.0;
const HEIGHT: f64 = 440.0;
const CENTRE: (f64, f64) = (WIDTH / 2.0, 186.0);
/// The distance between the centres of neighbouring cells.
const PITCH: f64 = 40.0;
const MARBLE_RADIUS: f64 = 17.0;
const ARROW: &str = "#d9480f";

/// Where a row and a diagonal cross, on the board or beside it.
fn point(row: f64, diagonal: f64) -> (f64, f64) {
    (CENTRE.0 + PITCH * (diagonal - 4.0 - (row - 4.0) / 2.0), CENTRE.1 - PITCH * (row - 4.0) * FRAC_PI_3.sin())
}

fn centre_of(cell: Cell) -> (f64, f64) {
    point(cell.row().into(), cell.diagonal().into())
}

fn marble(at: (f64, f64), radius: f64, color: Color) -> String {
    circle(at, radius, ["#222", "#fff"][color.index()], "#222")
}

/// A position as an SVG picture with no outside files. `shown` has the legal moves to draw with arrows.
///
/// ```
/// let picture = sumito::records::svg(&"standard".parse()?, None);
/// assert_eq!(picture.matches("<circle").count(), 61);
/// # Ok::<(), sumito::ParsePositionError>(())
/// ```
pub fn diagram(position: &Position, shown: impl IntoIterator<Item = Move>) -> String {
    let corners = (0..6).map(|nth| f64::from(nth) * FRAC_PI_3);
    let corners = corners.map(|angle| (CENTRE.0 + 4.72 * PITCH * angle.cos(), CENTRE.1 + 4.72 * PITCH * angle.sin()));
    let mut parts =
        vec![shape("polygon", corners, r##"fill="#e6e1d6" stroke="#555" stroke-width="1.5" stroke-linejoin="round""##)];
    parts.extend(Cell::all().map(|cell| match position.marble_at(cell) {
        Some(color) => marble(centre_of(cell), MARBLE_RADIUS, color),
        None => circle(centre_of(cell), 4.0, "#a9a294", "none"),
    }));
    for nth in 0..9_u8 {
        let (line, first) = (f64::from(nth), f64::from(nth.saturating_sub(4)));
        parts.push(text(point(line, first - 1.1), 14.0, "middle", &char::from(b'a' + nth).to_string()));
        parts.push(text(point(first - 1.1, line), 14.0, "middle", &(nth + 1).to_string()));
    }
    for shown in shown {
        parts
            .extend(shown.marbles().map(|cell| arrow(centre_of(cell), f64::from(shown.direction() as u8) * FRAC_PI_3)));
    }
    let [black, white] = Color::ALL.map(|color| position.score(color));
    let caption = format!("{} to move. Ejected by Black: {black}, by White: {white}.", position.side);
    parts.push(text((CENTRE.0, HEIGHT - 34.0), 14.0, "middle", &caption));
    document(WIDTH, HEIGHT - 16.0, &format!("Abalone position {position}"), &parts)
}

/// `angle` is anticlockwise from east.
fn arrow((x, y): (f64, f64), angle: f64) -> String {
    let outline = [(-11.0, 2.5), (1.0, 2.5), (1.0, 8.0), (13.0, 0.0), (1.0, -8.0), (1.0, -2.5), (-11.0, -2.5)];
    let (sin, cos) = angle.sin_cos();
    let turned = outline.map(|(along, across)| (x + along * cos - across * sin, y - along * sin - across * cos));
    shape("polygon", turned, &format!(r#"fill="{ARROW}""#))
}
