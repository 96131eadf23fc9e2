//! Searches ahead with alpha-beta, one move deeper each time, until it has looked at enough positions.

use connect_four::Board;
use ratrace_sdk::plugin::{Input, Player};
use ratrace_sdk::{Rng, Setup, export_player};

pub struct Planner(Board, Rng);

impl Player for Planner {
    fn new(setup: Setup, input: &mut Input) -> Self {
        Self(Board::read(input), setup.rng())
    }

    fn turn(&mut self, input: &mut Input) -> impl ToString {
        let Self(board, rng) = self;
        board.catch_up(input);
        let mut order = board.open_columns();
        rng.shuffle(&mut order);
        order.sort_by_key(|&column| (2 * column + 1).abs_diff(board.columns));
        let (mut best, mut budget) = (order[0], WORK / board.columns as i32);
        for depth in 1..=(board.columns * board.rows).min(30) as i32 {
            let (value, column) = search(board, &order, depth, [-2 * WIN, 2 * WIN], &mut budget);
            if budget <= 0 || value < -WIN / 2 {
                break;
            }
            best = column;
            if value > WIN / 2 {
                break;
            }
        }
        best
    }
}

/// Positions times columns, for one turn. A game of the usual size stays well within the default fuel.
const WORK: i32 = 20_000;
const WIN: i32 = 1_000_000;

/// The value of the position for whoever moves, and their best column.
fn search(
    board: &mut Board,
    order: &[usize],
    depth: i32,
    [mut alpha, beta]: [i32; 2],
    budget: &mut i32,
) -> (i32, usize) {
    *budget -= 1;
    let (mover, mut best, mut promise, mut forced) = (board.mover(), None, 0, None);
    for &column in order.iter().filter(|&&column| board.is_open(column)) {
        let [own, other] = [mover, 1 - mover].map(|seat| board.line_with(column, seat) as i32);
        if own >= 4 {
            return (WIN + depth, column);
        }
        (best, promise, forced) = (
            best.or(Some(column)),
            promise + own * own - other * other,
            forced.or((other >= 4).then_some(column)),
        );
    }
    let Some(mut best) = forced.or(best) else { return (0, 0) };
    if depth <= 0 && forced.is_none() || *budget <= 0 {
        return (promise, best);
    }
    for &column in order.iter().filter(|&&column| forced.is_none_or(|forced| forced == column)) {
        if !board.is_open(column) || alpha >= beta {
            continue;
        }
        // Discs near the middle are part of more lines.
        let centre = (board.columns - (2 * column + 1).abs_diff(board.columns)) as i32;
        board.drop_in(column);
        let value =
            centre - search(board, order, depth - 1, [centre - beta, centre - alpha], budget).0;
        board.take_back(column);
        if value > alpha {
            (alpha, best) = (value, column);
        }
    }
    (alpha, best)
}

export_player!(Planner);
