//! From two runs to a verdict. It returns warnings and prints nothing.

mod alike;
pub mod check;
mod checkout;
mod files;
mod git;
pub mod nightly;
pub mod pairing;
pub mod selection;
pub mod waiver_file;
