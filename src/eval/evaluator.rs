//! The one type behind which every evaluation is used.

use std::{
    fmt,
    path::Path,
    sync::{Arc, LazyLock},
};

use bytemuck::Zeroable;

use super::{
    classic,
    file::{self, NetworkError, NetworkFile},
    horizon::Horizon,
    network::{Accumulator, Network, weights::Weights},
    v1,
    value::{Calibration, LOGIT, Logits, MAX_EVAL, Value},
};
use crate::{
    platform::simd::{Simd, with_simd},
    rules::{Bitboards, Move, MoveList, Position, Rules},
};

/// The built-in network's file.
pub(crate) const BUILT_IN_NETWORK: &[u8] = include_bytes!("sumito.nnue");

/// A static evaluation: a network, or the classic hand-written terms. Clones share the network, across threads too.
///
/// ```
/// use sumito::{Evaluator, Layout};
///
/// let (evaluator, start) = (Evaluator::built_in(), Layout::STANDARD.position());
/// assert!(evaluator.evaluate(&start).abs() < 100);
/// assert_eq!(evaluator.wdl(&start).iter().sum::<u32>(), 1000);
///
/// let policy = evaluator.policy(&start);
/// assert_eq!(policy.len(), 44);
/// assert!((policy.iter().map(|(_, chance)| chance).sum::<f32>() - 1.0).abs() < 0.001);
/// ```
#[derive(Clone)]
pub struct Evaluator {
    backend: Backend,
    calibration: Calibration,
    checksum: Option<u32>,
}

#[derive(Clone)]
enum Backend {
    Network(Arc<Network>),
    Version1(Arc<v1::Network>),
    Classic,
}

impl fmt::Debug for Evaluator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Evaluator({})", self.fingerprint())
    }
}

impl Evaluator {
    /// What `EvalFile` calls the built-in network.
    pub(crate) const BUILT_IN_NAME: &str = "<built-in>";

    /// The network that the engine plays with by default.
    ///
    /// # Panics
    /// If the system has no memory for it.
    pub fn built_in() -> Evaluator {
        static NETWORK: LazyLock<Evaluator> =
            LazyLock::new(|| Evaluator::from_bytes(BUILT_IN_NETWORK).expect("the built-in network"));
        NETWORK.clone()
    }

    /// The hand-written evaluation, which is far weaker.
    pub fn classic() -> Evaluator {
        Evaluator { backend: Backend::Classic, calibration: classic::CALIBRATION, checksum: None }
    }

    /// The network whose file has these bytes.
    ///
    /// ```
    /// use sumito::{Evaluator, NetworkError};
    ///
    /// assert_eq!(Evaluator::from_bytes(b"a picture").unwrap_err(), NetworkError::NotANetwork);
    /// ```
    ///
    /// # Errors
    /// If they are not a whole network file of a known version.
    pub fn from_bytes(bytes: &[u8]) -> Result<Evaluator, NetworkError> {
        let file = NetworkFile::new(bytes)?;
        let (backend, calibration) = if file.version() == v1::VERSION {
            let (network, calibration) = v1::Network::decode(&file)?;
            (Backend::Version1(Arc::new(network)), calibration)
        } else {
            let weights = Weights::decode(&file)?;
            (Backend::Network(Arc::new(Network::new(&weights)?)), weights.calibration)
        };
        Ok(Evaluator { backend, calibration, checksum: Some(file.checksum()) })
    }

    /// What the `EvalFile` option means by a name: `classic`, `<built-in>`, or else the path of a network file.
    ///
    /// # Errors
    /// If the file cannot be read, or is not a whole network file of a known version.
    pub fn named(name: &str) -> Result<Evaluator, NetworkError> {
        match name.to_ascii_lowercase().as_str() {
            "classic" => Ok(Evaluator::classic()),
            "" | "<empty>" | Evaluator::BUILT_IN_NAME => Ok(Evaluator::built_in()),
            _ => Evaluator::from_bytes(&file::read(Path::new(name))?),
        }
    }

    /// The position's worth to the side to move, where 100 is about one marble, in a game with no length limit in sight.
    pub fn evaluate(&self, position: &Position) -> i32 {
        self.evaluate_with_rules(position, &Rules { max_plies: 0, ..Rules::default() })
    }

    /// As [`Evaluator::evaluate`], in a game with these rules. The position's move number gives the plies that are left.
    pub fn evaluate_with_rules(&self, position: &Position, rules: &Rules) -> i32 {
        self.calibration().centi_marbles(self.value(&position.board, Horizon::of(rules, position)))
    }

    /// The chances of a win, a draw and a loss for the side to move, in play between engines, per mille.
    pub fn wdl(&self, position: &Position) -> [u32; 3] {
        self.calibration().wdl(self.value(&position.board, Horizon::OPEN))
    }

    /// Each legal move with the chance that it is the best, in the order of [`Position::legal_moves`].
    pub fn policy(&self, position: &Position) -> Vec<(Move, f32)> {
        let (mut moves, mut logits): (_, Logits) = (MoveList::new(), [0; _]);
        position.list_moves(&mut moves);
        self.logits_from_scratch(&position.board, &moves, &mut logits);
        let logits = &logits[..moves.len()];
        let highest = f32::from(logits.iter().copied().max().unwrap_or(0));
        let weight = |&logit: &i16| ((f32::from(logit) - highest) / LOGIT as f32).exp();
        let mut chances = Vec::with_capacity(moves.len());
        chances.extend(moves.iter().zip(logits.iter().map(weight)));
        let total: f32 = chances.iter().map(|(_, weight)| weight).sum();
        chances.iter_mut().for_each(|(_, weight)| *weight /= total);
        chances
    }

    /// `classic`, or the checksum of the network's file.
    pub(crate) fn fingerprint(&self) -> String {
        self.checksum.map_or("classic".to_owned(), |checksum| format!("{checksum:08x}"))
    }

    /// The checksum of the network's file, or `None` for the classic evaluation.
    pub(crate) fn checksum(&self) -> Option<u32> {
        self.checksum
    }

    pub(crate) fn calibration(&self) -> Calibration {
        self.calibration
    }

    /// The value of any board, even one on which the game is over.
    pub(crate) fn value(&self, board: &Bitboards, horizon: Horizon) -> Value {
        if board.is_decided() {
            return board.own_score.cmp(&board.foe_score) as Value * MAX_EVAL;
        }
        self.value_from_scratch(board, horizon)
    }

    /// The network, if it is one that a search can update from move to move.
    #[inline(always)]
    pub(super) fn network(&self) -> Option<&Network> {
        if let Backend::Network(network) = &self.backend { Some(network) } else { None }
    }

    pub(super) fn value_from_scratch(&self, board: &Bitboards, horizon: Horizon) -> Value {
        with_simd!(|simd| simd.run(
            #[inline(always)]
            || match &self.backend {
                Backend::Network(network) => network.refresh(simd, board, horizon, &mut Accumulator::zeroed()),
                Backend::Version1(network) => network.evaluate(board),
                Backend::Classic => classic::evaluate(board),
            }
        ))
    }

    pub(super) fn logits_from_scratch(&self, board: &Bitboards, moves: &MoveList, logits: &mut Logits) {
        match &self.backend {
            Backend::Network(network) => with_simd!(|simd| simd.run(
                #[inline(always)]
                || {
                    let mut accumulator = Accumulator::zeroed();
                    network.read_board(board, &mut accumulator);
                    network.policy_logits(simd, &accumulator, moves, &mut Zeroable::zeroed(), logits);
                }
            )),
            Backend::Version1(network) => network.policy_logits(board, moves, logits),
            Backend::Classic => classic::policy_logits(moves, logits),
        }
    }
}
