//! A game as frames for the page's viewer, which draws them and knows no rules.

use serde::Serialize;
use serde_json::{Value, json};

use crate::engine::Replay;
use crate::games::plugin::Kind;
use crate::model::text::{printable, shortened};
use crate::report::data::write_json_line;

/// No budget holds more frames than this.
const MOST_FRAMES: usize = 40_000;

#[derive(Serialize)]
pub struct Film {
    label: String,
    /// For the command that replays it, if the reader has the results.
    id: Option<String>,
    game: String,
    turn: String,
    turns: usize,
    is_sampled: bool,
    verdict: String,
    /// A plugin game's seats by name, and how its pieces look.
    #[serde(skip_serializing_if = "Option::is_none")]
    plugin: Option<Value>,
    /// Each has a turn, a caption, a picture and log lines.
    frames: Vec<Value>,
}

impl Film {
    pub fn without_command(self) -> Self {
        Self { id: None, ..self }
    }

    /// A game too long for `most_bytes` keeps its last turns, and an even sample of the rest.
    pub fn of(game: &Replay, label: &str, most_bytes: usize, with_log: bool) -> Self {
        let story = &game.story;
        let last = story.turns().min(*game.shown().end());
        let first = last.min(*game.shown().start());
        let frames = |count: usize| -> Vec<Value> {
            let ending = last.saturating_sub(count / 2).max(first);
            let turns = (first..ending)
                .step_by((ending - first).div_ceil(count / 2).max(1))
                .chain(ending..=last);
            let (mut logged, most_lines) = (first, most_bytes / 1_000);
            let frame = |turn: usize| {
                if let Some(transcript) = story.transcript() {
                    let lines = transcript.lines_between(
                        std::mem::replace(&mut logged, turn + 1).checked_sub(1),
                        turn,
                    );
                    let lines = lines.iter().filter(|line| with_log || line.kind != Kind::Logged);
                    let lines = lines
                        .rev()
                        .take(most_lines)
                        .map(|line| json!([line.seat, line.kind, shortened(&line.text, 300)]));
                    let mut lines = Vec::from_iter(lines);
                    lines.reverse();
                    return json!([
                        turn,
                        printable(&story.caption(turn)),
                        story.picture(turn),
                        lines
                    ]);
                }
                // A forfeited turn has no picture, so its lines join the last one.
                let until = if turn == story.turns() { turn + 2 } else { turn + 1 };
                let turns = (std::mem::replace(&mut logged, until)..until).filter(|_| with_log);
                let log: Vec<String> = turns.flat_map(|turn| game.log_at(turn)).collect();
                json!([turn, story.caption(turn), story.picture(turn), log])
            };
            turns.map(frame).collect()
        };
        let counts = std::iter::successors(Some(MOST_FRAMES.min(most_bytes / 60)), |count| {
            Some(count * 3 / 4)
        });
        let fits = |frames: &Vec<Value>| {
            frames.iter().map(|frame| frame.to_string().len() + 1).sum::<usize>() <= most_bytes
        };
        let frames = counts
            .take_while(|&count| count > 2)
            .map(frames)
            .find(fits)
            .unwrap_or_else(|| frames(2));
        let cycle =
            String::from_iter(game.cycle().map(|cycle| format!(". {}", game.cycle_text(cycle))));
        Self {
            label: printable(label).into(),
            id: Some(game.summary().id),
            game: game.kind().name.clone(),
            turn: game.step_name().into(),
            plugin: story.transcript().map(|transcript| {
                let bots = game.game.tournament.entrants(game.game.pairing).enumerate();
                let seats = bots.map(|(seat, bot)| printable(&format!("{}: {}", game.kind().seat_name(seat).trim_start_matches("player "), bot.name)).into_owned());
                json!({ "seats": Vec::from_iter(seats), "pieces": transcript.plugin.pieces, "note": game.omissions() })
            }),
            turns: story.turns(),
            is_sampled: frames.len() <= last - first,
            verdict: printable(&(game.verdict() + &cycle)).into(),
            frames,
        }
    }
}

/// JSON that is safe inside a `<script>` element.
pub fn embedded(data: &impl Serialize) -> minijinja::Value {
    let mut json = Vec::new();
    write_json_line(data, &mut json).expect("plain data");
    minijinja::Value::from_safe_string(String::from_utf8_lossy(&json).into())
}
