fn main() -> std::process::ExitCode {
    ratrace::main()
}
