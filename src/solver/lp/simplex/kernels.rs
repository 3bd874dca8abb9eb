//! The inner loops. Each is compiled for several sets of vector instructions, such as AVX2, and the
//! best is chosen at run time. Sums are
//! taken in one fixed order and nothing is fused, so every processor gives the same results.

use fearless_simd::{Level, dispatch};

use crate::solver::lp::matrix::Matrix;

const LANES: usize = 8;

/// Defines functions that run their body with the processor's best vector instructions.
macro_rules! vectorised {
    ($($(#[$doc:meta])* fn $name:ident $(<$lanes:ident>)? ($($argument:ident: $type:ty),*) $(-> $result:ty)? $body:block)*) => {$(
        $(#[$doc])*
        pub(super) fn $name $(<const $lanes: usize>)? ($($argument: $type),*) $(-> $result)? {
            #[inline(always)]
            fn body $(<const $lanes: usize>)? ($($argument: $type),*) $(-> $result)? $body
            dispatch!(Level::new(), _ => body($($argument),*))
        }
    )*};
}

/// `x[target] -= factor * x[source]`.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Step {
    pub(super) source: u32,
    pub(super) target: u32,
    pub(super) factor: f64,
}

/// Lists the indices at which `is_chosen` holds for the entries of two vectors. A block's tests
/// become one bit mask, so that no test is a branch.
#[inline(always)]
fn select([a, b]: [&[f64]; 2], is_chosen: impl Fn(f64, f64) -> bool, list: &mut Vec<u32>) {
    const BLOCK: usize = 64;
    let mask = |a: &[f64], b: &[f64]| {
        let tests = a.iter().zip(b).enumerate();
        tests.fold(0, |mask, (at, (&a, &b))| mask | u64::from(is_chosen(a, b)) << at)
    };
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<BLOCK>(), b.as_chunks::<BLOCK>());
    list.clear();
    for block in 0..=a.len() {
        let mut bits =
            if block < a.len() { mask(&a[block], &b[block]) } else { mask(a_rest, b_rest) };
        list.extend((0..bits.count_ones()).map(|_| {
            let index = (block * BLOCK) as u32 + bits.trailing_zeros();
            bits &= bits - 1;
            index
        }));
    }
}

vectorised! {
    /// Lists the entries that are more than rounding noise.
    fn nonzeros(x: &[f64], list: &mut Vec<u32>) {
        select([x, x], |entry, _| entry.abs() > 1e-13, list);
    }

    /// Lists the indices at which `sign * a * b` is above `least`.
    fn products_above(vectors: [&[f64]; 2], sign: f64, least: f64, list: &mut Vec<u32>) {
        select(vectors, |a, b| a * b * sign > least, list);
    }

    /// Takes the steps in `N` vectors at once.
    fn take_steps<N>(steps: &[Step], x: &mut [[f64; N]]) {
        for &Step { source, target, factor } in steps {
            let (source, target) = (x[source as usize], &mut x[target as usize]);
            *target = std::array::from_fn(|lane| target[lane] - factor * source[lane]);
        }
    }

    /// Takes the steps to each of `targets`, whose line has their sources and factors.
    fn gather_steps<N>(targets: &[u32], lines: &Matrix, x: &mut [[f64; N]]) {
        for (line, &target) in targets.iter().enumerate() {
            x[target as usize] = lines.line(line).fold(x[target as usize], |sum, (source, factor)| {
                std::array::from_fn(|lane| sum[lane] - factor * x[source][lane])
            });
        }
    }

    /// The transpose of [`take_steps`].
    fn take_steps_back<N>(steps: &[Step], x: &mut [[f64; N]]) {
        for &Step { source, target, factor } in steps.iter().rev() {
            let (target, source) = (x[target as usize], &mut x[source as usize]);
            *source = std::array::from_fn(|lane| source[lane] - factor * target[lane]);
        }
    }

    fn dot(a: &[f64], b: &[f64]) -> f64 {
        let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
        let mut sums = [0.0; LANES];
        for (a, b) in a.iter().zip(b) {
            sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
        }
        sums.iter().sum::<f64>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f64>()
    }

    /// `x -= factor * other`.
    fn subtract(x: &mut [f64], factor: f64, other: &[f64]) {
        x.iter_mut().zip(other).for_each(|(x, other)| *x -= factor * other);
    }

    /// The same for four others, in one pass over `x`.
    fn subtract_four(x: &mut [f64], factors: [f64; 4], others: [&[f64]; 4]) {
        let [a, b, c, d] = others;
        for (((x, a), b), (c, d)) in x.iter_mut().zip(a).zip(b).zip(c.iter().zip(d)) {
            *x -= (factors[0] * a + factors[1] * b) + (factors[2] * c + factors[3] * d);
        }
    }

    /// The index with the greatest infeasibility, squared and divided by its weight, if any is above `tolerance`.
    fn steepest(basics: [&[f64]; 4], tolerance: f64, scores: &mut [f64]) -> Option<usize> {
        let [values, lower, upper, weights] = basics;
        let bounds = lower.iter().zip(upper);
        for ((score, (value, weight)), (lower, upper)) in
            scores.iter_mut().zip(values.iter().zip(weights)).zip(bounds)
        {
            let (below, above) = (lower - value, value - upper);
            let excess = if below > above { below } else { above };
            *score = if excess > tolerance { excess * excess } else { 0.0 } / weight;
        }
        let greater = |a: f64, b: f64| if a > b { a } else { b };
        let (chunks, rest) = scores.as_chunks::<LANES>();
        let mut most = [0.0; LANES];
        for chunk in chunks {
            most = std::array::from_fn(|lane| greater(chunk[lane], most[lane]));
        }
        let most = most.iter().chain(rest).fold(0.0, |most, &score| greater(score, most));
        scores.iter().position(|&score| score == most).filter(|_| most > 0.0)
    }

    /// Forrest and Goldfarb's update of the weights. `leaving` is the weight of the pivot's row, and
    /// `products` holds each row of the inverse times that row.
    fn update_weights(weights: &mut [f64], eta: &[f64], products: &[f64], leaving: f64) {
        /// Rounding may take a weight below 0.
        const LEAST: f64 = 1e-4;
        for ((weight, ratio), product) in weights.iter_mut().zip(eta).zip(products) {
            let new = *weight + ratio * (ratio * leaving - 2.0 * product);
            *weight = if new > LEAST { new } else { LEAST };
        }
    }
}
