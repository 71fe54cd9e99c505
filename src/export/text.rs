//! A project as one file of Structured Text.

use super::StProject;
use super::st::{Declaration, Lines, Section, Unit, UnitKind, comment, indented, time_literal};

const WIDTH: usize = 120;

pub fn write(project: &StProject) -> String {
    let mut paragraphs = Vec::new();
    if !project.enumerations.is_empty() {
        let types = project
            .enumerations
            .iter()
            .map(|declared| format!("{} : ({});", declared.name, declared.values.join(", ")));
        paragraphs.push(section("TYPE", types.collect(), "END_TYPE"));
    }
    paragraphs.extend(project.units.iter().map(unit));
    let resource = vec![
        format!("TASK task0(INTERVAL := {}, PRIORITY := 0);", time_literal(project.cycle)),
        format!("PROGRAM instance0 WITH task0 : {};", project.program().name),
    ];
    paragraphs.push(section(
        "CONFIGURATION Config0",
        section("RESOURCE Res0 ON PLC", resource, "END_RESOURCE"),
        "END_CONFIGURATION",
    ));
    paragraphs.iter().fold(comment(&project.origin) + "\n", |text, lines| text + "\n" + &folded(lines))
}

fn section(head: &str, body: Lines, tail: &str) -> Lines {
    [head.into()].into_iter().chain(indented(body)).chain([tail.into()]).collect()
}

fn unit(unit: &Unit) -> Lines {
    let (head, tail) = match &unit.kind {
        UnitKind::Function(result) => (format!("FUNCTION {} : {}", unit.name, result.name()), "END_FUNCTION"),
        UnitKind::FunctionBlock => (format!("FUNCTION_BLOCK {}", unit.name), "END_FUNCTION_BLOCK"),
        UnitKind::Program => (format!("PROGRAM {}", unit.name), "END_PROGRAM"),
    };
    let mut inside = Lines::new();
    for variables in unit.sections() {
        let head = match variables[0].written_section() {
            Section::Input => "VAR_INPUT",
            Section::Output => "VAR_OUTPUT",
            Section::Constant => {
                "VAR CONSTANT (* Change these in the diagram: some of their uses have been worked out. *)"
            }
            Section::Local => "VAR",
        };
        let head = format!("{head}{}", if variables[0].retain { " RETAIN" } else { "" });
        inside.extend(section(&head, variables.iter().map(declaration).collect(), "END_VAR"));
    }
    if !matches!(unit.kind, UnitKind::Function(_)) {
        inside.push(String::new());
    }
    inside.extend_from_slice(&unit.body);
    let about = unit.about.lines().filter(|line| !line.trim().is_empty()).map(comment);
    about.chain(section(&head, inside, tail)).collect()
}

fn declaration(variable: &Declaration) -> String {
    let mut text = variable.name.clone();
    if let Some(at) = variable.at {
        text += &format!(" AT {at}");
    }
    text += " : ";
    if !variable.lengths.is_empty() {
        let ranges: Vec<String> = variable.lengths.iter().map(|len| format!("0..{}", len - 1)).collect();
        text += &format!("ARRAY [{}] OF ", ranges.join(", "));
    }
    text += variable.ty.name();
    let run = |(cells, value): &(usize, String)| {
        if *cells > 3 { format!("{cells}({value})") } else { vec![&**value; *cells].join(", ") }
    };
    let values = variable.initial.iter().map(run).collect::<Vec<_>>().join(", ");
    text += &match (values.is_empty(), variable.lengths.is_empty()) {
        (true, _) => ";".into(),
        (false, true) => format!(" := {values};"),
        (false, false) => format!(" := [{values}];"),
    };
    if variable.about.trim().is_empty() { text } else { format!("{text} {}", comment(&variable.about)) }
}

/// Breaks long lines at spaces, of which none is inside a token.
pub fn folded(lines: &[String]) -> String {
    let mut text = String::new();
    for line in lines {
        let indent = line.len() - line.trim_start().len();
        text += &line[..indent];
        let mut column = indent;
        for (place, word) in line[indent..].split(' ').enumerate() {
            let len = word.chars().count();
            if place > 0 && column + 1 + len > WIDTH {
                column = indent + 3;
                text += &format!("\n{:column$}", "");
            }
            let space = if place > 0 { " " } else { "" };
            text.extend([space, word]);
            column += space.len() + len;
        }
        text.push('\n');
    }
    text
}
