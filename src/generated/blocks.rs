//! docs/blocks.md, from the `about` texts in blocks/.

use std::sync::Arc;

use super::{assert_current, table};
use crate::load::bundled;
use crate::syntax::{File, GridDecl, Macro, Name, Setting, Yaml};

const INTRODUCTION: &str = "\
<!-- Generated from blocks/ by `INSTA_UPDATE=always cargo test --lib generated`. -->

# Blocks

These block types are in scope in every diagram. Each is a macro in [the language](language.md), which also lists
the functions and `DELAY`. `scanloop show TON` prints a block's source, and the debugger opens its insides.
A macro of your own hides the library's block of the same name.

A param is given like a pin, but must be constant. An input that is left unwired takes its default, which is zero or
FALSE unless the table gives one. All state starts at zero, so an input that is TRUE in scan 1 is a rising edge.
";

/// The files that lead the page; the rest follow by name.
const FIRST: [&str; 8] = ["BISTABLES", "EDGES", "COUNTERS", "TIMERS", "LOGIC", "ANALOGUE", "PID", "PLANT"];

fn files() -> Vec<&'static File> {
    let mut units: Vec<_> = bundled::library().unwrap().iter().collect();
    units.sort_by_key(|unit| FIRST.iter().position(|name| *name == unit.type_name).unwrap_or(FIRST.len()));
    units.into_iter().map(|unit| &*unit.file).collect()
}

/// The block that this one repeats with other params, as `CTU_DINT` repeats `CTU`.
fn original<'f>(file: &'f File, block: &Macro) -> &'f Macro {
    let place = |block: &Macro| block.outputs[0].name.span.range();
    file.macros.iter().find(|other| place(other) == place(block)).unwrap()
}

fn originals(file: &File) -> impl Iterator<Item = &Arc<Macro>> {
    file.macros.iter().filter(|block| original(file, block).name.key == block.name.key)
}

#[track_caller]
fn about(about: &Option<Arc<str>>, name: &Name) -> String {
    let about = about.as_ref().filter(|about| !about.is_empty());
    about.unwrap_or_else(|| panic!("{}: `{name}` has no `about`", name.span)).replace('\n', " ")
}

fn typed(ty: Option<&Name>, grid: &GridDecl) -> String {
    let sizes: Vec<&str> = grid.sizes.iter().map(|size| &*size.text.value).collect();
    let grid = (!sizes.is_empty()).then(|| format!("grid of `{}`", sizes.join(" x ")));
    ty.map(|ty| format!("`{ty}`")).into_iter().chain(grid).collect::<Vec<_>>().join(", ")
}

fn pins(block: &Macro) -> String {
    let row = |name: &Name, kind: &str, ty: String, default: Option<&Setting>, text| {
        let default = default.map(|value| format!("`{}`", value.span().text())).unwrap_or_default();
        [format!("`{name}`"), kind.into(), ty, default, about(text, name)]
    };
    let params = block.params.iter().map(|pin| row(&pin.name, "param", String::new(), Some(&pin.value), &pin.about));
    let inputs = block
        .inputs
        .iter()
        .map(|pin| row(&pin.name, "in", typed(pin.ty.as_ref(), &pin.grid), pin.init.as_ref(), &pin.about));
    let outputs =
        block.outputs.iter().map(|pin| row(&pin.name, "out", typed(pin.ty.as_ref(), &pin.grid), None, &pin.about));
    table(["pin", "kind", "type", "default", "meaning"], params.chain(inputs).chain(outputs))
}

fn section(file: &File) -> String {
    // A file of one block needs no heading of its own.
    let (mut text, mut level) = (String::new(), "##");
    if file.macros.len() > 1 {
        (text, level) =
            (format!("\n## {}\n\n{}\n", file.diagram.name, about(&file.diagram.about, &file.diagram.name)), "###");
    }
    for block in originals(file) {
        text += &format!("\n{level} {}\n\n{}\n", block.name, about(&block.about, &block.name));
        let copies = file.macros.iter().filter(|copy| original(file, copy).name.key == block.name.key).skip(1);
        let copies: Vec<String> = copies.map(|copy| format!("`{}`", copy.name)).collect();
        if !copies.is_empty() {
            text += &format!("With the type in the name: {}.\n", copies.join(", "));
        }
        text += &pins(block);
    }
    text
}

#[test]
fn the_page_is_current_and_every_pin_is_documented() {
    let link = |block: &Arc<Macro>| format!("[{}](#{})", block.name, block.name.key);
    let index = files()
        .into_iter()
        .map(|file| [format!("`{}`", file.source.name), originals(file).map(link).collect::<Vec<_>>().join(", ")]);
    let sections: String = files().into_iter().map(section).collect();
    assert_current("docs/blocks.md", &format!("{INTRODUCTION}{}{sections}", table(["file", "blocks"], index)));
}

#[test]
fn every_block_has_a_test_in_its_file() {
    for file in files() {
        let Some(Yaml::Map(tests, _)) = &file.tests else { panic!("{} has no tests", file.source.name) };
        let fields = tests.iter().flat_map(|(_, test)| if let Yaml::Map(fields, _) = test { &fields[..] } else { &[] });
        let tested: Vec<&str> =
            fields.filter(|(key, _)| &*key.key == "block").map(|(_, name)| name.span().text()).collect();
        for block in originals(file) {
            assert!(tested.contains(&&*block.name.text), "{} has no test", block.name);
        }
    }
}
