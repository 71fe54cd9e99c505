//! PLC projects: the options that `use` gives them, their mocks, and their way to YAML.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Document, text, type_name};
use crate::diagnostic::{Result, Source};
use crate::elaborate::Options;
use crate::export;
use crate::iec::model::{Dialect, Order};
use crate::iec::{ImportOptions, Imported, OutOfBounds};
use crate::readers::{self, Files, Mock};
use crate::syntax::file::USE_KEYS;
use crate::syntax::{Decoder, Text, Yaml};

/// An entry under `use`: its path, and its options. `beside` tells where another path in that file leads.
pub fn decode_use(
    decoder: &mut Decoder,
    yaml: &Yaml,
    beside: impl Fn(&str) -> PathBuf,
) -> Option<(Text, ImportOptions)> {
    const PATH: &str = "the path of a file";
    if !matches!(yaml, Yaml::Map(..)) {
        return Some((decoder.text(yaml, PATH)?.clone(), ImportOptions::default()));
    }
    let fields = decoder.fields(yaml, "an entry under `use`", USE_KEYS);
    let mocks = fields.get("with").map_or(&[][..], Decoder::one_or_many);
    let passes = |text: &str| text.parse::<usize>().ok().filter(|&passes| passes > 0);
    let options = ImportOptions {
        pou: fields.get("pou").and_then(|pou| decoder.name(pou, "a name")).map(|name| name.to_string()),
        order: fields.get("order").and_then(|it| decoder.choice(it, &Order::ALL.map(|one| (one.name(), one)))),
        dialect: fields.get("dialect").and_then(|it| decoder.choice(it, &Dialect::ALL.map(|one| (one.name(), one)))),
        bounds: fields.get("bounds").and_then(|it| decoder.choice(it, &OutOfBounds::ALL.map(|one| (one.name(), one)))),
        loop_limit: fields.get("loop_limit").and_then(|it| decoder.parsed(it, "a number of passes", passes)),
        all_programs: fields.get("all_programs").and_then(|it| decoder.boolean(it)).unwrap_or(false),
        with: mocks.iter().filter_map(|mock| Some(beside(&decoder.text(mock, PATH)?.value))).collect(),
    };
    let file = decoder.required(fields, "file", "an entry under `use`")?;
    Some((decoder.text(file, PATH)?.clone(), options))
}

/// The project at a path, unless its `xml` has been read already. Adds each file that it reads to `paths`.
pub fn import(
    path: &Path,
    xml: Option<&Arc<Source>>,
    options: &ImportOptions,
    paths: &mut Vec<PathBuf>,
) -> Result<Imported> {
    let mut files = Files::new(&text::read_source);
    let project = xml.map_or_else(|| files.project(path, options.dialect), readers::read_xml);
    paths.append(&mut files.paths);
    readers::compile(project?, options, |path, dialect, cycle| mocks_in(path, dialect, cycle, paths))
}

/// Each block of a diagram's file is exported, and so runs as the project's own blocks do.
fn mocks_in(path: &Path, dialect: Dialect, cycle: Option<i64>, paths: &mut Vec<PathBuf>) -> Result<Vec<Mock>> {
    if !readers::has_extension(path, &["yaml", "yml"]) {
        paths.push(path.into());
        return Ok(vec![Mock { source: text::read_source(path)?, block: None }]);
    }
    let mut document = Document::open_mock(path)?;
    paths.append(&mut document.paths);
    if let (Some(cycle), Some(file)) = (cycle, Arc::get_mut(&mut document.project.units[0].file)) {
        file.cycle = Some((cycle, file.diagram.name.span.clone()));
    }
    let (file, name) = (document.file(), path.display().to_string());
    let whole = (!file.diagram.outputs.is_empty()).then_some(None);
    let mock = |block: Option<_>| {
        let options = Options { block, params: Vec::new() };
        let block = options.block.as_ref().map_or_else(|| type_name(&name), |block| block.to_string());
        let text = export::StProject::new(document.netlist(&options)?.0, &name, dialect, 0).structured_text();
        Ok(Mock { source: Source::new(format!("{name} (as exported)"), text), block: Some(block) })
    };
    whole.into_iter().chain(file.macros.iter().map(|declared| Some(declared.name.clone()))).map(mock).collect()
}
