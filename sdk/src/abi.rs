//! Version 1 of the wire format, for the export macros and the host. Bots never name it.

use crate::Setup;
use crate::fluffy_cat::{Cat, CatMove, CatView, Direction, Mouse, MouseView, Point};
use crate::wumpus::{Clue, Guesser, GuesserView, Square};

pub fn encode_step(step: Direction) -> i32 {
    step.letter() as i32
}

pub fn decode_step(code: i32) -> Option<Direction> {
    Direction::from_letter(u8::try_from(code).ok()?.into())
}

pub fn encode_cat_move(cat_move: CatMove) -> i32 {
    match cat_move {
        CatMove::Stay => 0,
        CatMove::One(step) => encode_step(step),
        CatMove::Two(first, second) => encode_step(first) | encode_step(second) << 8,
    }
}

#[inline]
pub fn decode_cat_move(code: i32) -> Option<CatMove> {
    Some(match (code & 0xff, code >> 8) {
        (0, 0) => CatMove::Stay,
        (step, 0) => CatMove::One(decode_step(step)?),
        (first, second) => CatMove::Two(decode_step(first)?, decode_step(second)?),
    })
}

pub fn encode_square(square: Square) -> i32 {
    square.number().into()
}

pub fn decode_square(code: i32) -> Option<Square> {
    Square::new(code.try_into().ok()?)
}

/// Routes panics to the host's log, which is where the host looks for a trap's cause.
pub fn begin(seed: i64, turn_limit: i32) -> Setup {
    std::panic::set_hook(Box::new(|panic| {
        let message = panic.payload_as_str().unwrap_or("no message");
        match panic.location() {
            Some(place) => crate::log!("panicked at {place}: {message}"),
            None => crate::log!("panicked at an unknown line: {message}"),
        }
    }));
    Setup::new(seed.cast_unsigned(), turn_limit.cast_unsigned())
}

#[cfg(target_arch = "wasm32")]
#[allow(unsafe_code)]
pub fn log(line: &str) {
    // SAFETY: the host only reads the range, and checks it first.
    #[link(wasm_import_module = "ratrace_v1")]
    unsafe extern "C" {
        #[link_name = "log"]
        safe fn host_log(pointer: *const u8, length: usize);
    }
    host_log(line.as_ptr(), line.len());
}

#[cfg(not(target_arch = "wasm32"))]
pub fn log(line: &str) {
    eprintln!("{line}");
}

pub struct CatPort<B> {
    bot: B,
    last_move: CatMove,
}

impl<B: Cat> CatPort<B> {
    pub fn new(setup: Setup) -> Self {
        Self { bot: B::new(setup), last_move: CatMove::Stay }
    }

    pub fn turn(&mut self, distance2: i64) -> i32 {
        let distance2 = (distance2 >= 0).then_some(distance2);
        self.last_move = self.bot.turn(CatView { last_move: self.last_move, distance2 });
        encode_cat_move(self.last_move)
    }
}

pub struct MousePort<B>(B);

impl<B: Mouse> MousePort<B> {
    pub fn new(setup: Setup) -> Self {
        Self(B::new(setup))
    }

    pub fn turn(&mut self, cat_x: i32, cat_y: i32, mouse_x: i32, mouse_y: i32) -> i32 {
        let (cat, mouse) = (Point::new(cat_x, cat_y), Point::new(mouse_x, mouse_y));
        encode_step(self.0.turn(MouseView { cat, mouse }))
    }
}

pub struct GuesserPort<B> {
    bot: B,
    last_guess: Option<Square>,
}

impl<B: Guesser> GuesserPort<B> {
    pub fn new(setup: Setup) -> Self {
        Self { bot: B::new(setup), last_guess: None }
    }

    pub fn turn(&mut self, hit: i32, distance: i32) -> i32 {
        let distance = u8::try_from(distance).ok();
        let clue = self.last_guess.map(|guess| Clue { guess, hit: hit != 0, distance });
        let guess = self.bot.turn(GuesserView { clue });
        self.last_guess = Some(guess);
        encode_square(guess)
    }
}
