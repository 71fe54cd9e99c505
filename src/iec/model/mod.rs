//! A PLC project as its files declare it, whatever their form. Readers fill this in, and judge nothing:
//! names, types and text are resolved by the compiler, and only where the chosen POU uses them.

mod chart;
mod configuration;
mod dialect;
mod drawing;
mod pou;
mod source;
mod variable;

pub use chart::{Association, ChartStep, Transition};
pub use configuration::{GlobalList, Owner, ProgramInstance, Task};
pub use dialect::{Detection, Dialect, Order};
pub use drawing::{Drawing, Edge, Element, ElementKind, Pin, Storage, Wire};
pub use pou::{Body, Chart, Pou, PouKind};
pub use source::{Fault, Passage, SourcePlace, Sources};
pub use variable::{Bounds, DataType, Role, TypeSpec, Variable};

#[derive(Default)]
pub struct Project {
    /// What messages call it: its file or folder.
    pub name: String,
    pub sources: Sources,
    pub detected: Detection,
    /// Whether an editor generates Structured Text from this for its compiler, which loses some of it.
    pub is_generated_from: bool,
    pub about: Option<String>,
    pub types: Vec<DataType>,
    /// Of two with one name, the first counts. So it is with types and globals.
    pub pous: Vec<Pou>,
    pub globals: Vec<GlobalList>,
    pub tasks: Vec<Task>,
    /// As the configuration lists them.
    pub instances: Vec<ProgramInstance>,
    /// `VAR_CONFIG`. Each name is a path: perhaps a resource, then a program's instance, then its variable.
    pub settings: Vec<Variable>,
    /// What could not be read outside any POU, and is left out.
    pub faults: Vec<Fault>,
}

impl Project {
    /// Adds what a configuration declares.
    pub fn append(&mut self, mut part: Project) {
        part.instances
            .iter_mut()
            .filter_map(|instance| instance.task.as_mut())
            .for_each(|task| *task += self.tasks.len());
        self.globals.append(&mut part.globals);
        self.tasks.append(&mut part.tasks);
        self.instances.append(&mut part.instances);
        self.settings.append(&mut part.settings);
    }
}
