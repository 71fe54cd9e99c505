//! The arguments that say which diagram to run and how, and their way to a runtime.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::import::XmlArgs;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result, did_you_mean};
use crate::elaborate::{self, Options};
use crate::engine::EngineKind;
use crate::input_table::parse_bool;
use crate::load::{Document, bundled};
use crate::netlist::{InputId, Netlist};
use crate::runtime::Runtime;
use crate::syntax::{Decoder, Expr, Macro, Name, Setting, Text};
use crate::value::{SplitPath, Type, Value, fold_case};

// What makes a netlist of a file. These structs have no doc comments, which clap would show as help.
#[derive(clap::Args, Clone, Default)]
pub struct BuildArgs {
    /// Give a param, or an input from scan 1, this value (repeatable)
    #[arg(long, value_name = "NAME=VALUE")]
    pub set: Vec<String>,
    /// Take this macro of the file as the diagram
    #[arg(long, value_name = "NAME")]
    pub block: Option<String>,
    #[command(flatten)]
    pub xml: XmlArgs,
}

#[derive(clap::Args, Clone, Copy, Default)]
pub struct EngineArgs {
    /// Force an engine; all give the same results
    #[arg(long = "engine", value_name = "ENGINE", default_value = "auto", value_parser = engine_parser())]
    pub kind: EngineKind,
}

#[derive(clap::Args, Clone, Default)]
pub struct DiagramArgs {
    /// A YAML or PLCopen XML file, or the name of a bundled diagram
    pub diagram: PathBuf,
    #[command(flatten)]
    pub build: BuildArgs,
    /// The value of SEED [default: 0, but a fresh one for `play`]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    #[command(flatten)]
    pub engine: EngineArgs,
}

/// A diagram before its first scan, with the inputs of `--set` waiting for it.
pub struct Loaded {
    pub document: Document,
    /// The block and the params that it was built with.
    pub options: Options,
    pub runtime: Runtime,
    /// What `--set` gave to cells of inputs.
    pub inputs: Vec<(InputId, usize, Value)>,
    pub warnings: Diagnostics,
}

fn engine_parser() -> impl TypedValueParser<Value = EngineKind> {
    PossibleValuesParser::new(EngineKind::ALL.iter().map(|(name, _)| name)).try_map(|name| {
        EngineKind::ALL.iter().find(|known| known.0 == name).map(|known| known.1).ok_or("no such engine")
    })
}

impl DiagramArgs {
    /// Reads the files afresh each time.
    pub fn load(&self) -> Result<Loaded> {
        self.build.load(&self.diagram, self.seed.unwrap_or(0), self.engine.kind)
    }
}

impl BuildArgs {
    pub fn open(&self, diagram: &Path) -> Result<Document> {
        Document::open_with(diagram, &self.xml.options())
    }

    pub fn load(&self, diagram: &Path, seed: u64, engine: EngineKind) -> Result<Loaded> {
        let (document, block) = self.find(diagram)?;
        self.build(document, block, seed, engine)
    }

    /// A diagram and the macro of it to run. Failing that, a block or a file of the library.
    pub fn find(&self, diagram: &Path) -> Result<(Document, Option<Name>)> {
        let block = self.block.as_deref().map(|name| Name::from(Text::standalone("--block", name)));
        let errors = match self.open(diagram) {
            Ok(document) => return Ok((document, block)),
            Err(errors) if diagram.is_file() => return Err(errors),
            Err(errors) => errors,
        };
        let (library, key) = (bundled::library()?, fold_case(&diagram.to_string_lossy()));
        let named = library.iter().flat_map(|unit| &unit.file.macros).find(|found| *found.name.key == key);
        match (named, library.iter().find(|unit| fold_case(&unit.type_name) == key)) {
            (Some(named), _) => Ok((Document::from_text(&named.name.text, "{}")?, block.or(Some(named.name.clone())))),
            (_, Some(unit)) => Ok((Document::from_text(&unit.file.source.name, &unit.file.source.text)?, block)),
            _ => Err(errors),
        }
    }

    pub fn build(&self, document: Document, block: Option<Name>, seed: u64, engine: EngineKind) -> Result<Loaded> {
        let declared = chosen_macro(&document, block.as_ref());
        let is_param = |name: &Text| {
            let key = fold_case(&name.value);
            declared.is_some_and(|declared| declared.params.iter().any(|param| *param.name.key == key))
        };
        let mut options = Options { block, params: Vec::new() };
        let mut for_inputs = Vec::new();
        for assignment in &self.set {
            let (name, value) = split_assignment(assignment)?;
            if is_param(&name) {
                let name = Name::from(name);
                options.params.retain(|(earlier, _)| earlier.key != name.key);
                options.params.push((name, setting(value)?));
            } else {
                for_inputs.push((name, value));
            }
        }
        let (netlist, warnings) = document.netlist(&options)?;
        let mut inputs = Vec::new();
        for (name, value) in for_inputs {
            inputs.extend(input_cells(&netlist, name, value)?);
        }
        let mut runtime = Runtime::new(netlist, seed, engine);
        for &(input, cell, value) in &inputs {
            runtime.set_input(input, cell, value);
        }
        Ok(Loaded { document, options, runtime, inputs, warnings })
    }
}

/// The diagram, or the macro of that name as the diagram's file sees it.
pub fn chosen_macro<'a>(document: &'a Document, block: Option<&Name>) -> Option<&'a Macro> {
    let Some(block) = block else { return Some(&document.file().diagram) };
    let units = &document.project.units;
    let used = || units[0].uses.iter().map(|&unit| &units[unit]);
    let library = units.iter().filter(|unit| unit.in_library);
    let mut macros = units[..1].iter().chain(used()).chain(library).flat_map(|unit| &unit.file.macros);
    let whole_file = || used().find(|unit| fold_case(&unit.type_name) == *block.key).map(|unit| &unit.file.diagram);
    macros.find(|declared| declared.name.key == block.key).or_else(whole_file).map(|declared| &**declared)
}

fn split_assignment(assignment: &str) -> Result<(Text, Text)> {
    let whole = Text::standalone("--set", assignment);
    let sides = assignment.split_once('=').filter(|(name, value)| !name.trim().is_empty() && !value.trim().is_empty());
    let Some((name, value)) = sides else {
        return Err(Diagnostic::new(Code::Usage, "`--set` takes NAME=VALUE").at(&whole.span).into());
    };
    let name_range = name.len() - name.trim_start().len()..name.trim_end().len();
    Ok((whole.slice(name_range), whole.slice(assignment.len() - value.trim_start().len()..assignment.len())))
}

fn setting(value: Text) -> Result<Setting> {
    let mut found = Diagnostics::default();
    let setting = Decoder { found: &mut found }.typed_setting(value);
    if found.has_errors() { Err(found) } else { Ok(setting) }
}

fn input_cells(netlist: &Netlist, name: Text, value: Text) -> Result<Vec<(InputId, usize, Value)>> {
    let key = SplitPath::key(&name.value);
    let declared = &netlist.root().definition.decl;
    let Some(place) = declared.inputs.iter().position(|input| *input.name.key == key) else {
        return Err(not_settable(declared, &name).into());
    };
    let input = netlist.inputs.ids().nth(place).expect("each declared input is in the netlist");
    let target = elaborate::target(netlist, &Expr::parse(name)?)?;
    let ty = netlist.nodes[netlist.signals[target.signal].node].ty;
    let values = match parse_bool(value.value.trim()) {
        Some(truth) if ty == Type::Bool => vec![Value::boolean(truth); target.cells.len()],
        _ => elaborate::constant(netlist, &setting(value)?, ty, target.cells.len())?,
    };
    Ok(target.cells.into_iter().zip(values.into_iter().cycle()).map(|(cell, value)| (input, cell, value)).collect())
}

fn not_settable(declared: &Macro, name: &Text) -> Diagnostic {
    let params = declared.params.iter().map(|param| &*param.name.text);
    let names: Vec<&str> = params.chain(declared.inputs.iter().map(|input| &*input.name.text)).collect();
    let listing = || (1..=20).contains(&names.len()).then(|| format!("it has {}", names.join(", ")));
    Diagnostic::new(Code::UnknownName, format!("the diagram has no param or input `{}`", name.value))
        .at(&name.span)
        .maybe_help(did_you_mean(&name.value, &names).or_else(listing))
}
