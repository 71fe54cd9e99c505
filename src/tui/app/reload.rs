//! Takes in a changed diagram: in place, or from scan 1.

use std::path::PathBuf;
use std::time::Instant;

use super::{App, RunMode, Tone};
use crate::debugger::Opening;
use crate::diagnostic::Result;
use crate::runtime::Pace;
use crate::tui::diagram::DiagramPane;
use crate::tui::overlay::Overlay;
use crate::tui::pane::Pane;
use crate::tui::panel::PanelPane;
use crate::tui::signals::SignalsPane;
use crate::tui::source::SourcePane;

impl App {
    /// A test has a verdict only if it runs from its start, so it always does.
    pub(super) fn reload(&mut self) {
        if self.debugger.test.is_some() {
            return self.restart();
        }
        if let Some(message) = self.try_to_replace(false) {
            self.say(Tone::Plain, message);
        }
    }

    /// Runs up to the scan shown again, unless a breakpoint or a rule stops it sooner.
    pub(super) fn restart(&mut self) {
        let shown = self.debugger.scan();
        let Some(message) = self.try_to_replace(true) else { return };
        (self.run, self.has_just_failed) = (RunMode::Paused, false);
        if self.debugger.test.is_none() {
            self.say(Tone::Plain, message);
            return self.run_up_to(RunMode::Again(shown));
        }
        self.run_test();
        if let Some((verdict, (_, losses))) = self.message.as_mut().zip(message.split_once("; ")) {
            verdict.text += &format!("; {losses}");
        }
    }

    /// Says how it went, or shows the errors.
    fn try_to_replace(&mut self, restarts: bool) -> Option<String> {
        self.save_retained();
        let outcome = self.replace_diagram(restarts);
        self.is_outdated = outcome.is_err();
        self.overlay.take_if(|overlay| overlay.is_error);
        if let Err(errors) = &outcome {
            // The error may be in a file that the old diagram does not use.
            let places = errors.0.iter().filter_map(|error| Some(PathBuf::from(&error.span.as_ref()?.source.name)));
            places.filter(|path| path.is_file()).for_each(|path| self.files.add(path));
            let title = "The file has errors, so the old diagram runs on";
            self.overlay = Some(Overlay::error(title, &errors.to_string(), self.theme));
        }
        Some(outcome.ok()? + &self.relink())
    }

    fn replace_diagram(&mut self, restarts: bool) -> Result<String> {
        let mut setup = (self.load)()?;
        let mut panel = PanelPane::new(&setup.subject.document.project, &mut setup.runtime)?;
        panel.inherit(&self.panes.panel);
        let opening = Opening::of(&setup.subject.document, &mut setup.runtime)?;
        let old = self.debugger.timeline.netlist();
        let (cycle, place, tree) = (old.cycle, self.panes.diagram.bookmark(old), self.panes.signals.bookmark(old));
        let line = self.panes.source.as_ref().map(|source| source.bookmark(old));
        let message = if restarts { self.debugger.restart(setup)? } else { self.debugger.reload(setup)? };
        self.debugger.timeline.track(panel.trends());
        self.debugger.subject.document.paths.iter().for_each(|path| self.files.add(path.clone()));
        let netlist = self.debugger.timeline.netlist();
        (self.opening, self.panes.panel, self.panes.diagram) = (opening, panel, DiagramPane::new(netlist));
        self.panes.diagram.restore(netlist, &place);
        self.panes.source = SourcePane::new(&self.debugger.timeline.listing, netlist);
        self.panes.source.iter_mut().zip(line).for_each(|(source, line)| source.restore(netlist, &line));
        self.panes.shows_source &= self.panes.source.is_some();
        self.panes.signals = SignalsPane::restored(netlist, &tree);
        if netlist.cycle != cycle {
            self.pace = Pace::new(netlist.cycle, Instant::now());
        }
        self.panel_size = (0, 0);
        self.panes.panel.jumped(self.debugger.runtime());
        self.close_explanation();
        Ok(message)
    }
}
