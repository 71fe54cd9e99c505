//! Tells what a search found, as an input table that `scanloop run` replays.

use super::bench::Bench;
use super::folder::Folder;
use super::snapshot::name::finding_path;
use crate::syntax::testing::TestDecl;
use crate::syntax::{Setting, Yaml};
use crate::trace::write_inputs;

/// A longer table is left to its file, if it has one.
const MAX_SHOWN_ROWS: usize = 50;

/// The bench has just gone through the inputs that were found. With `save` they are left in a file too.
pub fn describe(bench: &Bench, test: &TestDecl, folder: &Folder, save: bool) -> Vec<String> {
    let log = bench.log.as_deref().unwrap_or_default();
    let netlist = bench.runtime.netlist();
    let changes = log
        .iter()
        .filter_map(|&(scan, event)| event.as_set(netlist).map(|(input, cell, value)| (scan, input, cell, value)));
    let table = write_inputs(netlist, changes, bench.runtime.scan_number());
    let relative = finding_path(&folder.diagram, &test.name.text);
    // The table is shown in any case, so a folder that cannot be written to is no fault.
    let saved = save && !folder.is_bundled && folder.write(&relative, &table).is_ok();
    let shown = if saved { MAX_SHOWN_ROWS } else { usize::MAX };
    let mut notes = vec![format!("these inputs break it in scan {}:", bench.runtime.scan_number())];
    notes.extend(table.lines().take(shown).map(|row| format!("  {row}")));
    notes.extend(table.lines().nth(shown).map(|_| "  ...".into()));
    if log.iter().any(|(_, event)| event.as_set(netlist).is_none()) {
        notes.push("a table cannot hold the test's forces; `scanloop watch --test` replays them too".into());
    } else if saved {
        notes.push(format!(
            "to replay them: {}",
            replay_command(test, folder, &folder.path(relative).to_string_lossy())
        ));
    }
    notes
}

fn replay_command(test: &TestDecl, folder: &Folder, table: &str) -> String {
    let mut words = vec!["scanloop".into(), "run".into(), folder.diagram.display().to_string()];
    let mut option = |name: &str, value: String| words.extend([name.into(), value]);
    test.block.iter().for_each(|block| option("--block", block.to_string()));
    for (name, value) in &test.params {
        let value = match value {
            Setting::Expr(expr) => expr.text.value.trim().into(),
            Setting::List(items, _) => list_text(items),
        };
        option("--set", format!("{name}={value}"));
    }
    if test.seed != 0 {
        option("--seed", test.seed.to_string());
    }
    option("--inputs", table.into());
    words.iter().map(|word| shell_word(word)).collect::<Vec<_>>().join(" ")
}

/// A param's lists nest two deep at most.
fn list_text(items: &[Yaml]) -> String {
    let item = |item: &Yaml| match item {
        Yaml::List(row, _) => list_text(row),
        _ => item.span().text().into(),
    };
    format!("[{}]", items.iter().map(item).collect::<Vec<_>>().join(", "))
}

fn shell_word(word: &str) -> String {
    let is_plain = word.chars().all(|c| c.is_alphanumeric() || "-_./=".contains(c));
    if is_plain { word.into() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}
