//! Runs recorded trials again.
