use super::{cell::Cell, color::Color, position::Position};

/// A named starting position.
///
/// ```
/// use sumito::Layout;
///
/// let daisy = Layout::named("Belgian Daisy").expect("a known layout");
/// assert_eq!(daisy.name(), "belgian-daisy");
/// assert_eq!(daisy.position().legal_moves().len(), 52);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    name: &'static str,
    /// The rows from the top, with a space between them.
    picture: &'static str,
}

const fn layout(name: &'static str, picture: &'static str) -> Layout {
    Layout { name, picture }
}

impl Layout {
    /// The layout in the rulebook.
    pub const STANDARD: Layout = Layout::ALL[0];
    /// The layout of most tournaments.
    pub const BELGIAN_DAISY: Layout = Layout::ALL[1];
    /// Every layout.
    pub const ALL: &[Layout] = &[
        layout("standard", "wwwww wwwwww ..www.. ........ ......... ........ ..bbb.. bbbbbb bbbbb"),
        layout("belgian-daisy", "ww.bb wwwbbb .ww.bb. ........ ......... ........ .bb.ww. bbbwww bb.ww"),
        layout("german-daisy", "..... ww..bb www.bbb .ww..bb. ......... .bb..ww. bbb.www bb..ww ....."),
        layout("dutch-daisy", "ww.bb wbwbwb .ww.bb. ........ ......... ........ .bb.ww. bwbwbw bb.ww"),
        layout("swiss-daisy", "..... ww..bb wbw.bwb .ww..bb. ......... .bb..ww. bwb.wbw bb..ww ....."),
        layout("alien", "b.b.b .bwwb. .bwbwb. ...bb... ......... ...ww... .wbwbw. .wbbw. w.w.w"),
        layout("the-wall", "..w.. ...... .wwwww. wwwwwwww ......... bbbbbbbb .bbbbb. ...... ..b.."),
        layout("checkerboard", "..... bwbwbw ....... wbwbwbwb ......... bwbwbwbw ....... wbwbwb ....."),
        layout("duel", ".w.b. wwwbbb ..w.b.. b......w bb.....ww b......w ..w.b.. wwwbbb .w.b."),
        layout("star", "b...w .w..b. w.b.w.b ...wb... wbwb.wbwb ...wb... w.b.w.b .w..b. b...w"),
        layout("domination", "..... w....b ww...bb wwww.bbb ...b.b... bbb.wwww bb...ww b....w ....."),
        layout("infiltration", ".bwb. .bbbb. .bwbwb. .b....b. ......... .w....w. .wbwbw. .wwww. .wbw."),
        layout("face-to-face", "..... ...... ww...bb www..bbb wwww.bbbb www..bbb ww...bb ...... ....."),
        layout("fujiyama", "wwwww .wbbw. ..wbw.. ...ww... ......... ...bb... ..bwb.. .bwwb. bbbbb"),
        layout("crown", "..b.. b.bb.b .bbwbb. ..bbbb.. ......... ..wwww.. .wwbww. w.ww.w ..w.."),
        layout("pyramid", "w.... ww.... www.... wwww.... wwww.bbbb ....bbbb ....bbb ....bb ....b"),
        layout("snakes", "bbbbb b..... b...... b..bbww. .b.b.w.w. .bbww..w ......w .....w wwwww"),
        layout("snakes-variation", "bbbbb b..... b...... b.wwwww. .b.....w. .bbbbb.w ......w .....w wwwww"),
    ];

    /// Finds a layout. Case, spaces, hyphens and underscores do not matter, and "daisy" and "the" may be left out.
    pub fn named(name: &str) -> Option<Layout> {
        fn essence(name: &str) -> String {
            let letters = name.to_ascii_lowercase().replace([' ', '\t', '-', '_'], "");
            let letters = letters.strip_prefix("the").unwrap_or(&letters);
            letters.strip_suffix("daisy").unwrap_or(letters).to_owned()
        }
        let wanted = essence(name);
        Layout::ALL.iter().copied().find(|layout| essence(layout.name) == wanted)
    }

    /// The name, in lower case with hyphens.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// The position, with Black to move.
    pub fn position(self) -> Position {
        let marbles = [b'b', b'w'].map(|letter| {
            let cells = Cell::reading_order().zip(self.picture.bytes().filter(|&symbol| symbol != b' '));
            cells.filter(|&(_, symbol)| symbol == letter).map(|(cell, _)| cell.bit()).sum()
        });
        Position::new(marbles, [0, 0], Color::Black)
    }
}
