//! The pulls on a plain mean, read in blocks so that memory stays flat however many samples there are.

use super::pulls::Pulls;
use super::samples::Samples;
use super::{Source, Tally};
use crate::model::{Division, Result};

/// A block has at most this many samples, and this many sums.
const LONGEST_BLOCK: usize = 4_096;
const BLOCK_SUMS: usize = 1 << 19;

/// Visits each role's pulls in each block.
pub fn each_block(
    division: &Division,
    source: &impl Source,
    samples: &Samples,
    tallies: &[Vec<Tally>],
    mut visit: impl FnMut(usize, &Pulls),
) -> Result<()> {
    let (game, measure) = (&division.setup.game, division.setup.measure);
    let longest =
        (BLOCK_SUMS / tallies.iter().map(Vec::len).sum::<usize>()).clamp(1, LONGEST_BLOCK);
    for start in (0..samples.count).step_by(longest) {
        let numbers = start..samples.count.min(start + longest as u32);
        let length = numbers.len();
        let mut sums =
            Vec::from_iter(tallies.iter().map(|bots| vec![(0.0, 0.0); bots.len() * length]));
        source.each_score(samples.indices(&numbers), |pairing, index, scores| {
            let number = samples.number(index);
            for (seat, &score) in scores.iter().enumerate().filter(|_| numbers.contains(&number)) {
                let cell = pairing.place(seat) * length + (number - start) as usize;
                let (total, games) = &mut sums[game.role_number(seat)][cell];
                (*total, *games) = (*total + measure.capped(score), *games + 1.0);
            }
        })?;
        for (role, (sums, tallies)) in sums.iter().zip(tallies).enumerate() {
            let cells = sums.chunks(length).zip(tallies).flat_map(|(sums, tally)| {
                let (mean, all) = (tally.mean(), tally.games as f64);
                sums.iter()
                    .map(move |&(total, games)| (games > 0.0).then(|| (total - games * mean) / all))
            });
            visit(role, &Pulls { samples: length, cells: cells.collect() });
        }
    }
    Ok(())
}
