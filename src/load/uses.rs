//! Follows `use` from file to file, reading each once.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::bundled::Bundled;
use super::{Document, bundled, project, text, type_name};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result, Source, did_you_mean};
use crate::elaborate::{Project, Unit};
use crate::iec::ImportOptions;
use crate::iec::source_map::SourceMap;
use crate::readers;
use crate::syntax::{Decoder, Yaml, file};

/// Where a file is, and so where the paths in it start.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum FileOrigin {
    Disk(PathBuf),
    Bundled(Bundled),
}

impl FileOrigin {
    /// A file on disk hides a bundled diagram of its name; a folder does not.
    pub fn of_diagram(path: &Path) -> Result<FileOrigin> {
        let name = path.to_string_lossy();
        if !path.is_file()
            && let Some(found) = bundled::diagrams().find(|diagram| diagram.name().eq_ignore_ascii_case(&name))
        {
            return Ok(FileOrigin::Bundled(found));
        }
        if path.try_exists().unwrap_or(true) {
            return Ok(FileOrigin::Disk(path.into()));
        }
        let error = Diagnostic::new(Code::Io, format!("`{name}` is neither a file nor a bundled diagram"));
        let guess = did_you_mean(name.trim_end_matches(".yaml"), bundled::diagrams().map(Bundled::name));
        let error = error.help("`scanloop list` shows the bundled diagrams");
        Err(error.maybe_help(similar_file(path).or(guess)).into())
    }

    /// `None` for a PLC project that is known by its name, whose reader finds its own files.
    pub fn read(&self) -> Result<Option<Arc<Source>>> {
        match self {
            FileOrigin::Disk(path) if readers::is_project(path) => Ok(None),
            FileOrigin::Disk(path) => text::read_source(path).map(Some),
            FileOrigin::Bundled(file) => file.source().map(Some),
        }
    }

    fn path(&self) -> &Path {
        match self {
            FileOrigin::Disk(path) => path,
            FileOrigin::Bundled(file) => file.path,
        }
    }

    fn beside(user: Option<&FileOrigin>, written: &str) -> FileOrigin {
        // A path written on Windows works everywhere.
        let relative = PathBuf::from(written.trim().replace('\\', "/"));
        let within = |file: &Path| file.parent().unwrap_or(file).join(&relative).components().collect::<PathBuf>();
        let bundled = || bundled::diagrams().find(|diagram| diagram.name().eq_ignore_ascii_case(written.trim()));
        match user {
            Some(FileOrigin::Disk(file)) if let Some(found) = bundled().filter(|_| !within(file).is_file()) => {
                FileOrigin::Bundled(found)
            }
            Some(FileOrigin::Disk(file)) => FileOrigin::Disk(within(file)),
            Some(FileOrigin::Bundled(file)) if let Some(found) = bundled::diagram_at(&within(file.path)) => {
                FileOrigin::Bundled(found)
            }
            _ => FileOrigin::Disk(relative),
        }
    }

    /// The same for every path to one file.
    fn identity(&self) -> FileOrigin {
        match self {
            FileOrigin::Disk(path) if let Ok(real) = path.canonicalize() => FileOrigin::Disk(real),
            _ => self.clone(),
        }
    }
}

/// A help line that names a file whose name is nearly that of a missing one.
fn similar_file(path: &Path) -> Option<String> {
    let folder = path.parent()?;
    let files = Path::new(".").join(folder).read_dir().ok()?.flatten();
    let names: Vec<String> = files.map(|file| file.file_name().to_string_lossy().into_owned()).collect();
    let typed = path.file_name()?.to_string_lossy();
    did_you_mean(&typed, &names).or_else(|| did_you_mean(&format!("{typed}.yaml"), &names))
}

#[derive(Default)]
pub struct Loader {
    units: Vec<Unit>,
    /// Of each unit; none for text that is in no file.
    origins: Vec<Option<FileOrigin>>,
    /// Each file's place among the units, for each choice of options; none if it cannot be read.
    places: FxHashMap<(Option<FileOrigin>, Vec<String>), Option<usize>>,
    /// Those that PLC projects were read from.
    project_files: Vec<PathBuf>,
    is_for_mock: bool,
    source_maps: Vec<(Arc<Source>, Arc<SourceMap>)>,
    found: Diagnostics,
}

impl Loader {
    pub fn for_mock() -> Loader {
        Loader { is_for_mock: true, ..Loader::default() }
    }

    /// `source` is what [`FileOrigin::read`] gave.
    pub fn load(
        mut self,
        origin: Option<FileOrigin>,
        source: Option<Arc<Source>>,
        import: &ImportOptions,
    ) -> Result<Document> {
        self.add(origin, Ok(source), import);
        let mut next = 0;
        while let Some(unit) = self.units.get(next) {
            for entry in &Arc::clone(&unit.file).uses {
                let used = self.follow(next, entry);
                let uses = &mut self.units[next].uses;
                uses.extend(used.filter(|used| !uses.contains(used)));
            }
            next += 1;
        }
        let Loader { mut units, origins, places, source_maps, found, project_files, .. } = self;
        // Without one of its files, a diagram would draw an error for each name that comes from there.
        if places.values().any(Option::is_none) {
            return Err(found);
        }
        units.extend_from_slice(bundled::library()?);
        let bundled = if let Some(FileOrigin::Bundled(file)) = origins[0] { Some(file) } else { None };
        let paths = origins
            .into_iter()
            .flatten()
            .filter_map(|origin| if let FileOrigin::Disk(path) = origin { Some(path) } else { None });
        Ok(Document {
            project: Project { units },
            paths: paths.chain(project_files).collect(),
            bundled,
            import: import.clone(),
            source_maps,
            found,
        })
    }

    fn add(
        &mut self,
        origin: Option<FileOrigin>,
        source: Result<Option<Arc<Source>>>,
        import: &ImportOptions,
    ) -> Option<usize> {
        let path = origin.as_ref().map_or(Path::new(""), FileOrigin::path);
        let source = source.and_then(|source| self.as_yaml(path, source, import));
        let source = source.map_err(|errors| self.found.append(errors)).ok();
        let file = source.and_then(|source| file::parse(&source, &mut self.found));
        let place = file.is_some().then_some(self.units.len());
        self.places.insert((origin.as_ref().map(FileOrigin::identity), import.given()), place);
        let file = Arc::new(file?);
        let folder = path.canonicalize().ok().filter(|real| real.is_dir());
        let type_name = type_name(&folder.map_or_else(|| file.source.name.clone(), |real| real.display().to_string()));
        self.units.push(Unit { type_name, file, uses: Vec::new(), in_library: false });
        self.origins.push(origin);
        place
    }

    /// A PLC project is loaded as the very text that `scanloop import` gives, so the two cannot run differently.
    fn as_yaml(&mut self, path: &Path, source: Option<Arc<Source>>, import: &ImportOptions) -> Result<Arc<Source>> {
        let name = source.as_ref().map_or_else(|| path.display().to_string(), |source| source.name.clone());
        match (&source, import.given().first()) {
            (Some(yaml), None) if !readers::is_xml(yaml) => return Ok(Arc::clone(yaml)),
            (Some(yaml), Some(option)) if !readers::is_xml(yaml) => {
                let message = format!("`{option}` is for PLCopen XML and other PLC projects, which {name} is not");
                return Err(Diagnostic::new(Code::Usage, message).help("`--block` picks a macro of a diagram").into());
            }
            _ if self.is_for_mock => {
                return Err(Diagnostic::new(Code::Usage, format!("a mock cannot use the PLC project {name}")).into());
            }
            _ => {}
        }
        let imported = project::import(path, source.as_ref(), import, &mut self.project_files)?;
        self.found.append(imported.warnings);
        let yaml = Source::new(format!("{name} (as imported)"), imported.yaml);
        self.source_maps.push((Arc::clone(&yaml), imported.map.into()));
        Ok(yaml)
    }

    fn follow(&mut self, user: usize, entry: &Yaml) -> Option<usize> {
        let beside = |written: &str| FileOrigin::beside(self.origins[user].as_ref(), written);
        let mut decoder = Decoder { found: &mut self.found };
        let (path, import) = project::decode_use(&mut decoder, entry, |mock| beside(mock).path().into())?;
        let origin = beside(&path.value);
        if let Some(&place) = self.places.get(&(Some(origin.identity()), import.given())) {
            return place;
        }
        let source = origin.read().map_err(|errors| {
            let guess = Some(origin.path()).filter(|file| !file.exists()).and_then(similar_file);
            Diagnostics(errors.0.into_iter().map(|error| error.at(&path.span).maybe_help(guess.clone())).collect())
        });
        self.add(Some(origin), source, &import)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Writes the files, and opens the first.
    fn open(files: &[(&str, &str)]) -> Result<Document> {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = folder.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        Document::open(&folder.path().join(files[0].0))
    }

    #[test]
    fn each_file_is_read_once_through_diamonds_and_cycles() {
        let document = open(&[
            ("rig.yaml", r"use: [my parts\tank-control.yaml, ./common.yaml, common.yaml]"),
            ("my parts/tank-control.yaml", "use: [../common.yaml, ../rig.yaml]"),
            ("common.yaml", "use: common.yaml"),
        ])
        .unwrap();
        let own = document.project.units.iter().filter(|unit| !unit.in_library);
        let units: Vec<_> = own.map(|unit| (&*unit.type_name, &unit.uses[..])).collect();
        assert_eq!(units, [("RIG", &[1, 2][..]), ("TANK_CONTROL", &[2, 0]), ("COMMON", &[2])]);
        assert_eq!(document.paths.len(), 3);
    }

    #[test]
    fn a_bundled_diagram_is_used_by_its_name() {
        let name = bundled::diagrams().next().unwrap().name();
        let document = open(&[("rig.yaml", &format!("use: [{name}]"))]).unwrap();
        assert_eq!(document.project.units[1].type_name, type_name(name));
    }

    #[test]
    fn a_missing_file_is_an_error_where_it_is_used() {
        let errors = open(&[("rig.yaml", "use: [pumps.yml]"), ("pumps.yaml", "")]).err().unwrap().to_string();
        assert!(errors.contains("rig.yaml:1:7") && errors.contains("did you mean pumps.yaml?"), "{errors}");
    }

    #[test]
    fn a_misspelt_bundled_name_gets_a_suggestion() {
        let name = bundled::diagrams().next().unwrap().name();
        let errors = Document::open(format!("{name}x").as_ref()).err().unwrap().to_string();
        assert!(errors.contains(&format!("did you mean {name}?")), "{errors}");
    }
}
