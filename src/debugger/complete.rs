//! Completes the names of commands and the paths of signals.

use rustc_hash::FxHashSet;

use super::command::{COMMANDS, lookup};
use crate::netlist::{BlockId, BlockKind, Member, Netlist};
use crate::value::fold_case;

const MAX_OFFERED: usize = 200;

/// Where the word at the end of `line` starts, and what it could become.
pub fn completions(netlist: &Netlist, line: &str) -> (usize, Vec<String>) {
    let is_in_name = |c: char| unicode_ident::is_xid_continue(c);
    let start = line.trim_end_matches(is_in_name).len();
    let (before, typed) = (&line[..start], fold_case(&line[start..]));
    let command = before.split_whitespace().next().and_then(|name| lookup(name).ok()).map(|(name, ..)| name);
    let names: Vec<String> = match command {
        _ if before.trim().is_empty() => COMMANDS.iter().map(|(name, ..)| format!("{name} ")).collect(),
        Some("goto" | "save") | None => Vec::new(),
        Some("set") if !before.contains('=') => {
            netlist.root().inputs().map(|input| netlist.signals[input].name.to_string()).collect()
        }
        _ => names_under(netlist, &steps_before(before)).unwrap_or_default(),
    };
    let mut fitting: Vec<String> = names.into_iter().filter(|name| fold_case(name).starts_with(&typed)).collect();
    fitting.truncate(MAX_OFFERED);
    (start, fitting)
}

/// How the command that a line starts with is used.
pub fn usage_of(line: &str) -> Option<String> {
    let (name, arguments, meaning) = lookup(line.split_whitespace().next()?).ok()?;
    Some(format!("{}: {meaning}", format!("{name} {arguments}").trim_end()))
}

/// The names of the blocks on the path that `text` ends with: `a` and `b` for `NOT a[1, 2].b.`.
fn steps_before(mut text: &str) -> Vec<String> {
    let mut steps = Vec::new();
    while let Some(step) = text.strip_suffix('.') {
        let step = step.strip_suffix(']').and_then(|open| open.rsplit_once('[')).map_or(step, |(name, _)| name);
        text = step.trim_end_matches(unicode_ident::is_xid_continue);
        steps.insert(0, fold_case(&step[text.len()..]));
    }
    steps
}

fn names_under(netlist: &Netlist, steps: &[String]) -> Option<Vec<String>> {
    let inside = |block: Option<BlockId>| match block.map(|block| netlist.blocks[block].kind) {
        None => Some(netlist.root()),
        Some(BlockKind::Macro(scope)) => Some(&netlist.scopes[scope]),
        Some(_) => None,
    };
    let mut block = None;
    for step in steps {
        let &Member::Block(next) = inside(block)?.member(step)? else { return None };
        block = Some(next);
    }
    let pins =
        block.iter().flat_map(|&block| netlist.blocks[block].outputs.iter().chain(&netlist.blocks[block].inputs));
    let members = inside(block).into_iter().flat_map(|scope| &scope.members).filter_map(|member| match *member {
        Member::Signal(signal) => Some(&*netlist.signals[signal].name),
        Member::Block(block) => Some(&*netlist.blocks[block].decl.name.text),
        _ => None,
    });
    let mut seen = FxHashSet::default();
    let names = pins.map(|&pin| &*netlist.signals[pin].name).chain(members);
    Some(names.filter(|&name| seen.insert(name)).map(String::from).collect())
}
