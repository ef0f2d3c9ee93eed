//! What each area sees. An area can store only how its list differs from another's.

use std::collections::{HashMap, HashSet};

use super::{List, NavArea, NavFile, Visible};

pub struct Sight<'a> {
    /// Each area's own list, by id.
    lists: HashMap<u32, &'a List<Visible>>,
}

impl NavFile {
    pub fn sight(&self) -> Sight<'_> {
        Sight { lists: self.areas.iter().map(|area| (area.id, &area.visible)).collect() }
    }
}

impl Sight<'_> {
    /// The areas that one sees: its own entries, then the inherited ones that it does not amend.
    pub fn from(&self, area: &NavArea) -> Vec<Visible> {
        self.seen(area).collect()
    }

    /// An analysed area sees at least itself.
    pub fn sees_any(&self, area: &NavArea) -> bool {
        self.seen(area).next().is_some()
    }

    /// Inheritance is one step deep, and a source that is missing is none.
    fn seen(&self, area: &NavArea) -> impl Iterator<Item = Visible> {
        let source = self.lists.get(&area.inherits_from).filter(|_| area.inherits_from != 0);
        area.visible.over(source.copied())
    }
}

impl List<Visible> {
    /// The areas that are seen by this list when it amends an inherited one.
    pub fn over(&self, inherited: Option<&Self>) -> impl Iterator<Item = Visible> {
        let kept = inherited.into_iter().flat_map(|list| {
            let amended: HashSet<u32> = self.iter().map(|entry| entry.id).collect();
            list.iter().filter(move |entry| !amended.contains(&entry.id))
        });
        self.iter().chain(kept).filter(Visible::is_seen)
    }
}
