//! The params that a tournament file or `ratrace tune` gives a bot.

use std::str::FromStr;

use crate::Setup;

impl Setup {
    /// The value of the param `name`, if the bot was given one. Read it once and keep it, since each
    /// call costs a few hundred fuel.
    ///
    /// ```
    /// # let setup = ratrace_sdk::Setup::new(0, 100);
    /// let depth: u32 = setup.param("depth").unwrap_or(3);
    /// # assert_eq!(depth, 3);
    /// ```
    ///
    /// # Panics
    ///
    /// If the value is no `T`, as `0.5` is no `u32`.
    #[track_caller]
    pub fn param<T: FromStr>(self, name: &str) -> Option<T> {
        let text = given(name)?;
        let Ok(value) = text.parse() else {
            panic!("the param {name}={text} is no {}", std::any::type_name::<T>())
        };
        Some(value)
    }
}

// Calling the host is the only way to learn it.
#[allow(unsafe_code)]
#[cfg(target_arch = "wasm32")]
fn given(name: &str) -> Option<String> {
    #[link(wasm_import_module = "ratrace_v1")]
    unsafe extern "C" {
        fn param(name: *const u8, length: usize, value: *mut u8, room: usize) -> isize;
    }
    let mut value = [0; 255];
    // SAFETY: each pointer comes with its length, and the host writes no more than that.
    let length = unsafe { param(name.as_ptr(), name.len(), value.as_mut_ptr(), value.len()) };
    Some(str::from_utf8(value.get(..usize::try_from(length).ok()?)?).ok()?.into())
}

#[cfg(not(target_arch = "wasm32"))]
fn given(name: &str) -> Option<String> {
    GIVEN.with_borrow(|given| {
        given.iter().find(|(own, _)| own == name).map(|(_, value)| value.clone())
    })
}

thread_local! {
    static GIVEN: std::cell::RefCell<Vec<(String, String)>> = const { std::cell::RefCell::new(Vec::new()) };
}

/// Gives these params to every bot that plays natively in `test`.
///
/// ```
/// use ratrace_sdk::{Setup, harness};
///
/// let depth = harness::with_params(&[("depth", "5")], || Setup::new(0, 100).param("depth"));
/// assert_eq!(depth, Some(5));
/// ```
pub fn with_params<T>(params: &[(&str, &str)], test: impl FnOnce() -> T) -> T {
    let before =
        GIVEN.replace(params.iter().map(|&(name, value)| (name.into(), value.into())).collect());
    let result = test();
    GIVEN.set(before);
    result
}
