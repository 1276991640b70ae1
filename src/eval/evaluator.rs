//! Either evaluation, behind one type.

use std::{
    path::Path,
    sync::{Arc, LazyLock},
};

use super::{
    classic,
    network::{Accumulator, Network},
    value::{Calibration, Value},
    weights::{NetworkError, Weights},
};
use crate::{
    platform::simd::{Simd, with_simd},
    rules::{Bitboards, Move},
};

/// The built-in network's file.
pub(crate) const BUILT_IN_NETWORK: &[u8] = include_bytes!("sumito.nnue");

/// Either evaluation. Clones share the network.
#[derive(Clone)]
pub(crate) enum Evaluator {
    Classic,
    Network(Arc<Network>),
}

impl Evaluator {
    /// What `EvalFile` calls the built-in network.
    pub const BUILT_IN_NAME: &str = "<built-in>";

    pub fn built_in() -> Evaluator {
        static NETWORK: LazyLock<Evaluator> = LazyLock::new(|| {
            Weights::decode(BUILT_IN_NETWORK)
                .and_then(|weights| Evaluator::new(&weights))
                .expect("the built-in network")
        });
        NETWORK.clone()
    }

    pub fn new(weights: &Weights) -> Result<Evaluator, NetworkError> {
        Ok(Evaluator::Network(Arc::new(Network::new(weights)?)))
    }

    /// `classic`, the built-in network, or the network in a file.
    pub fn named(name: &str) -> Result<Evaluator, NetworkError> {
        match name.to_ascii_lowercase().as_str() {
            "classic" => Ok(Evaluator::Classic),
            "" | "<empty>" | Evaluator::BUILT_IN_NAME => Ok(Evaluator::built_in()),
            _ => Evaluator::new(&Weights::load(Path::new(name))?),
        }
    }

    pub fn calibration(&self) -> Calibration {
        match self {
            Evaluator::Classic => classic::CALIBRATION,
            Evaluator::Network(network) => network.calibration,
        }
    }

    /// Evaluates one board from nothing.
    pub fn evaluate(&self, board: &Bitboards) -> Value {
        let mut accumulator = Accumulator::default();
        with_simd!(|simd| simd.run(
            #[inline(always)]
            || self.refresh(simd, board, &mut accumulator)
        ))
    }

    /// Evaluates a board from nothing, and leaves its state in `accumulator`.
    #[inline(always)]
    pub fn refresh(&self, simd: impl Simd, board: &Bitboards, accumulator: &mut Accumulator) -> Value {
        match self {
            Evaluator::Classic => classic::evaluate(board),
            Evaluator::Network(network) => {
                network.refresh(board, accumulator);
                network.evaluate(simd, accumulator)
            }
        }
    }

    /// Evaluates the board that `played`, or a pass, led to from `parent`, and leaves its state in `child`.
    #[inline(always)]
    pub fn advance(
        &self,
        simd: impl Simd,
        board: &Bitboards,
        played: Move,
        parent: &Accumulator,
        child: &mut Accumulator,
    ) -> Value {
        match self {
            Evaluator::Classic => classic::evaluate(board),
            Evaluator::Network(network) => {
                network.update(simd, played, parent, child);
                network.evaluate(simd, child)
            }
        }
    }

    /// Starts to fetch the weights that [`Evaluator::advance`] will need, which in a new position are not in the cache.
    #[inline(always)]
    pub fn prefetch(&self, simd: impl Simd, played: Move, parent: &Accumulator) {
        if let Evaluator::Network(network) = self {
            network.prefetch(simd, played, parent);
        }
    }

    /// How likely a move is to be best, in [`LOGIT`] units up to a constant, on the board of `accumulator`.
    #[inline(always)]
    pub fn promise(&self, simd: impl Simd, accumulator: &Accumulator, candidate: Move) -> i32 {
        match self {
            Evaluator::Classic => classic::promise(candidate),
            Evaluator::Network(network) => network.promise(simd, accumulator, candidate),
        }
    }
}
