//! scanloop.schema.json, from schema.yaml, the block library and the panel compiler.

use serde_json::{Map, Value, json};

use super::{assert_current, validate};
use crate::diagnostic::{Diagnostics, Source};
use crate::elaborate::Options;
use crate::engine::EngineKind;
use crate::load::{Document, bundled};
use crate::panel::Panel;
use crate::runtime::Runtime;
use crate::syntax::testing::{self, step};
use crate::syntax::{Macro, Yaml, file, read_yaml};
use crate::value::{Function, Type};

type Object = Map<String, Value>;

/// The keys that the decoders take, and those that they need.
const DECODED: &[(&str, &[&str], &[&str])] = &[
    ("file", file::FILE_KEYS, &[]),
    ("macro", file::MACRO_KEYS, &[]),
    ("param", file::PARAM_KEYS, &[]),
    ("input", file::INPUT_KEYS, &["type"]),
    ("project", file::USE_KEYS, &["file"]),
    ("wire", file::WIRE_KEYS, &["from"]),
    ("output", file::OUTPUT_KEYS, &["from"]),
    ("block", file::BLOCK_KEYS, &["type"]),
    ("goal", file::GOAL_KEYS, &["until"]),
    ("view", file::VIEW_KEYS, &[]),
    ("test", testing::TEST_KEYS, &[]),
    ("explore", testing::EXPLORE_KEYS, &[]),
    ("solve", testing::solve::SOLVE_KEYS, &[]),
    ("prove", testing::proof::PROVE_KEYS, &[]),
    ("step", step::STEP_KEYS, &[]),
    ("wait", step::WAIT_KEYS, &["until"]),
    ("hold", step::HOLD_KEYS, &["expect", "for"]),
];

/// YAML as an editor sees it, with numbers and booleans guessed.
fn as_json(text: &str) -> Value {
    fn convert(yaml: &Yaml) -> Value {
        match yaml {
            Yaml::Empty(_) => Value::Null,
            Yaml::Scalar(text) => match serde_json::from_str(&text.span.text().to_lowercase()) {
                Ok(guess @ (Value::Bool(_) | Value::Number(_))) => guess,
                _ => json!(*text.value),
            },
            Yaml::List(items, _) => items.iter().map(convert).collect(),
            Yaml::Map(entries, _) => entries.iter().map(|(key, value)| (key.to_string(), convert(value))).collect(),
        }
    }
    let mut found = Diagnostics::default();
    let yaml = read_yaml(&Source::new("schema.yaml", text), &mut found);
    assert!(found.0.is_empty(), "{found}");
    convert(&yaml.unwrap())
}

fn entries(map: &Value) -> impl Iterator<Item = (&String, &Value)> {
    map.as_object().unwrap().iter()
}

fn reference(shape: &str) -> Value {
    json!({"$ref": format!("#/definitions/{shape}")})
}

fn with_references(shape: &Value) -> Value {
    match shape {
        Value::Object(_) if let Some(name) = shape["is"].as_str() => reference(name),
        Value::Object(_) => entries(shape).map(|(key, value)| (key.clone(), with_references(value))).collect(),
        Value::Array(items) => items.iter().map(with_references).collect(),
        _ => shape.clone(),
    }
}

/// From `[shape, description]`.
fn property(entry: &Value) -> Value {
    json!({"description": entry[1], "allOf": [reference(entry[0].as_str().unwrap())]})
}

fn closed(properties: Object) -> Value {
    json!({"type": "object", "properties": properties, "additionalProperties": false})
}

fn decoded_map(source: &Value, (name, keys, required): (&str, &[&str], &[&str])) -> (String, Value) {
    let properties: Object =
        entries(&source["maps"][name]).map(|(key, entry)| (key.clone(), property(entry))).collect();
    let mut described: Vec<String> = properties.keys().map(|key| key.to_lowercase()).collect();
    let mut keys = keys.to_vec();
    described.sort();
    keys.sort();
    assert_eq!(described, keys, "schema.yaml and the decoder differ on the keys of `{name}`");
    let mut map = closed(properties);
    if !required.is_empty() {
        map["required"] = json!(required);
    }
    (name.into(), map)
}

/// Offers a library block's pins once its type is written. It forbids none, as a macro may hide the block.
fn pins(block: &Macro) -> Value {
    let params = block.params.iter().map(|pin| (&pin.name, &pin.about));
    let pins = params.chain(block.inputs.iter().map(|pin| (&pin.name, &pin.about)));
    let described =
        pins.map(|(name, about)| (name.to_string(), json!({"description": about.as_deref().unwrap_or("")})));
    json!({
        "if": {"properties": {"type": {"const": *block.name.text}}},
        "then": {"description": block.about.as_deref(), "properties": described.collect::<Object>()},
    })
}

fn add_blocks(definitions: &mut Object) {
    let library = || bundled::library().unwrap().iter().flat_map(|unit| &unit.file.macros);
    let names = library()
        .map(|block| block.name.to_string())
        .chain(["DELAY".into(), "STATES".into()])
        .chain(Function::all().map(|function| function.to_string()));
    definitions.insert("block_type".into(), json!({"type": "string", "examples": names.collect::<Vec<_>>()}));
    definitions.insert("type".into(), json!({"type": "string", "examples": Type::ELEMENTARY.map(Type::name)}));
    definitions.extend(library().map(|block| (block.name.to_string(), pins(block))));
    definitions["param"]["anyOf"] = json!([{"required": ["value"]}, {"required": ["map", "key"]}]);
    definitions["block"]["additionalProperties"] = reference("constant");
    definitions["block"]["allOf"] = library().map(|block| &*block.name.text).chain(["STATES"]).map(reference).collect();
    // A macro may have pins of these names too.
    let states = json!({"type": ["object", "null"], "additionalProperties": reference("ways")});
    definitions["block"]["properties"]["states"] = json!({"anyOf": [reference("constant"), states]});
    definitions["block"]["properties"]["any"] = json!({"anyOf": [reference("constant"), reference("ways")]});
}

/// The words that the panel compiler lists when it meets the key `unknown`.
fn offered(panel: &str, lead: &str) -> Vec<String> {
    let inputs = "{b: BOOL, x: {type: INT, range: [0, 9]}, cells: {type: INT, grid: 2}}";
    let document = Document::from_text("probe", &format!("inputs: {inputs}\npanel: {panel}")).unwrap();
    let mut runtime = Runtime::new(document.netlist(&Options::default()).unwrap().0, 0, EngineKind::Reference);
    let errors = Panel::compile(&document.project, &mut runtime).err().unwrap();
    let list = errors.0.iter().find_map(|error| error.help.as_ref()?.strip_prefix(lead));
    list.unwrap_or_else(|| panic!("{errors}")).split(", ").map(String::from).collect()
}

fn options_offered(source: &Value, panel: &str) -> Object {
    let mut options = Object::new();
    for key in offered(panel, "the keys are ") {
        if source["options"].get(&key).is_some() {
            options.insert(key.clone(), reference(&format!("option.{key}")));
        } else {
            assert!(source["widgets"].get(&key).is_some(), "describe `{key}` in schema.yaml");
        }
    }
    options
}

fn add_panel(source: &Value, definitions: &mut Object) {
    definitions.extend(entries(&source["options"]).map(|(key, entry)| (format!("option.{key}"), property(entry))));
    for (name, panel) in entries(&source["panel_maps"]) {
        definitions.insert(name.clone(), closed(options_offered(source, panel.as_str().unwrap())));
    }
    for kind in offered("{unknown: 1}", "the kinds are ") {
        assert!(source["widgets"].get(&kind).is_some(), "describe the widget `{kind}` in schema.yaml");
    }
    // Options may stand beside a widget's kind as well as under it.
    let (mut beside, mut kinds) = (Object::new(), Object::new());
    for (kind, entry) in entries(&source["widgets"]) {
        let mut options = Object::new();
        for needed in entry.get(2).unwrap_or(&json!(["when: b"])).as_array().unwrap().iter().filter_map(Value::as_str) {
            options.extend(options_offered(source, &format!("{{column: [{{{kind}: {{{needed}, unknown: 1}}}}]}}")));
        }
        let name = if kind == "button" { kind.clone() } else { format!("widget.{kind}") };
        let forms = [entry[0].as_str().unwrap(), &name, "nothing"].map(reference);
        kinds.insert(kind.clone(), json!({"description": entry[1], "anyOf": forms}));
        definitions.insert(name, closed(options.clone()));
        beside.extend(options);
    }
    beside.extend(kinds);
    let mut panel = definitions.remove("sections").unwrap()["properties"].as_object().unwrap().clone();
    panel.extend(beside.clone());
    definitions.extend([("widget".into(), closed(beside)), ("panel".into(), closed(panel))]);
}

fn schema() -> Value {
    let source = as_json(include_str!("schema.yaml"));
    let mut definitions = with_references(&source["shapes"]).as_object().unwrap().clone();
    definitions.extend(DECODED.iter().map(|&map| decoded_map(&source, map)));
    add_blocks(&mut definitions);
    add_panel(&source, &mut definitions);
    json!({"allOf": [reference("file")], "definitions": definitions})
}

#[test]
fn the_file_is_current() {
    let schema = schema();
    let lines: Vec<String> =
        entries(&schema["definitions"]).map(|(name, shape)| format!("    \"{name}\": {shape}")).collect();
    let head = "\"$schema\": \"http://json-schema.org/draft-07/schema#\",\n  \"title\": \"scanloop diagram\"";
    let text = format!(
        "{{\n  {head},\n  \"allOf\": {},\n  \"definitions\": {{\n{}\n  }}\n}}\n",
        schema["allOf"],
        lines.join(",\n")
    );
    assert_current("scanloop.schema.json", &text);
}

#[test]
fn every_bundled_file_is_valid_and_mistakes_are_not() {
    let schema = schema();
    let library = bundled::library().unwrap().iter().map(|unit| unit.file.source.clone());
    for source in library.chain(bundled::diagrams().map(|diagram| diagram.source().unwrap())) {
        assert_eq!(validate::check(&schema, &as_json(&source.text)), Ok(()), "{}", source.name);
    }
    for mistake in [
        "ouputs: {}",
        "inputs: {a: {init: 1}}",
        "blocks: {a: {type: TON, grid: [1, 2, 3]}}",
        "tests: {t: {steps: [{wiat: x}]}}",
        "panel: {column: [{lamp: {value: x, span: 1s}}]}",
    ] {
        assert!(validate::check(&schema, &as_json(mistake)).is_err(), "{mistake}");
    }
}
