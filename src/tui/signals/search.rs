//! Finds signals and rules by parts of their paths, as the user types.

use crossterm::event::{KeyCode, KeyEvent};

use super::tree::listed;
use crate::netlist::{Netlist, SignalId};
use crate::tui::keys;
use crate::tui::list::List;
use crate::value::fold_case;

const MAX_FOUND: usize = 500;

#[derive(Clone, Copy)]
pub enum Found {
    Signal(SignalId),
    Rule(usize),
}

impl Found {
    pub fn path(self, netlist: &Netlist) -> String {
        match self {
            Found::Signal(signal) => netlist.signal_path(signal),
            Found::Rule(rule) => {
                match (&netlist.rules[rule].label, netlist.scope_path(netlist.rules[rule].scope, None)) {
                    (label, Some(within)) => format!("{within}: {label}"),
                    (label, None) => label.to_string(),
                }
            }
        }
    }
}

#[derive(Default)]
pub struct SignalSearch {
    pub query: String,
    /// Those whose paths hold every word of the query.
    pub found: Vec<Found>,
    pub list: List,
    /// Everything by its folded path, the shallowest and shortest first.
    all: Vec<(String, Found)>,
}

impl SignalSearch {
    pub fn new(netlist: &Netlist) -> SignalSearch {
        let signals = netlist.signals.ids().filter(|&signal| listed(netlist, signal) == signal);
        let mut all: Vec<_> = signals.map(Found::Signal).map(|it| (fold_case(&it.path(netlist)), it)).collect();
        let rules = (0..netlist.rules.len()).filter(|&rule| netlist.is_written_rule(rule)).map(Found::Rule);
        all.extend(rules.map(|rule| (format!("always {}", fold_case(&rule.path(netlist))), rule)));
        all.sort_by_cached_key(|(path, _)| (path.matches('.').count(), path.len()));
        let mut search = SignalSearch { all, ..SignalSearch::default() };
        search.find();
        search
    }

    pub fn key(&mut self, key: KeyEvent) {
        match (key.code, keys::typed(key)) {
            (KeyCode::Backspace, _) => _ = self.query.pop(),
            (_, Some(letter)) => self.query.push(letter),
            _ if self.list.key(key) => return,
            _ => {}
        }
        self.find();
    }

    fn find(&mut self) {
        let query = fold_case(&self.query);
        let matching = self.all.iter().filter(|(path, _)| query.split_whitespace().all(|word| path.contains(word)));
        self.found = matching.map(|&(_, found)| found).take(MAX_FOUND).collect();
        self.list.cursor = 0;
        self.list.set_len(self.found.len());
    }
}
