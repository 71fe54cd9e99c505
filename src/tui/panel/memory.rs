//! What a panel keeps between runs: in the retain file, and with a run that may be resumed.

use std::collections::BTreeMap;

use super::PanelPane;
use crate::panel::Kept;
use crate::retain::RetainFile;
use crate::runtime::Runtime;

impl PanelPane {
    /// Takes the settings and values that a retain file has, and those of the run that it goes on with.
    pub fn recall(&mut self, file: &RetainFile) {
        self.operator.recall(&self.panel, Kept::Always, file.settings());
        if let Some(values) = file.resumed_values() {
            self.operator.recall(&self.panel, Kept::ForResuming, values);
        }
    }

    /// Gives a retain file those that have ever been changed.
    pub fn remember(&self, file: &mut RetainFile) {
        for (name, text, is_first) in self.operator.texts_to_keep(&self.panel, Kept::Always) {
            if !is_first || file.settings().contains_key(&name) {
                file.set_setting(&name, &text);
            }
        }
    }

    /// `None` unless the panel's `resume` holds.
    pub fn values_to_resume(&self, runtime: &Runtime) -> Option<BTreeMap<String, String>> {
        let texts = self.operator.texts_to_keep(&self.panel, Kept::ForResuming).into_iter();
        let resumes = self.operator.look(&self.panel, runtime).holds(self.panel.resume, 0);
        resumes.then(|| texts.map(|(name, text, _)| (name, text)).collect())
    }
}
