//! The panel pane: draws a panel, and passes keys and clicks to its operator.

#[cfg(test)]
mod audit;
mod board;
mod canvas;
mod dots;
mod draw;
mod excerpt;
mod font;
mod headless;
mod ink;
mod keys;
mod lines;
mod memory;
mod mouse;
mod need;
mod save;
mod scene;
mod scroll;
mod span;
#[cfg(test)]
mod tests;
mod trend;

use crossterm::event::{KeyEvent, MouseEvent};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use rustc_hash::FxHashMap;

use super::action::Action;
use super::pane::{Hint, Pane, View};
use crate::diagnostic::Result;
use crate::elaborate::Project;
use crate::netlist::NodeId;
use crate::panel::{ACROSS, Area, DOWN, Effect, Event, Look, Operator, Panel, WidgetId, WidgetKind};
use crate::runtime::{Reads, Runtime};
use canvas::{Canvas, Hit};
use draw::PanelPainter;
pub use excerpt::Excerpt;
pub use headless::open_screen;
use scene::Scene;
use scroll::Scroll;
pub use span::wrap;

/// The room that a panel is taken to have until it is first drawn.
const USUAL_ROOM: [i32; 2] = [80, 22];

pub struct PanelPane {
    panel: Panel,
    operator: Operator,
    /// The window on the whole panel.
    page: Scroll,
    /// Those on its lists and boards.
    scrolls: FxHashMap<WidgetId, Scroll>,
    hits: Vec<(Area, Hit)>,
    held: Option<mouse::Held>,
    /// Whether `save` does anything.
    writes_files: bool,
    /// It cannot be worked, so it does not offer to scroll.
    pub is_picture: bool,
    /// What the last frame was drawn from. `None` if it has a trend, which moves with every scan.
    drawn: Option<(u64, Reads)>,
}

impl PanelPane {
    pub fn new(project: &Project, runtime: &mut Runtime) -> Result<PanelPane> {
        let panel = Panel::compile(project, runtime)?;
        let mut operator = Operator::new(&panel, runtime);
        operator.refresh(&panel, runtime, USUAL_ROOM);
        Ok(PanelPane {
            panel,
            operator,
            page: Scroll::default(),
            scrolls: FxHashMap::default(),
            hits: Vec::new(),
            held: None,
            writes_files: true,
            is_picture: false,
            drawn: None,
        })
    }

    /// Keeps the values and settings of the pane that this one replaces, where they still fit.
    pub fn inherit(&mut self, old: &PanelPane) {
        self.operator.inherit(&self.panel, &old.operator, &old.panel);
    }

    pub fn is_held_up(&self, runtime: &Runtime) -> bool {
        self.operator.is_held_up(runtime)
    }

    /// Whether a frame drawn now might differ from the last, if nobody has touched the panel since.
    pub fn is_stale(&self, runtime: &Runtime) -> bool {
        self.drawn.as_ref().is_none_or(|(turns, reads)| *turns != self.operator.turns() || reads.have_changed(runtime))
    }

    /// The columns and rows in which it would look its best, up to those that every panel should fit.
    pub fn size(&self, view: &View) -> (u16, u16) {
        let scene = Scene::new(view, self.operator.look_in(&self.panel, view.runtime, USUAL_ROOM), &self.operator);
        let width = scene.across(Panel::ROOT).within(USUAL_ROOM[ACROSS]);
        let fit = |size: i32| size.try_into().unwrap_or(u16::MAX);
        (fit(width), fit(scene.down(Panel::ROOT, width).within(USUAL_ROOM[DOWN])))
    }

    fn look<'a>(&'a self, view: &View<'a>) -> Look<'a> {
        self.operator.look(&self.panel, view.runtime)
    }

    fn send(&mut self, view: &View, event: Event) -> Vec<Action> {
        let effects = self.operator.send(&self.panel, view.runtime, event, view.running);
        self.carry_out(effects)
    }

    fn carry_out(&self, effects: Vec<Effect>) -> Vec<Action> {
        let is_allowed = |effect: &Effect| self.writes_files || !matches!(effect, Effect::Save { .. });
        effects.into_iter().filter(is_allowed).map(carry_out).collect()
    }

    /// Draws at the page's present offset, and gives where the focus is on the page.
    fn paint(&mut self, view: &View, room: Area, buffer: &mut Buffer) -> Option<Area> {
        let look = self.operator.look(&self.panel, view.runtime);
        look.take_reads();
        let scene = Scene::new(view, look, &self.operator);
        let size_within = |width: i32| {
            let width = scene.across(Panel::ROOT).least.max(width);
            [width, scene.down(Panel::ROOT, width).least.max(room.size[DOWN])]
        };
        // A panel that has to scroll leaves a column for the mark that says so.
        let whole = size_within(room.size[ACROSS]);
        let size = if whole[DOWN] > room.size[DOWN] { size_within(room.size[ACROSS] - 1) } else { whole };
        let window = Scroll::window_in(room, size);
        self.page.resize(window, size);
        let (origin, canvas) = (self.page.origin(), Canvas { buffer, clip: room, hits: Vec::new() });
        let mut painter = PanelPainter { scene: &scene, canvas, scrolls: &mut self.scrolls, focus_area: None };
        painter.canvas.fill(room, None, Style::new());
        painter.canvas.clip = window;
        if scene.shown.contains(&Panel::ROOT) {
            painter.widget(Panel::ROOT, Area { at: origin, size }, Style::new());
        }
        painter.canvas.clip = room;
        let focus = painter.focus_area.map(|area| area.moved(origin.map(|start| -start)));
        if !self.is_picture {
            painter.canvas.scroll_marks(window, size, self.page.offset, view.theme.faint());
        }
        painter.floating_widgets(room);
        painter.question(room);
        self.hits = painter.canvas.hits;
        let moves = scene.shown.iter().any(|&id| matches!(self.panel.widgets[id].kind, WidgetKind::Trend(_)));
        self.drawn = (!moves).then(|| (self.operator.turns(), scene.look.take_reads()));
        focus
    }
}

fn carry_out(effect: Effect) -> Action {
    match effect {
        Effect::Set { input, cell, value } => Action::Set { input, cell, value },
        Effect::Save { file, text } => match save::as_new_file(file.as_ref(), &text) {
            Ok(path) => Action::Message(format!("saved {}", path.display())),
            Err(error) => Action::Error(format!("cannot write {file}: {error}")),
        },
        Effect::Message(message) => Action::Message(message),
        Effect::Error(message) => Action::Error(message),
        Effect::Bell => Action::Bell,
    }
}

impl Pane for PanelPane {
    fn title(&self, _view: &View) -> String {
        "Panel".into()
    }

    fn draw(&mut self, view: &View, area: Rect, buffer: &mut Buffer) {
        let area = area.intersection(buffer.area);
        let room = Area { at: [area.x.into(), area.y.into()], size: [area.width.into(), area.height.into()] };
        self.operator.refresh(&self.panel, view.runtime, room.size);
        let focus = self.paint(view, room, buffer);
        if !self.is_picture && self.page.follow(focus) {
            self.paint(view, room, buffer);
        }
    }

    fn key(&mut self, view: &View, key: KeyEvent) -> Option<Vec<Action>> {
        self.take_key(view, key)
    }

    fn mouse(&mut self, view: &View, event: MouseEvent) -> Vec<Action> {
        self.take_mouse(view, event)
    }

    fn hints(&self, view: &View) -> Vec<Hint> {
        self.key_hints(view)
    }

    fn is_typing(&self) -> bool {
        self.operator.is_typing()
    }

    fn trends(&self) -> Vec<(NodeId, usize)> {
        let series = self.panel.widgets.iter().flat_map(|widget| match &widget.kind {
            WidgetKind::Trend(trend) => &trend.series[..],
            _ => &[],
        });
        series.map(|series| (series.value.node, 0)).collect()
    }

    fn before_scan(&mut self, runtime: &Runtime, is_past: bool, actions: &mut Vec<Action>) {
        let effects = self.operator.before_scan(&self.panel, runtime, is_past);
        actions.extend(self.carry_out(effects));
    }

    fn jumped(&mut self, runtime: &Runtime) {
        self.operator.jumped(&self.panel, runtime);
    }
}
