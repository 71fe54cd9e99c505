//! TwinCAT's own files: XML round Structured Text, one for each POU, type, list of globals or task.

use std::sync::Arc;

use super::st::{Cursor, Declared, Reader, Section};
use super::xml::{Node, attribute, child, children, descendants, elements, place_of, tag};
use super::{has_extension, xml};
use crate::diagnostic::{Code, Diagnostic, Source};
use crate::iec::model::{
    Body, Dialect, Fault, GlobalList, Owner, Passage, Pou, PouKind, ProgramInstance, Project, SourcePlace, Task,
};

/// Of the files that hold anything that runs.
pub const EXTENSIONS: [&str; 5] = ["TcPOU", "TcDUT", "TcGVL", "TcIO", "TcTTO"];

/// The paths that a `.plcproj` compiles, with forward slashes.
pub fn listed_files(source: &Arc<Source>) -> Result<Vec<(String, SourcePlace)>, Diagnostic> {
    let document = xml::parse(source)?;
    let is_excluded = |&item: &Node| text_in(item, "ExcludeFromBuild").eq_ignore_ascii_case("true");
    let folders = descendants(document.root(), "Folder").filter(is_excluded);
    let excluded: Vec<String> = folders.map(|folder| format!("{}/", included_path(folder))).collect();
    let files = descendants(document.root(), "Compile").filter(|file| !is_excluded(file));
    let counts =
        |path: &String| has_extension(path.as_ref(), &EXTENSIONS) && !excluded.iter().any(|it| path.starts_with(it));
    Ok(files.map(|file| (included_path(file), place_of(file))).filter(|(path, _)| counts(path)).collect())
}

/// MSBuild writes such characters as `(` and `;` as `%28` and `%3b`.
fn included_path(item: Node) -> String {
    let path = attribute(item, "Include").replace('\\', "/");
    let mut parts = path.split('%');
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |path, part| {
        match part.split_at_checked(2).map(|(code, rest)| (u8::from_str_radix(code, 16), rest)) {
            Some((Ok(byte), rest)) => format!("{path}{}{rest}", char::from(byte)),
            _ => format!("{path}%{part}"),
        }
    })
}

fn text_in<'x>(node: Node<'x>, name: &'static str) -> &'x str {
    child(node, name).and_then(|inner| inner.text()).unwrap_or_default().trim()
}

pub fn read(sources: &[Arc<Source>], project: &mut Project) {
    let files: Vec<usize> = sources.iter().map(|source| project.sources.add(source)).collect();
    let mut reader = Reader::new(project, Dialect::Codesys);
    for (source, number) in sources.iter().zip(files) {
        match xml::parse(source) {
            Ok(document) => elements(document.root_element()).for_each(|node| File(number).object(node, &mut reader)),
            Err(Diagnostic { code, message, span, .. }) => {
                let range = span.map_or(0..0, |span| span.range());
                let place = SourcePlace { file: number, start: range.start, end: range.end };
                reader.project.faults.push(Fault { code, place, message });
            }
        }
    }
    // The files are in no order, so the first task is the most urgent.
    let tasks = &project.tasks;
    project.instances.sort_by_key(|instance| instance.task.map(|task| tasks[task].priority));
}

/// Its number among the project's sources.
#[derive(Clone, Copy)]
struct File(usize);

impl File {
    fn place(self, node: Node) -> SourcePlace {
        SourcePlace { file: self.0, ..place_of(node) }
    }

    fn text(self, node: Option<Node>) -> Passage {
        node.map_or_else(Passage::default, xml::passage).in_file(self.0)
    }

    fn object(self, node: Node, reader: &mut Reader) {
        let declaration = self.text(child(node, "Declaration"));
        let mut cursor = Cursor::new(&declaration, Dialect::Codesys);
        match tag(node) {
            "POU" | "Itf" => {
                let mut declared = self.pou(node, PouKind::Program);
                for part in elements(node) {
                    match tag(part) {
                        "Method" => self.pou(part, PouKind::Method).give_to(&mut declared.pou),
                        "Action" => self.pou(part, PouKind::Action).give_to(&mut declared.pou),
                        "Property" => self.property(part).give_to(&mut declared.pou),
                        _ => {}
                    }
                }
                reader.add(declared);
            }
            "DUT" if cursor.sees("TYPE") => cursor.data_types(&mut reader.project.types),
            "GVL" => {
                let mut variables = Vec::new();
                while cursor.sees_section() == Some(Section::Global) {
                    variables.extend(cursor.section(Section::Global));
                }
                while cursor.sees_section() == Some(Section::Settings) {
                    reader.project.settings.extend(cursor.section(Section::Settings));
                }
                let (name, place) = (attribute(node, "Name").into(), self.place(node));
                reader.project.globals.push(GlobalList { name, owner: Owner::Project, variables, place });
            }
            "Task" => self.task(node, reader.project),
            _ => {}
        }
        if matches!(tag(node), "DUT" | "GVL") {
            cursor.require_end();
            reader.project.faults.append(&mut cursor.faults);
        }
    }

    /// `kind` is for one whose declaration has no header.
    fn pou(self, node: Node, kind: PouKind) -> Declared {
        let (name, declaration) = (attribute(node, "Name"), self.text(child(node, "Declaration")));
        let mut cursor = Cursor::new(&declaration, Dialect::Codesys);
        let mut declared = match cursor.sees_pou() {
            Some(kind) => cursor.pou(kind),
            None => {
                let mut declared = Declared::new(Pou::new(name, kind, self.place(node)));
                cursor.skip_modifiers();
                cursor.sections(&mut declared);
                declared
            }
        };
        cursor.require_end();
        cursor.charge_faults(0, &mut declared.pou);
        for body in children(node, "Implementation").flat_map(elements) {
            declared.pou.bodies.push(match tag(body) {
                "ST" => Body::Text(self.text(Some(body))),
                "NWL" => Body::Unsupported(self.place(body), "FBD, LD or IL in TwinCAT's own markup".into()),
                language => Body::Unsupported(self.place(body), format!("{language} in TwinCAT's own markup")),
            });
        }
        declared
    }

    fn property(self, node: Node) -> Declared {
        let mut property = self.pou(node, PouKind::Getter);
        for (element, kind) in [("Get", PouKind::Getter), ("Set", PouKind::Setter)] {
            if let Some(half) = child(node, element) {
                property.add_accessor(Pou { name: property.pou.name.clone(), ..self.pou(half, kind).pou });
            }
        }
        property
    }

    fn task(self, node: Node, project: &mut Project) {
        let microseconds = text_in(node, "CycleTime").parse::<i64>().ok().filter(|&time| time > 0);
        let (name, place, task) = (attribute(node, "Name").into(), self.place(node), Some(project.tasks.len()));
        let priority = text_in(node, "Priority").parse().unwrap_or(0);
        if microseconds.is_none() {
            let message = "this task has no `CycleTime` above zero".into();
            project.faults.push(Fault { code: Code::BadProgram, place, message });
        }
        let interval = microseconds.and_then(|time| time.checked_mul(1000));
        project.tasks.push(Task { name, interval, priority, single: None, place });
        for call in children(node, "PouCall") {
            project.instances.push(ProgramInstance::alone(text_in(call, "Name"), task, self.place(call)));
        }
    }
}
