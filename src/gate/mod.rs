//! From two runs to a verdict. It returns warnings and prints nothing.

mod alike;
pub mod check;
mod checkout;
mod git;
mod history;
pub mod lock;
pub mod meshes;
pub mod nightly;
pub mod pairing;
mod premerge;
mod request;
pub mod selection;
mod unwalked;
pub mod waiver_file;

use crate::mesh::Kinds;
use crate::run::job::Defaults;

/// Enough for a rise in stuck events at one place to be told from chance.
const USUAL_ROUTES: u32 = 200;

/// What `premerge` and `nightly` walk when neither flags nor a walk file say.
pub fn defaults() -> Defaults {
    Defaults { kinds: Kinds::all(), routes: USUAL_ROUTES, ..Defaults::default() }
}
