fn main() -> std::process::ExitCode {
    linkwalk::main()
}
