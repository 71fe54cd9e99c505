//! The bundled diagrams in their groups, as `diagrams/launcher.json` arranges them.

use serde::Deserialize;

use crate::diagnostic::Result;
use crate::load::bundled;
use crate::syntax::file;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Group {
    title: String,
    entries: Vec<MenuEntry>,
    /// Whether the diagrams that no group names go here.
    #[serde(default)]
    takes_the_rest: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MenuEntry {
    pub name: String,
    pub options: Vec<Choices>,
    #[serde(skip)]
    pub group: String,
    #[serde(skip)]
    pub title: String,
    #[serde(skip)]
    pub about: String,
}

/// The values that are offered for a param.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Choices {
    param: String,
    pub label: String,
    /// Each as it is shown, and as an expression. The first is the diagram's own.
    choices: Vec<(String, String)>,
    #[serde(skip)]
    chosen: usize,
}

pub fn entries() -> Result<Vec<MenuEntry>> {
    let groups: Vec<Group> = serde_json::from_str(include_str!("../../../diagrams/launcher.json"))
        .expect("a test reads the launcher's catalogue");
    let named: Vec<String> = groups.iter().flat_map(|group| &group.entries).map(|entry| entry.name.clone()).collect();
    let mut entries = Vec::new();
    for mut group in groups {
        if group.takes_the_rest {
            let rest = bundled::diagrams().filter(|diagram| !named.iter().any(|name| name == diagram.name()));
            group.entries.extend(rest.map(|diagram| MenuEntry { name: diagram.name().into(), ..MenuEntry::default() }));
        }
        entries.extend(group.entries.into_iter().map(|entry| MenuEntry { group: group.title.clone(), ..entry }));
    }
    for diagram in bundled::diagrams() {
        let entry = entries.iter_mut().find(|entry| entry.name == diagram.name());
        if let Some((entry, file)) = entry.zip(file::parse(&diagram.source()?, &mut Default::default())) {
            let about = file.diagram.about.as_deref().unwrap_or_default();
            entry.about = about.split_whitespace().collect::<Vec<_>>().join(" ");
            entry.title = file.diagram.name.to_string();
        }
    }
    Ok(entries)
}

impl MenuEntry {
    /// The params that have been changed, each with its value.
    pub fn params(&self) -> impl Iterator<Item = (&str, &str)> {
        let changed = self.options.iter().filter(|option| option.chosen > 0);
        changed.map(|option| (&*option.param, &*option.choices[option.chosen].1))
    }
}

impl Choices {
    pub fn shown(&self) -> &str {
        &self.choices[self.chosen].0
    }

    pub fn step(&mut self, by: isize) {
        self.chosen = (self.chosen as isize + by).rem_euclid(self.choices.len() as isize) as usize;
    }
}

#[cfg(test)]
mod tests {
    use super::super::preview::Preview;
    use super::*;

    #[test]
    fn each_bundled_diagram_is_offered_once_and_every_choice_loads() {
        let mut entries = entries().unwrap();
        let mut names: Vec<&str> = entries.iter().map(|entry| &*entry.name).collect();
        names.sort_unstable();
        assert_eq!(names, bundled::diagrams().map(|diagram| diagram.name()).collect::<Vec<_>>());
        for entry in &mut entries {
            for option in 0..entry.options.len() {
                for _ in 0..entry.options[option].choices.len() {
                    entry.options[option].step(1);
                    Preview::new(entry).unwrap_or_else(|errors| panic!("{errors}"));
                }
            }
        }
    }
}
