//! From two runs to a verdict. It returns warnings and prints nothing.

pub mod checkout;
pub mod files;
pub mod git;
pub mod pairing;
pub mod selection;
pub mod waiver_file;
