//! Whether a difference between two sets of trials is more than luck.

/// The accepted chance that a whole comparison calls some link harmed by luck alone.
const FALSE_ALARM_RATE: f64 = 0.05;

/// So many good trials of so many.
#[derive(Clone, Copy, Debug)]
pub struct Score {
    pub good: u32,
    pub trials: u32,
}

/// Fisher's exact test, one-sided, with Bonferroni's allowance for the number of tests.
#[derive(Clone, Copy, Debug)]
pub struct Chance {
    threshold: f64,
}

impl Chance {
    /// `results` is how many pairs of link and class the whole comparison holds.
    pub fn among(results: usize) -> Self {
        Self { threshold: FALSE_ALARM_RATE / results.max(1) as f64 }
    }

    pub fn is_surely_better(self, better: Score, worse: Score) -> bool {
        luck(better, worse) < self.threshold
    }
}

/// The chance that `better` gets this many of the good trials, or more, when the two are alike.
fn luck(better: Score, worse: Score) -> f64 {
    let good = better.good + worse.good;
    let all_ways = ln_choose(better.trials + worse.trials, good);
    let exactly = |taken: u32| {
        libm::exp(
            ln_choose(better.trials, taken) + ln_choose(worse.trials, good - taken) - all_ways,
        )
    };
    (better.good..=better.trials.min(good)).map(exactly).sum()
}

fn ln_choose(from: u32, taken: u32) -> f64 {
    let ln_factorial = |number: u32| libm::lgamma(f64::from(number) + 1.0);
    ln_factorial(from) - ln_factorial(taken) - ln_factorial(from - taken)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(good: u32, trials: u32) -> Score {
        Score { good, trials }
    }

    #[test]
    fn luck_is_the_hypergeometric_tail() {
        assert!((luck(of(3, 3), of(0, 3)) - 1.0 / 20.0).abs() < 1e-9);
        assert!((luck(of(3, 4), of(1, 4)) - 17.0 / 70.0).abs() < 1e-9);
        assert!((luck(of(0, 3), of(3, 3)) - 1.0).abs() < 1e-9);
    }

    #[test]
    fn three_trials_never_tell_a_flaky_link_from_luck() {
        assert!(!Chance::among(1).is_surely_better(of(3, 3), of(1, 3)));
    }

    #[test]
    fn more_links_ask_for_a_greater_difference() {
        let halved = |results| Chance::among(results).is_surely_better(of(24, 24), of(12, 24));
        assert!(halved(1000) && !halved(10_000));
        assert!(Chance::among(10_000).is_surely_better(of(24, 24), of(10, 24)));
    }
}
