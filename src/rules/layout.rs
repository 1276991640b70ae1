use std::{collections::BTreeMap, sync::LazyLock};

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

/// Other programs' names, each with ours.
const OTHER_NAMES: [(&str, &str); 6] = [
    ("classical", "standard"),
    ("default", "standard"),
    ("alien-attack", "alien"),
    ("face-2-face", "face-to-face"),
    ("snakes_variant", "snakes-variation"),
    ("fujiyama1", "fujiyama"),
];

fn essence(name: &str) -> String {
    let letters = name.to_ascii_lowercase().replace([' ', '\t', '-', '_', '\'', '’'], "");
    let letters = letters.strip_prefix("the").unwrap_or(&letters);
    letters.strip_suffix("daisy").unwrap_or(letters).to_owned()
}

impl Layout {
    /// The layout in the rulebook.
    pub const STANDARD: Layout = Layout::ALL[0];
    /// The layout of most tournaments.
    pub const BELGIAN_DAISY: Layout = Layout::ALL[1];
    /// Every layout. Later releases may add more at the end.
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
        layout("6-9", "..... wwwwww wbw...w .ww..ww. ......... .bb..bb. b...bwb bbbbbb ....."),
        layout("aliening", "..w.. .bbbb. .b.w.b. bwb..bwb ......... wbw..wbw .w.b.w. .wwww. ..b.."),
        layout("alitration", ".wbw. ..bb.. w.bwb.w .wb..bw. ......... .bw..wb. b.wbw.b ..ww.. .bwb."),
        layout("anglattack", "ww.bb wb..wb ..b.w.. ........ wbbw.bwwb ........ ..b.w.. wb..wb ww.bb"),
        layout("april-fish", "w.www .wwwbw .w.www. ....w... ......... ...b.... .bbb.b. bwbbb. bbb.b"),
        layout("buttonhole", "..... .wwbb. ....... bb.wb.ww bwbw.bwbw bb.wb.ww ....... .wwbb. ....."),
        layout("centrifuge", ".www. b....b bb.w.bb bb....bb ......... ww....ww ww.b.ww w....w .bbb."),
        layout("cross", "bb.ww b.bw.w .b...w. ..b.ww.. ...b.w... ..bb.w.. .b...w. b.bw.w bb.ww"),
        layout("crossed-hearts", "bb.bb b.bb.b .b...b. ..b.wb.. ...b.w... ..wb.w.. .w...w. w.ww.w ww.ww"),
        layout("def-or-atak", "..... bwb..w bbbb.wb ..b..www .w....... www..b.. bw..bb. ww.bwb ....."),
        layout("domination-vs-daisy", "..... ww...b www..bb .ww..bbb ...b.b... bbb..ww. bb..www b...ww ....."),
        layout("food-mill", "w..bb wb.ww. .b..... ....b.bw bw.w.w.bw bw.b.... .....w. .bb.wb ww..b"),
        layout("forcing", "..... ...... ..w.b.. bwwwbbbw bbbw.bwww bwwwbbbw ..w.b.. ...... ....."),
        layout("fracture", "..b.. ..w... ..w.bbb ..w.bwww .bww.bbw. bbbw.b.. www.b.. ...b.. ..w.."),
        layout("french-daisy", "..... ..bb.. ..bbb.. .wwbbww. .www.www. .wwbbww. ..bbb.. ..bb.. ....."),
        layout("french-king-cake", "w.bbb w.b... w....ww .ww..w.w b.......w b.b..bb. bb....b ...w.b www.b"),
        layout("horseshoes", "bbwww b.b..w b.bwww. ..b..... ......... .....b.. .wwwb.b w..b.b wwwbb"),
        layout("im-a-robot", "bbbbb w.bb.w .w.w.w. ..wbbw.. ....b.... .bbwwbb. ...w... ..ww.. .w.w."),
        layout("infiltralien", "wbwbw .wwww. ..bbb.. ...ww... ......... ...bb... ..www.. .bbbb. bwbwb"),
        layout("intimidation", ".www. b.ww.. bbwww.. bbb..... ......... .....www ..bbbww ..bb.w .bbb."),
        layout("irish-daisy", "..... ..ww.. ..wbw.. .bbwwbb. .bwb.bwb. .bbwwbb. ..wbw.. ..ww.. ....."),
        layout("labyrinth", "..bwb .w...b .wbw..b .w..w..w .w.b.w.b. b..b..b. w..bwb. w...b. wbw.."),
        layout("mosaic", "wwwww .bbbb. ..www.. ...bb... ......... ...ww... ..bbb.. .wwww. bbbbb"),
        layout("mquorric-1", "..... .bbb.. .bwwb.. .bwwwb.. ..bwwb... ..bbb... ....wbw ...bww ..www"),
        layout("neko", "..www ..wb.w ..wwwbw .....ww. ..b...w.. .bb..... bwbbb.. b.wb.. bbb.."),
        layout("oath", "w...b .wwbb. .w...b. .b.wb.w. bb.....ww .b.bw.w. .w...b. .wwbb. w...b"),
        layout("octopus", "wbw.. b.w... wwbwww. ..w...b. ..w...b.. .w...b.. .bbbwbb ...b.w ..bwb"),
        layout("scottish-daisy", "wb.wb bwwbbw .wb.wb. ........ ......... ........ .bw.bw. wbbwwb bw.bw"),
        layout("slaloms", ".wwww .w.... ..wwwww .......w .bbb.www. b....... bbbbb.. ....b. bbbb."),
        layout("snowflake", ".b.w. bw..bw ..w.b.. w..bw..b .wb...wb. w..wb..b ..w.b.. bb..ww .b.w."),
        layout("spider", "w...w .w..w. ..w.w.. ..wwww.. bbbb.wwww ..bbbb.. ..b.b.. .b..b. b...b"),
        layout("the-clearing", "bwbwb w....w .b..w.b bw.....w w.......b b.....bw w.b..w. b....b wbwbw"),
        layout("tinsels", ".bwbw .w.... ..bwbwb .......w .wbw.bwb. b....... wbwbw.. ....b. bwbw."),
        layout("trench", "..... wwwwww .bbbbb. ..www... ......... ...bbb.. .wwwww. bbbbbb ....."),
        layout("true-daisy", "ww... www.ww .ww.www ...b.ww. ....bb... ....b... b..b... b.b..b bbbbb"),
        layout("wedding-rings", "..... .wwbb. .w.wbb. .w.bw.b. .w.b.w.b. .w.bw.b. .wwb.b. .wwbb. ....."),
        layout("wheel", "w...w .w..w. ..w.w.. ..wbwb.. bbwb.wbww ..wbwb.. ..b.b.. .b..b. b...b"),
        layout("windmill", "w..bb ww.bb. .w..... ....b.ww bb.w.w.ww bb.b.... .....b. .ww.bb ww..b"),
        layout("xmas-star", "..w.. ..ww.. bbw.bbb .bb..bb. ..b...w.. .ww..ww. www.bww ..bb.. ..b.."),
    ];
    /// The best known layouts, which come first. This list never grows, so a seed's choice from it stays the same.
    pub(crate) const CORE: &[Layout] = Layout::ALL.split_at(18).0;

    /// Finds a layout, also by another program's name for it. Case, spaces, hyphens and underscores do not matter, and
    /// "daisy" and "the" may be left out.
    pub fn named(name: &str) -> Option<Layout> {
        static BY_ESSENCE: LazyLock<BTreeMap<String, Layout>> = LazyLock::new(|| {
            let own = Layout::ALL.iter().map(|&layout| (layout.name, layout));
            let others = OTHER_NAMES
                .iter()
                .filter_map(|&(other, own)| Some((other, *Layout::ALL.iter().find(|layout| layout.name == own)?)));
            own.chain(others).map(|(name, layout)| (essence(name), layout)).collect()
        });
        // The layout `6-9` must not be found in a file of numbers.
        let is_number = name.bytes().all(|byte| byte.is_ascii_digit() || byte.is_ascii_whitespace());
        BY_ESSENCE.get(&essence(name)).copied().filter(|_| !is_number)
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

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn every_layout_has_its_own_name_and_cells_and_fourteen_marbles_a_side() {
        for &layout in Layout::ALL {
            assert_eq!(Layout::named(layout.name), Some(layout));
            assert!(layout.picture.split(' ').map(str::len).eq([5, 6, 7, 8, 9, 8, 7, 6, 5]), "{}", layout.name);
            assert_eq!(Color::ALL.map(|color| layout.position().cells(color).count()), [14, 14], "{}", layout.name);
        }
        assert_eq!(Layout::ALL.iter().map(|layout| layout.position()).collect::<HashSet<_>>().len(), 57);
        assert_eq!(Layout::CORE.last().map(|layout| layout.name), Some("snakes-variation"));
    }

    #[test]
    fn other_programs_names_are_known_and_numbers_are_not() {
        for (other, own) in OTHER_NAMES.into_iter().chain([("I'm a Robot", "im-a-robot"), ("6_9", "6-9")]) {
            assert_eq!(Layout::named(other).map(Layout::name), Some(own));
        }
        assert_eq!(["69", "6 9"].map(Layout::named), [None; 2]);
    }
}
