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

    /// A root move's promise is its policy logit and so many sixteenths of the static value after it.
    root_value_share = 24, 10;
    /// An iteration skips a root move whose promise falls this far short of the best.
    root_unlikely_base = 701, 200;
    root_unlikely_per_ply = 199, 50;

    reverse_futility_depth = 6, 1;
    reverse_futility_base = 12, 20;
    reverse_futility_per_ply = 38, 15;
    reverse_futility_improving = 7, 20;

    null_move_depth = 4, 1;
    null_move_margin = 44, 30;
    null_move_reduction = 4263, 600;
    null_move_per_ply = 358, 80;

    /// In sixteenths of a move.
    late_move_base = 55, 16;
    late_move_per_ply_squared = 5, 4;
    late_move_improving = 5, 4;

    /// A move is skipped if its order key falls this far short of the first.
    unlikely_base = 1104, 200;
    unlikely_per_ply = 368, 100;

    futility_depth = 5, 1;
    futility_base = 48, 40;
    futility_per_ply = 81, 25;

    reduction_base = 298, 250;
    /// Times the logarithms of the depth and of the move's rank.
    reduction_scale = 720, 90;
    reduction_pv = 981, 300;
    reduction_cut = 383, 300;
    reduction_worsening = 254, 300;
    reduction_push = 328, 300;
    /// For a full history score.
    reduction_history = 1634, 400;
    /// For each logit that the move's order key falls short of the first.
    reduction_gap = 165, 100;

    singular_depth = 6, 1;
    /// In sixteenths, for each ply.
    singular_margin = 77, 24;

    killer_first_depth = 2, 1;

    history_bonus_per_ply = 115, 60;
    history_malus_per_ply = 261, 50;
    history_step_limit = 1399, 500;
    /// Order keys are in the policy's units.
    order_killer = 254, 100;
    order_counter = 231, 100;

    /// What a full entry of each table adds to the evaluation.
    correction_own = 74, 40;
    correction_foe = 96, 40;
    correction_move = 61, 40;
    correction_rate = 74, 24;

    /// After so many plies without an ejection, the game is a stand-off.
    stale_after = 10, 4;
    /// From then on, a draw by repetition costs the root's side so much for each ply, up to a limit.
    persistence_per_ply = 2, 1;
    persistence = 48, 16;
    /// It also likes an open position: by so many 256ths for each pair of neighbours, after so many plies more.
    bold_worth = 1400, 300;
    bold_plies = 120, 30;
    /// That holds in full while its evaluation is this near zero, and ends so much further below, and above.
    bold_even = 60, 20;
    bold_worse = 200, 50;
    bold_better = 250, 60;

    /// Where the leader wins at the length limit: what a lead of one marble is worth there, and each further marble.
    lead_worth = 1280, 200;
    lead_per_marble = 400, 100;
    /// So many plies before the limit, a lead has half of that worth; and the evaluation half of its own.
    lead_plies = 20, 4;
    lead_position_plies = 3, 2;
    /// A leader whose evaluation is this far below zero gains nothing from the lead.
    lead_doubt = 256, 64;
    /// At the limit, it must be so much further below.
    lead_trust = 2048, 600;

    /// The most that a push which ejects nothing is expected to gain at the horizon.
    quiescence_push_margin = 414, 80;
    quiescence_push_count = 2, 1;
}
