//! Drives the pane without a terminal.

mod forms;
mod handling;
mod pictures;
mod soundness;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers, MouseEvent, MouseEventKind};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::DiagramPane;
use crate::debugger::Past;
use crate::elaborate::{self, Options};
use crate::engine::EngineKind;
use crate::load::Document;
use crate::netlist::Netlist;
use crate::runtime::Runtime;
use crate::syntax::{Expr, Setting, Text};
use crate::tui::pane::{Pane, View};
use crate::tui::selection::Selection;
use crate::tui::theme::{self, Theme};

const STARTER: &str = "
inputs:
  start: {type: BOOL, pulse: true, about: The green button.}
  stop: BOOL
  feedback: BOOL
blocks:
  latch: {type: RS, S: start, R1: stop OR tripped}
  watchdog: {type: TON, IN: latch AND NOT feedback, PT: T#2s, about: The contactor must answer in time.}
  tripped: {type: DELAY, IN: watchdog.Q}
outputs:
  motor: latch.Q1
  waited: watchdog.ET
";

/// A parcel that is told to go is held for a scan, while the place to its right takes it.
const CONVEYORS: &str = "
macros:
  PLACE:
    inputs: {push: BOOL, take: BOOL, behind: INT, above: INT, first: INT}
    blocks:
      hold: {type: DELAY, IN: push}
      memory: {type: DELAY, INIT: first, IN: IF take THEN behind ELSE 0, EN: take OR hold}
    outputs:
      load: memory
      go: {type: INT, from: IF push AND above >= 0 THEN 4 ELSE 0}
inputs:
  click: {type: INT, init: -1, pulse: true}
blocks:
  place:
    type: PLACE
    grid: [2, 3]
    push: click = index
    take: sent[row, col - 1] = 4
    behind: place[row, col - 1].load
    above: place[row - 1, col].load
    first: IF col = 0 THEN 7 + row ELSE 0
  sent: {type: DELAY, grid: [2, 3], IN: 'place[index].go'}
outputs:
  total: SUM(place.load)
";

struct Rig {
    runtime: Runtime,
    past: Past,
    pane: DiagramPane,
    size: (u16, u16),
}

fn netlist(yaml: &str) -> Netlist {
    let document = Document::from_text("test.yaml", yaml).unwrap_or_else(|errors| panic!("{errors}"));
    document.netlist(&Options::default()).unwrap_or_else(|errors| panic!("{errors}")).0
}

fn expr(text: &str) -> Expr {
    Expr::parse(Text::standalone("test", text)).unwrap()
}

impl Rig {
    /// In scan 1.
    fn new(netlist: Netlist, size: (u16, u16)) -> Rig {
        let mut rig = Rig::at_rest(netlist, size);
        rig.scan(1);
        rig
    }

    fn at_rest(netlist: Netlist, size: (u16, u16)) -> Rig {
        let pane = DiagramPane::new(&netlist);
        let mut rig =
            Rig { runtime: Runtime::new(netlist, 1, EngineKind::Reference), past: Past::default(), pane, size };
        rig.screen();
        rig
    }

    fn with_view<T>(&mut self, act: impl FnOnce(&mut DiagramPane, &View) -> T) -> T {
        let theme = Theme { colored: true };
        act(&mut self.pane, &View { runtime: &self.runtime, past: &self.past, theme, focused: true, running: false })
    }

    fn scan(&mut self, scans: usize) -> &mut Rig {
        for _ in 0..scans {
            self.past.freeze(&self.runtime);
            self.runtime.scan();
        }
        self
    }

    fn find(&self, path: &str) -> Selection {
        let target = elaborate::target(self.runtime.netlist(), &expr(path)).unwrap();
        Selection { signal: target.signal, cell: target.cells[0] }
    }

    /// Sets an input, or forces any other signal.
    fn drive(&mut self, path: &str, value: &str) -> &mut Rig {
        let (Selection { signal, cell }, netlist) = (self.find(path), self.runtime.netlist());
        let ty = netlist.nodes[netlist.signals[signal].node].ty;
        let value = elaborate::constant(netlist, &Setting::Expr(expr(value).into()), ty, 1).unwrap()[0];
        match netlist.input_of(signal) {
            Some(input) => self.runtime.set_input(input, cell, value),
            None => self.runtime.force(signal, cell, Some(value)),
        }
        self
    }

    fn reveal(&mut self, path: &str) -> &mut Rig {
        let selection = self.find(path);
        self.with_view(|pane, view| pane.reveal(view, selection));
        self.screen();
        self
    }

    fn press(&mut self, keys: &[KeyCode]) -> &mut Rig {
        for &key in keys {
            self.with_view(|pane, view| pane.key(view, KeyEvent::from(key)));
            self.screen();
        }
        self
    }

    fn mouse(&mut self, kind: MouseEventKind, (column, row): (u16, u16)) -> &mut Rig {
        self.with_view(|pane, view| pane.mouse(view, MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE }));
        self.screen();
        self
    }

    fn selected(&mut self) -> String {
        let Selection { signal, cell } = self.with_view(|pane, view| pane.selected(view)).expect("a selection");
        self.runtime.netlist().cell_path(signal, cell)
    }

    fn title(&mut self) -> String {
        self.with_view(|pane, view| pane.title(view))
    }

    fn buffer(&mut self) -> Buffer {
        let mut buffer = Buffer::empty(Rect::new(0, 0, self.size.0, self.size.1));
        self.with_view(|pane, view| pane.draw(view, buffer.area, &mut buffer));
        buffer
    }

    fn screen(&mut self) -> String {
        let buffer = self.buffer();
        let line = |y| {
            let mut line = String::new();
            while theme::width(&line) < usize::from(self.size.0) {
                line += buffer[(theme::width(&line) as u16, y)].symbol();
            }
            format!("{}\n", line.trim_end())
        };
        (0..self.size.1).map(line).collect()
    }
}
