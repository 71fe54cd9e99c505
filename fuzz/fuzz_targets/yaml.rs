//! What serde_yaml reads by itself, we read the same, or refuse for one of our own reasons.

#![no_main]

use scanloop::internals::{Code, Diagnostics, Yaml, decode_text, read_yaml};
use serde_yaml::Value;

fn agree(ours: &Yaml, theirs: &Value) -> bool {
    let same_text = |ours: &str, theirs: &Value| match theirs {
        Value::String(text) => ours == text,
        guessed => serde_yaml::from_str::<Value>(ours).is_ok_and(|again| again == *guessed),
    };
    match (ours, theirs) {
        (Yaml::Empty(_), Value::Null) => true,
        (Yaml::Scalar(text), _) => same_text(&text.value, theirs),
        (Yaml::List(items, _), Value::Sequence(others)) => {
            items.len() == others.len() && items.iter().zip(others).all(|(item, other)| agree(item, other))
        }
        (Yaml::Map(entries, _), Value::Mapping(others)) => {
            let mut pairs = entries.iter().zip(others);
            entries.len() == others.len() && pairs.all(|(a, b)| same_text(&a.0.text, b.0) && agree(&a.1, b.1))
        }
        _ => false,
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(source) = decode_text("fuzz.yaml", bytes) else { return };
    let mut found = Diagnostics::default();
    let ours = read_yaml(&source, &mut found);
    let shown = found.to_string();
    // We read tags, merges, reused anchors and unusual line ends differently on purpose.
    let text = &source.text;
    if text.contains(['!', '\u{85}', '\u{2028}', '\u{2029}']) || text.contains("<<") || text.matches('&').count() > 2 {
        return;
    }
    let Ok(theirs) = serde_yaml::from_str::<Value>(text) else { return };
    match ours {
        Some(ours) if found.0.is_empty() => assert!(agree(&ours, &theirs), "{ours:?}\n{theirs:?}"),
        _ => {
            let is_ours = |code, message: &str| {
                code != Code::Yaml || message.contains("key must") || message.contains("no-break")
            };
            assert!(found.0.iter().any(|error| is_ours(error.code, &error.message)), "{shown}");
        }
    }
});
