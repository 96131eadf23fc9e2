//! An easier game for the cat, which can be solved exactly. It is always told a few **twins**:
//! places that are equally likely to hold the mouse. The mouse picks a step for each, and those
//! that read the same may stay together.

use std::collections::HashMap;

use pursuit::Symmetry;
use ratrace_sdk::prelude::*;

/// Up to this squared distance there are as many as `MOST_TWINS`, and beyond it two.
const NEAR: i64 = 200;
const MOST_TWINS: usize = 4;
/// Values only rise, from what an all-seeing cat needs, so any number of sweeps gives a bound.
const SWEEPS: u32 = 40;

/// One way for some twins to step and stay together.
struct Group {
    /// A bit for each of them.
    members: u8,
    state: u32,
}

#[derive(Default)]
struct Game {
    reach2: i64,
    /// Each state's twins, as offsets from the cat. One stands for its turned and mirrored forms.
    states: Vec<Vec<Point>>,
    numbers: HashMap<Vec<Point>, u32>,
}

/// For each gap within `reach`, the rounds left when the cat has moved and knows that gap. Beyond
/// `reach` the mouse counts as caught.
pub fn solve(reach: i32) -> impl Fn(Point) -> f64 + Sync {
    let mut game = Game { reach2: reach.pow(2).into(), ..Game::default() };
    let quadrant =
        (0..=reach).flat_map(|x| (0..=reach).map(move |y| filled(vec![Point::new(x, y)])));
    let openings = Vec::from_iter(quadrant.map(|twins| (twins.len(), game.groups(&twins))));
    let mut moves: Vec<[Vec<Group>; 13]> = Vec::new();
    while let Some(twins) = game.states.get(moves.len()).cloned() {
        let gaps =
            |cat_move: CatMove| Vec::from_iter(twins.iter().map(|&at| at - cat_move.offset()));
        moves.push(CatMove::ALL.map(|cat_move| game.groups(&gaps(cat_move))));
    }

    let mut nearest_first = Vec::from_iter(0..moves.len());
    nearest_first.sort_by_key(|&state| game.states[state][0].length2());
    let mut rounds = Vec::from_iter(game.states.iter().map(|twins| all_seeing(twins)));
    for _sweep in 0..SWEEPS {
        for &state in &nearest_first {
            let twins = game.states[state].len();
            let later = moves[state].iter().map(|groups| best_split(twins, groups, &rounds));
            rounds[state] = (1.0 + later.fold(f64::INFINITY, f64::min)).max(rounds[state]);
        }
    }
    let table =
        Vec::from_iter(openings.iter().map(|(twins, groups)| best_split(*twins, groups, &rounds)));
    move |gap| table[(gap.x.abs() * (reach + 1) + gap.y.abs()) as usize]
}

impl Game {
    /// Every group that twins at `gaps` can form, once the cat has moved.
    fn groups(&mut self, gaps: &[Point]) -> Vec<Group> {
        let mut formed: Vec<(u8, Vec<Point>)> = vec![(0, Vec::new())];
        for (twin, &gap) in gaps.iter().enumerate().filter(|&(_, &gap)| gap != Point::ORIGIN) {
            let steps = Direction::ALL.map(|step| gap + step.offset());
            let steps = steps.iter().filter(|to| (1..=self.reach2).contains(&to.length2()));
            let joined = steps.flat_map(|&to| {
                let can_join = move |places: &[Point]| {
                    places.len() < room_at(to)
                        && places.iter().all(|at| at.length2() == to.length2())
                };
                let open = formed.iter().filter(move |(_, places)| can_join(places));
                open.map(move |(members, places)| {
                    (members | 1 << twin, [places, &[to][..]].concat())
                })
            });
            formed.extend(Vec::from_iter(joined));
        }
        let groups = formed.into_iter().skip(1);
        groups.map(|(members, places)| Group { members, state: self.state(places) }).collect()
    }

    fn state(&mut self, places: Vec<Point>) -> u32 {
        let places = filled(places);
        let forms = Symmetry::all().map(|frame| {
            let mut twins = Vec::from_iter(places.iter().map(|&place| frame.apply(place)));
            twins.sort_unstable();
            twins
        });
        *self.numbers.entry(forms.min().expect("there is a frame")).or_insert_with_key(|twins| {
            self.states.push(twins.clone());
            self.states.len() as u32 - 1
        })
    }
}

fn all_seeing(twins: &[Point]) -> f64 {
    f64::from(twins.iter().map(|at| (at.manhattan() - 1).max(1)).sum::<u32>()) / twins.len() as f64
}

fn room_at(place: Point) -> usize {
    if place.length2() <= NEAR { MOST_TWINS } else { 2 }
}

/// Each place as often as there is room for, which changes no chance.
fn filled(places: Vec<Point>) -> Vec<Point> {
    places.repeat(room_at(places[0]) / places.len())
}

/// The mean rounds left, when the mouse splits its twins into the best groups. A twin that is in
/// none has been caught.
fn best_split(twins: usize, groups: &[Group], rounds: &[f64]) -> f64 {
    let mut totals = [0.0f64; 1 << MOST_TWINS];
    for group in groups {
        let total = &mut totals[usize::from(group.members)];
        *total = total.max(f64::from(group.members.count_ones()) * rounds[group.state as usize]);
    }
    let all = (1 << twins) - 1;
    for set in 1..=all {
        for part in (1..set).filter(|part| part & set == *part) {
            totals[set] = totals[set].max(totals[part] + totals[set ^ part]);
        }
    }
    totals[all] / twins as f64
}
