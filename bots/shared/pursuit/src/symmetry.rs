use ratrace_sdk::prelude::*;

/// One of the eight ways to turn and mirror the grid.
#[derive(Clone, Copy, Debug)]
pub struct Symmetry(u8);

impl Symmetry {
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..8).map(Self)
    }

    pub fn apply(self, Point { x, y }: Point) -> Point {
        let (x, y) = if self.0 & 1 == 0 { (x, y) } else { (y, x) };
        Point::new(if self.0 & 2 == 0 { x } else { -x }, if self.0 & 4 == 0 { y } else { -y })
    }

    /// Where the image of `cat_move` stands in `CatMove::ALL`.
    pub fn move_index(self, cat_move: CatMove) -> usize {
        let image = self.apply(cat_move.offset());
        CatMove::ALL.iter().position(|other| other.offset() == image).expect("reach is symmetric")
    }
}
