//! What the cat has always done so far, as a guide to what it will do.

use std::collections::BTreeMap;

use pursuit::CLOSE_RANGE;
use ratrace_sdk::prelude::*;

#[derive(Default)]
pub struct Habits {
    /// Its move from each close belief.
    moves: BTreeMap<Vec<Point>, Habit<CatMove>>,
    /// Which of two places it goes for, by how they lie. This is learnt in safety, far from the
    /// cat, and often holds beside it too.
    leanings: BTreeMap<Point, Habit<usize>>,
}

/// A choice, and how many times it was made. `None` once the cat has chosen otherwise.
type Habit<T> = Option<(T, u32)>;

/// Notes a choice, and says whether the habit is now new, broken, or twice as old as before.
fn note<K: Ord, T: Copy + PartialEq>(
    habits: &mut BTreeMap<K, Habit<T>>,
    key: K,
    choice: T,
) -> bool {
    let habit = habits.entry(key).or_insert(Some((choice, 0)));
    let Some((usual, times)) = *habit else { return false };
    *habit = (usual == choice).then_some((usual, times + 1));
    habit.is_none_or(|(_, times)| times.is_power_of_two())
}

/// The way from one place to the other, as one of the eight points of the compass.
fn bearing([first, second]: [Point; 2]) -> Point {
    Point::new((second.x - first.x).signum(), (second.y - first.y).signum())
}

impl Habits {
    /// Notes a move, and says whether that changes much of what to expect.
    pub fn note(&mut self, belief: &Belief, cat_move: CatMove) -> bool {
        let offsets = belief.offsets();
        let is_close = offsets.first().is_some_and(|offset| offset.length2() <= CLOSE_RANGE);
        let mut is_news = is_close && note(&mut self.moves, offsets.to_vec(), cat_move);
        if let Ok(pair) = <[Point; 2]>::try_from(offsets) {
            let [first, second] = pair.map(|place| (place - cat_move.offset()).length2());
            is_news |= first != second
                && note(&mut self.leanings, bearing(pair), usize::from(second < first));
        }
        is_news
    }

    /// The move to expect from `belief`, and how many times speak for it.
    pub fn expected(&self, belief: &Belief) -> Habit<CatMove> {
        self.moves.get(belief.offsets()).copied().unwrap_or_else(|| {
            let pair: [Point; 2] = belief.offsets().try_into().ok()?;
            let (choice, times) = (*self.leanings.get(&bearing(pair))?)?;
            // Even a cat that rolls dice leans one way the first time.
            (times > 1).then(|| (CatMove::toward(pair[choice]), times - 1))
        })
    }
}
