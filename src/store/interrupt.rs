//! Ctrl-C removes the folders that are only scratch, and never acts in the middle of a write.
//!
//! One lock guards the list of scratch folders. Whoever writes to a draft or puts it in place holds
//! that lock, and the handler takes it and keeps it until the program has ended. So the handler
//! sees a draft either before its swap or after it, and nothing is written once it has begun.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

/// What a shell reports for a program ended by Ctrl-C.
const INTERRUPTED: i32 = 130;

static SCRATCH: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Ctrl-C waits for as long as this lives.
pub struct Uninterrupted(MutexGuard<'static, Vec<PathBuf>>);

impl Uninterrupted {
    pub fn begin() -> Self {
        static HANDLER: Once = Once::new();
        // Without a handler Ctrl-C kills the program, and the next run clears the draft.
        HANDLER.call_once(|| drop(ctrlc::set_handler(|| tidy_and_exit())));
        Self(SCRATCH.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Has Ctrl-C remove a folder before the program ends.
    pub fn remove_on_interrupt(&mut self, folder: &Path) {
        self.0.push(folder.to_owned());
    }

    /// Has Ctrl-C leave a folder alone after all.
    pub fn keep(&mut self, folder: &Path) {
        self.0.retain(|scratch| scratch != folder);
    }
}

fn tidy_and_exit() -> ! {
    let held = Uninterrupted::begin();
    for folder in held.0.iter() {
        std::fs::remove_dir_all(folder).ok();
    }
    std::process::exit(INTERRUPTED)
}
