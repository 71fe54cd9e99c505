//! docs/errors.md, from the table of codes.

use super::{assert_current, table};
use crate::diagnostic::{Code, Diagnostics, Source};
use crate::syntax::file;

const EXAMPLE: &str = "inputs:\n  level: {type: REAL, innit: 50}\n";

/// By the start of their codes.
const GROUPS: [(&str, &str); 7] = [
    ("E0", "Files and YAML"),
    ("E1", "Expressions, names and types"),
    ("E2", "Commands, tables and stored data"),
    ("E3", "Tests"),
    ("E4", "Panels"),
    ("E5", "PLCopen XML"),
    ("W", "Warnings"),
];

fn page() -> String {
    let mut example = Diagnostics::default();
    file::parse(&Source::new("tank.yaml", EXAMPLE), &mut example);
    let mut page = format!(
        "<!-- Generated from src/diagnostic/code.rs by `INSTA_UPDATE=always cargo test --lib generated`. -->

# Errors and warnings

A message gives a code, the place and, where there is one, a likely fix:

```text
{example}```

An error (`E`) gives exit status 2. A warning (`W`) stops nothing. A code never changes its meaning, so scripts may
rely on it; the wording may change. `scanloop check` reports all independent errors at once, and prints the first 100.
"
    );
    for (start, title) in GROUPS {
        let mut codes: Vec<_> = Code::ALL.iter().filter(|(code, _)| code.id().starts_with(start)).collect();
        codes.sort_by_key(|(code, _)| code.id());
        page += &format!("\n## {title}\n");
        page += &table(["code", "meaning"], codes.iter().map(|(code, meaning)| [code.id(), meaning].map(String::from)));
    }
    page
}

#[test]
fn the_page_is_current_and_lists_each_code_once() {
    let page = page();
    for (code, _) in Code::ALL {
        assert_eq!(page.matches(&format!("| {} |", code.id())).count(), 1, "{code:?}");
    }
    assert_current("docs/errors.md", &page);
}
