//! Solves `A x = b` for a symmetric, positive definite matrix `A`.

/// Keeps a matrix that rounding has made singular from dividing by zero.
const SMALLEST_PIVOT: f64 = 1e-14;

/// The rows of the lower triangular matrix `L` for which `L Lᵀ = A`.
pub(super) struct Cholesky(Vec<Vec<f64>>);

fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(left, right)| left * right).sum()
}

impl Cholesky {
    /// Takes each row of `A` up to and including the diagonal.
    pub fn new(rows: Vec<Vec<f64>>) -> Cholesky {
        let mut factor = Cholesky(Vec::new());
        for mut row in rows {
            let (left, diagonal) = row.split_at_mut(factor.0.len());
            factor.substitute_forward(left);
            diagonal[0] = (diagonal[0] - dot(left, left)).max(SMALLEST_PIVOT).sqrt();
            factor.0.push(row);
        }
        factor
    }

    /// Replaces `b` by the `y` for which `L y = b`.
    fn substitute_forward(&self, values: &mut [f64]) {
        for (nth, row) in self.0.iter().enumerate() {
            values[nth] = (values[nth] - dot(&row[..nth], values)) / row[nth];
        }
    }

    /// Takes `b`, and returns `x`.
    pub fn solve(&self, mut values: Vec<f64>) -> Vec<f64> {
        self.substitute_forward(&mut values);
        for (nth, row) in self.0.iter().enumerate().rev() {
            values[nth] /= row[nth];
            let solved = values[nth];
            values[..nth].iter_mut().zip(row).for_each(|(value, entry)| *value -= entry * solved);
        }
        values
    }
}
