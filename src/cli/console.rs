//! Results go to stdout; progress, warnings and errors go to stderr, a line each.

use std::fmt::Display;
use std::io::{self, Write};

use anyhow::{Context, Result};

use crate::load::Discovery;
use crate::report::escape;
use crate::run::pipeline::NothingWalked;

/// A reader that has gone away, as `head` does, is no error.
pub fn print(text: impl AsRef<[u8]>) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_ref()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

pub fn note(message: impl Display) {
    writeln!(io::stderr(), "{}", escape::line(&message.to_string())).ok();
}

pub fn skipped(what: impl Display) {
    note(format_args!("skipped: {what}"));
}

pub fn warn(message: impl Display) {
    note(format_args!("warning: {message}"));
}

pub fn failure(message: impl Display) {
    note(format_args!("error: {message}"));
}

/// What was skipped or is wrong among a command's inputs.
pub fn problems(found: &Discovery) {
    found.skipped().for_each(skipped);
    found.errors().for_each(failure);
}

/// An error with its causes, after whatever it kept of a walk that came to nothing.
pub fn error(error: &anyhow::Error) {
    if let Some(nothing) = error.downcast_ref::<NothingWalked>() {
        nothing.skipped.iter().for_each(skipped);
        nothing.earlier_errors.iter().for_each(failure);
    }
    failure(format_args!("{error:#}"));
}
