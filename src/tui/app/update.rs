//! Carries out actions.

use std::path::PathBuf;
use std::time::Instant;

use super::{App, Run, Tone};
use crate::debugger::{Command, Event, Reply, summary};
use crate::diagnostic::Result;
use crate::runtime::Pace;
use crate::tui::action::{Action, PaneId, Verb};
use crate::tui::diagram::DiagramPane;
use crate::tui::overlay::Overlay;
use crate::tui::pane::{Pane, Selection};
use crate::tui::panel::PanelPane;
use crate::tui::signals::SignalsPane;
use crate::tui::why::WhyPane;

impl App {
    /// Inputs that are set together are logged together.
    pub(super) fn update_all(&mut self, actions: Vec<Action>) {
        let mut sets = Vec::new();
        for action in actions {
            match action {
                Action::Set { input, cell, value } => sets.push(Event::set(input, cell, value)),
                other => self.update(other),
            }
        }
        if self.debugger.drive(&sets) {
            self.say(Tone::Warning, format!("a new future starts with scan {}", self.debugger.scan() + 1));
        }
    }

    pub fn update(&mut self, action: Action) {
        match action {
            Action::Set { .. } => self.update_all(vec![action]),
            Action::Goto(scan) => self.goto(scan),
            Action::Skip(scans) => self.goto(self.debugger.scan().saturating_add_signed(scans)),
            Action::Step => self.step(),
            Action::RunOrPause if self.run == Run::Paused => self.start(Run::Paced),
            Action::RunOrPause => self.pause(),
            Action::Faster => self.change_speed(1),
            Action::Slower => self.change_speed(-1),
            Action::Reveal(selection) => self.reveal(selection, Some(self.focus)),
            Action::Command(line) => {
                if let Err(errors) = self.execute(&line) {
                    self.say(Tone::Error, summary(&errors));
                }
            }
            Action::Apply(verb) => self.apply(verb),
            Action::Prompt(text) => self.command_line.open(text),
            Action::Message(text) => self.say(Tone::Plain, text),
            Action::Error(text) => self.say(Tone::Error, text),
            Action::Focus(pane) => self.focus_on(pane),
            Action::NextPane => self.cycle_focus(1),
            Action::PreviousPane => self.cycle_focus(3),
            Action::Zoom => self.zoomed = !self.zoomed,
            Action::Explain(reason) => {
                self.panes.why.iter_mut().for_each(|pane| pane.why.open(&mut self.debugger.timeline, reason));
            }
            Action::Close if self.zoomed => self.zoomed = false,
            Action::Close => self.close_explanation(),
            Action::Search => {
                self.searches_for_diagram = std::mem::replace(&mut self.focus, PaneId::Signals) == PaneId::Diagram;
                self.panes.signals.start_search(self.debugger.timeline.netlist());
            }
            Action::Help => {
                let name = format!("In the {:?} pane", self.focus);
                let (pane, view) = self.pane(self.focus);
                self.overlay = Some(Overlay::help(&name, &pane.hints(&view), view.theme));
            }
            Action::Bell => self.requests.bell = true,
            Action::Suspend => self.requests.suspend = true,
            Action::Quit => self.requests.quit = true,
        }
    }

    fn execute(&mut self, line: &str) -> Result<()> {
        let command = Command::parse(line)?;
        let adds_wave = matches!(command, Command::Watch(_));
        if matches!(command, Command::Why(_)) {
            self.pause();
        }
        match self.debugger.execute(command)? {
            Reply::Say(text) => self.say(Tone::Plain, text),
            Reply::Warn(text) => self.say(Tone::Warning, text),
            Reply::Goto(scan) => self.goto(scan),
            Reply::Explain(why) => (self.panes.why, self.focus) = (Some(WhyPane::new(why)), PaneId::Why),
            Reply::Show(signal, cell) => self.show(Selection { signal, cell }),
            Reply::Reload => self.reload(),
            Reply::Help => self.update(Action::Help),
            Reply::Quit => self.update(Action::Quit),
        }
        if adds_wave {
            self.panes.waves.list.cursor = self.debugger.waves.len() - 1;
        }
        Ok(())
    }

    fn apply(&mut self, verb: Verb) {
        // Just after a failure, that is what the user is asking about, whatever is selected.
        if verb == Verb::Why && std::mem::take(&mut self.has_just_failed) {
            return self.update(Action::Command("why".into()));
        }
        let (pane, view) = self.pane(self.focus);
        let selection = pane.selected(&view);
        let wave = self.panes.waves.current().filter(|_| self.focus == PaneId::Waves);
        let action = match (verb.action(self.debugger.runtime(), selection), wave) {
            (Action::Prompt(_), _) if verb == Verb::Why && !self.debugger.runtime().violations().is_empty() => {
                Action::Command("why".into())
            }
            (Action::Prompt(command), Some(wave)) if selection.is_none() => Action::Prompt(command + &wave.label),
            (Action::Command(line), _)
                if line.strip_prefix("break ").is_some_and(|it| self.debugger.has_breakpoint(it)) =>
            {
                Action::Command(format!("un{line}"))
            }
            (action, _) => action,
        };
        self.update(action);
    }

    /// In the diagram and the signals, but for one pane.
    fn reveal(&mut self, selection: Selection, except: Option<PaneId>) {
        for id in [PaneId::Diagram, PaneId::Signals].into_iter().filter(|&id| Some(id) != except) {
            let (pane, view) = self.pane(id);
            pane.reveal(&view, selection);
        }
    }

    fn show(&mut self, selection: Selection) {
        self.reveal(selection, None);
        if self.focus != PaneId::Signals {
            self.focus = PaneId::Diagram;
        }
    }

    fn change_speed(&mut self, steps: isize) {
        self.pace.change(steps, Instant::now());
        self.say(Tone::Plain, format!("speed: {}", self.pace.label()));
    }

    fn focus_on(&mut self, pane: PaneId) {
        self.panes.why.take_if(|_| pane == PaneId::Waves);
        self.focus = pane;
    }

    fn cycle_focus(&mut self, steps: usize) {
        let lower = if self.panes.why.is_some() { PaneId::Why } else { PaneId::Waves };
        let order = [PaneId::Diagram, PaneId::Signals, lower, PaneId::Panel];
        self.focus = order[(order.iter().position(|&pane| pane == self.focus).unwrap_or(0) + steps) % order.len()];
    }

    fn close_explanation(&mut self) {
        self.panes.why = None;
        if self.focus == PaneId::Why {
            self.focus = PaneId::Diagram;
        }
    }

    pub(super) fn reload(&mut self) {
        self.save_retained();
        let outcome = self.replace_diagram();
        self.is_outdated = outcome.is_err();
        match outcome {
            Ok(message) => {
                self.overlay.take_if(|overlay| overlay.is_error);
                self.say(Tone::Plain, message);
            }
            Err(errors) => {
                // The error may be in a file that the old diagram does not use.
                let places = errors.0.iter().filter_map(|error| Some(PathBuf::from(&error.span.as_ref()?.source.name)));
                places.filter(|path| path.is_file()).for_each(|path| self.files.add(path));
                let title = "The file has errors, so the old diagram runs on";
                self.overlay = Some(Overlay::error(title, &errors.to_string(), self.theme));
            }
        }
    }

    fn replace_diagram(&mut self) -> Result<String> {
        let mut setup = (self.load)()?;
        let mut panel = PanelPane::new(&setup.subject.document.project, &mut setup.runtime)?;
        panel.inherit(&self.panes.panel);
        let old = self.debugger.timeline.netlist();
        let (cycle, place, tree) = (old.cycle, self.panes.diagram.bookmark(old), self.panes.signals.bookmark(old));
        let message = self.debugger.reload(setup)?;
        self.debugger.timeline.track(panel.trends());
        self.debugger.subject.document.paths.iter().for_each(|path| self.files.add(path.clone()));
        let netlist = self.debugger.timeline.netlist();
        (self.panes.panel, self.panes.diagram) = (panel, DiagramPane::new(netlist));
        self.panes.diagram.restore(netlist, &place);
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
