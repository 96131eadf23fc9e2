//! Points, and means under a draw.
//!
//! Under a draw, a bot's average is moved to what it would be against the whole field. Each
//! opponent's **ease** is what it concedes in its other games. The bot's values are regressed on the
//! ease of its company, and read off at the field's. Each bot has a slope of its own, so one that does
//! not care whom it meets is not moved. This is the regression estimator of survey sampling.

use super::Source;
use super::tables::{Estimates, Member, Tables};
use crate::model::{Ranking, Result};

/// Weighted sums of `x`, the ease of a bot's company, and `y`, its value.
#[derive(Clone, Copy, Default)]
struct Sums {
    weight: f64,
    x: f64,
    y: f64,
    xx: f64,
    xy: f64,
}

impl Sums {
    fn add(&mut self, other: Self) {
        self.weight += other.weight;
        (self.x, self.y) = (self.x + other.x, self.y + other.y);
        (self.xx, self.xy) = (self.xx + other.xx, self.xy + other.xy);
    }

    fn of(weight: f64, x: f64, y: f64) -> Self {
        Self { weight, x: weight * x, y: weight * y, xx: weight * x * x, xy: weight * x * y }
    }

    fn total<'a>(parts: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut total = Self::default();
        parts.into_iter().for_each(|&part| total.add(part));
        total
    }

    fn mean(&self, sum: f64) -> f64 {
        sum / self.weight.max(f64::MIN_POSITIVE)
    }

    fn variance(&self) -> f64 {
        self.mean(self.xx) - self.mean(self.x).powi(2)
    }

    fn covariance(&self) -> f64 {
        self.mean(self.xy) - self.mean(self.x) * self.mean(self.y)
    }
}

/// For each of `values`, the mean of the others.
fn others_mean(values: &[f64]) -> impl Iterator<Item = f64> {
    let total: f64 = values.iter().sum();
    values.iter().map(move |own| (total - own) / (values.len() - 1).max(1) as f64)
}

/// Visits each table's batch, bots, their values, and the weight of one.
fn each_table(
    tables: &Tables<impl Source>,
    mut visit: impl FnMut(usize, &[Member], &[f64], f64),
) -> Result<()> {
    let (is_points, mut values) =
        (tables.division.setup.measure.ranking == Ranking::Points, Vec::new());
    let mut visit = |batch: usize, table: &[Member]| {
        let (weight, scale) = match (table.len() as f64 - 1.0, is_points) {
            (rivals, true) => (rivals, 100.0 / rivals),
            _ => (1.0, 1.0),
        };
        values.splice(.., table.iter().map(|own| own.value * scale));
        visit(batch, table, &values, weight);
    };
    if is_points { tables.each_comparison(&mut visit) } else { tables.each_game(&mut visit) }
}

/// What each bot conceded in all, and at how many tables. Without a draw, nothing.
fn conceded(tables: &Tables<impl Source>) -> Result<Vec<(f64, f64)>> {
    let mut conceded = vec![(0.0, 0.0); tables.bots.len()];
    if tables.division.is_drawn() {
        each_table(tables, |_, table, values, _| {
            for (own, others) in table.iter().zip(others_mean(values)) {
                conceded[own.bot] = (conceded[own.bot].0 + others, conceded[own.bot].1 + 1.0);
            }
        })?;
    }
    Ok(conceded)
}

pub fn estimate(tables: &Tables<impl Source>) -> Result<Estimates> {
    let (conceded, mut eases) = (conceded(tables)?, Vec::new());
    let mut sums = vec![vec![Sums::default(); tables.batches()]; tables.bots.len()];
    let mut ranges = vec![[f64::INFINITY, f64::NEG_INFINITY]; tables.bots.len()];
    each_table(tables, |batch, table, values, weight| {
        let ease = |(own, here): (&Member, f64)| match conceded[own.bot] {
            (total, count @ 2.0..) => (total - here) / (count - 1.0),
            (total, _) => total,
        };
        eases.splice(.., table.iter().zip(others_mean(values)).map(ease));
        for ((own, &value), ease) in table.iter().zip(values).zip(others_mean(&eases)) {
            sums[own.bot][batch].add(Sums::of(weight, ease, value));
            ranges[own.bot] = [ranges[own.bot][0].min(value), ranges[own.bot][1].max(value)];
        }
    })?;

    let (setup, totals) = (&tables.division.setup, Vec::from_iter(sums.iter().map(Sums::total)));
    let fields = Vec::from_iter((0..setup.game.roles.len()).map(|role| {
        Sums::total(
            totals
                .iter()
                .zip(&tables.bots)
                .filter(|(_, bot)| bot.role == role)
                .map(|(total, _)| total),
        )
    }));
    let meets_own_role = setup.game.has_equal_seats() || setup.measure.ranking == Ranking::Points;
    let estimate = |(bot, total): (usize, &Sums)| {
        let (role, (given, tables_met)) = (tables.bots[bot].role, conceded[bot]);
        let (field, rivals) = (fields[role], tables.division.entrants[role].len() as f64 - 1.0);
        let mut target = field.mean(field.x);
        if meets_own_role && tables_met > 0.0 {
            target += (target - given / tables_met) / rivals.max(1.0);
        }
        // A narrow draw says little about the slope, which is then kept small.
        let spread = total.variance().max(field.variance());
        let slope =
            if spread > 1e-12 * field.mean(field.xx) { total.covariance() / spread } else { 0.0 };
        let (x, y) = (total.mean(total.x), total.mean(total.y));
        let pull =
            |part: &Sums| total.mean(part.y - part.weight * y - slope * (part.x - part.weight * x));
        let score = match ranges[bot] {
            [low, high] if low <= high => (y + slope * (target - x)).clamp(low, high),
            _ => 50.0,
        };
        (score, sums[bot].iter().map(|part| (part.weight > 0.0).then(|| pull(part))).collect())
    };
    let (scores, pulls) = totals.iter().enumerate().map(estimate).unzip();
    Ok(Estimates { scores, pulls })
}
