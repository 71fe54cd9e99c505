//! Warns of blocks and inputs that nothing reads.

use rustc_hash::FxHashSet;

use super::catalogue::Catalogue;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::netlist::Definition;
use crate::syntax::{BlockDecl, File, Step, TermKind, Yaml};
use crate::value::fold_case;

/// For the project's own file, whose diagram and macros lead the catalogue.
pub fn warn(file: &File, catalogue: &Catalogue, found: &mut Diagnostics) {
    let mut shown = words_in([&file.panel, &file.tests].into_iter().flatten().collect());
    let goals = file.goal.iter().flat_map(|goal| goal.closer.iter().chain([&goal.until]));
    shown.extend(goals.flat_map(|expr| expr.names()).map(|name| name.key.to_string()));
    // A rule's paths may go into macros.
    let rules = file.macros.iter().chain([&file.diagram]).flat_map(|decl| &decl.always);
    for term in rules.flat_map(|rule| &rule.condition.terms) {
        let TermKind::Path(_, steps) = &term.kind else { continue };
        shown.extend(
            steps
                .iter()
                .filter_map(|step| if let Step::Field(field) = step { Some(field.key.to_string()) } else { None }),
        );
    }
    for entry in &catalogue.entries[..=file.macros.len()] {
        let decl = &entry.definition.decl;
        let Some(read) = read_members(&entry.definition) else { continue };
        let inputs = decl.inputs.iter().map(|input| (&input.name, "input", false));
        let blocks =
            decl.blocks.iter().map(|block| (block.name(), "block", only_judges(block, &entry.definition, catalogue)));
        for ((name, what, needed), read) in inputs.chain(blocks).zip(&read[decl.params.len()..]) {
            if !read && !needed && !name.key.split('.').all(|word| shown.contains(word)) {
                let warning = Diagnostic::new(Code::Unused, format!("nothing reads the {what} `{name}`"));
                found.push(warning.at(&name.span).help("wire it to something, or remove it"));
            }
        }
    }
}

/// For each member, whether another one or a rule names it. `None` if an expression is unreadable.
fn read_members(definition: &Definition) -> Option<Vec<bool>> {
    let decl = &definition.decl;
    let blocks = decl.blocks.iter().flat_map(|block| block.expressions().map(|expr| (Some(&*block.name().key), expr)));
    let others = decl.outputs.iter().map(|output| &output.from).chain(decl.always.iter().map(|rule| &rule.condition));
    let mut read = vec![false; decl.names().count()];
    for (reader, expr) in blocks.chain(others.map(|expr| (None, expr))) {
        if matches!(expr.terms[0].kind, TermKind::Invalid) {
            return None;
        }
        for place in definition.members_named(expr).filter(|&place| Some(&*decl.name_at(place).key) != reader) {
            read[place] = true;
        }
    }
    Some(read)
}

/// Whether a block is there for its `always` rules, so that it does its job unread.
fn only_judges(block: &BlockDecl, definition: &Definition, catalogue: &Catalogue) -> bool {
    let BlockDecl::Placed(placed) = block else { return false };
    let Ok(Some(number)) = catalogue.find(&definition.vocabulary, &placed.block_type) else { return false };
    let inner = &catalogue.entries[number].definition.decl;
    inner.outputs.is_empty() || !inner.always.is_empty()
}

/// The folded words of a panel or tests, any of which may name a signal.
fn words_in(mut waiting: Vec<&Yaml>) -> FxHashSet<String> {
    let mut words = FxHashSet::default();
    while let Some(yaml) = waiting.pop() {
        match yaml {
            Yaml::Scalar(text) => words.extend(text.value.split(|c| !unicode_ident::is_xid_continue(c)).map(fold_case)),
            Yaml::List(items, _) => waiting.extend(items.iter()),
            Yaml::Map(entries, _) => waiting.extend(entries.iter().map(|(_, value)| value)),
            Yaml::Empty(_) => {}
        }
    }
    words
}
