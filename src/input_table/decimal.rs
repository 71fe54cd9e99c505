//! Settles whether the mark in a number like `1,234` is a decimal one, from the rest of its table.

use super::number::{Evidence, Mark, evidence};

pub struct DecimalMarks {
    delimiter: u8,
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
        DecimalMarks { delimiter, shown: [None; 2], assumed: None }
    }

    /// Whether nothing so far settles a number, so that the lines ahead should be asked.
    pub fn needs_evidence(&self, text: &str) -> bool {
        let is_open = |mark| !self.is_usual(mark) && self.shown == [None; 2] && self.assumed.is_none();
        matches!(evidence(text), Evidence::Ambiguous(mark) if is_open(mark))
    }

    /// Whether [`DecimalMarks::choose`] would learn nothing from a number that has no comma, and give the point.
    pub fn takes_point(&self, text: &str) -> bool {
        let may_be_thousands = text.as_bytes().iter().nth_back(3) == Some(&b'.');
        matches!(self.shown, [Some(_), None])
            && self.assumed.as_ref().map_or(!may_be_thousands, |taken| taken.2 == Mark::Point)
    }

    /// A point in a table of commas is what programs write, and needs no evidence.
    fn is_usual(&self, written: Mark) -> bool {
        self.delimiter == b',' && written == Mark::Point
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
            [None, None] if self.is_usual(written) => Some(written),
            // An integer written `1,000` is too likely to be a thousand for custom to make it one.
            [None, None] if !whole && (written == Mark::Comma) == (self.delimiter == b';') => Some(written),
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

/// For a number that only its table's delimiter speaks for.
pub fn assumption(text: &str, mark: Mark) -> Doubt {
    Doubt {
        message: format!("`{text}` is read with a decimal {}, though it could mean thousands", mark.name()),
        help: ambiguity(text, mark).help,
    }
}

fn contradiction(text: &str, mark: Mark, earlier: &str, line: usize) -> Doubt {
    Doubt {
        message: format!("`{text}` has the decimal {}, which makes `{earlier}` on line {line} ambiguous", mark.name()),
        help: "use one decimal mark throughout, and no mark between thousands".into(),
    }
}
