//! The ratio of the head's total to the base's, with a bootstrap interval.

use crate::random::Random;

const RESAMPLES: usize = 1000;
/// The resamples that lie outside a 95 % interval on each side.
const TAIL: usize = RESAMPLES / 40;
/// A Poisson count of mean 1 is the number of the steps that a random number below this reaches.
const POISSON_SCALE: usize = 10_000;
const POISSON_STEPS: [usize; 6] = [3679, 7358, 9197, 9810, 9963, 9994];

/// What one route or one link adds to a total: the base's and the head's.
pub type Sample = [u32; 2];

/// Each is 1 where both totals are 0, and infinite where only the base's is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ratio {
    pub totals: [u64; 2],
    pub value: f64,
    /// It holds 95 % of the resamples.
    pub interval: [f64; 2],
}

impl Ratio {
    /// A resample takes each pair a Poisson number of times, so pairs of zeros can be left out.
    pub fn of(samples: impl IntoIterator<Item = Sample>, seed: u64) -> Self {
        let samples: Vec<Sample> = samples.into_iter().filter(|&sample| sample != [0, 0]).collect();
        let totals = |times: &mut dyn FnMut() -> u64| {
            samples.iter().fold([0, 0], |[base, head], sample| {
                let times = times();
                [base + times * u64::from(sample[0]), head + times * u64::from(sample[1])]
            })
        };
        let ratio =
            |[base, head]: [u64; 2]| if base == head { 1.0 } else { head as f64 / base as f64 };
        let whole = totals(&mut || 1);
        if samples.iter().all(|[base, head]| base == head) {
            return Self { totals: whole, value: 1.0, interval: [1.0; 2] };
        }
        let mut random = Random::new(&[seed]);
        let mut times = || {
            let draw = random.below(POISSON_SCALE);
            POISSON_STEPS.iter().filter(|&&step| draw >= step).count() as u64
        };
        let mut resampled: Vec<f64> = (0..RESAMPLES).map(|_| ratio(totals(&mut times))).collect();
        resampled.sort_by(f64::total_cmp);
        let interval = [resampled[TAIL], resampled[RESAMPLES - 1 - TAIL]];
        Self { totals: whole, value: ratio(whole), interval }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_mended_route_proves_nothing_and_twenty_do() {
        assert_eq!(Ratio::of([[10, 0], [0, 0]], 0).interval, [0.0, 1.0]);
        assert_eq!(Ratio::of([[10, 0]; 20], 0).interval, [0.0, 0.0]);
    }

    /// With 100 events on each side and none shared, the log of the ratio has a deviation of √0.02.
    #[test]
    fn the_interval_is_as_wide_as_theory_says() {
        let ratio = Ratio::of([[1, 0], [0, 1]].repeat(100), 7);
        let [low, high] = ratio.interval;
        assert_eq!(ratio.value, 1.0);
        assert!((low - 0.758).abs() < 0.03 && (high - 1.319).abs() < 0.05, "{ratio:?}");
    }
}
