//! linkwalk is a program; this crate has no stable Rust API. `docs/architecture.md` maps the modules.

mod geometry;
mod pool;
mod random;
mod words;

mod formats;

mod world;

mod mesh;

mod load;

mod movement;

mod bot;

mod rules;

mod walk;

mod audit;

mod compare;

mod mend;

mod store;

mod report;

mod run;

mod gate;

mod cli;

#[doc(hidden)]
pub mod unstable;

/// Runs the command line.
#[doc(hidden)]
pub fn main() -> std::process::ExitCode {
    cli::main()
}
