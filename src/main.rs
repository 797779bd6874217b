//! The `btc` tool. Its commands live in the library, where they can use its internals.

fn main() -> std::process::ExitCode {
    btlang::__private::main(std::env::args_os()).into()
}
