//! Which routes are walked.
