//! Paints one block, with the labels and values beside its pins.

use ratatui::style::{Modifier, Style};

use super::NetworkPainter;
use crate::netlist::{BlockKind, MachineId, NodeKind, Way};
use crate::tui::diagram::brief::{self, width};
use crate::tui::diagram::canvas::{Area, Canvas, Pen, Weight};
use crate::tui::diagram::face::{Exit, Face, FaceForm};
use crate::tui::diagram::layout::Position;
use crate::tui::diagram::live::Reading;
use crate::tui::diagram::sheet::{Feed, ItemKind, Operator, SheetItem, Tap};
use crate::value::Function;

/// A block of a network, with its left edge at column 0 of the canvas.
struct BlockPainter<'a> {
    painter: &'a NetworkPainter<'a>,
    number: usize,
    item: &'a SheetItem,
    face: &'a Face,
    at: &'a Position,
    edge: Pen,
}

impl NetworkPainter<'_> {
    pub(super) fn block(&self, canvas: &mut Canvas, number: usize) {
        let (item, at) = (self.network.items[number], &self.network.layout.blocks[number]);
        let (item, face) = (&self.sheet.items[item], self.page.face(item));
        let is_delay = matches!(item.kind, ItemKind::Block(id) if matches!(self.live.netlist().blocks[id].kind, BlockKind::Delay(_)));
        let style = if is_delay { self.live.theme().delayed() } else { Style::new() };
        let weight = if face.board.is_some() { Weight::Double } else { Weight::Light };
        let block = BlockPainter { painter: self, number, item, face, at, edge: Pen { weight, dashed: false, style } };
        let canvas = &mut canvas.at(at.x, 0);
        block.body(canvas);
        let chosen = block.chosen_input();
        for pin in 0..face.inputs.len() {
            if canvas.shows_row(at.inputs[pin]) {
                block.input(canvas, pin, chosen == Some(pin));
            }
        }
        for pin in 0..face.outputs.len() {
            if canvas.shows_row(at.first + pin as i32) {
                block.output(canvas, pin);
            }
        }
    }
}

impl BlockPainter<'_> {
    fn body(&self, canvas: &mut Canvas) {
        let BlockPainter { face, at, edge, painter, .. } = self;
        let theme = painter.live.theme();
        let top = at.first - i32::from(face.form == FaceForm::Box);
        let name_style = if self.is_traced() { theme.accent() } else { theme.heading() };
        let title_style = if matches!(self.item.kind, ItemKind::Name(_)) { name_style } else { edge.style };
        canvas.text(0, top - 1, &face.caption, name_style);
        match face.form {
            FaceForm::Name => {
                canvas.text(0, top, &" ".repeat(face.width as usize), Style::new());
                canvas.text(face.width - 1 - width(&face.title), top, &face.title, title_style);
            }
            FaceForm::Inline => _ = canvas.text(1, top, &face.title, title_style),
            FaceForm::Box => {
                canvas.frame(&Area { xs: 0..face.width, ys: top..at.last + 2 }, *edge);
                canvas.text((face.width - width(&face.title)) / 2, top, &face.title, title_style);
                canvas.text(face.width / 2, at.first, face.symbol, Style::new());
            }
        }
        if let ItemKind::Rule(rule) = self.item.kind {
            let (mark, style) = theme.verdict(painter.live.is_broken(rule));
            canvas.text(1, top, &format!("{mark}{}", &face.title[1..]), style);
        }
        if let Some(board) = &face.board {
            let size = board.shape.to_string();
            canvas.text((face.width - width(&size)) / 2, at.last + 1, &size, theme.faint());
            let has_pins_per_cell = self.item.inputs.iter().any(|inlet| inlet.tap.is_some_and(|tap| !tap.whole));
            let (x, y) = face.board_corner(board);
            board.paint(&mut canvas.at(x, at.first + y), painter.live, has_pins_per_cell);
        }
    }

    fn is_traced(&self) -> bool {
        self.painter.traced.is_some() && self.item.outputs.iter().any(|outlet| outlet.signal == self.painter.traced)
    }

    /// The arm of a `CASE` whose condition holds, or else its last. Each arm is a selection.
    fn chosen_arm(&self) -> Option<usize> {
        let (live, result) = (self.painter.live, self.item.outputs[0].tap);
        let (mut node, last) = (result.node, self.item.inputs.len() - 1);
        for pin in 1..last {
            let NodeKind::Select { condition, if_false, .. } = live.netlist().nodes[node].kind else { return None };
            if live.tap(Tap { node: condition, ..result })?.is_on() {
                return Some(pin);
            }
            node = if_false;
        }
        live.tap(result).map(|_| last)
    }

    fn way_taken(&self, machine: MachineId) -> Option<usize> {
        let live = self.painter.live;
        let is_taken =
            |way: &&Way| live.tap(Tap { node: way.taken, whole: false, delayed: false }).is_some_and(|it| it.is_on());
        let way = live.netlist().machines[machine].ways.iter().find(is_taken)?;
        self.item.inputs.iter().position(|inlet| inlet.signal == Some(way.condition))
    }

    /// The input that a `SEL`, `MUX` or `CASE` lets through, or the way that a machine takes.
    fn chosen_input(&self) -> Option<usize> {
        let function = match self.item.kind {
            ItemKind::Gate { operator: Operator::Function(function), .. } => function,
            ItemKind::Gate { operator: Operator::Case, .. } => return self.chosen_arm(),
            ItemKind::Block(id) => match self.painter.live.netlist().blocks[id].kind {
                BlockKind::Function(function) => function,
                BlockKind::States(machine) => return self.way_taken(machine),
                _ => return None,
            },
            _ => return None,
        };
        let inputs = &self.item.inputs;
        let value = |pin: usize| self.painter.live.tap(inputs[pin].tap?).map(|reading| reading.value);
        let holds = |pin: usize| value(pin).map(|value| value.is_true() != inputs[pin].negated);
        match function {
            Function::Sel if inputs[0].name == "if" => {
                let mut conditions = (0..inputs.len() - 1).step_by(2);
                conditions
                    .find(|&pin| holds(pin) != Some(false))
                    .map_or(Some(inputs.len() - 1), |pin| holds(pin).map(|_| pin + 1))
            }
            Function::Sel => holds(0).map(|holds| 1 + usize::from(holds)),
            Function::Mux => usize::try_from(value(0)?.as_integer()).ok()?.checked_add(1),
            _ => None,
        }
    }

    fn input(&self, canvas: &mut Canvas, pin: usize, is_chosen: bool) {
        let (live, inlet, terminal) = (self.painter.live, &self.item.inputs[pin], &self.face.inputs[pin]);
        let (theme, y) = (live.theme(), self.at.inputs[pin]);
        let tap = inlet.tap.filter(|_| inlet.feed != Feed::Unwired);
        let pen = tap.map_or(Pen::light(theme.faint()), |tap| live.pen(tap));
        if self.face.form != FaceForm::Name && (inlet.tap.is_some() || inlet.written.is_some()) {
            canvas.glyph(0, y, pen.left_pin(self.edge), self.edge.style);
        }
        let name_style = if is_chosen { theme.on().add_modifier(Modifier::BOLD) } else { theme.faint() };
        canvas.text(1, y, &terminal.name, name_style);
        if !self.painter.network.is_wired((self.number, pin)) && !terminal.label.is_empty() {
            let style = match inlet.feed {
                Feed::Unwired => theme.faint(),
                feed if feed.signal().is_some() && feed.signal() == self.painter.traced => theme.accent(),
                Feed::Gate(_) => Style::new().add_modifier(Modifier::ITALIC),
                _ => Style::new(),
            };
            canvas.text(-terminal.stub() - 1 - width(&terminal.label), y, &terminal.label, style);
            canvas.level(-terminal.stub()..0, y, pen);
            if let Some(reading) = tap.and_then(|tap| live.tap(tap)) {
                self.value(&mut canvas.at(-terminal.stub(), y), reading, terminal.slot + 2);
            }
        }
        if inlet.negated {
            canvas.glyph(-1, y, '○', Style::new());
        }
        let own = inlet.signal.map(|signal| live.netlist().signals[signal].node);
        if own.is_some_and(|node| live.view.runtime.is_forced(node, live.cursors.cell(live.netlist(), node))) {
            canvas.glyph(0, y, 'F', theme.forced());
        }
    }

    fn output(&self, canvas: &mut Canvas, pin: usize) {
        let (live, terminal) = (self.painter.live, &self.face.outputs[pin]);
        let tap = self.item.outputs[pin].tap;
        let (pen, reading) = (live.pen(tap), live.tap(tap));
        let canvas = &mut canvas.at(self.face.width, self.at.first + pin as i32);
        let exit = self.painter.network.exit(self.painter.sheet, (self.number, pin));
        if exit == Exit::Loose && self.face.board.is_some() && matches!(self.item.kind, ItemKind::Name(_)) {
            return;
        }
        if self.face.form != FaceForm::Name {
            canvas.glyph(-1, 0, pen.right_pin(self.edge), self.edge.style);
            canvas.text(-1 - width(&terminal.name), 0, &terminal.name, live.theme().faint());
        }
        let room = self.at.room[pin].unwrap_or(canvas.visible().xs.end.clamp(terminal.slot.min(3) + 2, 24));
        match (exit, reading) {
            (Exit::Loose, _) if !terminal.label.is_empty() => {
                canvas.level(0..2, 0, pen);
                reading.inspect(|&reading| self.mark(canvas, reading));
                canvas.text(3, 0, &terminal.label, Style::new().add_modifier(Modifier::ITALIC));
            }
            (Exit::Loose, Some(reading)) if self.face.form == FaceForm::Name => {
                self.end_value(canvas, 0, reading, room)
            }
            (Exit::Loose, _) => {
                canvas.level(0..1 + i32::from(reading.is_some_and(Reading::is_bool)), 0, pen);
                match reading {
                    Some(reading) if reading.is_bool() => self.value(canvas, reading, 2),
                    Some(reading) => self.end_value(canvas, 2, reading, room - 2),
                    None => {}
                }
            }
            (Exit::Wired, Some(reading)) => self.value(canvas, reading, room.min(terminal.slot + 8)),
            (Exit::WiredToNames, Some(reading)) => self.mark(canvas, reading),
            (_, None) => {}
        }
    }

    /// Writes a value on the wire that runs from the origin for `room` columns.
    fn value(&self, canvas: &mut Canvas, reading: Reading, room: i32) {
        if !reading.is_bool() {
            // Anything but a real may take the last bit of wire, rather than be shortened.
            let spare = if reading.value.ty().is_real() { 2 } else { i32::from(reading.forced) };
            let text = brief::value(reading.value, room - spare);
            // A minus sign would be lost in the wire without a space before it.
            let space = i32::from(text.starts_with('-') && room > width(&text));
            let x = (room - width(&text) - 1).min(1 + space).max(space.max((room - width(&text)).min(1)));
            canvas.text(x - space, 0, &" ".repeat(space as usize), Style::new());
            canvas.text(x, 0, &text, reading.style(self.painter.live.theme()));
        }
        self.mark(canvas, reading);
    }

    fn mark(&self, canvas: &mut Canvas, reading: Reading) {
        if let Some(mark) = reading.mark() {
            canvas.text(0, 0, mark, reading.pen(self.painter.live.theme(), false).style);
        }
    }

    /// Writes a value where its wire ends.
    fn end_value(&self, canvas: &mut Canvas, mut x: i32, reading: Reading, mut room: i32) {
        let style = reading.style(self.painter.live.theme());
        if reading.forced {
            canvas.text(x, 0, "F", style);
            (x, room) = (x + 2, room - 2);
        }
        let most = if reading.value.ty().is_real() { 8 } else { room };
        if !reading.is_bool() || room >= 5 {
            canvas.text(x, 0, &brief::value(reading.value, room.min(most)), style);
        }
    }
}
