//! A test of paired differences that stays valid however often it is looked at.
//!
//! Between equal bots a difference is as likely as its negative, whatever the outliers. Then, with
//! S the sum of the differences and V the sum of their squares, exp(λS − λ²V/2) is a
//! supermartingale for every λ, as cosh x ≤ exp(x²/2). Mixing over a normal λ and applying Ville's
//! inequality, the chance that S² ever reaches (V + ρ) ln((V + ρ) / (ρα²)) is at most α. This is
//! the two-sided normal mixture boundary of Howard, Ramdas, McAuliffe and Sekhon, "Time-uniform,
//! nonparametric, nonasymptotic confidence sequences", Annals of Statistics 49(2), 2021.

use super::moments::{Interval, Moments, rounded};

const ALPHA: f64 = 0.05;
/// Any positive ρ is valid. This one makes the boundary tightest near V = 1,700.
const RHO: f64 = 200.0;

#[derive(Default)]
pub struct Sequential(Moments);

impl Sequential {
    pub fn add(&mut self, difference: f64) {
        self.0.add(difference);
    }

    pub fn mean(&self) -> f64 {
        rounded(self.0.mean)
    }

    pub fn is_decided(&self) -> bool {
        self.rejects(self.0.mean)
    }

    /// Whether the true mean cannot be `distance` away from the observed one.
    fn rejects(&self, distance: f64) -> bool {
        let count = f64::from(self.0.count);
        let variance = self.0.spread + count * distance.powi(2) + RHO;
        (count * distance).powi(2) >= variance * (variance / (RHO * ALPHA.powi(2))).ln()
    }

    /// The means that the test does not reject; `None` while it rejects none.
    pub fn interval(&self) -> Option<Interval> {
        let mut far =
            (0..40).map(|power| 2f64.powi(power)).find(|&distance| self.rejects(distance))?;
        let mut near = 0.0;
        for _halving in 0..80 {
            let middle = f64::midpoint(near, far);
            *(if self.rejects(middle) { &mut far } else { &mut near }) = middle;
        }
        Some([self.0.mean - far, self.0.mean + far].map(rounded))
    }
}

#[cfg(test)]
mod tests {
    use ratrace_sdk::Rng;

    use super::*;
    use crate::tasks::compare::MOST_SCENARIOS;

    /// The scenarios that it took and the mean then, if the test decided when looking after each.
    fn decide(mut difference: impl FnMut() -> f64) -> Option<(u32, f64)> {
        let mut test = Sequential::default();
        (1..=MOST_SCENARIOS).find_map(|count| {
            test.add(difference());
            test.is_decided().then(|| (count, test.mean()))
        })
    }

    /// A skewed score with the given standard deviation, and a mean equal to it.
    fn score(rng: &mut Rng, deviation: f64) -> f64 {
        -deviation * ((rng.below(1 << 30) + 1) as f64 / f64::from(1 << 30)).ln()
    }

    #[test]
    fn equal_bots_get_at_most_5_percent_false_verdicts_even_with_outliers() {
        let mut rng = Rng::new(7);
        for (deviation, outlier_chance) in [(1.5, 0.0), (7.5, 0.0), (7.5, 0.001), (7.5, 0.02)] {
            let mut game =
                || if rng.chance(outlier_chance) { 10_000.0 } else { score(&mut rng, deviation) };
            let wrong = (0..1_000).filter(|_| decide(|| game() - game()).is_some()).count();
            println!(
                "deviation {deviation}, outliers {outlier_chance}: {wrong} false verdicts in 1,000"
            );
            assert!(wrong <= 50);
        }
    }

    #[test]
    fn small_gaps_are_found_within_the_cap() {
        let mut rng = Rng::new(8);
        for (gap, deviation, most) in [(0.1, 1.3, 4_000), (1.0, 7.5, 1_500)] {
            let trial =
                |_| decide(|| gap + score(&mut rng, deviation) - score(&mut rng, deviation));
            let right = (0..500).filter_map(trial).filter(|&(_, mean)| mean > 0.0);
            let mut counts: Vec<u32> = right.map(|(count, _)| count).collect();
            counts.sort();
            println!(
                "gap {gap}: {} of 500 found, median {}, 90% by {}",
                counts.len(),
                counts[250],
                counts[450]
            );
            assert!(counts.len() >= 490 && counts[250] <= most);
        }
    }

    #[test]
    fn the_interval_leaves_out_zero_exactly_when_the_test_has_decided() {
        let (mut rng, mut test) = (Rng::new(9), Sequential::default());
        for _ in 0..2_000 {
            test.add(1.0 + score(&mut rng, 5.0) - score(&mut rng, 5.0));
            assert_eq!(
                test.is_decided(),
                test.interval().is_some_and(|[low, high]| low * high > 0.0)
            );
        }
        assert!(test.is_decided());
    }
}
