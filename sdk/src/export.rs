/// Makes a [`Cat`](crate::fluffy_cat::Cat) this module's cat.
///
/// ```
/// use ratrace_sdk::prelude::*;
///
/// struct Sleeper;
///
/// impl Cat for Sleeper {
///     fn new(_setup: Setup) -> Self {
///         Self
///     }
///
///     fn turn(&mut self, _view: CatView) -> CatMove {
///         CatMove::Stay
///     }
/// }
///
/// export_cat!(Sleeper);
/// ```
#[macro_export]
macro_rules! export_cat {
    ($bot:ty) => {
        $crate::__export!(CatPort<$bot>, cat_v1_start, cat_v1_turn(distance2: i64));
    };
}

/// Makes a [`Mouse`](crate::fluffy_cat::Mouse) this module's mouse.
/// The [crate's front page](crate) has an example.
#[macro_export]
macro_rules! export_mouse {
    ($bot:ty) => {
        $crate::__export!(
            MousePort<$bot>,
            mouse_v1_start,
            mouse_v1_turn(cat_x: i32, cat_y: i32, mouse_x: i32, mouse_y: i32)
        );
    };
}

/// Makes a [`Guesser`](crate::wumpus::Guesser) this module's guesser.
///
/// ```
/// use ratrace_sdk::prelude::*;
///
/// struct Gambler(Rng);
///
/// impl Guesser for Gambler {
///     fn new(setup: Setup) -> Self {
///         Self(setup.rng())
///     }
///
///     fn turn(&mut self, _view: GuesserView) -> Square {
///         self.0.pick(Square::ALL)
///     }
/// }
///
/// export_guesser!(Gambler);
/// ```
#[macro_export]
macro_rules! export_guesser {
    ($bot:ty) => {
        $crate::__export!(
            GuesserPort<$bot>,
            guesser_v1_start,
            guesser_v1_turn(hit: i32, distance: i32)
        );
    };
}

// The names are exported from wasm alone, so that a native test can link several bots of one role.
#[doc(hidden)]
#[macro_export]
macro_rules! __export {
    ($port:ident<$bot:ty>, $start:ident, $turn:ident($($argument:ident: $type:ty),*)) => {
        const _: () = {
            ::std::thread_local! {
                static PORT: ::std::cell::RefCell<::std::option::Option<$crate::abi::$port<$bot>>> =
                    const { ::std::cell::RefCell::new(::std::option::Option::None) };
            }

            #[allow(dead_code)]
            #[cfg_attr(target_arch = "wasm32", unsafe(no_mangle))]
            extern "C" fn $start(seed: i64, turn_limit: i32) {
                let port = $crate::abi::$port::new($crate::abi::begin(seed, turn_limit));
                PORT.set(::std::option::Option::Some(port));
            }

            #[allow(dead_code)]
            #[cfg_attr(target_arch = "wasm32", unsafe(no_mangle))]
            extern "C" fn $turn($($argument: $type),*) -> i32 {
                PORT.with_borrow_mut(|port| {
                    port.as_mut().expect("the host starts a bot first").turn($($argument),*)
                })
            }
        };
    };
}
