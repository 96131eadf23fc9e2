//! Tries a plugin game for the mistakes that authors make.

use itertools::Itertools;

use super::practice::{Practice, Wanted};
use super::{Check, Mark, Runner};
use crate::games::plugin::Kind;
use crate::games::{self, Occupant, Playthrough, Speaker};
use crate::model::text::counted;
use crate::model::{Error, Result, Seed};

const GAMES: u32 = 10;

/// Each with the step that tries it. A bot with no line has left the game.
const TROUBLE: [(&str, Option<&str>); 6] = [
    ("garbage", Some("?! é")),
    ("garbage", Some("-1")),
    ("garbage", Some("999999999999999999999")),
    ("garbage", Some("1.5 x")),
    ("garbage", Some("-1 -1")),
    ("absence", None),
];

/// Writes one line over and over.
struct Parrot(Option<&'static str>);

impl Speaker for Parrot {
    fn tell(&mut self, _: &str) -> Result<()> {
        Ok(())
    }

    fn hear(&mut self) -> Result<Option<String>> {
        Ok(self.0.map(String::from))
    }
}

impl Runner {
    pub(crate) fn check_game(&self, wanted: Wanted) -> Result<Check> {
        let section = wanted
            .plugin(None)?
            .ok_or_else(|| Error::bad_input("this is no plugin game", "name a game's folder"))?;
        let practice = self.practice(&section, wanted, None)?;
        let game = &practice.setup.game;
        let mut check = Check::new(
            &game.name,
            [("game.toml", format!("{}, {}", game.title, counted(game.seats as u64, "seat")))],
        );
        self.on_threads(|| {
            practice.try_stand_ins(&mut check)?;
            practice.try_trouble(&mut check)
        })?;
        for (.., finding) in &mut check.findings {
            *finding = practice.referee_entry.in_own_words(finding);
        }
        Ok(Check { is_of_game: true, ..check })
    }
}

impl Practice {
    /// Stand-ins play, but for `parrots`, which also fill the seats that have none.
    fn watch(
        &self,
        index: u32,
        parrots: impl Fn(usize) -> bool,
        line: Option<&'static str>,
    ) -> Result<Playthrough> {
        let game = &self.setup.game;
        let mut speakers = Vec::from_iter((0..game.seats).map(|_| Parrot(line)));
        let occupants = speakers.iter_mut().enumerate().map(|(seat, parrot)| {
            match &self.stand_ins[game.role_number(seat)] {
                Ok((_, bot)) if !parrots(seat) => Occupant::Bot(bot),
                _ => Occupant::Outsider(parrot),
            }
        });
        games::watch(&*self.referee, &Seed::default().dealer(&game.name).deal(index), occupants)
    }

    fn try_stand_ins(&self, check: &mut Check) -> Result<()> {
        if let Some(Err(why)) = self.stand_ins.iter().find(|stand_in| stand_in.is_err()) {
            let is_absent = why.starts_with("game.toml");
            check.add(
                if is_absent { Mark::Warning } else { Mark::Failure },
                "sample bot",
                format!("{why}, so no whole game was tried"),
            );
            return Ok(());
        }
        let (mut forfeit, mut trouble, mut frames, mut longest) = (None, None, 0, 0);
        let (mut scenarios, mut has_blanks) = (Vec::new(), false);
        for index in 0..GAMES {
            let game = self.watch(index, |_| false, None)?;
            if check.is_void("games", "with the sample bot", &game) {
                return Ok(());
            }
            let transcript = game.story.transcript().expect("a plugin game has one");
            forfeit =
                forfeit.or(game.record.first_forfeit().map(|(_, forfeit)| forfeit.to_string()));
            has_blanks |= transcript
                .frames
                .iter()
                .any(|(_, frame)| frame.grid.is_none() && frame.text.is_none());
            trouble = trouble.or(transcript.frame_trouble.clone());
            (frames, longest) = (frames + transcript.frames.len(), game.record.turns.max(longest));
            // With the first game's bots, only the referee's chance can make a difference.
            let first = Seed::default().dealer(&self.setup.game.name);
            let bots =
                self.others(usize::MAX).into_iter().flatten().map(|(_, bot)| Occupant::Bot(bot));
            let again =
                games::watch_seeded(&*self.referee, &first.deal(index), &first.deal(0), bots)?;
            let told = again
                .story
                .transcript()
                .into_iter()
                .flat_map(|transcript| &transcript.lines)
                .filter(|line| line.kind == Kind::Told);
            let scores = again.record.seats.iter().map(|seat| seat.score.to_string());
            scenarios.push(blake3::hash(
                told.map(|line| line.shown()).chain(scores).join("\n").as_bytes(),
            ));
        }
        let played =
            format!("{GAMES} with the sample bot, the longest of {}", counted(longest, "turn"));
        match forfeit {
            None => check.add(Mark::Ok, "games", played),
            Some(forfeit) => {
                check.add(Mark::Warning, "games", format!("{played}; it forfeits ({forfeit})"))
            }
        }
        match trouble {
            Some(trouble) => check.add(Mark::Failure, "frames", trouble),
            None if has_blanks => check.add(
                Mark::Warning,
                "frames",
                "one has neither `grid` nor `text`, and other keys are ignored".into(),
            ),
            None if frames == 0 => {
                check.add(Mark::Ok, "frames", "none, so replays show the lines alone".into())
            }
            None => check.add(Mark::Ok, "frames", "they leave the play as it is".into()),
        }
        match scenarios.iter().unique().count() {
            1 => check.add(Mark::Warning, "scenarios", "the scenario never varies, so bots without chance repeat one game: draw the start from the referee's random source".into()),
            count => check.add(Mark::Ok, "scenarios", format!("{count} different in {GAMES} games")),
        }
        Ok(())
    }

    /// Each seat in turn misbehaves, and then all at once.
    fn try_trouble(&self, check: &mut Check) -> Result<()> {
        let seats = self.setup.game.seats;
        'steps: for (step, lines) in &TROUBLE.into_iter().chunk_by(|&(step, _)| step) {
            for ((_, line), seat) in lines.cartesian_product(0..=seats) {
                let who = if seat < seats { format!("seat {seat}") } else { "every seat".into() };
                let deed = line.map_or("leaves".into(), |line| format!("writes `{line}`"));
                let game = self.watch(0, |other| seat == other || seat == seats, line)?;
                if check.is_void(step, &format!("when {who} {deed}"), &game) {
                    continue 'steps;
                }
            }
            check.add(Mark::Ok, step, "the referee ends the game, whichever seat it is".into());
        }
        Ok(())
    }
}
