//! A project as PLCopen XML (TC6 2.01), with bodies in Structured Text.

use super::st::{DataType, Declaration, Lines, Section, Unit, UnitKind, indented, time_literal};
use super::{StProject, text};
use crate::diagnostic::xml_text;
use crate::iec::model::Dialect;

/// Importers tell the editor's release by the date, and the same diagram must give the same bytes.
fn date(dialect: Dialect) -> &'static str {
    if dialect == Dialect::Openplc4 { "2026-06-01T00:00:00" } else { "2025-01-01T00:00:00" }
}

pub fn write(project: &StProject) -> String {
    let (dialect, program) = (project.dialect, &project.program().name);
    let product = if dialect == Dialect::Codesys { "CODESYS" } else { "scanloop" };
    let grid = if dialect == Dialect::Openplc4 { 16 } else { 10 };
    let scalings =
        ["fbd", "ld", "sfc"].map(|language| format!(r#"<{language}><scaling x="{grid}" y="{grid}"/></{language}>"#));
    let header = element(
        &format!(r#"contentHeader name="{program}" modificationDateTime="{}""#, date(dialect)),
        [vec![format!("<Comment>{}</Comment>", xml_text(&project.origin))], element("coordinateInfo", scalings.into())]
            .concat(),
    );
    let enumerations = project.enumerations.iter().flat_map(|declared| {
        let values = declared.values.iter().map(|value| format!(r#"<value name="{value}"/>"#)).collect();
        element(&format!(r#"dataType name="{}""#, declared.name), nested(&["baseType", "enum", "values"], values))
    });
    let types =
        [element("dataTypes", enumerations.collect()), element("pous", project.units.iter().flat_map(unit).collect())];
    let task = format!(r#"task name="task0" priority="0" interval="{}""#, time_literal(project.cycle));
    let configuration =
        if dialect == Dialect::Beremiz { r#"configuration name="config""# } else { r#"configuration name="Config0""# };
    let instances = nested(
        &["instances", "configurations", configuration, r#"resource name="Res0""#, &task],
        vec![format!(r#"<pouInstance name="instance0" typeName="{program}"/>"#)],
    );
    let file = format!(
        r#"<fileHeader companyName="" productName="{product}" productVersion="1" creationDateTime="{}"/>"#,
        date(dialect)
    );
    let root = r#"project xmlns="http://www.plcopen.org/xml/tc6_0201" xmlns:xhtml="http://www.w3.org/1999/xhtml""#;
    let lines = element(root, [vec![file], header, element("types", types.concat()), instances].concat());
    format!("<?xml version=\"1.0\" encoding=\"utf-8\"?>\n{}\n", lines.join("\n"))
}

/// `tag` is the name and any attributes.
fn element(tag: &str, content: Lines) -> Lines {
    let name = tag.split(' ').next().unwrap_or_default();
    [format!("<{tag}>")].into_iter().chain(indented(content)).chain([format!("</{name}>")]).collect()
}

fn nested(tags: &[&str], content: Lines) -> Lines {
    tags.iter().rfold(content, |content, tag| element(tag, content))
}

/// One entry, so that its own lines are not indented.
fn formatted(tag: &str, text: &str) -> Lines {
    let text = text.trim_matches([' ', '\n']).lines().map(xml_text).collect::<Vec<_>>().join("\n");
    if text.is_empty() { Lines::new() } else { element(tag, vec![format!("<xhtml:p>{text}</xhtml:p>")]) }
}

fn unit(unit: &Unit) -> Lines {
    let (kind, mut interface) = match &unit.kind {
        UnitKind::Function(result) => ("function", element("returnType", vec![data_type(result)])),
        UnitKind::FunctionBlock => ("functionBlock", Lines::new()),
        UnitKind::Program => ("program", Lines::new()),
    };
    for variables in unit.sections() {
        let tag = match variables[0].written_section() {
            Section::Input => "inputVars",
            Section::Output => "outputVars",
            Section::Constant => r#"localVars constant="true""#,
            Section::Local => "localVars",
        };
        let tag = format!("{tag}{}", if variables[0].retain { r#" retain="true""# } else { "" });
        interface.extend(element(&tag, variables.iter().flat_map(variable).collect()));
    }
    let body = element("body", formatted("ST", &text::folded(&unit.body)));
    let content = [element("interface", interface), body, formatted("documentation", &unit.about)];
    element(&format!(r#"pou name="{}" pouType="{kind}""#, unit.name), content.concat())
}

fn data_type(ty: &DataType) -> String {
    match ty {
        DataType::Elementary(ty) => format!("<{ty}/>"),
        DataType::Derived(name) => format!(r#"<derived name="{name}"/>"#),
    }
}

fn variable(variable: &Declaration) -> Lines {
    let simple = |value: &str| format!(r#"<simpleValue value="{value}"/>"#);
    let mut ty = vec![data_type(&variable.ty)];
    let mut initial: Lines = variable.initial.iter().map(|(_, value)| simple(value)).collect();
    if !variable.lengths.is_empty() {
        let dimensions = variable.lengths.iter().map(|len| format!(r#"<dimension lower="0" upper="{}"/>"#, len - 1));
        ty = element("array", dimensions.chain(element("baseType", ty)).collect());
        let runs = variable.initial.iter().map(|(cells, value)| match cells {
            1 => format!("<value>{}</value>", simple(value)),
            _ => format!(r#"<value repetitionValue="{cells}">{}</value>"#, simple(value)),
        });
        initial = element("arrayValue", runs.collect());
    }
    let initial = if variable.initial.is_empty() { Lines::new() } else { element("initialValue", initial) };
    let address = variable.at.map(|at| format!(r#" address="{at}""#)).unwrap_or_default();
    // The editors put this in a comment when they compile.
    let about = super::st::comment_text(&variable.about);
    element(
        &format!(r#"variable name="{}"{address}"#, variable.name),
        [element("type", ty), initial, formatted("documentation", &about)].concat(),
    )
}
