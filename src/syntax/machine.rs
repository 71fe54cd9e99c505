//! The `states` and `any` of a `STATES` block.

use super::tree::{MachineDecl, Ways};
use super::{Decoder, Fields, Name, Yaml};
use crate::diagnostic::{Code, Diagnostic};

/// Whether an entry of a `STATES` block holds ways. A macro of that name may have pins of these names.
pub fn holds_ways((key, value): &(Name, Yaml)) -> bool {
    let is_no_pin = match value {
        Yaml::Scalar(_) => false,
        Yaml::List(items, _) => items.is_empty() || items.iter().any(|item| matches!(item, Yaml::Map(..))),
        Yaml::Map(..) | Yaml::Empty(_) => true,
    };
    matches!(&*key.key, "states" | "any") && is_no_pin
}

impl Decoder<'_> {
    pub(super) fn machine(&mut self, fields: Fields) -> Option<Box<MachineDecl>> {
        let (mut machine, reported) = (None, self.found.0.len());
        for (key, yaml) in fields.entries.iter().filter(|entry| holds_ways(entry)) {
            let machine: &mut Box<MachineDecl> = machine.get_or_insert_default();
            if &*key.key == "any" {
                machine.any = self.ways(yaml);
            } else {
                let states = self.entries(yaml, "`states`").iter();
                machine.states = states.map(|(state, ways)| (state.clone(), self.ways(ways))).collect();
            }
            machine.has_errors = self.found.0.len() > reported;
        }
        machine
    }

    fn ways(&mut self, yaml: &Yaml) -> Ways {
        let map = |yaml: &Yaml| match yaml {
            Yaml::Map(ways, _) => {
                ways.iter().map(|(target, condition)| (target.clone(), self.wiring(condition))).collect()
            }
            Yaml::Scalar(text) => {
                let error =
                    Diagnostic::new(Code::WrongValue, "a way out needs a target and a condition").at(&text.span);
                self.report(error.help("write {target: condition}; with TRUE, it is taken at once"));
                Vec::new()
            }
            _ => {
                self.expected("ways out, as in {target: condition}", yaml);
                Vec::new()
            }
        };
        Self::one_or_many(yaml).iter().map(map).collect()
    }
}
