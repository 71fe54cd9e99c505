//! Numbers with their nouns, for messages.

/// `1 scan`, `2 scans`.
pub fn counted(count: impl ToString, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}
