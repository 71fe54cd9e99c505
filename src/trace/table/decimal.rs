//! Settles whether the mark in a number like `1,234` is a decimal one, from the rest of its table.

use super::number::{Evidence, Mark, evidence};

pub struct DecimalMarks {
    /// The decimal mark that goes with the table's delimiter.
    customary: Mark,
    /// The first line on which each mark was beyond doubt the decimal one.
    shown: [Option<usize>; 2],
    /// The first ambiguous number that was read: its text, its line, and the decimal mark taken.
    assumed: Option<(String, usize, Mark)>,
}

/// Why a number cannot be read for certain.
pub struct Doubt {
    pub message: String,
    pub help: String,
}

impl DecimalMarks {
    pub fn new(delimiter: u8) -> DecimalMarks {
        let customary = if delimiter == b';' { Mark::Comma } else { Mark::Point };
        DecimalMarks { customary, shown: [None; 2], assumed: None }
    }

    /// Whether a number cannot be read by custom, and nothing so far settles it.
    pub fn needs_evidence(&self, text: &str) -> bool {
        self.shown == [None; 2] && self.assumed.is_none() && matches!(evidence(text), Evidence::Ambiguous(_))
    }

    /// Takes note of a number that may show the mark.
    pub fn learn(&mut self, text: &str, line: usize) {
        if let Evidence::Shows(mark) = evidence(text) {
            self.shown[mark as usize].get_or_insert(line);
        }
    }

    /// The decimal mark to read a number with. `whole` is for a column of integers.
    pub fn choose(&mut self, text: &str, line: usize, whole: bool) -> Result<Mark, Doubt> {
        match evidence(text) {
            Evidence::Nothing => Ok(Mark::Point),
            Evidence::Shows(mark) => {
                self.shown[mark as usize].get_or_insert(line);
                match &self.assumed {
                    Some((earlier, at, taken)) if *taken != mark => Err(contradiction(text, mark, earlier, *at)),
                    _ => Ok(mark),
                }
            }
            Evidence::Ambiguous(written) => {
                let mark = self.settle(written, whole).ok_or_else(|| ambiguity(text, written))?;
                self.assumed.get_or_insert_with(|| (text.into(), line, mark));
                Ok(mark)
            }
        }
    }

    fn settle(&self, written: Mark, whole: bool) -> Option<Mark> {
        match self.shown {
            [Some(_), None] => Some(Mark::Point),
            [None, Some(_)] => Some(Mark::Comma),
            // An integer written `1,000` is too likely to be a thousand for custom to make it one.
            [None, None] if written == self.customary && !(whole && written == Mark::Comma) => Some(written),
            _ => None,
        }
    }
}

fn ambiguity(text: &str, written: Mark) -> Doubt {
    let (grouped, name) = (text.replace(written.symbol(), ""), written.name());
    Doubt {
        message: format!("`{text}` is ambiguous: its {name} may be a decimal {name}, or stand between thousands"),
        help: format!("write {grouped} for thousands, or {text}0 for a fraction"),
    }
}

fn contradiction(text: &str, mark: Mark, earlier: &str, line: usize) -> Doubt {
    Doubt {
        message: format!("`{text}` has the decimal {}, which makes `{earlier}` on line {line} ambiguous", mark.name()),
        help: "use one decimal mark throughout, and no mark between thousands".into(),
    }
}
