//! Whether a difference between two sets of trials is more than luck.

/// The accepted chance that a whole comparison calls some link harmed by luck alone.
const FALSE_ALARM_RATE: f64 = 0.05;
/// The same for a rise in stuck events. Routes share their ways, so they are less independent than trials.
const FALSE_RISE_RATE: f64 = 0.01;

/// So many good trials of so many.
#[derive(Clone, Copy, Debug)]
pub struct Score {
    pub good: u32,
    pub trials: u32,
}

/// One-sided tests, with Bonferroni's allowance for the number of tests.
#[derive(Clone, Copy, Debug)]
pub struct Chance {
    threshold: f64,
    route_threshold: f64,
}

impl Chance {
    /// A whole comparison holds `results` pairs of link and class, and `walks` pairs of map and class.
    pub fn among(results: usize, walks: usize) -> Self {
        Self {
            threshold: FALSE_ALARM_RATE / results.max(1) as f64,
            route_threshold: FALSE_RISE_RATE / walks.max(1) as f64,
        }
    }

    /// By Fisher's exact test.
    pub fn is_surely_better(self, better: Score, worse: Score) -> bool {
        luck(better, worse) < self.threshold
    }

    /// By the sign test on the routes that got worse and better. So many `tests` are made for one class on one map.
    pub fn is_a_sure_rise(self, worse: usize, better: usize, tests: usize) -> bool {
        let (worse, all) = (worse as u32, (worse + better) as u32);
        let exactly =
            |taken| libm::exp(ln_choose(all, taken) - f64::from(all) * std::f64::consts::LN_2);
        (worse..=all).map(exactly).sum::<f64>() < self.route_threshold / tests as f64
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
        assert!(!Chance::among(1, 1).is_surely_better(of(3, 3), of(1, 3)));
    }

    #[test]
    fn a_rise_needs_more_routes_as_more_places_are_tested() {
        let chance = Chance::among(1, 1);
        assert!(chance.is_a_sure_rise(7, 0, 1) && !chance.is_a_sure_rise(6, 0, 1));
        assert!(!chance.is_a_sure_rise(7, 0, 2) && !chance.is_a_sure_rise(30, 20, 1));
    }

    #[test]
    fn more_links_ask_for_a_greater_difference() {
        let halved = |results| Chance::among(results, 1).is_surely_better(of(24, 24), of(12, 24));
        assert!(halved(1000) && !halved(10_000));
        assert!(Chance::among(10_000, 1).is_surely_better(of(24, 24), of(10, 24)));
    }
}
