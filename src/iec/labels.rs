//! Gathers a project's string literals, which are all the values that a string can have.

use std::collections::BTreeSet;

use super::model::{Body, Dialect, ElementKind, Passage, Pou, Project, TypeSpec, Variable};
use super::st;

/// In order, so the empty string, with which a string starts, is the first.
pub fn literals(project: &Project, dialect: Dialect) -> Vec<String> {
    let mut texts = Vec::new();
    for declared in &project.types {
        texts.extend(&declared.init);
        in_type(&declared.ty, &mut texts);
    }
    project.pous.iter().for_each(|pou| in_pou(pou, &mut texts));
    project.globals.iter().for_each(|list| in_variables(&list.variables, &mut texts));
    in_variables(&project.settings, &mut texts);
    let quoting = texts.into_iter().filter(|passage| passage.text.contains(['\'', '"']));
    let found = quoting.flat_map(|passage| st::tokens::texts(&passage.text, dialect));
    found.chain([String::new()]).collect::<BTreeSet<_>>().into_iter().collect()
}

fn in_pou<'p>(pou: &'p Pou, texts: &mut Vec<&'p Passage>) {
    in_variables(&pou.variables, texts);
    pou.parts.iter().for_each(|part| in_pou(part, texts));
    for body in &pou.bodies {
        if let Body::Text(text) = body {
            texts.push(text);
        } else if let Body::Chart(chart) = body {
            texts.push(&chart.statements);
        } else if let Body::Drawing(drawing) = body {
            let code = drawing.iter().filter(|element| element.kind != ElementKind::Comment);
            texts.extend(
                code.flat_map(|element| element.inputs.iter().flat_map(|pin| &pin.expression).chain(&element.text)),
            );
        }
    }
}

fn in_variables<'p>(variables: &'p [Variable], texts: &mut Vec<&'p Passage>) {
    for variable in variables {
        texts.extend(&variable.init);
        in_type(&variable.ty, texts);
    }
}

fn in_type<'p>(ty: &'p TypeSpec, texts: &mut Vec<&'p Passage>) {
    match ty {
        TypeSpec::Array(_, cell) => in_type(cell, texts),
        TypeSpec::Structure { members, .. } => in_variables(members, texts),
        _ => {}
    }
}
