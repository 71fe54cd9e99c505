//! Every macro and diagram of a project, and which of them each file can name.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Project, Unit, names};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Span, did_you_mean};
use crate::netlist::{Definition, Vocabulary};
use crate::syntax::{Macro, Name};
use crate::value::literal::parse_text;
use crate::value::{EnumType, fold_case};

/// Stands for a macro that two used files define.
pub const AMBIGUOUS: usize = usize::MAX;

pub struct Catalogue {
    /// By the numbers in a [`Vocabulary`]. The first is the diagram of the project's own file.
    pub entries: Vec<CatalogueEntry>,
}

pub struct CatalogueEntry {
    pub definition: Arc<Definition>,
    /// Set if it is a file's own diagram.
    pub diagram: Option<FileDiagram>,
}

pub struct FileDiagram {
    pub type_name: String,
    pub cycle: Option<(i64, Span)>,
}

impl Catalogue {
    pub fn new(project: &Project, found: &mut Diagnostics) -> Catalogue {
        let mut count = 0;
        let offered = project.units.iter().map(|unit| {
            let first = count;
            count += 1 + unit.file.macros.len();
            offered_by(unit, first, found)
        });
        let offered: Vec<(usize, Vocabulary)> = offered.collect();
        let mut library = Vocabulary::default();
        for (_, (_, own)) in project.units.iter().zip(&offered).filter(|(unit, _)| unit.in_library) {
            extend(&mut library, own);
        }
        let library = Arc::new(library);
        let declared_in = Arc::new(declaring_files(project));

        let mut entries = Vec::with_capacity(count);
        for (unit, (_, own)) in project.units.iter().zip(&offered) {
            let vocabulary = match unit.in_library {
                true => Arc::clone(&library),
                false => {
                    let mut seen = Vocabulary { declared_in: Arc::clone(&declared_in), ..Vocabulary::default() };
                    for layer in [&library, &used_by(unit, own, project, &offered, found), own] {
                        extend(&mut seen, layer);
                    }
                    Arc::new(seen)
                }
            };
            let mut define = |decl: &Arc<Macro>, diagram: Option<FileDiagram>| {
                if diagram.is_none() {
                    found.0.extend(names::pins_named_like_keys(decl));
                }
                let (names, outputs) = names::index(decl, found);
                let (decl, vocabulary) = (Arc::clone(decl), Arc::clone(&vocabulary));
                let max_dots = names.keys().map(|key| key.matches('.').count()).max().unwrap_or(0);
                let definition = Definition { decl, names, outputs, max_dots, vocabulary, in_library: unit.in_library };
                entries.push(CatalogueEntry { definition: Arc::new(definition), diagram });
            };
            define(
                &unit.file.diagram,
                Some(FileDiagram { type_name: unit.type_name.clone(), cycle: unit.file.cycle.clone() }),
            );
            unit.file.macros.iter().for_each(|decl| define(decl, None));
        }
        Catalogue { entries }
    }

    /// What to run: the named macro, or else the diagram.
    pub fn top(&self, block: Option<&Name>) -> Result<usize, Diagnostic> {
        let Some(name) = block else { return Ok(0) };
        let vocabulary = &self.entries[0].definition.vocabulary;
        self.find(vocabulary, name)?.ok_or_else(|| {
            let error = Diagnostic::new(Code::UnknownType, format!("there is no macro called `{name}`"));
            error.at(&name.span).maybe_help(did_you_mean(&name.text, self.type_names(vocabulary)))
        })
    }

    pub fn find(&self, vocabulary: &Vocabulary, name: &Name) -> Result<Option<usize>, Diagnostic> {
        match vocabulary.macros.get(&name.key) {
            Some(&AMBIGUOUS) => Err(defined_twice(&name.text, &name.span)),
            found => Ok(found.copied()),
        }
    }

    /// The block types in a vocabulary, as declared.
    pub fn type_names(&self, vocabulary: &Vocabulary) -> Vec<&str> {
        let entries = vocabulary.macros.values().filter_map(|&number| self.entries.get(number));
        let names = entries
            .map(|entry| entry.diagram.as_ref().map_or(&*entry.definition.decl.name.text, |file| &file.type_name));
        let mut names: Vec<&str> = names.collect();
        names.sort_unstable();
        names
    }

    /// The macros that are not the library's.
    pub fn own_macros(&self) -> impl Iterator<Item = usize> + '_ {
        let own = |entry: &CatalogueEntry| entry.diagram.is_none() && !entry.definition.in_library;
        (0..self.entries.len()).filter(move |&number| own(&self.entries[number]))
    }
}

fn declaring_files(project: &Project) -> FxHashMap<Arc<str>, String> {
    let mut files = FxHashMap::default();
    for Unit { file, .. } in project.units[1..].iter().filter(|unit| !unit.in_library) {
        let names = file.enums.iter().map(|decl| &decl.name).chain(file.macros.iter().map(|decl| &decl.name));
        files.extend(names.map(|name| (Arc::clone(&name.key), file.source.name.clone())));
    }
    files
}

fn extend(vocabulary: &mut Vocabulary, layer: &Vocabulary) {
    vocabulary.enums.extend(layer.enums.iter().map(|(key, &declared)| (Arc::clone(key), declared)));
    vocabulary.macros.extend(layer.macros.iter().map(|(key, &number)| (Arc::clone(key), number)));
}

/// The number of a file's diagram, and the macros and enums that the file declares.
fn offered_by(unit: &Unit, first: usize, found: &mut Diagnostics) -> (usize, Vocabulary) {
    let macros = unit.file.macros.iter().zip(first + 1..).map(|(decl, number)| (Arc::clone(&decl.name.key), number));
    let enums = unit.file.enums.iter().filter(|decl| names::check_enum(decl, found)).map(|decl| {
        let (name, values) = (decl.name.to_string(), decl.values.iter());
        let declared = match names::lists_texts(decl) {
            true => EnumType::of_texts(name, values.map(|value| parse_text(&value.text)).collect()),
            false => EnumType::new(name, values.map(Name::to_string).collect()),
        };
        (Arc::clone(&decl.name.key), declared)
    });
    (first, Vocabulary { enums: enums.collect(), macros: macros.collect(), ..Vocabulary::default() })
}

/// What the files under a unit's `use` bring into scope.
fn used_by(
    unit: &Unit,
    own: &Vocabulary,
    project: &Project,
    offered: &[(usize, Vocabulary)],
    found: &mut Diagnostics,
) -> Vocabulary {
    let mut used = Vocabulary::default();
    let mut visited = FxHashSet::default();
    for &file in unit.uses.iter().filter(|&&file| visited.insert(file)) {
        let (diagram, declared) = &offered[file];
        let mut macros = FxHashMap::from_iter([(Arc::from(fold_case(&project.units[file].type_name)), *diagram)]);
        macros.extend(declared.macros.clone());
        for (key, number) in macros {
            used.macros.entry(key).and_modify(|earlier| *earlier = AMBIGUOUS).or_insert(number);
        }
        for decl in &project.units[file].file.enums {
            let Some(&declared) = declared.enums.get(&decl.name.key) else { continue };
            let earlier = used.enums.insert(Arc::clone(&decl.name.key), declared);
            if earlier.is_some_and(|earlier| earlier != declared) && !own.enums.contains_key(&decl.name.key) {
                found.push(defined_twice(declared.name(), &decl.name.span));
            }
        }
    }
    used
}

fn defined_twice(name: &str, span: &Span) -> Diagnostic {
    let message = format!("two of the files under `use` define `{name}`");
    Diagnostic::new(Code::DuplicateName, message).at(span).help("rename one of them")
}
