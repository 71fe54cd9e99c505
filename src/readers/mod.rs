//! Reads each form of PLC project into the compiler's model.

mod plcopen;
mod xml;

use std::sync::Arc;

use crate::diagnostic::{Result, Source};
use crate::iec::{self, ImportOptions, Imported};

/// Whether a file is meant as XML. A diagram can start with a `<` only in YAML's merge key.
pub fn is_xml(source: &Source) -> bool {
    let text = source.text.trim_start();
    source.name.to_ascii_lowercase().ends_with(".xml") || (text.starts_with('<') && !text.starts_with("<<"))
}

pub fn import(source: &Arc<Source>, options: &ImportOptions) -> Result<Imported> {
    iec::compile(&plcopen::read(source)?, options)
}
