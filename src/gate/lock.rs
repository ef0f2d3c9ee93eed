//! Keeps two checks from writing their runs into one folder at once.

use std::fs::{self, File, TryLockError};
use std::path::Path;

use anyhow::{Context, Result, ensure};

const FILE: &str = ".lock";

/// The folder is free again when this is dropped, or when the program ends in any way.
pub struct FolderLock {
    _file: File,
}

impl FolderLock {
    /// Makes the folder if need be, and refuses one that another check holds.
    pub fn take(folder: &Path) -> Result<Self> {
        let take = || {
            fs::create_dir_all(folder)?;
            let file = File::options().create(true).append(true).open(folder.join(FILE))?;
            let is_held = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
            ensure!(
                !is_held,
                "another linkwalk is using it; wait for that one, or name another --out"
            );
            Ok(Self { _file: file })
        };
        take().with_context(|| folder.display().to_string())
    }
}
