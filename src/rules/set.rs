//! Rule sets: from a name such as `crouch-gap+drop-column` to rules with their numbers.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};

use super::{CATALOGUE, Definition, Value};
use crate::bot::Rule;
use crate::words;

const STOCK: &str = "stock";
const ALL: &str = "all";

/// Rules by name, each with the values that it is given, by parameter.
pub type Choices = BTreeMap<String, BTreeMap<String, Value>>;
/// The rule sets that a walk file defines.
pub type NamedSets = BTreeMap<String, Choices>;

/// One rule with a value for each of its parameters.
#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    /// Its place in the catalogue.
    place: usize,
    values: Vec<Value>,
}

impl Setting {
    fn new(name: &str, choices: &BTreeMap<String, Value>) -> Result<Self> {
        let place = words::choose("rule", name, 0..CATALOGUE.len(), |place| CATALOGUE[place].name)?;
        let Definition { name, parameters, .. } = *CATALOGUE[place];
        let mut values: Vec<Value> = parameters.iter().map(|parameter| parameter.default).collect();
        for (key, &value) in choices {
            let key = key.replace('-', "_");
            let index =
                words::choose("parameter", &key, 0..parameters.len(), |i| parameters[i].name);
            let index = index.context(name)?;
            parameters[index].check(value).context(name)?;
            values[index] = value;
        }
        Ok(Self { place, values })
    }

    fn usual(name: &str) -> Result<Self> {
        Self::new(name, &BTreeMap::new())
    }

    pub fn place(&self) -> usize {
        self.place
    }

    pub fn definition(&self) -> &'static Definition {
        CATALOGUE[self.place]
    }

    pub fn build(&self) -> Box<dyn Rule> {
        (self.definition().build)(&self.values)
    }

    fn is_usual(&self) -> bool {
        self.definition().parameters.iter().map(|parameter| &parameter.default).eq(&self.values)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct RuleSet {
    /// As the user gave it.
    pub name: String,
    /// In the catalogue's order.
    pub settings: Vec<Setting>,
}

impl RuleSet {
    pub fn stock() -> Self {
        Self { name: STOCK.to_owned(), settings: Vec::new() }
    }

    /// Reads `stock`, `all`, a rule, one of `named`, or several of those joined by `+`.
    pub fn parse(name: &str, named: &NamedSets) -> Result<Self> {
        let mut set = Self { name: name.trim().to_owned(), settings: Vec::new() };
        for part in name.split('+').map(str::trim) {
            for setting in settings_of(part, named)? {
                set.add(setting)?;
            }
        }
        set.completed()
    }

    /// The rule set that `choices` describes.
    pub fn from_choices(name: &str, choices: &Choices) -> Result<Self> {
        let settings = choices.iter().map(|(rule, values)| Setting::new(rule, values));
        let mut set = Self { name: name.to_owned(), settings: Vec::new() };
        for setting in settings {
            set.add(setting.with_context(|| format!("rule set {name:?}"))?)?;
        }
        set.completed()
    }

    /// Refuses a walk file's sets if one is wrong or has a name that would be misread.
    pub fn check_named(named: &NamedSets) -> Result<()> {
        for (name, choices) in named {
            let is_taken = built_in_names().any(|taken| taken.eq_ignore_ascii_case(name));
            ensure!(!is_taken, "the rule set {name:?} has a built-in name; choose another");
            let is_plain = |c: char| c.is_alphanumeric() || "-_.".contains(c);
            ensure!(
                name.starts_with(char::is_alphanumeric) && name.chars().all(is_plain),
                "the name of the rule set {name:?} may hold only letters, digits, '-', '_' and '.'"
            );
            Self::from_choices(name, choices)?;
        }
        Ok(())
    }

    /// Every rule with every value, so that the set can be built again.
    pub fn choices(&self) -> Choices {
        let values = |setting: &Setting| {
            let names = setting.definition().parameters.iter().map(|p| p.name.to_owned());
            names.zip(setting.values.iter().copied()).collect()
        };
        self.settings.iter().map(|s| (s.definition().name.to_owned(), values(s))).collect()
    }

    /// Of two settings of one rule, a tuned one beats the usual one.
    fn add(&mut self, setting: Setting) -> Result<()> {
        match self.settings.iter_mut().find(|held| held.place == setting.place) {
            None => self.settings.push(setting),
            Some(held) if held.is_usual() => *held = setting,
            Some(held) if setting.is_usual() || *held == setting => {}
            Some(held) => {
                bail!("rule set {:?} tunes {} in two ways", self.name, held.definition().name)
            }
        }
        Ok(())
    }

    fn completed(mut self) -> Result<Self> {
        let implied: Vec<_> = self.settings.iter().filter_map(|s| s.definition().implies).collect();
        for name in implied {
            self.add(Setting::usual(name)?)?;
        }
        self.settings.sort_by_key(Setting::place);
        Ok(self)
    }
}

fn built_in_names<'a>() -> impl Iterator<Item = &'a str> {
    [STOCK, ALL].into_iter().chain(CATALOGUE.iter().map(|rule| rule.name))
}

fn settings_of(part: &str, named: &NamedSets) -> Result<Vec<Setting>> {
    let is = |name: &str| name.to_lowercase() == part.to_lowercase();
    if is(STOCK) {
        Ok(Vec::new())
    } else if is(ALL) {
        let kept = CATALOGUE.iter().filter(|rule| rule.is_proposed());
        kept.map(|rule| Setting::usual(rule.name)).collect()
    } else if let Some((name, choices)) = named.iter().find(|(name, _)| is(name)) {
        Ok(RuleSet::from_choices(name, choices)?.settings)
    } else {
        let known = built_in_names().chain(named.keys().map(String::as_str));
        Ok(vec![Setting::usual(part).map_err(|_| words::unknown("rule", part, known))?])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rules(name: &str) -> Vec<&'static str> {
        let set = RuleSet::parse(name, &NamedSets::new()).unwrap();
        set.settings.iter().map(|setting| setting.definition().name).collect()
    }

    fn named(text: &str) -> NamedSets {
        toml::from_str(text).unwrap()
    }

    #[test]
    fn all_is_the_seven_rules_without_the_dropped_variant() {
        assert_eq!(rules("all").len(), 7);
        assert!(!rules("all").contains(&"crouch-gap-centre"));
    }

    #[test]
    fn crawl_exit_brings_ladder_rework_with_it() {
        assert_eq!(rules("Crawl-Exit"), ["ladder-rework", "crawl-exit"]);
    }

    #[test]
    fn a_tuned_rule_beats_the_usual_one_in_either_order() {
        let named = named("low.small-block-test.top = 40");
        for name in ["all+low", "low+all"] {
            let choices = RuleSet::parse(name, &named).unwrap().choices();
            assert_eq!(choices["small-block-test"]["top"], Value::Number(40.0));
        }
    }

    #[test]
    fn a_set_can_be_built_again_from_its_choices() {
        let set = RuleSet::parse("all+low", &named("low.crawl-exit.lift = 2.5")).unwrap();
        assert_eq!(RuleSet::from_choices(&set.name, &set.choices()).unwrap(), set);
    }

    #[test]
    fn mistakes_are_refused_with_the_cause() {
        let error = |text| format!("{:#}", RuleSet::check_named(&named(text)).unwrap_err());
        assert!(error("a.crouch-gp = {}").contains("did you mean \"crouch-gap\""));
        assert!(error("a.crouch-gap.lane_spcing = 1").contains("did you mean \"lane_spacing\""));
        assert!(error("a.crouch-gap.lane_spacing = 0").contains("a number from 0.5 to"));
        assert!(error("a.crouch-gap.standing = 1").contains("true or false"));
        assert!(error("all.crouch-gap = {}").contains("built-in name"));
    }
}
