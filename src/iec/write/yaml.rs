//! Lays out lines of YAML, quoting only what must be quoted.

use std::fmt::Write;

/// The columns that a line should keep within.
const WIDTH: usize = 110;

/// One key of a section. The first field is what a wire or an input is, and stands alone if it can.
#[derive(Clone, Default)]
pub struct YamlEntry {
    pub name: String,
    pub fields: Vec<(String, String)>,
    /// A last field whose value is a list.
    pub list: Option<(String, Vec<String>)>,
    pub is_block: bool,
    /// Whether it is in a form that the first release lacks.
    pub needs_format_2: bool,
    /// Lines to put above it.
    pub comments: Vec<String>,
    /// A few words to put after it.
    pub remark: Option<String>,
}

impl YamlEntry {
    pub fn new(name: &str, key: &str, value: String) -> YamlEntry {
        YamlEntry { name: name.into(), fields: vec![(key.into(), value)], ..YamlEntry::default() }
    }

    pub fn with_list(self, key: &str, items: Vec<String>) -> YamlEntry {
        YamlEntry { list: Some((key.into(), items)), needs_format_2: true, ..self }
    }

    pub fn with(mut self, key: &str, value: Option<String>) -> YamlEntry {
        self.fields.extend(value.map(|value| (key.into(), value)));
        self
    }
}

#[derive(Default)]
pub struct YamlWriter {
    pub text: String,
    pub indent: usize,
    pub needs_format_2: bool,
}

impl YamlWriter {
    pub fn line(&mut self, text: &str) {
        let _ = writeln!(self.text, "{:indent$}{text}", "", indent = self.indent);
    }

    pub fn comment(&mut self, text: &str) {
        for line in text.split(['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}']) {
            let mut row = String::from("#");
            for word in tidy(line.trim().trim_start_matches("//")).split_whitespace() {
                if row != "#" && !self.fits(&format!("{row} {word}")) {
                    self.line(&std::mem::replace(&mut row, "#".into()));
                }
                row = row + " " + word;
            }
            if row != "#" {
                self.line(&row);
            }
        }
    }

    pub fn nested(&mut self, key: &str, fill: impl FnOnce(&mut YamlWriter)) {
        self.line(&format!("{}:", scalar(key, false)));
        self.indent += 2;
        fill(self);
        self.indent -= 2;
    }

    pub fn section(&mut self, key: &str, entries: &[YamlEntry]) {
        if !entries.is_empty() {
            let is_path = |entry: &YamlEntry| key != "always" && entry.name.contains(['.', '[']);
            self.needs_format_2 |= entries.iter().any(|entry| entry.needs_format_2 || is_path(entry));
            self.nested(key, |page| entries.iter().for_each(|entry| page.entry(entry)));
        }
    }

    fn entry(&mut self, entry: &YamlEntry) {
        entry.comments.iter().for_each(|comment| self.comment(comment));
        if let Some((key, items)) = &entry.list {
            entry.remark.iter().for_each(|remark| self.comment(remark));
            return self.nested(&entry.name, |page| {
                entry.fields.iter().for_each(|(key, value)| page.field(key, value));
                page.list(key, items);
            });
        }
        let value = match &entry.fields[..] {
            [(_, only)] if !entry.is_block => scalar(only, false),
            fields => {
                let pairs: Vec<_> = fields
                    .iter()
                    .map(|(key, value)| format!("{}: {}", scalar(key, true), scalar(value, true)))
                    .collect();
                format!("{{{}}}", pairs.join(", "))
            }
        };
        let line = format!("{}: {value}", scalar(&entry.name, false));
        if self.fits(&line) {
            let remark = entry.remark.as_ref().map(|remark| format!("  # {}", tidy(remark))).unwrap_or_default();
            return self.line(&(line + &remark));
        }
        entry.remark.iter().for_each(|remark| self.comment(remark));
        match &entry.fields[..] {
            [(_, only)] if !entry.is_block => self.field(&entry.name, only),
            fields => self.nested(&entry.name, |page| fields.iter().for_each(|(key, value)| page.field(key, value))),
        }
    }

    pub fn list(&mut self, key: &str, items: &[String]) {
        let mut row = format!("{}: [", scalar(key, false));
        for (place, item) in items.iter().enumerate() {
            let item = scalar(item, true) + if place + 1 == items.len() { "]" } else { "," };
            if place > 0 && !self.fits(&format!("{row} {item}")) {
                self.line(&std::mem::replace(&mut row, " ".into()));
            }
            row += if place > 0 { " " } else { "" };
            row += &item;
        }
        self.line(&row);
    }

    fn fits(&self, line: &str) -> bool {
        self.indent + line.chars().count() <= WIDTH
    }

    /// A long value is folded, with each arm of an `IF` on a line.
    pub fn field(&mut self, key: &str, value: &str) {
        let line = format!("{}: {}", scalar(key, false), scalar(value, false));
        if self.fits(&line) || !value.contains(' ') {
            return self.line(&line);
        }
        self.line(&format!("{}: >-", scalar(key, false)));
        self.indent += 2;
        let (mut row, mut depth) = (String::new(), 0);
        for word in tidy(value).split(' ') {
            let starts_arm = depth == 0 && ["ELSIF", "ELSE"].contains(&word);
            let is_good_break =
                ["AND", "OR", "THEN", "ELSE", "ELSIF", "+", "-"].contains(&word) && row.len() > WIDTH * 2 / 3;
            if !row.is_empty() && (starts_arm || is_good_break || !self.fits(&format!("{row} {word}"))) {
                self.line(&std::mem::take(&mut row));
            }
            row += if row.is_empty() { "" } else { " " };
            row += word;
            depth += word.matches('(').count() as isize - word.matches(')').count() as isize;
        }
        self.line(&row);
        self.indent -= 2;
    }
}

/// On one line, with nothing that YAML or a terminal would not take as text.
fn tidy(text: &str) -> String {
    let is_gap = |c: char| c.is_whitespace() || c.is_control() || matches!(c, '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}');
    text.split(is_gap).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

pub fn scalar(text: &str, in_flow: bool) -> String {
    let text = tidy(text);
    let starts_well =
        text.strip_prefix('-').unwrap_or(&text).starts_with(|c: char| c.is_alphanumeric() || "_(".contains(c));
    let is_misread = text.eq_ignore_ascii_case("null")
        || text.contains(':')
        || text.contains(" #")
        || (in_flow && text.contains([',', '[', ']', '{', '}', '?']));
    if starts_well && !is_misread { text } else { format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"")) }
}
