/// A small seeded generator (SplitMix64) that gives the same numbers natively and in the sandbox.
///
/// ```
/// use ratrace_sdk::Rng;
///
/// let mut rng = Rng::new(7);
/// assert!(rng.below(6) < 6);
/// let tosses = [(); 20].map(|()| rng.pick(["heads", "tails"]));
/// assert!(tosses.contains(&"heads") && tosses.contains(&"tails"));
/// assert_eq!(Rng::new(0).next_u64(), 0xe220_a839_7b1d_cdaf);
/// ```
#[derive(Clone, Debug)]
pub struct Rng(u64);

impl Rng {
    /// The generator for `seed`. In a game, take [`Setup::rng`](crate::Setup::rng).
    pub const fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// 64 random bits.
    pub fn next_u64(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut bits = self.0;
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ (bits >> 31)
    }

    /// A number in `0..bound`, with a bias of at most `bound` in 2⁶⁴.
    ///
    /// # Panics
    ///
    /// If `bound` is zero.
    #[track_caller]
    pub fn below(&mut self, bound: usize) -> usize {
        assert!(bound > 0, "there is nothing to choose from");
        (self.next_u64() % bound as u64) as usize
    }

    /// `true` with the given probability.
    pub fn chance(&mut self, probability: f64) -> bool {
        ((self.next_u64() >> 11) as f64) < probability * (1u64 << 53) as f64
    }

    /// One of `items`, each as likely as the next.
    ///
    /// # Panics
    ///
    /// If `items` is empty.
    #[track_caller]
    pub fn pick<T: Copy>(&mut self, items: impl AsRef<[T]>) -> T {
        let items = items.as_ref();
        items[self.below(items.len())]
    }

    /// Puts `items` in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
