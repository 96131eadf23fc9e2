//! The report page: what its template is given.

use std::io::Write;

use minijinja::value::Serde;
use minijinja::{Value, context};
use rayon::prelude::*;

use super::film::{Film, embedded};
use super::{FILM_BYTES, render};
use crate::error::Result;
use crate::report::leaderboards::{LEGEND, decimal, gap_text, rank_text, settings_text};
use crate::report::{Board, Replayed, Report};
use crate::roster::Cast;
use crate::stats::{Profile, Row, Sample, bin_range};
use crate::text::{counted, grouped, rough};

/// The best bots of each role that get a place in the heat map, a histogram and games to watch.
const FEATURED: usize = 60;
const SHADES: usize = 6;

impl Report<'_> {
    pub(in crate::report) fn write_page(&self, out: &mut dyn Write) -> Result<()> {
        let (mut divisions, mut forfeits, mut screenings) = (Vec::new(), Vec::new(), Vec::new());
        for (number, division) in self.tournament.divisions.iter().enumerate() {
            let boards: Vec<Board> =
                self.boards_of(number).filter(|board| !board.rows().is_empty()).collect();
            let mut leaderboards = Vec::new();
            for &board in &boards {
                let mut profiles = Vec::new();
                for (position, row) in board.rows().iter().enumerate() {
                    if position < FEATURED || row.forfeits > 0 {
                        let profile = self.profile(board, row)?;
                        forfeits.extend(forfeit_rows(board, row, &profile));
                        profiles.extend((position < FEATURED).then_some(profile));
                    }
                }
                for (row, profile) in board.rows().iter().zip(&profiles) {
                    let extremes =
                        [("best", profile.best.clone()), ("worst", profile.worst.first().cloned())];
                    let label = |which: &str| {
                        format!("{} {}, {which} game", board.role().name, board.name(row))
                    };
                    screenings.extend(
                        extremes
                            .into_iter()
                            .filter_map(|(which, sample)| Some((label(which), sample?))),
                    );
                }
                leaderboards.push(leaderboard(board, &profiles));
            }
            divisions.push(context! {
                title => division.game.title,
                settings => settings_text(division),
                scoring => division.game.scoring,
                unfinished => self.unfinished_text(number),
                coverage => self.coverage_text(number),
                leaderboards,
                heat_map => if let [first, second] = boards[..] { heat_map(first, second) } else { Value::UNDEFINED },
            });
        }
        let page = context! {
            title => self.tournament.name.as_str(),
            conditions => self.conditions_text(),
            engine => self.tournament.engine.as_str(),
            legend => LEGEND,
            twins => self.twins_text(),
            quarantined => Serde(&self.tournament.quarantined),
            has_films => !screenings.is_empty(),
            films => embedded(&self.films(screenings)?)?,
            featured => FEATURED,
            divisions,
            forfeits,
        };
        render("report.html", page, out)
    }

    /// Plays the games again. One that comes out otherwise, as under another engine, is left out.
    fn films(&self, screenings: Vec<(String, Sample)>) -> Result<Vec<Film>> {
        let tournament = self.tournament;
        let pairings = screenings.iter().map(|(_, sample)| sample.pairing);
        let cast = Cast::recall(tournament, pairings, |module| self.store.module(module))?;
        let most_bytes = FILM_BYTES / screenings.len().max(1);
        let films = screenings.into_par_iter().map(|(label, Sample { pairing, index, record })| {
            let game = Replayed::play(tournament, &cast, pairing, index)?;
            let label = format!("{label} ({})", tournament.bots_text(pairing));
            Ok((game.replay.record == record).then(|| Film::of(&game, label, most_bytes, false)))
        });
        films.filter_map(Result::transpose).collect()
    }
}

fn forfeit_rows(board: Board, row: &Row, profile: &Profile) -> Vec<Value> {
    let rows = profile.forfeits.iter().map(|(reason, (count, sample))| {
        context! {
            bot => board.name(row),
            role => board.role().name,
            reason => reason.name(),
            count => grouped(*count),
            detail => sample.record.forfeit.as_ref().map_or("", |forfeit| forfeit.detail.as_str()),
        }
    });
    rows.collect()
}

fn leaderboard(board: Board, profiles: &[Profile]) -> Value {
    let span = |row: &Row| row.gap_ci95.unwrap_or([row.gap; 2]);
    let axis = Axis::covering(board.rows().iter().flat_map(span));
    let used_bins = || profiles.iter().flat_map(|profile| profile.histogram.keys().copied());
    let bins = used_bins().min().unwrap_or(0)..=used_bins().max().unwrap_or(0);
    let rows = board.rows().iter().enumerate().map(|(position, row)| {
        context! {
            rank => rank_text(row),
            bot => board.name(row),
            score => decimal(row.score),
            gap => gap_text(position, row),
            plot => Vec::from([span(row)[0], row.gap, span(row)[1]].map(|gap| axis.percent(gap))),
            wins => grouped(row.wins),
            forfeits => grouped(row.forfeits),
            fuel => rough(row.fuel_per_turn()),
            bars => profiles.get(position).map(|profile| bars(profile, *bins.start())),
        }
    });
    let bin_count = bins.clone().count();
    let bin_ticks = (0..5).map(|fifth| (bin_count - 1) * fifth / 4).map(|column| {
        let percent = format!("{:.1}", (column as f64 + 0.5) * 100.0 / bin_count as f64);
        context! { percent, label => *bin_range(bins.start() + column as i32).start() }
    });
    context! {
        title => board.title(),
        games => counted(board.rows()[0].games, "game"),
        unit => board.division.game.unit,
        rows => Vec::from_iter(rows),
        ticks => axis.ticks(),
        bin_ticks => Vec::from_iter(bin_ticks),
        bin_count,
    }
}

/// A histogram as an SVG path, one unit to a bin and 100 to the tallest bar.
fn bars(profile: &Profile, first_bin: i32) -> Value {
    let histogram = &profile.histogram;
    let tallest = histogram.values().copied().max().unwrap_or(1);
    let bar = |(bin, count): (&i32, &u64)| {
        format!("M{} 100v-{}h.85V100z", bin - first_bin, (100 * count / tallest).max(5))
    };
    let extremes = [profile.best.as_ref(), profile.worst.first()]
        .map(|sample| sample.map_or(0, |sample| sample.record.score));
    context! { path => String::from_iter(histogram.iter().map(bar)), best => extremes[0], worst => extremes[1] }
}

/// Gaps run from a hundredth to thousands, so the axis is linear near zero and logarithmic beyond.
struct Axis {
    low: f64,
    high: f64,
}

impl Axis {
    fn covering(gaps: impl Iterator<Item = f64>) -> Self {
        gaps.fold(Self { low: 0.0, high: 1.0 }, |axis, gap| Self {
            low: axis.low.min(gap),
            high: axis.high.max(gap),
        })
    }

    fn position(&self, gap: f64) -> f64 {
        4.0 + 92.0 * (gap.asinh() - self.low.asinh()) / (self.high.asinh() - self.low.asinh())
    }

    fn percent(&self, gap: f64) -> String {
        format!("{:.1}", self.position(gap))
    }

    fn ticks(&self) -> Vec<Value> {
        let mut gaps: Vec<u64> =
            (0..8).map(|power| 10u64.pow(power)).filter(|&gap| gap as f64 <= self.high).collect();
        gaps.insert(0, 0);
        gaps.dedup_by(|next, kept| {
            self.position(*next as f64) - self.position(*kept as f64) < 22.0
        });
        gaps.into_iter()
            .map(|gap| context! { percent => self.percent(gap as f64), label => rough(gap) })
            .collect()
    }
}

/// Shades go by rank among the cells, so that a few escapes do not wash out the rest.
fn heat_map(first: Board, second: Board) -> Value {
    let [downs, acrosses] =
        [first, second].map(|board| &board.rows()[..board.rows().len().min(FEATURED)]);
    let means = |down: &Row| {
        Vec::from_iter(
            acrosses.iter().map(|across| first.standings.mean([down.place, across.place])),
        )
    };
    let mut sorted: Vec<f64> = downs.iter().flat_map(means).collect();
    sorted.sort_by(f64::total_cmp);
    let cell = |mean: f64| {
        let shade = SHADES * sorted.partition_point(|&lower| lower < mean) / sorted.len();
        context! { shade, text => format!("{mean:.0$}", usize::from(mean.abs() < 100.0)) }
    };
    let rows = downs.iter().map(|down| context! { bot => first.name(down), cells => Vec::from_iter(means(down).into_iter().map(cell)) });
    context! {
        down => first.role().name,
        across => second.role().name,
        unit => first.division.game.unit,
        is_cut => first.rows().len().max(second.rows().len()) > FEATURED,
        columns => Vec::from_iter(acrosses.iter().map(|across| second.name(across).to_owned())),
        rows => Vec::from_iter(rows),
    }
}
