//! Finds signals by parts of their paths, as the user types.

use crossterm::event::{KeyCode, KeyEvent};

use super::tree::listed;
use crate::netlist::{Netlist, SignalId};
use crate::tui::keys;
use crate::tui::list::List;
use crate::value::fold_case;

const MOST_FOUND: usize = 500;

#[derive(Default)]
pub struct Search {
    pub query: String,
    /// Those whose paths hold every word of the query.
    pub found: Vec<SignalId>,
    pub list: List,
    /// Every signal by its folded path, the shallowest and shortest first.
    all: Vec<(String, SignalId)>,
}

impl Search {
    pub fn new(netlist: &Netlist) -> Search {
        let signals = netlist.signals.ids().filter(|&signal| listed(netlist, signal) == signal);
        let mut all: Vec<_> = signals.map(|signal| (fold_case(&netlist.signal_path(signal)), signal)).collect();
        all.sort_by_cached_key(|(path, _)| (path.matches('.').count(), path.len()));
        let mut search = Search { all, ..Search::default() };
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
        self.found = matching.map(|&(_, signal)| signal).take(MOST_FOUND).collect();
        self.list.cursor = 0;
        self.list.set_len(self.found.len());
    }
}
