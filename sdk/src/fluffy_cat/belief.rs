use super::{CatView, Direction, Point};

/// Every position of the mouse that fits the distances so far, as offsets from the cat.
///
/// The set stays small: the first distance leaves the whole-number points of one circle, and the
/// second rarely more than eight.
///
/// ```
/// use ratrace_sdk::prelude::*;
///
/// let mut belief = Belief::new();
/// belief.update(CatView { last_move: CatMove::Stay, distance2: Some(25) });
/// assert_eq!(belief.offsets().len(), 12);
///
/// let right = CatMove::Two(Direction::Right, Direction::Right);
/// belief.update(CatView { last_move: right, distance2: Some(16) });
/// assert_eq!(belief.offsets(), [Point::new(0, -4), Point::new(0, 4), Point::new(4, 0)]);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Belief {
    offsets: Vec<Point>,
    /// The list before last, kept for its allocation.
    spare: Vec<Point>,
}

impl Belief {
    /// The belief of a cat that has heard nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// The belief that the mouse is at one of `offsets`.
    pub fn from_offsets(offsets: impl IntoIterator<Item = Point>) -> Self {
        let mut belief = Self { offsets: offsets.into_iter().collect(), spare: Vec::new() };
        belief.tidy();
        belief
    }

    /// The offsets from the cat at which the mouse may be, sorted. Empty before the first distance.
    pub fn offsets(&self) -> &[Point] {
        &self.offsets
    }

    /// Takes in one round. Call it on every turn, the first included.
    pub fn update(&mut self, view: CatView) {
        let Some(distance2) = view.distance2 else { return };
        std::mem::swap(&mut self.offsets, &mut self.spare);
        self.offsets.clear();
        if self.spare.is_empty() {
            self.add_circle(distance2);
        }
        let cat = view.last_move.offset();
        for &before in self.spare.iter().filter(|&&before| before != cat) {
            for step in Direction::ALL {
                let after = before - cat + step.offset();
                if after.length2() == distance2 {
                    self.offsets.push(after);
                }
            }
        }
        self.tidy();
    }

    fn add_circle(&mut self, distance2: i64) {
        let mut point = Point::new(distance2.max(0).isqrt() as i32, 0);
        while point.y <= point.x {
            if point.length2() == distance2 {
                for Point { x, y } in [point, Point::new(point.y, point.x)] {
                    let mirrored = [(x, y), (-x, y), (x, -y), (-x, -y)];
                    self.offsets.extend(mirrored.map(|(x, y)| Point::new(x, y)));
                }
            }
            if point.length2() > distance2 {
                point.x -= 1;
            } else {
                point.y += 1;
            }
        }
    }

    fn tidy(&mut self) {
        if self.offsets.len() > 1 {
            self.offsets.sort_unstable();
            self.offsets.dedup();
        }
    }
}
