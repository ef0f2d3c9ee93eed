//! Which of a map's links a walk has to try.

use crate::pool::Pool;
use crate::walk::{MapResults, Walker};

/// By default, all that the plan chooses.
#[derive(Default)]
pub struct Focus {}

impl Focus {
    pub fn walk(&self, walker: &Walker, pool: &Pool, on_link: impl Fn() + Sync) -> MapResults {
        walker.walk(pool, on_link)
    }
}
