//! Faults of the mesh itself, which need no trial to find.

mod fault;

pub use fault::{Check, Fault, Subject};
