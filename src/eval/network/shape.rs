//! Which weights a network has, and which of them the symmetries tie together. `docs/network.md` explains the design.

use std::{collections::HashMap, ops::Range, sync::LazyLock};

use crate::{
    eval::horizon::Horizon,
    eval::kernels::{DENSE_OUTPUTS, PAIR_LIMIT},
    eval::lines::{
        LINE_COUNT, LINE_LENGTHS, RUN_LENGTH, RUN_PATTERNS, SCORE_BASE, SCORE_PATTERNS, line_cells, line_length,
        policy_moves, reversed,
    },
    platform::simd::LANES,
    rules::{CELL_COUNT, Cell, MOVE_SLOTS, Move, MoveKind, Symmetry},
};

/// The value layer's channels come in banks of [`LANES`].
pub(crate) const MAX_VALUE_BANKS: usize = 2;
/// How many of those channels a network may have.
pub(crate) const WIDTHS: [usize; 3] = [LANES / 2, LANES, FULL_WIDTH];
pub(crate) const FULL_WIDTH: usize = MAX_VALUE_BANKS * LANES;
pub(crate) const HIDDEN: usize = DENSE_OUTPUTS;
/// Hidden units are clipped to this. The first may also be as far below zero, which makes it a linear evaluation.
pub(crate) const HIDDEN_LIMIT: i32 = 8;
/// The cells whose features score a move.
pub(crate) const MOVE_CELLS: usize = 4;
/// The integer that stands for 1 in the weights of those features.
pub(crate) const MOVE_WEIGHT_SCALE: i32 = 32;
/// The greatest magnitude of those weights, as an integer.
pub(crate) const MOVE_WEIGHT_LIMIT: i16 = 96;
/// A file stores each run's weights with this number of extra fraction bits, which the sum for a whole line rounds away.
pub(crate) const EXTRA_BITS: u32 = 4;

/// A lead of more marbles than this, for either side, shares the head of this lead.
const GREATEST_LEAD: i32 = 2;
const LEADS: usize = 2 * GREATEST_LEAD as usize + 1;
/// A *head* is a set of the value network's biases and later layers. There is one for each horizon and each lead.
pub(crate) const HEADS: usize = Horizon::COUNT * LEADS;

/// The horizon and the mover's lead of each head, in order.
pub(crate) fn heads() -> impl Iterator<Item = (Horizon, i32)> {
    Horizon::all().flat_map(|horizon| (-GREATEST_LEAD..=GREATEST_LEAD).map(move |lead| (horizon, lead)))
}

/// The head for a board with this pattern of the scores.
pub(crate) fn head_index(horizon: Horizon, scores: usize) -> usize {
    let lead = (scores % SCORE_BASE) as i32 - (scores / SCORE_BASE) as i32;
    horizon.index() * LEADS + (lead.clamp(-GREATEST_LEAD, GREATEST_LEAD) + GREATEST_LEAD) as usize
}

/// A first layer. Each pattern of each line has an *entry* of weights for each sum that the line is part of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Layer {
    /// There is a sum for each image of the board, and an entry for each way that the line can lie in one.
    Value,
    /// There is a sum for each cell, and an entry for each cell of the line.
    Policy,
}

impl Layer {
    /// Reversing a line reverses the order of its entries.
    pub const fn entries(self, length: usize) -> usize {
        match (self, length) {
            (Layer::Value, 9) => Symmetry::COUNT / 2,
            (Layer::Value, _) => Symmetry::COUNT,
            (Layer::Policy, _) => length,
        }
    }

    /// The integer that stands for 1 in a line's entry.
    pub const fn scale(self) -> i32 {
        [256, 42][self as usize]
    }

    /// The greatest size of a line's entry. The three that meet in a cell must fit a byte together.
    pub const fn limit(self) -> i8 {
        [PAIR_LIMIT, 42][self as usize]
    }
}

/// Numbers the entries of a layer's runs of five cells, so that an entry and its mirror image share a number.
pub(crate) struct Ties {
    pub layer: Layer,
    /// By line length, and then by run, pattern and entry.
    numbers: [Vec<u16>; 10],
    /// How many numbers there are.
    pub count: usize,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct RunEntry {
    pub length: usize,
    pub start: usize,
    pub pattern: usize,
    pub entry: usize,
}

impl Ties {
    fn new(layer: Layer) -> Ties {
        let mut ties = Ties { layer, numbers: Default::default(), count: 0 };
        for length in LINE_LENGTHS {
            let (entries, last_start, numbers) =
                (layer.entries(length), length - RUN_LENGTH, &mut ties.numbers[length]);
            for (start, pattern) in (0..=last_start).flat_map(|start| (0..RUN_PATTERNS).map(move |at| (start, at))) {
                let mirror_run = (last_start - start) * RUN_PATTERNS + reversed(pattern, RUN_LENGTH);
                for entry in 0..entries {
                    let number = numbers.get((mirror_run + 1) * entries - 1 - entry).copied().unwrap_or_else(|| {
                        ties.count += 1;
                        (ties.count - 1) as u16
                    });
                    numbers.push(number);
                }
            }
        }
        ties
    }

    /// For each number, the first of the entries that share it.
    pub fn firsts(&self) -> Vec<RunEntry> {
        let mut firsts = Vec::with_capacity(self.count);
        for length in LINE_LENGTHS {
            let entries = self.layer.entries(length);
            for (nth, &number) in self.numbers[length].iter().enumerate() {
                if usize::from(number) == firsts.len() {
                    let (run, entry) = (nth / entries, nth % entries);
                    firsts.push(RunEntry { length, start: run / RUN_PATTERNS, pattern: run % RUN_PATTERNS, entry });
                }
            }
        }
        firsts
    }

    /// The numbers of the entries for a pattern of the run that begins at `start`.
    #[inline(always)]
    pub fn run(&self, length: usize, start: usize, pattern: usize) -> &[u16] {
        let entries = self.layer.entries(length);
        &self.numbers[length][(start * RUN_PATTERNS + pattern) * entries..][..entries]
    }

    /// The numbers of the entries for each run of a line with this pattern.
    #[inline(always)]
    pub fn runs_of(&self, length: usize, mut pattern: usize) -> impl Iterator<Item = &[u16]> {
        (0..=length - RUN_LENGTH).map(move |start| {
            let run = self.run(length, start, pattern % RUN_PATTERNS);
            pattern /= 3;
            run
        })
    }
}

/// The cells that score a move, and its class among the moves that are images of each other.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct MoveInputs {
    pub cells: [u8; MOVE_CELLS],
    pub class: u16,
}

/// The tables that depend only on the board's shape, and so serve every network. Cells are given by their bits.
pub(crate) struct Geometry {
    pub value_ties: Ties,
    pub policy_ties: Ties,
    /// For each line, the value layer's entry for each image of the board.
    pub placements: [[u8; Symmetry::COUNT]; LINE_COUNT],
    /// By [`Move::slot`].
    pub moves: Vec<MoveInputs>,
    pub move_classes: usize,
}

pub(crate) static GEOMETRY: LazyLock<Geometry> = LazyLock::new(|| {
    let lines: Vec<Vec<Cell>> = (0..LINE_COUNT).map(|line| line_cells(line).collect()).collect();
    let (moves, move_classes) = classify_moves();
    Geometry {
        value_ties: Ties::new(Layer::Value),
        policy_ties: Ties::new(Layer::Policy),
        placements: std::array::from_fn(|line| std::array::from_fn(|nth| placement(&lines, line, Symmetry::nth(nth)))),
        moves,
        move_classes,
    }
});

/// A line's *placement* in an image says which line of the same length it becomes there, and in which direction. It is
/// that line's index among those of its length, counted from the end if the direction is reversed.
fn placement(lines: &[Vec<Cell>], line: usize, symmetry: Symmetry) -> u8 {
    let (length, first) = (line_length(line), symmetry.of_cell(lines[line][0]));
    let last = symmetry.of_cell(lines[line][length - 1]);
    let ends = lines.iter().filter(|cells| cells.len() == length).map(|cells| (cells[0], cells[length - 1]));
    let mut ways = ends.clone().chain(ends.rev().map(|(start, end)| (end, start)));
    ways.position(|ends| ends == (first, last)).expect("a line's image is a line") as u8
}

fn classify_moves() -> (Vec<MoveInputs>, usize) {
    let mut images = [[0; Symmetry::COUNT]; CELL_COUNT];
    for cell in Cell::all() {
        images[cell.bit_index()] = std::array::from_fn(|nth| Symmetry::nth(nth).of_cell(cell).bit_index() as u8);
    }
    let (mut moves, mut classes) = (vec![MoveInputs::default(); MOVE_SLOTS], HashMap::new());
    for known in policy_moves() {
        let cells = cells_of(known).map(|cell| cell.bit_index() as u8);
        let image = |nth: usize| u32::from_le_bytes(cells.map(|cell| images[usize::from(cell)][nth]));
        let (least, next) = ((0..Symmetry::COUNT).map(image).min(), classes.len() as u16);
        moves[known.slot()] =
            MoveInputs { cells, class: *classes.entry((least, known.pushed().count())).or_insert(next) };
    }
    (moves, classes.len())
}

/// The hindmost marble, where the foremost lands, and the foremost. Then where the hindmost lands in a broadside, or else
/// the cell beyond all that the move reaches, where the board has one.
fn cells_of(known: Move) -> [Cell; MOVE_CELLS] {
    let (direction, (first, axis)) = (known.direction(), known.first_marble());
    let (ahead, last) = (|cell: Cell| cell.step(direction).unwrap_or(cell), known.marbles().last().unwrap_or(first));
    if known.kind() != MoveKind::Broadside {
        return [first, ahead(last), last, ahead(known.pushed().last().unwrap_or(ahead(last)))];
    }
    let last_leads = direction == axis.turned(1) || direction == axis.turned(5);
    let (hind, fore) = if last_leads { (first, last) } else { (last, first) };
    [hind, ahead(fore), fore, ahead(hind)]
}

/// Rows of [`LANES`] weights that share a purpose.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Section {
    pub rows: Range<usize>,
    /// How many weights of each row are in use. A file has only those.
    pub lanes: usize,
    /// The integer that stands for 1.
    pub scale: i32,
    /// The greatest size that training gives a weight, so that no sum overflows.
    pub limit: f32,
}

impl Section {
    fn then(&self, rows: usize, scale: i32, limit: f32) -> Section {
        Section { rows: self.rows.end..self.rows.end + rows, lanes: LANES, scale, limit }
    }
}

/// Where each weight is in a file.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Shape {
    pub width: usize,
    pub value_banks: usize,
    /// By the entry's number, and then by bank.
    pub value_runs: Section,
    /// What the scores add to each of the value layer's sums: by their pattern, and then by bank.
    pub scores: Section,
    /// For each channel, its weight for each hidden unit.
    pub dense: Section,
    /// By the scores' pattern.
    pub hidden_biases: Section,
    pub output: Section,
    pub policy_runs: Section,
    /// By class, and then by the move's cell.
    pub moves: Section,
    /// One for each class.
    pub move_biases: Section,
    /// The last four sections hold what each head adds to `scores`, `dense`, `hidden_biases` and `output`.
    pub score_deltas: Section,
    pub dense_deltas: Section,
    pub hidden_bias_deltas: Section,
    pub output_deltas: Section,
}

impl Shape {
    pub fn new(width: usize) -> Shape {
        let Geometry { value_ties, policy_ties, move_classes, .. } = &*GEOMETRY;
        let (value_banks, lanes) = (width.div_ceil(LANES), width.min(LANES));
        let rows = 0..value_ties.count * value_banks;
        let value_runs = Section { rows, lanes, scale: Layer::Value.scale() << EXTRA_BITS, limit: 1.5 };
        let scores = Section { lanes, ..value_runs.then(SCORE_PATTERNS * value_banks, Layer::Value.scale(), 7.9) };
        let dense = scores.then(width, 1024, 2.0);
        let hidden_biases = dense.then(SCORE_PATTERNS, 1024, 7.9);
        let output = hidden_biases.then(1, 1024, 7.9);
        let policy_runs = output.then(policy_ties.count, Layer::Policy.scale() << EXTRA_BITS, 4.0);
        let move_limit = f32::from(MOVE_WEIGHT_LIMIT) / MOVE_WEIGHT_SCALE as f32;
        let moves = policy_runs.then(move_classes * MOVE_CELLS, MOVE_WEIGHT_SCALE, move_limit);
        let move_biases = moves.then(move_classes.div_ceil(LANES), 256, 31.0);
        let score_deltas = Section { lanes, ..move_biases.then(HEADS * value_banks, scores.scale, 7.9) };
        let dense_deltas = score_deltas.then(HEADS * width, dense.scale, 0.6);
        let hidden_bias_deltas = dense_deltas.then(HEADS, hidden_biases.scale, 7.9);
        let output_deltas = hidden_bias_deltas.then(HEADS, output.scale, 7.9);
        Shape {
            width,
            value_banks,
            value_runs,
            scores,
            dense,
            hidden_biases,
            output,
            policy_runs,
            moves,
            move_biases,
            score_deltas,
            dense_deltas,
            hidden_bias_deltas,
            output_deltas,
        }
    }

    /// The sections that all heads share. A file of version 2 has only these.
    pub fn shared_sections(&self) -> [&Section; 8] {
        let Shape { value_runs, scores, dense, hidden_biases, output, policy_runs, moves, move_biases, .. } = self;
        [value_runs, scores, dense, hidden_biases, output, policy_runs, moves, move_biases]
    }

    pub fn delta_sections(&self) -> [&Section; 4] {
        [&self.score_deltas, &self.dense_deltas, &self.hidden_bias_deltas, &self.output_deltas]
    }

    /// Every section, in the file's order.
    pub fn sections(&self) -> Vec<&Section> {
        self.shared_sections().into_iter().chain(self.delta_sections()).collect()
    }

    pub fn row_count(&self) -> usize {
        self.output_deltas.rows.end
    }
}

/// The number of weights that these sections have in a file.
pub(crate) fn weight_count(sections: &[&Section]) -> usize {
    sections.iter().map(|section| section.rows.len() * section.lanes).sum()
}
