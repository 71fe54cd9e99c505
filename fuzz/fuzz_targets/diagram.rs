//! Any bytes as a diagram file: it is refused, or it runs and its panel and tests can be checked.

#![no_main]

use scanloop::internals::{Diagnostics, Document, Panel, check_tests, decode_text, parse_file};
use scanloop_fuzz::{check_and_scan, shown};

fn load(bytes: &[u8]) -> Option<()> {
    let source = shown(decode_text("fuzz.yaml", bytes))?;
    // The fuzzer must not open files of its own choosing, so nothing may name one.
    let file = parse_file(&source, &mut Diagnostics::default());
    if file.is_some_and(|file| !file.uses.is_empty()) || source.text.to_lowercase().contains("vectors") {
        return None;
    }
    let document = shown(Document::from_text(&source.name, &source.text))?;
    let mut runtime = check_and_scan(&document)?;
    check_tests(&document).to_string();
    shown(Panel::compile(&document.project, &mut runtime)).map(drop)
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    load(bytes);
});
