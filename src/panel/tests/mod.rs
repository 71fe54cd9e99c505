//! Panels compiled from text and worked with no terminal.

mod errors;
mod operating;
mod queueing;

use super::{Effect, Event, Gesture, Operator, Panel, WidgetId, WidgetKind};
use crate::diagnostic::Result;
use crate::elaborate::{Options, ProbeOptions};
use crate::engine::EngineKind;
use crate::load::Document;
use crate::runtime::Runtime;
use crate::syntax::panel::Key;
use crate::syntax::{Expr, Text};

struct Rig {
    runtime: Runtime,
    panel: Panel,
    operator: Operator,
    running: bool,
    /// Each input that has been set, with the scan that sees it: `3: a[0] = 1`.
    log: Vec<String>,
    /// Every other effect.
    effects: Vec<Effect>,
}

impl Rig {
    fn of(document: &Document) -> Result<Rig> {
        let mut runtime = Runtime::new(document.netlist(&Options::default())?.0, 0, EngineKind::Auto);
        let panel = Panel::compile(&document.project, &mut runtime)?;
        let operator = Operator::new(&panel, &runtime);
        Ok(Rig { runtime, panel, operator, running: true, log: Vec::new(), effects: Vec::new() })
    }

    fn new(yaml: &str) -> Rig {
        Document::from_text("test.yaml", yaml)
            .and_then(|file| Rig::of(&file))
            .unwrap_or_else(|errors| panic!("{errors}"))
    }

    fn apply(&mut self, effects: Vec<Effect>) {
        for effect in effects {
            let Effect::Set { input, cell, value } = effect else {
                self.effects.push(effect);
                continue;
            };
            let path = self.runtime.netlist().cell_path(self.runtime.netlist().inputs[input].signal, cell);
            self.log.push(format!("{}: {path} = {value}", self.runtime.scan_number() + 1));
            self.runtime.set_input(input, cell, value);
        }
    }

    fn send(&mut self, event: Event) -> &mut Rig {
        let effects = self.operator.send(&self.panel, &self.runtime, event, self.running);
        self.apply(effects);
        self
    }

    /// Keys by their names in a panel, with spaces between.
    fn keys(&mut self, names: &str) -> &mut Rig {
        for name in names.split(' ') {
            self.send(Event::Key(Key::parse(name, &Text::standalone("test", name).span).unwrap()));
        }
        self
    }

    fn gesture(&mut self, gesture: Gesture, from: usize, cell: usize) -> &mut Rig {
        self.send(Event::Cell { widget: self.with_cells(), gesture, cell, from })
    }

    fn run(&mut self, scans: u64) -> &mut Rig {
        for _ in 0..scans {
            let effects = self.operator.before_scan(&self.panel, &self.runtime, false);
            self.apply(effects);
            self.runtime.scan();
        }
        self
    }

    fn read(&mut self, expr: &str) -> String {
        let expr = Expr::parse(Text::standalone("test", expr)).unwrap();
        let probe = self.runtime.probe(&expr, &ProbeOptions::default()).unwrap();
        self.runtime.read(probe.node, 0).to_string()
    }

    /// The first list, menu or board.
    fn with_cells(&self) -> WidgetId {
        self.panel.widgets.iter().position(|widget| widget.kind.cells().is_some()).unwrap()
    }

    fn cursor(&self) -> Option<usize> {
        self.operator.cursor(&self.operator.look(&self.panel, &self.runtime), self.with_cells())
    }

    /// What the text widgets and notices say.
    fn texts(&mut self) -> Vec<String> {
        self.operator.refresh(&self.panel, &self.runtime, [80, 22]);
        let look = self.operator.look(&self.panel, &self.runtime);
        let text = |id: WidgetId| match &self.panel.widgets[id].kind {
            WidgetKind::Text { text, .. } => Some(look.text(text, 0)),
            WidgetKind::Notice { text, .. } if self.operator.shows_notice(id) => Some(look.text(text, 0)),
            _ => None,
        };
        self.operator.shown_widgets(&look).into_iter().filter_map(text).collect()
    }
}
