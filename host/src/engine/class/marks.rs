//! A mark for every student.

use std::collections::{BTreeMap, HashMap};

use itertools::Itertools;

use crate::engine::entries::is_bundled;
use crate::engine::{Results, TournamentSpec};
use crate::model::text::{counted, listed, shortened};
use crate::model::{Entrant, Error, Result, Score, Student};
use crate::stats::{Row, Scale};

pub struct Marks {
    pub students: Vec<Marked>,
    /// The highest that the scale gives.
    pub best: f64,
    pub warnings: Vec<String>,
}

pub struct Marked {
    pub student: Student,
    /// `None` if every one of its games was void, which is not its fault.
    pub mark: Option<f64>,
    pub reason: String,
    pub row: Option<Row>,
}

impl Entrant {
    /// Whether it is the organiser's, and no student's.
    pub(crate) fn is_organisers(&self) -> bool {
        self.is_fixed || self.is_reference || is_bundled(self)
    }
}

impl Results {
    /// Takes `[grading]` and the roster as they stand now, in place of those of the last run. Marks
    /// for files that are no longer those handed in would be wrong, so that is an error.
    pub(crate) fn regraded(mut self, spec: &TournamentSpec) -> Result<Self> {
        let changed = spec.changed_since(&self.tournament, |_| true);
        if !changed.is_empty() {
            let problem = format!(
                "these entries have changed since they were played: {}",
                shortened(&listed(changed, "and"), 300)
            );
            return Err(Error::bad_input(
                problem,
                "play them with `ratrace run`; or, for the old ones, add --run with a number from `ratrace runs`",
            ));
        }
        if let Some(grading) = spec.grading()? {
            std::sync::Arc::make_mut(&mut self.tournament).set_grading(grading)?;
        }
        Ok(self)
    }

    pub(crate) fn marks(&self) -> Result<Marks> {
        let (grading, (number, role)) = self.tournament.grading.as_ref().zip(self.tournament.graded()).ok_or_else(|| {
            let fix = "add [grading] with role = \"cat\" and marks = { tracker = 60, stalker = 100 } to its file, and run it again";
            Error::bad_input("this tournament has no [grading]", fix)
        })?;
        let (division, standings) =
            (&self.tournament.divisions[number], self.standings_of(number)?);
        if standings.ranked < division.setup.games {
            return Err(Error::bad_input(
                "the tournament is unfinished",
                "finish it with `ratrace run`",
            ));
        }
        let (board, entrants) = (&standings.leaderboards[role], &division.entrants[role]);
        let scale = Scale::new(board, grading)?;
        let quarantined = self
            .tournament
            .quarantined
            .iter()
            .filter(|entry| (&entry.game, &entry.role) == (&grading.game, &grading.role));
        let reasons =
            HashMap::<_, _>::from_iter(quarantined.map(|entry| (&entry.bot, &entry.reason)));
        let entered = entrants.iter().filter(|bot| !bot.is_organisers()).map(|bot| &bot.name);
        let unlisted = entered
            .chain(reasons.keys().copied())
            .map(|bot| Student { bot: bot.clone(), ..Student::default() });
        let students = BTreeMap::from_iter(
            unlisted
                .chain(grading.students.iter().cloned())
                .map(|student| (student.bot.clone(), student)),
        );
        let rows = HashMap::<_, _>::from_iter(board.rows.iter().map(|row| (&row.bot, row)));
        let marked = |student: Student| {
            let row = rows.get(&student.bot).copied();
            let (mark, reason) = match (row, reasons.get(&student.bot)) {
                (Some(row), _) => {
                    let (mark, reason) = scale.mark(row);
                    let forfeits = (row.forfeits > 0).then(|| {
                        format!("; it forfeited {} of {}", row.forfeits, counted(row.games, "game"))
                    });
                    (Some(mark), reason + &forfeits.unwrap_or_default())
                }
                (None, Some(reason)) => (Some(0.0), format!("it cannot play: {reason}")),
                _ if entrants.iter().any(|bot| bot.name == student.bot) => {
                    (None, "the referee failed in all its games".into())
                }
                _ if student.file.is_empty() && !student.problem.is_empty() => {
                    (Some(0.0), student.problem.clone())
                }
                _ => (
                    Some(0.0),
                    "it is on the roster, but not in the tournament that was run".into(),
                ),
            };
            Marked { student, mark, reason, row: row.cloned() }
        };
        let students = students.into_values().map(marked).collect_vec();

        let doubts = scale.doubtful().map(|[(low, _), (high, more)]| {
            format!(
                "{} did no better than {} in these games, so beating {1} earns {}: play more games",
                high.bot,
                low.bot,
                Score(more)
            )
        });
        let unplayed = students
            .iter()
            .filter(|marked| marked.reason.starts_with("it is on the roster"))
            .map(|marked| &marked.student.bot);
        let unplayed = Some(listed(unplayed, "and")).filter(|names| !names.is_empty());
        let unplayed = unplayed.map(|names| format!("{names} did not take part, and got 0: run the tournament again, with the roster listed in its file"));
        let voids = standings.voids.map(|(count, ..)| {
            format!("the referee failed in {}, which count for nobody", counted(count, "void game"))
        });
        let warnings = doubts.chain(unplayed).chain(voids).collect();
        Ok(Marks { students, best: grading.marks.values().copied().fold(0.0, f64::max), warnings })
    }
}
