//! What a user can choose about an import.

use std::path::PathBuf;

use super::model::{Detection, Dialect, Order};

/// Each is by default what the project itself says.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ImportOptions {
    pub pou: Option<String>,
    pub order: Option<Order>,
    pub dialect: Option<Dialect>,
    /// The passes that a loop gets at least, if its bounds are not constant.
    pub loop_limit: Option<usize>,
    pub bounds: Option<OutOfBounds>,
    /// Run the whole configuration.
    pub all_programs: bool,
    /// Files of mocks.
    pub with: Vec<PathBuf>,
}

/// What an index does that is outside its array.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OutOfBounds {
    Stop,
    /// A read gives zero, and a write is dropped.
    Ignore,
}

impl OutOfBounds {
    pub const ALL: [OutOfBounds; 2] = [OutOfBounds::Stop, OutOfBounds::Ignore];

    pub fn name(self) -> &'static str {
        ["stop", "ignore"][self as usize]
    }
}

impl ImportOptions {
    /// Those that are given, as the words of a command line.
    pub fn given(&self) -> Vec<String> {
        let options = [
            ("--pou", self.pou.clone()),
            ("--order", self.order.map(|order| order.name().into())),
            ("--dialect", self.dialect.map(|dialect| dialect.name().into())),
            ("--loop-limit", self.loop_limit.map(|limit| limit.to_string())),
            ("--bounds", self.bounds.map(|bounds| bounds.name().into())),
        ];
        let mocks = self.with.iter().map(|path| ("--with", Some(path.display().to_string())));
        let pairs = options.into_iter().chain(mocks).filter_map(|(option, value)| Some([option.into(), value?]));
        pairs.flatten().chain(self.all_programs.then(|| "--all-programs".into())).collect()
    }

    /// A dialect that is given changes the order only to or from that of CODESYS.
    pub fn toolchain(&self, detected: &Detection) -> (Dialect, Order) {
        let dialect = self.dialect.unwrap_or(detected.dialect);
        let order = match (detected.dialect, dialect) {
            (_, Dialect::Codesys) => Order::Document,
            (Dialect::Codesys, _) => Order::Position,
            _ => detected.order,
        };
        (dialect, self.order.unwrap_or(order))
    }
}
