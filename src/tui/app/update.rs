//! Carries out actions.

use std::time::Instant;

use super::{App, RunMode, Tone, view};
use crate::debugger::{Command, Inquiry, Reply, summary};
use crate::diagnostic::Result;
use crate::runtime::Event;
use crate::tui::action::{Action, PaneId, Verb};
use crate::tui::overlay::Overlay;
use crate::tui::selection::Selection;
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
            Action::RunOrPause if self.run == RunMode::Paused => self.start(RunMode::Paced),
            Action::RunOrPause => self.pause(),
            Action::Faster => self.change_speed(1),
            Action::Slower => self.change_speed(-1),
            Action::Reveal(selection) => self.reveal(selection, Some(self.focus)),
            Action::RevealRule(rule) => {
                self.panes.diagram.reveal_rule(&view(&self.debugger, self.theme, true, self.run), rule);
                self.focus = PaneId::Diagram;
            }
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
            Action::NextPane if self.is_with_player() => self.leave_game(),
            Action::LastMove => self.show_last_move(),
            Action::NextPane => self.cycle_focus(1),
            Action::PreviousPane => self.cycle_focus(3),
            Action::SwitchView if self.panes.source.is_none() => {
                self.say(Tone::Plain, "only a PLC project has a source view")
            }
            Action::SwitchView => (self.panes.shows_source, self.focus) = (!self.panes.shows_source, PaneId::Diagram),
            Action::Zoom => self.zoomed = !self.zoomed,
            Action::Explain(reason) => {
                self.panes.why.iter_mut().for_each(|pane| pane.open(&self.debugger.timeline, reason));
            }
            Action::Close if self.zoomed => self.zoomed = false,
            Action::Close => self.close_explanation(),
            Action::Search => {
                self.searches_for_diagram = std::mem::replace(&mut self.focus, PaneId::Signals) == PaneId::Diagram;
                self.panes.signals.start_search(self.debugger.timeline.netlist());
            }
            Action::Help if self.is_with_player() => {
                let (help, keys) = self.panes.panel.help(&view(&self.debugger, self.theme, true, self.run));
                let diagram = &self.debugger.subject.document.file().diagram;
                let rules = help.as_deref().or(diagram.about.as_deref()).unwrap_or_default();
                self.overlay = Some(Overlay::help_for_player(&diagram.name.text, rules, &keys, self.theme));
            }
            Action::Help => {
                let name = match self.focus {
                    PaneId::Diagram if self.panes.shows_source => "In the Source pane".into(),
                    focus => format!("In the {focus:?} pane"),
                };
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
            Reply::Explain(inquiry) => self.explain(inquiry),
            Reply::Show(signal, cell) => self.show(Selection { signal, cell }),
            Reply::Reload => self.reload(),
            Reply::Restart => self.restart(),
            Reply::Help => self.update(Action::Help),
            Reply::Quit => self.update(Action::Quit),
        }
        if adds_wave {
            self.keeps_waves = true;
            self.panes.waves.list.cursor = self.debugger.waves.len() - 1;
        }
        Ok(())
    }

    fn apply(&mut self, verb: Verb) {
        // Just after a failure, that is what the user is asking about, whatever is selected.
        if verb == Verb::Why && std::mem::take(&mut self.has_just_failed) {
            return self.update(Action::Command("why".into()));
        }
        let rule = self.panes.diagram.selected_rule(&view(&self.debugger, self.theme, true, self.run));
        if let Some((rule, cell)) =
            rule.filter(|_| verb == Verb::Why && self.focus == PaneId::Diagram && !self.panes.shows_source)
        {
            self.pause();
            return self.explain(Inquiry::of_rule(&self.debugger.timeline, rule, cell));
        }
        let (pane, view) = self.pane(self.focus);
        let selection = pane.selected(&view);
        let wave = self.panes.waves.current().filter(|_| self.focus == PaneId::Waves);
        let action = match (verb.action(self.debugger.runtime(), selection), wave) {
            (Action::Prompt(_), _) if verb == Verb::Why && self.debugger.has_failure() => Action::Command("why".into()),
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

    fn explain(&mut self, inquiry: Inquiry) {
        (self.panes.why, self.focus) = (Some(WhyPane::new(inquiry)), PaneId::Why);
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
        if self.playing && pane == PaneId::Panel && self.focus != pane {
            return self.return_to_game();
        }
        self.panes.why.take_if(|_| pane == PaneId::Waves);
        self.focus = pane;
    }

    fn cycle_focus(&mut self, steps: usize) {
        let lower = if self.panes.why.is_some() { PaneId::Why } else { PaneId::Waves };
        let order = [PaneId::Diagram, PaneId::Signals, lower, PaneId::Panel];
        self.focus_on(order[(order.iter().position(|&pane| pane == self.focus).unwrap_or(0) + steps) % order.len()]);
    }

    pub(super) fn close_explanation(&mut self) {
        self.panes.why = None;
        if self.focus == PaneId::Why {
            self.focus = PaneId::Diagram;
        }
    }
}
