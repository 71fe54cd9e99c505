//! A folder of OpenPLC Editor 4: `project.json`, and a file for each POU.

mod drawing;
mod json;

use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

use super::st::{Cursor, Declared, Reader};
use crate::diagnostic::{Code, Source};
use crate::iec::model::{
    Body, DataType, Detection, Dialect, Fault, GlobalList, Order, Owner, Passage, Pou, PouKind, ProgramInstance,
    Project, Role, SourcePlace, Task, TypeSpec, Variable,
};
use crate::value::literal;
use json::{Json, items, passage, text};

/// Of the files under `pous/`. Early releases saved each POU as JSON.
pub const EXTENSIONS: [&str; 8] = ["st", "ld", "fbd", "sfc", "il", "py", "cpp", "json"];

/// The error is a fault in `project.json`.
pub fn read(
    main: &Arc<Source>,
    pous: &[Arc<Source>],
    dialect: Option<Dialect>,
    project: &mut Project,
) -> Result<(), Fault> {
    // The editor has had two compilers, and a project does not say which it was for.
    let rivals = vec![Dialect::Openplc];
    project.detected = Detection { dialect: Dialect::Openplc4, order: Order::Interleaved, rivals };
    let (mut json, root) = Json::parse(main, project.sources.add(main), 0)?;
    let data = &root["data"];
    project.types = items(&data["dataTypes"]).iter().map(|value| data_type(value, &mut json)).collect();
    let dialect = dialect.unwrap_or(Dialect::Openplc4);
    let mut reader = Reader::new(project, dialect);
    // Once there are files, any copies that are left in `project.json` are stale.
    for value in items(&data["pous"]).iter().filter(|_| pous.is_empty()) {
        reader.add(Declared::new(json_pou(value, &mut json)));
    }
    let has_text = |source: &Source| {
        let stem = |other: &Source| Path::new(&other.name).with_extension("");
        pous.iter().any(|other| other.name != source.name && stem(other) == stem(source))
    };
    for source in pous {
        let (file, path) = (reader.project.sources.add(source), Path::new(&source.name));
        let whole = Passage::of_file(file, &source.text);
        let outcome = match &*path.extension().unwrap_or_default().to_string_lossy().to_lowercase() {
            "st" | "sfc" => reader.read(path, &whole, false),
            "json" if has_text(source) => Ok(()),
            "json" => Json::parse(source, file, 0)
                .map(|(mut json, value)| _ = reader.add(Declared::new(json_pou(&value, &mut json)))),
            language => other_pou(source, &whole, language, dialect).map(|declared| _ = reader.add(declared)),
        };
        reader.project.faults.extend(outcome.err());
    }
    reader.finish();
    resource(&data["configuration"]["resource"], &mut json, project)
}

/// One whose declarations are followed by something else than Structured Text.
fn other_pou(source: &Arc<Source>, whole: &Passage, language: &str, dialect: Dialect) -> Result<Declared, Fault> {
    let mut cursor = Cursor::new(whole, dialect);
    let Some(kind) = cursor.sees_pou() else {
        cursor.expected("`PROGRAM`, `FUNCTION_BLOCK` or `FUNCTION`");
        return Err(cursor.faults.remove(0));
    };
    let mut declared = cursor.heading(kind);
    cursor.charge_faults(0, &mut declared.pou);
    let place = declared.pou.place;
    match matches!(language, "ld" | "fbd").then(|| Json::parse(source, place.file, cursor.consumed)) {
        Some(Ok((mut json, flow))) => declared.pou.bodies = drawing::bodies(&flow, &mut json),
        Some(Err(fault)) => declared.pou.faults.push(fault),
        None => declared.pou.bodies.push(foreign_body(language, place)),
    }
    Ok(declared)
}

fn foreign_body(language: &str, place: SourcePlace) -> Body {
    let need = match language {
        "il" => "IL (Instruction List)".into(),
        "py" | "python" => "a body in Python".into(),
        "cpp" => "a body in C++".into(),
        other => format!("a body of the kind `{other}`"),
    };
    Body::Unsupported(place, need)
}

fn json_pou(value: &Value, json: &mut Json) -> Pou {
    let kind = match text(&value["type"]) {
        "function" => PouKind::Function,
        "function-block" => PouKind::Block,
        _ => PouKind::Program,
    };
    let (data, name) = (&value["data"], text(&value["data"]["name"]));
    let mut pou = Pou::new(name, kind, json.find(name));
    pou.variables = items(&data["variables"]).iter().map(|value| variable(value, json)).collect();
    if kind == PouKind::Function {
        pou.variables.push(Variable::new(name, Role::Result, type_of(&data["returnType"], pou.place), pou.place));
    }
    let (language, body) = (text(&data["body"]["language"]), &data["body"]["value"]);
    pou.bodies = match language {
        "st" => vec![Body::Text(Passage::at(text(body), json.find("value")))],
        "ld" | "fbd" => drawing::bodies(body, json),
        _ => vec![foreign_body(language, pou.place)],
    };
    pou
}

fn variable(value: &Value, json: &mut Json) -> Variable {
    let role = match text(&value["class"]) {
        "input" => Role::Input,
        "output" => Role::Output,
        "inOut" => Role::InOut,
        "external" => Role::External,
        "temp" => Role::Temporary,
        _ => Role::Local,
    };
    let (name, init) = (text(&value["name"]), &value["initialValue"]);
    let place = json.find(name);
    Variable {
        init: passage(init, place).or_else(|| passage(&init["simpleValue"]["value"], place)),
        address: passage(&value["location"], place).map(|address| address.text.to_uppercase()),
        about: passage(&value["documentation"], place).map(|about| about.text),
        ..Variable::new(name, role, type_of(&value["type"], place), place)
    }
}

/// A name, or an object that holds a name or an array.
fn type_of(ty: &Value, place: SourcePlace) -> TypeSpec {
    let array = ty.get("data").unwrap_or(ty);
    if items(&array["dimensions"]).is_empty() {
        let written = Passage::at(text(ty.get("value").unwrap_or(ty)), place);
        let parsed = Cursor::new(&written, Dialect::Openplc4).type_spec(0);
        return parsed.unwrap_or_else(|_| TypeSpec::Unsupported("a type for each of its variables".into()));
    }
    let bounds = |dimension: &Value| {
        let (low, high) = text(&dimension["dimension"]).split_once("..").unwrap_or_default();
        [low, high].map(|bound| Passage::at(bound, place))
    };
    let dimensions = items(&array["dimensions"]).iter().map(bounds).collect();
    TypeSpec::Array(dimensions, Box::new(type_of(&array["baseType"], place)))
}

fn data_type(value: &Value, json: &mut Json) -> DataType {
    let place = json.find(text(&value["name"]));
    let ty = match text(&value["derivation"]) {
        "enumerated" => TypeSpec::Enumeration(
            items(&value["values"]).iter().map(|it| (text(&it["description"]).into(), None)).collect(),
        ),
        "structure" => {
            let members = items(&value["variable"]).iter().map(|member| variable(member, json)).collect();
            TypeSpec::Structure { extends: None, members }
        }
        _ => type_of(value, place),
    };
    DataType { name: text(&value["name"]).into(), ty, init: passage(&value["initialValue"], place), place }
}

fn resource(resource: &Value, json: &mut Json, project: &mut Project) -> Result<(), Fault> {
    let place = json.find("resource");
    for task in items(&resource["tasks"]) {
        let (name, place) = (text(&task["name"]).into(), json.find(text(&task["name"])));
        let is_event = text(&task["triggering"]) == "Interrupt";
        let interval = literal::parse_time(text(&task["interval"]));
        if let (Err(cause), false) = (interval, is_event || text(&task["interval"]).is_empty()) {
            let message = format!("cannot read the interval of this task: {cause}");
            return Err(Fault { code: Code::BadProgram, place, message });
        }
        let (interval, single) =
            (interval.ok().filter(|&time| time > 0 && !is_event), is_event.then(|| "an interrupt".into()));
        project.tasks.push(Task { name, interval, priority: task["priority"].as_i64().unwrap_or(0), single, place });
    }
    for instance in items(&resource["instances"]) {
        let [name, program, task] = ["name", "program", "task"].map(|key| text(&instance[key]).to_owned());
        let task = project.tasks.iter().position(|known| known.name.eq_ignore_ascii_case(&task));
        let place = json.find(&name);
        project.instances.push(ProgramInstance {
            name,
            program,
            resource: "Res0".into(),
            task,
            arguments: None,
            place,
        });
    }
    let global = |value| Variable { role: Role::Local, ..variable(value, json) };
    let variables = items(&resource["globalVariables"]).iter().map(global).collect();
    project.globals.push(GlobalList { name: "Config0".into(), owner: Owner::Project, variables, place });
    Ok(())
}
