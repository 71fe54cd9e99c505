//! PLCopen XML (TC6), as each editor saves it. The file is the first of the project's sources.

mod body;
mod configuration;
mod declaration;
mod detect;
mod drawing;
mod pou;

use std::sync::Arc;

use super::xml::{self, child, descendants, place_of, prose, tag};
use crate::diagnostic::{Code, Diagnostic, Source};
use crate::iec::model::Project;

pub fn read(source: &Arc<Source>) -> Result<Project, Diagnostic> {
    let document = xml::parse(source)?;
    let root = document.root_element();
    let mut project = Project { name: source.name.clone(), is_generated_from: true, ..Project::default() };
    project.sources.add(source);
    if tag(root) != "project" || !["fileHeader", "types"].iter().any(|part| child(root, part).is_some()) {
        let message = format!("this is not a PLCopen project: its root is `<{}>`, with no `<types>` in it", tag(root));
        let error = Diagnostic::new(Code::Xml, message).at(&project.sources.span(place_of(root)));
        return Err(error.help("export the project from its editor as PLCopen XML"));
    }
    project.detected = detect::detect(root);
    project.about = child(root, "contentHeader").and_then(|header| prose(header, "Comment"));
    project.types = descendants(root, "dataType").map(declaration::data_type).collect();
    project.pous = descendants(root, "pou").chain(descendants(root, "Interface")).map(pou::pou).collect();
    configuration::read(root, &mut project);
    Ok(project)
}
