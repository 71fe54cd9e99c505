//! All that is on the screen. [`input`] turns events into actions, [`update`] carries them out,
//! [`running`] runs scans by the clock, and [`draw`] shows the result.

mod arrive;
mod draw;
mod input;
mod link;
mod reload;
mod running;
mod status;
#[cfg(test)]
mod tests;
mod update;

use std::time::Instant;

use ratatui::layout::Rect;

use super::action::PaneId;
use super::command_line::CommandLine;
use super::diagram::DiagramPane;
use super::files::Files;
use super::overlay::Overlay;
use super::pane::{Pane, View};
use super::panel::{Excerpt, PanelPane};
use super::signals::SignalsPane;
use super::source::SourcePane;
use super::theme::Theme;
use super::waves::WavesPane;
use super::why::WhyPane;
use crate::debugger::{Debugger, Opening, Setup};
use crate::diagnostic::Result;
use crate::retain::RetainFile;
use crate::runtime::Pace;

/// Reads the diagram afresh.
pub type Load = Box<dyn FnMut() -> Result<Setup>>;

pub struct App {
    pub debugger: Debugger,
    load: Load,
    files: Files,
    opening: Opening,
    panes: Panes,
    focus: PaneId,
    /// The user has asked for the waves, so they do not make way for cells.
    pub keeps_waves: bool,
    /// The focused pane has the whole screen.
    zoomed: bool,
    /// The panel has the whole screen whenever it has the focus.
    playing: bool,
    /// Quitting goes back to the launcher.
    pub is_from_launcher: bool,
    run: RunMode,
    pace: Pace,
    command_line: CommandLine,
    overlay: Option<Overlay>,
    message: Option<Message>,
    /// The diagram's file has been saved with errors, and the old one runs on.
    is_outdated: bool,
    /// The run has paused on a failed `always` or `expect`, and nobody has asked why yet.
    has_just_failed: bool,
    theme: Theme,
    /// Where the panes were last drawn, and the names on the status line that lead to the others.
    places: Vec<(PaneId, Rect)>,
    tabs: Vec<(PaneId, Rect)>,
    /// The board that stood for the panel then, if one did.
    excerpt: Option<Excerpt>,
    /// The most that the panel has asked for, so that the layout keeps still as its widgets come and go.
    panel_size: (u16, u16),
    /// A search began in the diagram, which gets the focus back.
    searches_for_diagram: bool,
    /// The pane in which the mouse button went down.
    grabbed: Option<PaneId>,
    clock: running::Clock,
    link: link::Link,
    pub requests: Requests,
}

/// What only the terminal can do.
#[derive(Default)]
pub struct Requests {
    pub bell: bool,
    pub suspend: bool,
    pub quit: bool,
    /// The quitting is by Ctrl-C.
    pub interrupt: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum RunMode {
    Paused,
    Paced,
    /// Flat out, up to that scan.
    To(u64),
    /// The same after a restart, when breakpoints count.
    Again(u64),
}

struct Message {
    text: String,
    tone: Tone,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Tone {
    Plain,
    Success,
    Warning,
    Error,
}

struct Panes {
    diagram: DiagramPane,
    /// For an imported project. While it is shown, it stands where the diagram does.
    source: Option<SourcePane>,
    shows_source: bool,
    signals: SignalsPane,
    waves: WavesPane,
    panel: PanelPane,
    why: Option<WhyPane>,
}

impl App {
    /// Paused before scan 1, on the diagram.
    pub fn new(mut setup: Setup, retain: Option<RetainFile>, load: Load, theme: Theme) -> Result<App> {
        let mut panel = PanelPane::new(&setup.subject.document.project, &mut setup.runtime)?;
        retain.iter().for_each(|file| panel.recall(file));
        let opening = Opening::of(&setup.subject.document, &mut setup.runtime)?;
        if setup.watched.is_empty() {
            setup.watched.clone_from(&opening.waves);
        }
        let netlist = setup.runtime.netlist();
        let (mut diagram, signals) = (DiagramPane::new(netlist), SignalsPane::new(netlist));
        diagram.open(netlist, &opening.level);
        let (pace, files) =
            (Pace::new(netlist.cycle, Instant::now()), Files::new(setup.subject.document.paths.clone()));
        let mut debugger = Debugger::new(setup, retain);
        debugger.timeline.track(panel.trends());
        let source = SourcePane::new(&debugger.timeline.listing, debugger.timeline.netlist());
        let shows_source = source.as_ref().is_some_and(SourcePane::is_whole_program);
        Ok(App {
            keeps_waves: debugger.test.is_some(),
            debugger,
            load,
            files,
            opening,
            panes: Panes { diagram, source, shows_source, signals, waves: WavesPane::default(), panel, why: None },
            focus: PaneId::Diagram,
            zoomed: false,
            playing: false,
            is_from_launcher: false,
            run: RunMode::Paused,
            pace,
            command_line: CommandLine::default(),
            overlay: None,
            message: None,
            is_outdated: false,
            has_just_failed: false,
            theme,
            places: Vec::new(),
            tabs: Vec::new(),
            excerpt: None,
            panel_size: (0, 0),
            searches_for_diagram: false,
            grabbed: None,
            clock: running::Clock::new(Instant::now()),
            link: link::Link::default(),
            requests: Requests::default(),
        })
    }

    /// Goes to the panel, and runs in real time.
    pub fn play(&mut self) {
        (self.playing, self.focus) = (true, PaneId::Panel);
        self.start(RunMode::Paced);
    }

    /// Whether the panel has the whole screen, and all but a few of the keys.
    fn is_with_player(&self) -> bool {
        self.playing && self.focus == PaneId::Panel
    }

    /// Shows a line until the next key.
    pub fn say(&mut self, tone: Tone, text: impl Into<String>) {
        self.message = Some(Message { text: text.into(), tone });
    }

    /// A pane, with what it may look at.
    fn pane(&mut self, id: PaneId) -> (&mut dyn Pane, View<'_>) {
        let view = view(&self.debugger, self.theme, id == self.focus, self.run);
        let Panes { diagram, source, shows_source, signals, waves, panel, why } = &mut self.panes;
        waves.waves.clone_from(&self.debugger.waves);
        let pane: &mut dyn Pane = match (id, why) {
            (PaneId::Diagram, _) => match source.as_mut().filter(|_| *shows_source) {
                Some(source) => {
                    source.breakpoints = self.debugger.line_breakpoints();
                    source
                }
                None => diagram,
            },
            (PaneId::Signals, _) => signals,
            (PaneId::Panel, _) => panel,
            (PaneId::Why, Some(why)) => why,
            (PaneId::Waves | PaneId::Why, _) => waves,
        };
        (pane, view)
    }
}

fn view(debugger: &Debugger, theme: Theme, focused: bool, run: RunMode) -> View<'_> {
    View { runtime: debugger.runtime(), past: &debugger.timeline.past, theme, focused, running: run != RunMode::Paused }
}
