//! What a panel keeps between runs, as text by name.

use std::collections::BTreeMap;

use super::Operator;
use crate::panel::{BUILT_IN_VARIABLES, Panel, PanelVariable};
use crate::value::{Bits, Type, Value, literal};

/// Which of a panel's texts and values are meant.
#[derive(Clone, Copy, PartialEq)]
pub enum Kept {
    /// The settings, and the values that have `retain`.
    Always,
    /// The other values, which belong to the run.
    ForResuming,
}

/// Each with its place, and a name that no setting can have.
fn variables(panel: &Panel, kept: Kept) -> impl Iterator<Item = (usize, String, &PanelVariable)> {
    let own = panel.variables.iter().enumerate().skip(BUILT_IN_VARIABLES);
    own.filter(move |(_, variable)| variable.retain == (kept == Kept::Always))
        .map(|(place, variable)| (place, format!("values.{}", variable.name), variable))
}

fn parse(ty: Type, text: &str) -> Option<Value> {
    match ty {
        Type::Bool => text.to_lowercase().parse().ok().map(Value::boolean),
        Type::Enum(declared) => Some(Value::new(ty, declared.position(text)? as Bits)),
        Type::Time => literal::parse_time(text).ok().map(Value::time),
        _ if ty.is_real() => Value::from_real(ty, text.parse().ok()?),
        _ => Value::from_integer(ty, literal::parse_integer(text).ok()?),
    }
}

impl Operator {
    /// Each name with its text, and whether that is still the first.
    pub fn texts_to_keep(&self, panel: &Panel, kept: Kept) -> Vec<(String, String, bool)> {
        let settings = panel.settings.iter().zip(&self.settings).filter(|_| kept == Kept::Always);
        let settings = settings.map(|((name, first), text)| (name.clone(), text.clone(), text == first));
        let values = variables(panel, kept)
            .map(|(place, name, variable)| (name, self.values[place].to_string(), self.values[place] == variable.init));
        settings.chain(values).collect()
    }

    /// A value that no longer fits is passed over.
    pub fn recall(&mut self, panel: &Panel, kept: Kept, texts: &BTreeMap<String, String>) {
        for ((name, _), text) in panel.settings.iter().zip(&mut self.settings) {
            texts.get(name).into_iter().for_each(|kept| text.clone_from(kept));
        }
        for (place, name, variable) in variables(panel, kept) {
            let fits = |value: &Value| {
                variable.range.is_none_or(|[low, high]| (low.as_real()..=high.as_real()).contains(&value.as_real()))
            };
            let value = texts.get(&name).and_then(|text| parse(variable.init.ty(), text));
            self.values[place] = value.filter(fits).unwrap_or(self.values[place]);
        }
    }
}
