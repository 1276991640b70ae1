//! The search's tunable numbers. Margins are in [`crate::eval::Value`] units, and reductions in 1024ths of a ply.

pub(super) const PLY: i32 = 1024;

macro_rules! params {
    ($($(#[$doc:meta])* $name:ident = $default:literal, $step:literal;)*) => {
        #[derive(Clone, Copy, Debug)]
        pub(crate) struct Params {
            $($(#[$doc])* pub $name: i32,)*
        }

        impl Params {
            pub const DEFAULT: Params = Params { $($name: $default,)* };

            /// Each number with its name, and a step that is large enough to change the play.
            #[cfg(feature = "tune")]
            pub fn entries(&mut self) -> Vec<(&'static str, &mut i32, i32)> {
                vec![$((stringify!($name), &mut self.$name, $step),)*]
            }
        }
    };
}

params! {
    aspiration_window = 20, 12;

    /// A root move's prior is `policy logit + static value after it * weight / (volatility + damping)`.
    root_value_weight = 172, 60;
    root_value_damping = 30, 12;
    /// An iteration skips a root move whose prior falls short of the best by `base + per_ply * depth`.
    root_unlikely_base = 680, 200;
    root_unlikely_per_ply = 212, 50;

    /// The margins of futility, null move and singular extension are scaled by
    /// `(volatility - ignored + of_eval / 256 * |evaluation|) / 128`.
    volatility_ignored = 8, 5;
    volatility_of_eval = 21, 12;

    reverse_futility_depth = 6, 1;
    reverse_futility_base = 11, 20;
    reverse_futility_per_ply = 36, 15;
    /// The greatest history score of the last move adds this.
    reverse_futility_history = 34, 25;

    null_move_depth = 4, 1;
    null_move_margin = 28, 30;
    null_move_reduction = 4263, 600;
    null_move_per_ply = 358, 80;

    /// A node tries `(base + pv + per_ply * depth + (per_ply_squared + improving) * depth²) / 16` moves.
    late_move_base = 58, 16;
    late_move_pv = 44, 24;
    late_move_per_ply = 6, 6;
    late_move_per_ply_squared = 3, 4;
    late_move_improving = 4, 4;

    /// A move is skipped if its ordering score falls short of the best by `base + per_ply * depth`.
    unlikely_base = 1060, 200;
    unlikely_per_ply = 313, 100;

    futility_depth = 5, 1;
    futility_base = 80, 40;
    futility_per_ply = 58, 25;

    reduction_base = -40, 250;
    /// This is multiplied by `ln(depth) * ln(the move's rank)`.
    reduction_scale = 645, 90;
    reduction_pv = 790, 300;
    reduction_worsening = 545, 300;
    reduction_push = 130, 300;
    /// The greatest history score takes this off the reduction.
    reduction_history = 1050, 400;
    /// This is added for each logit by which the move's ordering score falls short of the best.
    reduction_gap = 225, 100;

    singular_depth = 6, 1;
    /// A move is singular if all others fall short of it by `singular_margin * depth / 16`.
    singular_margin = 98, 24;

    killer_first_depth = 2, 1;

    history_bonus_per_ply = 99, 60;
    history_malus_per_ply = 233, 50;
    history_step_limit = 1399, 500;
    /// Bonuses to a move's ordering score, in the units of the policy's logits.
    order_killer = 308, 100;
    order_counter = 215, 100;

    /// What the greatest entry of each correction history adds to the evaluation.
    correction_own = 71, 40;
    correction_foe = 68, 40;
    correction_move = 84, 40;
    correction_rate = 86, 24;

    /// A game counts as a stand-off once `stale_after` plies have passed without an ejection.
    stale_after = 10, 4;
    /// A repetition then costs the engine `persistence_per_ply` for each further ply, up to `persistence`.
    persistence_per_ply = 2, 1;
    persistence = 48, 16;

    /// The most that a push which ejects nothing is expected to gain at the horizon.
    quiescence_push_margin = 360, 80;
    quiescence_push_count = 2, 1;
}
