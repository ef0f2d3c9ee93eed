//! `mends.md`: each edit with its proof, and what is left.
