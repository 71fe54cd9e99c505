//! Text with values, settings and table entries in it.

use std::collections::BTreeMap;
use std::sync::Arc;

use unicode_width::UnicodeWidthStr;

use super::{Binding, Look};
use crate::syntax::panel::{Align, Radix, ValueFormat};
use crate::value::{Type, Value};

/// The first case that holds is shown.
#[derive(Clone, Default)]
pub struct Template(pub(super) Arc<[(Option<Binding>, Vec<Part>)]>);

pub(super) enum Part {
    Literal(String),
    Value(Binding, ValueFormat),
    Setting(usize, ValueFormat),
    Entry(Table, Binding, ValueFormat),
}

pub(super) struct Table {
    pub entries: BTreeMap<i128, Template>,
    pub otherwise: Template,
}

impl Template {
    pub(super) fn of(part: Part) -> Template {
        Template(Arc::new([(None, vec![part])]))
    }

    pub(super) fn plain(text: &str) -> Template {
        Template::of(Part::Literal(text.into()))
    }

    /// Its text, if that never changes.
    pub(super) fn as_plain(&self) -> Option<&str> {
        let [(None, parts)] = &*self.0 else { return None };
        match &parts[..] {
            [Part::Literal(text)] => Some(text),
            _ => None,
        }
    }

    /// The texts that it can come to, as far as they are written out whole.
    pub(super) fn plain_outcomes(&self) -> Vec<&str> {
        let outcomes = self.0.iter().flat_map(|(_, parts)| match &parts[..] {
            [Part::Literal(text)] => vec![&**text],
            [Part::Entry(table, ..)] => {
                table.entries.values().chain([&table.otherwise]).filter_map(Template::as_plain).collect()
            }
            _ => Vec::new(),
        });
        outcomes.collect()
    }
}

impl Look<'_> {
    pub fn text(&self, template: &Template, cell: usize) -> String {
        let case = template.0.iter().find(|(when, _)| self.allows(*when, cell));
        let part = |part: &Part| match part {
            Part::Literal(text) => text.clone(),
            Part::Value(value, format) => show(self.value(*value, cell), *format),
            Part::Setting(setting, format) => pad(self.setting(*setting), *format, Align::Start),
            Part::Entry(table, index, format) => {
                let entry = table.entries.get(&self.value(*index, cell).as_integer());
                pad(&self.text(entry.unwrap_or(&table.otherwise), 0), *format, Align::Start)
            }
        };
        case.into_iter().flat_map(|(_, parts)| parts).map(part).collect()
    }
}

pub fn show(value: Value, format: ValueFormat) -> String {
    let ty = value.ty();
    let text = match (format.radix, format.decimals.map(usize::from)) {
        (Radix::Hexadecimal, _) => format!("{:X}", value.bits()),
        (Radix::Binary, _) => format!("{:b}", value.bits()),
        (_, Some(decimals)) if ty == Type::Time => format!("{:.decimals$}s", value.as_real() / 1e9),
        (_, Some(decimals)) if ty.is_number() => format!("{:.decimals$}", value.as_real()),
        _ => value.to_string(),
    };
    if format.zeros {
        let (sign, digits) = text.split_at(usize::from(text.starts_with('-')));
        return format!("{sign}{digits:0>width$}", width = usize::from(format.width).saturating_sub(sign.len()));
    }
    pad(&text, format, Align::End)
}

fn pad(text: &str, format: ValueFormat, default: Align) -> String {
    let spare = usize::from(format.width).saturating_sub(text.width());
    let before = format.align.unwrap_or(default).lead(spare as i32) as usize;
    format!("{}{text}{}", " ".repeat(before), " ".repeat(spare - before))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formats_set_width_decimals_and_base() {
        let real = Value::from_real(Type::Real, -2.46).unwrap();
        for (value, format, expected) in [
            (real, "6.1", "  -2.5"),
            (real, "06.1", "-002.5"),
            (Value::dint(7), "<3", "7  "),
            (Value::dint(7), "^3", " 7 "),
            (Value::dint(255), "04x", "00FF"),
            (Value::dint(5), "b", "101"),
            (Value::time(90_250_000_000), ".2", "90.25s"),
            (Value::boolean(true), ".1", "TRUE"),
        ] {
            assert_eq!(show(value, ValueFormat::parse(format).unwrap()), expected);
        }
    }
}
