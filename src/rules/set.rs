//! Rule sets: from a name such as `crouch-gap+drop-column` to rules with their numbers.

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::{BASELINES, Baseline, CATALOGUE, Definition, Provenance, Value};
use crate::bot::Rule;
use crate::words;

const STOCK: &str = BASELINES[0].name;
const ALL: &str = "all";

/// Rules by name, each with the values that it is given, by parameter.
pub type Choices = BTreeMap<String, BTreeMap<String, Value>>;
/// The rule sets that a walk file defines.
pub type NamedSets = BTreeMap<String, Choices>;

/// One rule with a value for each of its parameters.
#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    /// Its index in the catalogue.
    index: usize,
    values: Vec<Value>,
}

impl Setting {
    fn new(name: &str, choices: &BTreeMap<String, Value>) -> Result<Self> {
        let index = words::choose("rule", name, 0..CATALOGUE.len(), |index| CATALOGUE[index].name)?;
        let Definition { name, parameters, .. } = *CATALOGUE[index];
        let mut values: Vec<Value> = parameters.iter().map(|parameter| parameter.default).collect();
        for (key, &value) in choices {
            let key = key.replace('-', "_");
            let column =
                words::choose("parameter", &key, 0..parameters.len(), |i| parameters[i].name);
            let column = column.context(name)?;
            parameters[column].check(value).context(name)?;
            values[column] = value;
        }
        let setting = Self { index, values };
        match setting.build().mistake() {
            Some(mistake) => bail!("{name}: {mistake}"),
            None => Ok(setting),
        }
    }

    fn usual(name: &str) -> Result<Self> {
        Self::new(name, &BTreeMap::new())
    }

    pub fn index(&self) -> usize {
        self.index
    }

    pub fn definition(&self) -> &'static Definition {
        CATALOGUE[self.index]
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

    /// Reads a baseline, `all`, a rule, one of `named`, or several of those joined by `+`.
    pub fn parse(name: &str, named: &NamedSets) -> Result<Self> {
        let mut set = Self { name: name.trim().to_owned(), settings: Vec::new() };
        for part in name.split('+').map(str::trim) {
            for setting in settings_of(part, named)? {
                set.add(setting)?;
            }
        }
        set.completed()
    }

    /// The rule set that `choices` describes. They may name a baseline as they do a rule.
    pub fn from_choices(name: &str, choices: &Choices) -> Result<Self> {
        let mut set = Self { name: name.to_owned(), settings: Vec::new() };
        for (rule, values) in choices {
            let settings = match Baseline::named(rule) {
                Some(_) if !values.is_empty() => Err(anyhow!(
                    "{rule} is a baseline and has no parameters; name the rule to tune beside it"
                )),
                Some(baseline) => baseline.rules().map(Setting::usual).collect(),
                None => Setting::new(rule, values).map(|setting| vec![setting]),
            };
            for setting in settings.with_context(|| format!("rule set {name:?}"))? {
                set.add(setting)?;
            }
        }
        set.completed()
    }

    /// Refuses a walk file's sets if one is wrong or has a name that would be misread. A set may
    /// have the name of a later baseline or of upstream's rules, which it then hides: those lists
    /// grow, and a walk file must not stop working when they do.
    pub fn check_named(named: &NamedSets) -> Result<()> {
        for (name, choices) in named {
            let rules = CATALOGUE
                .iter()
                .filter(|rule| rule.is_proposed() || rule.provenance == Provenance::Dropped);
            let mut taken = [STOCK, ALL].into_iter().chain(rules.map(|rule| rule.name));
            let is_taken = taken.any(|taken| taken.eq_ignore_ascii_case(name));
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

    pub fn holds(&self, rule: &str) -> bool {
        self.settings.iter().any(|setting| setting.definition().name == rule)
    }

    /// The newest baseline whose rules it all holds, tuned or not.
    pub fn baseline(&self) -> &'static Baseline {
        let is_held = |baseline: &&Baseline| baseline.rules().all(|rule| self.holds(rule));
        BASELINES.iter().rfind(is_held).unwrap_or(&BASELINES[0])
    }

    /// A sentence for each rule that its name adds to a baseline which already holds it.
    pub fn notes(&self) -> Vec<String> {
        let parts = || self.name.split('+').map(str::trim);
        let baseline = self.baseline();
        if !parts().any(|part| part.eq_ignore_ascii_case(baseline.name)) {
            return Vec::new();
        }
        let named =
            baseline.rules().filter(|rule| parts().any(|part| part.eq_ignore_ascii_case(rule)));
        let note = |rule| {
            format!(
                "rule set {:?}: {} already holds {rule}, so naming it changes nothing",
                self.name, baseline.name
            )
        };
        named.map(note).collect()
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
        match self.settings.iter_mut().find(|held| held.index == setting.index) {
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
        let implied: Vec<_> = self.settings.iter().flat_map(|s| s.definition().implies).collect();
        for name in implied {
            self.add(Setting::usual(name)?)?;
        }
        self.settings.sort_by_key(Setting::index);
        Ok(self)
    }
}

fn settings_of(part: &str, named: &NamedSets) -> Result<Vec<Setting>> {
    let is = |name: &str| name.to_lowercase() == part.to_lowercase();
    if let Some((name, choices)) = named.iter().find(|(name, _)| is(name)) {
        Ok(RuleSet::from_choices(name, choices)?.settings)
    } else if let Some(baseline) = Baseline::named(part) {
        baseline.rules().map(Setting::usual).collect()
    } else if is(ALL) {
        let proposed = CATALOGUE.iter().filter(|rule| rule.is_proposed());
        proposed.map(|rule| Setting::usual(rule.name)).collect()
    } else {
        let known = (BASELINES.iter().map(|baseline| baseline.name))
            .chain([ALL])
            .chain(CATALOGUE.iter().map(|rule| rule.name))
            .chain(named.keys().map(String::as_str));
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
    fn a_baseline_is_its_list_of_rules_however_it_is_named() {
        let parse = |name| RuleSet::parse(name, &named("mine.October = {}")).unwrap();
        assert_eq!((rules("october").len(), rules("latest").len()), (12, 19));
        assert_eq!(parse("mine").settings, parse("october").settings);
        let names = ["all", "mine+drop-column", "latest+all"];
        assert_eq!(names.map(|name| parse(name).baseline().name), ["stock", "october", "latest"]);
    }

    #[test]
    fn naming_a_rule_that_the_baseline_holds_is_noted() {
        let notes = |name| RuleSet::parse(name, &NamedSets::new()).unwrap().notes();
        assert!(notes("latest+Crouch-Gap")[0].contains("latest already holds crouch-gap"));
        assert!(notes("october+crouch-gap").is_empty() && notes("latest+drop-column").is_empty());
    }

    #[test]
    fn a_walk_files_own_set_keeps_a_name_that_a_baseline_took_later() {
        let named = named("latest.drop-column = {}");
        RuleSet::check_named(&named).unwrap();
        assert_eq!(RuleSet::parse("latest", &named).unwrap().settings.len(), 1);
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
        assert!(error("a.latest.top = 1").contains("is a baseline"));
        assert!(error("a.class-sizes.recon_ducked = 65").contains("at most recon_standing"));
        assert!(error("all.crouch-gap = {}").contains("built-in name"));
    }
}
