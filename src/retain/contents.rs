//! The text of a retain file: JSON, with a line for each retained value.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::diagnostic::{Code, Diagnostic, Source, Span};
use crate::value::literal;

const FORMAT: u64 = 1;

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Contents {
    format: u64,
    /// The name of the diagram that saved it, for whoever reads the file.
    pub diagram: String,
    /// `NOW` in the first scan of the next run.
    #[serde(deserialize_with = "duration")]
    pub now: i64,
    /// Runs start from it, and save nothing.
    #[serde(default)]
    pub frozen: bool,
    #[serde(default)]
    pub settings: BTreeMap<String, String>,
    /// A path is there again for each other type or size that it has had.
    pub values: Vec<SavedValue>,
}

#[derive(Clone, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct SavedValue {
    pub path: String,
    #[serde(rename = "type")]
    pub type_name: String,
    /// The size of each grid that it lies in, outermost first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub grid: Vec<Vec<u32>>,
    /// A delay's `SCANS`, if that is above 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scans: Option<u32>,
    /// In a grid, a list by cell. For each cell: with `scans`, a list of what it has stored, oldest
    /// first; else its value, or null if it has stored none.
    pub value: serde_json::Value,
}

fn duration<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<i64, D::Error> {
    let text = String::deserialize(deserializer)?;
    literal::parse_time(&text).map_err(|_| serde::de::Error::custom("`now` is not a duration"))
}

impl Contents {
    pub fn parse(name: &str, text: &str) -> Result<Contents, Diagnostic> {
        #[derive(Deserialize)]
        struct Head {
            format: u64,
        }
        // A newer format may differ in everything but its number.
        let Head { format } = serde_json::from_str(text).map_err(|error| damaged(name, text, &error))?;
        let contents: Contents = match format {
            ..=FORMAT => serde_json::from_str(text).map_err(|error| damaged(name, text, &error))?,
            _ => {
                let message = format!("the retain file {name} has format {format}, which is newer than this program");
                return Err(Diagnostic::new(Code::DamagedRetain, message).help("upgrade scanloop"));
            }
        };
        if contents.format == FORMAT { Ok(contents) } else { Err(damage(name, "there is no format 0")) }
    }

    pub fn text(&self) -> String {
        let (diagram, now) = (json!(self.diagram), json!(literal::format_time(self.now)));
        let mut text = format!("{{\n  \"format\": {FORMAT},\n  \"diagram\": {diagram},\n  \"now\": {now},\n");
        if self.frozen {
            text += "  \"frozen\": true,\n";
        }
        if !self.settings.is_empty() {
            text += &format!("  \"settings\": {},\n", json!(self.settings));
        }
        let line = |entry| format!("\n    {}", serde_json::to_string(entry).expect("an entry is plain JSON"));
        format!("{text}  \"values\": [{}\n  ]\n}}\n", self.values.iter().map(line).collect::<Vec<_>>().join(","))
    }
}

pub fn damage(name: &str, cause: &str) -> Diagnostic {
    Diagnostic::new(Code::DamagedRetain, format!("{name} is damaged, or is not a retain file: {cause}"))
        .help("it has been left as it is; mend it, or move it away to start afresh")
}

fn damaged(name: &str, text: &str, error: &serde_json::Error) -> Diagnostic {
    let message = error.to_string();
    let cause = if error.is_eof() { "it ends too soon" } else { message.split(" at line ").next().unwrap_or_default() };
    let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
    let at = error.column().saturating_sub(1);
    damage(name, cause).at(&Span::new(&Source::excerpt(name, error.line().max(1), line), at..at + 1))
}
