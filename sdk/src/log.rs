/// Logs a line, with the arguments of `format!`.
///
/// `ratrace replay` shows the line at its turn; a native test prints it to standard error.
/// Formatting costs fuel in every game, watched or not.
///
/// ```
/// let candidates = 3;
/// ratrace_sdk::log!("{candidates} positions still fit");
/// ```
#[macro_export]
macro_rules! log {
    ($($argument:tt)*) => {
        $crate::abi::log(&::std::format!($($argument)*))
    };
}
