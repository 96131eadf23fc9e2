//! A running mean and variance (Welford's method), and Student's interval from them.

use statrs::distribution::{ContinuousCDF, StudentsT};

pub type Interval = [f64; 2];

/// To six decimals, which hides any difference between platforms' last digits.
pub fn rounded(number: f64) -> f64 {
    (number * 1e6).round() / 1e6 + 0.0
}

#[derive(Clone, Copy, Default)]
pub struct Moments {
    pub count: u32,
    pub mean: f64,
    /// The sum of squared distances from the mean.
    pub spread: f64,
}

impl Moments {
    pub fn add(&mut self, sample: f64) {
        self.count += 1;
        let surprise = sample - self.mean;
        self.mean += surprise / f64::from(self.count);
        self.spread += surprise * (sample - self.mean);
    }

    /// The 95% interval around `centre`, which is the mean as worked out exactly.
    pub fn interval(&self, centre: f64, student: Option<f64>) -> Option<Interval> {
        let count = f64::from(self.count);
        let margin = student? * (self.spread / (count - 1.0) / count).sqrt();
        Some([centre - margin, centre + margin].map(rounded))
    }
}

/// The standard errors in half of a 95% interval. One sample supports none.
pub fn student(samples: u32) -> Option<f64> {
    const NORMAL: f64 = 1.959_963_984_540_054;
    let freedom = f64::from(samples.checked_sub(1)?);
    Some(rounded(match freedom {
        // Here the series has six decimals right, and the library's search starts to lose them.
        5_000.0.. => NORMAL + (NORMAL.powi(3) + NORMAL) / (4.0 * freedom),
        _ => StudentsT::new(0.0, 1.0, freedom).ok()?.inverse_cdf(0.975),
    }))
}

#[cfg(test)]
mod tests {
    use ratrace_sdk::Rng;

    use super::*;

    fn interval(samples: impl IntoIterator<Item = f64>) -> Option<Interval> {
        let mut moments = Moments::default();
        samples.into_iter().for_each(|sample| moments.add(sample));
        moments.interval(moments.mean, student(moments.count))
    }

    #[test]
    fn intervals_cover_the_truth_about_95_times_in_100() {
        let mut rng = Rng::new(1);
        let dice = |rng: &mut Rng| (0..4).map(|_| rng.below(6) as f64).sum::<f64>();
        // Skewed, like the rounds that a cat wastes on wrong guesses.
        let waits = |rng: &mut Rng| (0..).take_while(|_| rng.chance(0.75)).count() as f64;
        for (draw, truth, samples) in
            [(dice as fn(&mut Rng) -> f64, 10.0, 5), (dice, 10.0, 100), (waits, 3.0, 200)]
        {
            let covers = |_: &u32| {
                let [low, high] = interval((0..samples).map(|_| draw(&mut rng))).unwrap();
                (low..=high).contains(&truth)
            };
            let covered = (0..4_000).filter(covers).count();
            assert!(
                (3_730..=3_850).contains(&covered),
                "{covered} of 4,000 with {samples} samples"
            );
        }
    }

    #[test]
    fn one_sample_gives_no_interval_and_equal_samples_give_a_point() {
        assert_eq!(
            [interval([]), interval([7.0]), interval([0.1; 9])],
            [None, None, Some([0.1, 0.1])]
        );
    }

    #[test]
    fn quantiles_match_the_printed_tables() {
        let quantiles = [2, 11, 5_000, 5_001, 10_000_000]
            .map(|samples| (student(samples).unwrap() * 1e4).round());
        assert_eq!(quantiles, [127_062.0, 22_281.0, 19_604.0, 19_604.0, 19_600.0]);
    }
}
