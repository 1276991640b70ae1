//! What the optimiser moves. Most patterns of five cells are rare, so in training a run's weights are the sum of its own and
//! of *factors*: rows for the parts of it, which many patterns share. They are folded in when the network is saved.

use std::collections::HashMap;

use crate::{
    eval::{
        Horizon,
        lines::{LINE_COUNT, RUN_LENGTH, SCORE_BASE, line_cells, line_length, reversed},
        network::shape::{GEOMETRY, Layer, RunEntry, Section, Shape, Ties, heads},
    },
    rules::Symmetry,
};

/// A head shares a factor with all heads of its ending that are within each of these distances of the limit, in plies.
const SHARED_DISTANCES: [usize; 5] = [128, 64, 32, 16, 8];

/// What a head's delta is added to, in the order of [`Shape::delta_sections`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum HeadLayer {
    FirstBiases,
    Dense,
    HiddenBiases,
    Output,
}

impl HeadLayer {
    /// A hidden unit sums 32 dense weights, so those must move more slowly than its one bias.
    fn rate_share(self) -> f32 {
        if self == HeadLayer::Dense { 0.1 } else { 1.0 }
    }
}

const HEAD_LAYERS: [HeadLayer; 4] =
    [HeadLayer::FirstBiases, HeadLayer::Dense, HeadLayer::HiddenBiases, HeadLayer::Output];

/// What a row of parameters stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Part {
    /// A run's own weights.
    Run(Layer),
    /// A stretch of `cells` cells in a line of `length`. `place` holds its start, its pattern and the line's entry.
    Stretch {
        layer: Layer,
        length: usize,
        cells: usize,
        place: [usize; 3],
    },
    /// An own marble (1) or a foe (2) on a cell of the image, whatever the line.
    Marble {
        cell: usize,
        digit: usize,
    },
    /// What stands at `distance` along a line from the policy's cell, wherever on the board that cell is.
    Neighbour {
        distance: usize,
        digit: usize,
    },
    /// The run around the policy's cell, wherever that is, with the cell's place in it.
    Surroundings {
        place: usize,
        pattern: usize,
    },
    /// A bias of the value layer or of the hidden units: for all scores, or for one side's.
    Bias {
        is_hidden: bool,
        side_and_score: Option<(usize, usize)>,
    },
    /// The biases for one pattern of the scores.
    Scores,
    Dense,
    Output,
    Move,
    /// One head's own delta.
    Delta(HeadLayer),
    /// A delta for all heads of one ending that have at most `within` plies left, and a lead of at least `lead` in its
    /// direction. `None` sets no such condition.
    SharedDelta {
        layer: HeadLayer,
        leader_wins: bool,
        within: Option<usize>,
        lead: Option<i32>,
    },
}

impl Part {
    /// Its share of the learning rate. Parts that see fewer examples, or that many rows add up, learn more slowly.
    pub fn rate_share(self) -> f32 {
        match self {
            Part::Marble { .. } => 1.0 / 6.0,
            Part::Run(Layer::Value) => 0.25,
            Part::Run(Layer::Policy) | Part::Stretch { .. } | Part::Bias { .. } | Part::Scores | Part::Dense => 0.5,
            Part::Neighbour { .. } | Part::Surroundings { .. } | Part::Output => 1.0,
            Part::Move => 4.0,
            Part::Delta(layer) => layer.rate_share() / 4.0,
            Part::SharedDelta { layer, leader_wins: true, .. } => layer.rate_share(),
            // The weights that all heads share already suit draw rules, so these heads have little to add.
            Part::SharedDelta { layer, leader_wins: false, .. } => layer.rate_share() / 8.0,
        }
    }

    pub fn decays(self) -> bool {
        matches!(self, Part::Run(_) | Part::Stretch { .. } | Part::Dense | Part::Delta(_))
    }

    pub fn is_delta(self) -> bool {
        matches!(self, Part::Delta(_) | Part::SharedDelta { .. })
    }

    /// The middle and the spread of a lane's first weight. Units start within their range, where they learn.
    pub fn start(self, lane: usize) -> (f32, f32) {
        match self {
            Part::Marble { .. } => (0.0, 0.007),
            Part::Neighbour { distance, digit } => {
                (if distance == 0 { 0.05 } else { 0.0 }, if digit == 0 { 0.0 } else { 0.3 / (2.0 + distance as f32) })
            }
            Part::Bias { is_hidden: false, side_and_score: None } => (0.35, 0.0),
            Part::Bias { is_hidden: true, side_and_score: None } => (if lane == 0 { 0.0 } else { 0.2 }, 0.0),
            Part::Dense => (0.0, 0.15),
            Part::Output => (if lane == 0 { 1.0 } else { [0.4, -0.4][lane % 2] }, 0.0),
            _ => (0.0, 0.0),
        }
    }
}

pub(super) struct Factorisation {
    /// Each of the model's rows has the parameters of the same number as its own. The factors follow.
    pub parts: Vec<Part>,
    /// For each of the model's rows, the numbers of the factors that are added to it.
    pub factors_of: Vec<Vec<u32>>,
    /// The number of each factor, by its part and its bank.
    numbers: HashMap<(Part, usize), u32>,
}

impl Factorisation {
    pub fn new(shape: &Shape) -> Factorisation {
        let own = [
            Part::Run(Layer::Value),
            Part::Scores,
            Part::Dense,
            Part::Scores,
            Part::Output,
            Part::Run(Layer::Policy),
            Part::Move,
            Part::Move,
        ];
        let parts = shape
            .sections()
            .into_iter()
            .zip(own.into_iter().chain(HEAD_LAYERS.map(Part::Delta)))
            .flat_map(|(section, part)| section.rows.clone().map(move |_| part));
        let mut all = Factorisation {
            parts: parts.collect(),
            factors_of: vec![Vec::new(); shape.row_count()],
            numbers: HashMap::new(),
        };
        all.add_runs(&shape.value_runs, &GEOMETRY.value_ties);
        all.add_runs(&shape.policy_runs, &GEOMETRY.policy_ties);
        for (section, is_hidden) in [(&shape.scores, false), (&shape.hidden_biases, true)] {
            let biases = (0..SCORE_BASE * SCORE_BASE).map(|pattern| {
                let sides = [None, Some((0, pattern % SCORE_BASE)), Some((1, pattern / SCORE_BASE))];
                sides.map(|side_and_score| Part::Bias { is_hidden, side_and_score }).to_vec()
            });
            all.add(section, biases);
        }
        for (section, layer) in shape.delta_sections().into_iter().zip(HEAD_LAYERS) {
            let lists: Vec<_> = heads().map(|(horizon, lead)| shared_deltas(layer, horizon, lead)).collect();
            all.add(section, lists.into_iter());
        }
        all
    }

    fn add_runs(&mut self, section: &Section, ties: &Ties) {
        self.add(section, ties.firsts().into_iter().map(|run| parts_of(ties.layer, run)));
    }

    /// Gives the section's rows their factors. Each list of parts serves one row of every bank.
    fn add(&mut self, section: &Section, lists: impl ExactSizeIterator<Item = Vec<Part>>) {
        let banks = section.rows.len() / lists.len();
        for (parts, rows) in lists.zip(self.factors_of[section.rows.clone()].chunks_exact_mut(banks)) {
            for (bank, factors) in rows.iter_mut().enumerate() {
                factors.extend(parts.iter().map(|&part| {
                    *self.numbers.entry((part, bank)).or_insert_with(|| {
                        self.parts.push(part);
                        self.parts.len() as u32 - 1
                    })
                }));
            }
        }
    }
}

/// A head's factors. Most heads see few examples, so each learns with those of a similar distance and lead.
fn shared_deltas(layer: HeadLayer, horizon: Horizon, lead: i32) -> Vec<Part> {
    let (leader_wins, plies_left) = (horizon.leader_wins(), horizon.most_plies_left().unwrap_or(usize::MAX));
    let distances = SHARED_DISTANCES.into_iter().filter(|&most| plies_left <= most).map(Some).chain([None]);
    let mut leads = vec![None, Some(lead.signum()), Some(lead)];
    leads.dedup();
    let with_each_lead = |within| leads.iter().map(move |&lead| Part::SharedDelta { layer, leader_wins, within, lead });
    distances.flat_map(with_each_lead).collect()
}

/// A run's factors. Runs overlap, so each stretch of the line is a factor only of the run whose middle is nearest.
fn parts_of(layer: Layer, RunEntry { length, start, pattern, entry }: RunEntry) -> Vec<Part> {
    let stretches = |cells: usize| {
        let is_ours =
            move |from: &usize| from.saturating_sub((RUN_LENGTH - cells) / 2).min(length - RUN_LENGTH) == start;
        let digits = move |from: usize| pattern / 3_usize.pow((from - start) as u32) % 3_usize.pow(cells as u32);
        (0..=length - cells).filter(is_ours).map(move |from| (from, digits(from)))
    };
    let stretch = |cells: usize, (from, digits): (usize, usize)| {
        let mirror = [length - cells - from, reversed(digits, cells), layer.entries(length) - 1 - entry];
        Part::Stretch { layer, length, cells, place: mirror.min([from, digits, entry]) }
    };
    let mut parts: Vec<_> = stretches(3).map(|three| stretch(3, three)).collect();
    for (from, digit) in stretches(1) {
        match layer {
            Layer::Value => {
                parts.extend((digit != 0).then(|| Part::Marble { cell: cell_in_image(length, entry, from), digit }))
            }
            Layer::Policy => {
                parts.extend([stretch(1, (from, digit)), Part::Neighbour { distance: from.abs_diff(entry), digit }]);
                if from == entry {
                    let (place, pattern) =
                        (entry - start, pattern).min((RUN_LENGTH - 1 - (entry - start), reversed(pattern, RUN_LENGTH)));
                    parts.push(Part::Surroundings { place, pattern });
                }
            }
        }
    }
    parts
}

/// Where a line's cell is in an image in which the line has this placement.
fn cell_in_image(length: usize, placement: usize, place: usize) -> usize {
    let line = (0..LINE_COUNT).find(|&line| line_length(line) == length).expect("a line of each length");
    let image = GEOMETRY.placements[line].iter().position(|&other| usize::from(other) == placement);
    let cell = line_cells(line).nth(place).expect("the place is in the line");
    Symmetry::nth(image.expect("a line takes every placement")).of_cell(cell).index()
}
