//! Checks declared names: each can be written in an expression, and none is taken twice.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::expr::fields;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::syntax::lexer::{is_keyword, is_word};
use crate::syntax::{EnumDecl, Expr, Macro, Name, RESERVED_PINS, Term, TermKind};
use crate::value::Type;
use crate::value::literal::text_length;

type Places = FxHashMap<Arc<str>, usize>;

/// The place of each name among a macro's members, and among its outputs.
pub fn index(decl: &Macro, found: &mut Diagnostics) -> (Places, Places) {
    let first_output = decl.params.len() + decl.inputs.len() + decl.blocks.len();
    let mut members = Places::with_capacity_and_hasher(first_output + decl.outputs.len(), Default::default());
    for (place, name) in decl.names().enumerate() {
        let first = name.text.split('.').next().unwrap_or_default();
        if is_keyword(first) {
            found.push(reserved(name, "is a word of the expression language"));
        } else if place < decl.params.len() || !name.text.split('.').all(is_word) {
            found.0.extend(malformed(name));
        }
        let output = place.checked_sub(first_output).map(|place| &decl.outputs[place]);
        let shows_itself = output.is_some_and(|output| is_path_to(&output.from, &name.key));
        // `timer.Q: timer.Q` shows the pin of a block, and must not hide it.
        let shows_pin =
            shows_itself && name.key.match_indices('.').any(|(end, _)| members.contains_key(&name.key[..end]));
        match members.entry(Arc::clone(&name.key)) {
            Entry::Vacant(_) if shows_pin => {}
            Entry::Vacant(free) => drop(free.insert(place)),
            Entry::Occupied(_) if shows_itself => {}
            Entry::Occupied(taken) => {
                let help = output.map(|_| format!("rename one of them; only `{name}: {name}` may repeat a name"));
                found.push(twice(name, decl.name_at(*taken.get())).maybe_help(help));
            }
        }
    }
    (members, decl.outputs.iter().zip(0..).map(|(output, place)| (Arc::clone(&output.name.key), place)).collect())
}

fn is_path_to(expr: &Expr, key: &str) -> bool {
    let [Term { kind: TermKind::Path(first, steps), .. }] = &*expr.terms else { return false };
    [first].into_iter().chain(fields(steps)).map(|word| &*word.key).eq(key.split('.'))
}

/// These matter only to something that is placed as a block.
pub fn pins_named_like_keys(decl: &Macro) -> impl Iterator<Item = Diagnostic> {
    let pins =
        decl.names().take(decl.params.len() + decl.inputs.len()).filter(|name| RESERVED_PINS.contains(&&*name.key));
    let outputs = decl.outputs.iter().map(|output| &output.name).filter(|name| &*name.key == "eno");
    pins.chain(outputs).map(|name| reserved(name, "has a meaning of its own on every block"))
}

/// Whether the enum can be used at all.
pub fn check_enum(decl: &EnumDecl, found: &mut Diagnostics) -> bool {
    found.0.extend(malformed(&decl.name));
    if Type::named(&decl.name.key).is_some() {
        found.push(reserved(&decl.name, "is an elementary type"));
    }
    let (mut seen, is_text) = (FxHashSet::default(), lists_texts(decl));
    for value in &decl.values {
        found.0.extend(malformed(value).filter(|_| !is_text));
        if matches!(&*value.key, "true" | "false") {
            found.push(reserved(value, "is a BOOL"));
        } else if !seen.insert(if is_text { &*value.text } else { &*value.key }) {
            found
                .push(Diagnostic::new(Code::DuplicateName, format!("`{value}` is in this enum twice")).at(&value.span));
        }
    }
    if decl.values.is_empty() {
        found.push(Diagnostic::new(Code::BadSetting, "an enum needs at least one value").at(&decl.name.span));
    }
    !decl.values.is_empty()
}

/// Whether it is the enum STRING, with each value in quotes.
pub fn lists_texts(decl: &EnumDecl) -> bool {
    &*decl.name.key == "string" && decl.values.iter().all(|value| text_length(&value.text) == Some(value.text.len()))
}

pub fn malformed(name: &Name) -> Option<Diagnostic> {
    (!is_word(&name.text)).then(|| {
        Diagnostic::new(Code::ReservedName, format!("`{name}` cannot be written in an expression")).at(&name.span).help(
            if name.text.contains('[') {
                "only a range stands in brackets, as in a[1..5]"
            } else {
                "a name is letters, digits and _, and does not start with a digit"
            },
        )
    })
}

fn reserved(name: &Name, reason: &str) -> Diagnostic {
    Diagnostic::new(Code::ReservedName, format!("`{name}` {reason}")).at(&name.span).help("choose another name")
}

fn twice(name: &Name, earlier: &Name) -> Diagnostic {
    Diagnostic::new(Code::DuplicateName, format!("`{name}` is declared twice"))
        .at(&name.span)
        .note(format!("params, inputs, blocks and outputs share their names, and `{earlier}` is among them already"))
        .help("rename one of them")
}
