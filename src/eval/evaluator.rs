//! Either evaluation, behind one type.

use std::{
    fmt,
    path::Path,
    sync::{Arc, LazyLock},
};

use bytemuck::Zeroable;

use super::{
    classic,
    file::{self, NetworkError},
    network::{Accumulator, Network},
    value::{Calibration, LOGIT, Logits, MAX_EVAL, Value},
};
use crate::{
    platform::simd::{Simd, with_simd},
    rules::{Bitboards, Move, MoveList, Position},
};

/// The built-in network's file.
pub(crate) const BUILT_IN_NETWORK: &[u8] = include_bytes!("sumito.nnue");
/// For a caller that needs no more of it.
#[cfg(feature = "board")]
pub(crate) const BUILT_IN_CALIBRATION: Calibration = file::calibration_in(BUILT_IN_NETWORK);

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
pub struct Evaluator(Option<Arc<Network>>);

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
        Evaluator(None)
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
        Ok(Evaluator(Some(Arc::new(Network::decode(bytes)?))))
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

    /// The position's worth to the side to move, where 100 is about one marble.
    pub fn evaluate(&self, position: &Position) -> i32 {
        self.calibration().centi_marbles(self.value(&position.board))
    }

    /// The chances of a win, a draw and a loss for the side to move, in play between engines, per mille.
    pub fn wdl(&self, position: &Position) -> [u32; 3] {
        self.calibration().wdl(self.value(&position.board))
    }

    /// Each legal move with the chance that it is the best, in the order of [`Position::legal_moves`].
    pub fn policy(&self, position: &Position) -> Vec<(Move, f32)> {
        let (mut moves, mut logits): (_, Logits) = (MoveList::new(), [0; _]);
        position.list_moves(&mut moves);
        match self.network() {
            None => classic::policy_logits(&moves, &mut logits),
            Some(network) => with_simd!(|simd| simd.run(
                #[inline(always)]
                || network.exact_logits(simd, &position.board, &moves, &mut logits)
            )),
        }
        let logits = logits[..moves.len()].iter().map(|&logit| f32::from(logit) / LOGIT as f32);
        let highest = logits.clone().fold(f32::MIN, f32::max);
        let weights: Vec<_> = logits.map(|logit| (logit - highest).exp()).collect();
        let total: f32 = weights.iter().sum();
        moves.iter().zip(weights).map(|(candidate, weight)| (candidate, weight / total)).collect()
    }

    /// `classic`, or the checksum of the network's file.
    pub(crate) fn fingerprint(&self) -> String {
        self.network().map_or("classic".to_owned(), |network| format!("{:08x}", network.checksum))
    }

    pub(crate) fn calibration(&self) -> Calibration {
        self.network().map_or(classic::CALIBRATION, |network| network.calibration)
    }

    /// Evaluates one board from nothing.
    pub(crate) fn value(&self, board: &Bitboards) -> Value {
        if board.is_decided() {
            return board.own_score.cmp(&board.foe_score) as Value * MAX_EVAL;
        }
        let Some(network) = self.network() else { return classic::evaluate(board) };
        with_simd!(|simd| simd.run(
            #[inline(always)]
            || network.refresh(simd, board, &mut Accumulator::zeroed())
        ))
    }

    #[inline(always)]
    pub(super) fn network(&self) -> Option<&Network> {
        self.0.as_deref()
    }
}
