//! Takes events in order, each when its turn comes, and turns them into new values for inputs.

use super::writes::{Writes, cells_of, writes_of};
use super::{Effect, Event, Operator, Question};
use crate::netlist::InputId;
use crate::panel::action::{Actions, Target, WrittenPlace};
use crate::panel::{Control, DRAG_START, Gesture, Look, Panel, WidgetId, WidgetKind};
use crate::runtime::Runtime;
use crate::syntax::panel::Key;
use crate::value::Value;

/// What became of the event at the head of the queue.
enum Turn {
    Done,
    NotYet,
    /// It stands for another, which takes its place.
    Becomes(Event),
}

impl Operator {
    pub(super) fn advance(&mut self, panel: &Panel, runtime: &Runtime, running: bool) {
        while let Some(&event) = self.queue.front() {
            if running && runtime.scan_number() < self.ready_at {
                return;
            }
            if let Event::Cell { from, .. } = event {
                self.values[DRAG_START] = Value::dint(from as i32);
            }
            let look = self.look(panel, runtime);
            self.watch.notice_changes(&look);
            self.follow_widgets(&look);
            match self.take_turn(&self.look(panel, runtime), event) {
                Turn::Done => {
                    self.queue.pop_front();
                    (self.turns, self.confirmed) = (self.turns + 1, false);
                }
                Turn::NotYet => return,
                Turn::Becomes(other) => self.queue[0] = other,
            }
        }
    }

    /// Lets go of what a `press` holds, once a scan has seen it.
    pub(super) fn release_presses(&mut self, runtime: &Runtime) {
        let scan = runtime.scan_number();
        for place in std::mem::take(&mut self.pressed) {
            if self.written.get(&place).is_some_and(|&(written, _)| written == scan) {
                self.pressed.push(place);
            } else {
                self.write(scan, place.0, place.1, Value::boolean(false));
            }
        }
        if !self.written.is_empty() {
            self.written.retain(|_, (written, _)| *written + 2 > scan);
        }
    }

    fn take_turn(&mut self, look: &Look, event: Event) -> Turn {
        let kind = |widget: WidgetId| &look.panel.widgets[widget].kind;
        match event {
            Event::Character(character) => Turn::Becomes(Event::Key(Key::character(character))),
            _ if self.question.is_some() && !matches!(event, Event::Timer(_)) => self.answer(event),
            Event::Activate(widget) | Event::Step(widget, _) | Event::Set(widget, _) | Event::Cell { widget, .. }
                if self.is_ready(look) && !look.present().contains(&widget) =>
            {
                Turn::Done
            }
            Event::Key(key) => self.take_key(look, key),
            Event::Timer(timer) => match &look.panel.timers[timer] {
                timer if look.allows(timer.condition, 0) => self.act(look, &timer.actions, 0).unwrap_or(Turn::Done),
                _ => Turn::Done,
            },
            Event::Activate(widget) => match kind(widget) {
                WidgetKind::Button { actions, .. } => self.act(look, actions, 0).unwrap_or(Turn::Done),
                WidgetKind::Switch { control, .. } => {
                    self.adjust(look, control, Value::boolean(!self.shown(look, control).is_true()))
                }
                _ => {
                    self.start_typing(look, widget);
                    self.type_waiting_keys(look);
                    Turn::Done
                }
            },
            Event::Step(widget, steps) => kind(widget).control().map_or(Turn::Done, |control| {
                self.adjust(look, control, control.stepped(self.shown(look, control), steps))
            }),
            Event::Set(widget, value) => {
                kind(widget).control().map_or(Turn::Done, |control| self.adjust(look, control, value))
            }
            Event::Cell { widget, gesture, cell, .. } => self.take_gesture(look, widget, gesture, cell),
        }
    }

    /// Only `y` is yes, so that no key or click that was meant for something else can be.
    fn answer(&mut self, event: Event) -> Turn {
        let Some(question) = self.question.take().filter(|_| event == Event::Key(Key::YES)) else { return Turn::Done };
        self.confirmed = true;
        Turn::Becomes(question.event)
    }

    fn take_key(&mut self, look: &Look, key: Key) -> Turn {
        if let Some(widget) = self.widget_with_key(look, key) {
            return Turn::Becomes(Event::Activate(widget));
        }
        let commands = self.commands;
        let turn = self.bound_to(look, key).into_iter().find_map(|actions| self.act(look, actions, 0));
        if self.commands != commands {
            self.return_to_board(look);
        }
        turn.unwrap_or_else(|| self.navigate(look, key).map_or(Turn::Done, Turn::Becomes))
    }

    fn take_gesture(&mut self, look: &Look, widget: WidgetId, gesture: Gesture, cell: usize) -> Turn {
        let kind = &look.panel.widgets[widget].kind;
        let actions = match kind {
            WidgetKind::Board(board) => board.actions(gesture),
            WidgetKind::List(list) if gesture == Gesture::Click => &list.cells.click,
            WidgetKind::Menu(menu) if gesture == Gesture::Click => &menu.cells.click,
            _ => return Turn::Done,
        };
        if self.must_wait(look, actions) {
            return Turn::NotYet;
        }
        self.place_cursor(look, widget, cell);
        match kind {
            WidgetKind::Menu(menu) if look.holds(menu.locked, cell) => self.effects.push(Effect::Bell),
            WidgetKind::Menu(menu) if actions.is_empty() => {
                let chosen = menu
                    .choice
                    .as_ref()
                    .and_then(|(control, first)| Value::from_integer(control.value.ty, first + cell as i128));
                return chosen.map_or(Turn::Done, |value| Turn::Becomes(Event::Set(widget, value)));
            }
            _ => return self.act(look, actions, cell).unwrap_or(Turn::Done),
        }
        Turn::Done
    }

    fn is_ready(&self, look: &Look) -> bool {
        look.runtime.scan_number() >= self.ready_at && !look.panel.waits.iter().any(|&wait| look.holds(Some(wait), 0))
    }

    /// Conditions are not judged in the scan of a pulse that they may repeat, since its effect has yet to show.
    fn must_wait(&self, look: &Look, actions: &Actions) -> bool {
        let is_pulsing = |target: &Target| match target.place {
            WrittenPlace::Input(input) => look.runtime.netlist().inputs[input].pulse && self.is_in_use(look, input, 0),
            _ => false,
        };
        actions.may_set_input() && (!self.is_ready(look) || actions.targets().any(is_pulsing))
    }

    /// Whether the diagram has yet to see the last value of this cell, or the end of its pulse.
    fn is_in_use(&self, look: &Look, input: InputId, cell: usize) -> bool {
        let scans = if look.runtime.netlist().inputs[input].pulse { 2 } else { 1 };
        let unseen = |&(written, _): &(u64, Value)| look.runtime.scan_number() < written + scans;
        self.written.get(&(input, cell)).is_some_and(unseen) || self.pressed.contains(&(input, cell))
    }

    /// `None` if no action holds.
    fn act(&mut self, look: &Look, actions: &Actions, cell: usize) -> Option<Turn> {
        if self.must_wait(look, actions) {
            return Some(Turn::NotYet);
        }
        let action = actions.0.iter().find(|action| look.allows(action.when, cell))?;
        let question = action.confirm.as_ref().filter(|_| !self.confirmed).map(|text| look.text(text, cell));
        if let Some(text) = question.filter(|text| !text.is_empty()) {
            self.question = self.queue.front().map(|&event| Question { text, event });
            return Some(Turn::Done);
        }
        let writes = writes_of(look, action, cell);
        if writes.inputs.iter().any(|&(input, cell, _)| self.is_in_use(look, input, cell)) {
            return Some(Turn::NotYet);
        }
        self.pressed.extend(action.press.iter().flat_map(|target| cells_of(look, target, cell)));
        self.effects.extend(action.save.as_ref().map(|file| save(look, file)));
        if action.bell {
            self.effects.push(Effect::Bell);
        }
        self.commit(look, writes);
        self.hints.wanted += u32::from(action.hint);
        Some(Turn::Done)
    }

    /// A control may change its mind before the next scan, unless it gives pulses.
    fn adjust(&mut self, look: &Look, control: &Control, value: Value) -> Turn {
        let Some(target) = &control.target else { return Turn::Done };
        let mut writes = Writes::default();
        writes.add(look, target, 0, |_| value);
        let pulsing = |&(input, cell, _): &(InputId, usize, Value)| {
            look.runtime.netlist().inputs[input].pulse && self.is_in_use(look, input, cell)
        };
        if target.is_input() && (!self.is_ready(look) || writes.inputs.iter().any(pulsing)) {
            return Turn::NotYet;
        }
        self.commit(look, writes);
        Turn::Done
    }

    /// Plays the move of a hint once it has been found, and ends that of the last.
    pub(super) fn play_hint(&mut self, panel: &Panel, runtime: &Runtime) {
        for (input, cell, value) in std::mem::take(&mut self.hints.released) {
            self.write(runtime.scan_number(), input, cell, value);
        }
        if self.hints.wanted == 0 || !self.is_ready(&self.look(panel, runtime)) {
            return;
        }
        let Some(advice) = self.hints.poll(runtime, panel.goal.as_ref()) else { return };
        if let Some(inputs) = advice.cells {
            self.apply(&self.look(panel, runtime), Writes { inputs, ..Writes::default() });
        }
        self.effects.push(Effect::Message(advice.message));
    }

    /// A command of the operator's own makes any hint that is on its way out of date.
    fn commit(&mut self, look: &Look, writes: Writes) {
        if !writes.inputs.is_empty() {
            self.hints.cancel();
        }
        self.apply(look, writes);
    }

    fn apply(&mut self, look: &Look, writes: Writes) {
        let scan = look.runtime.scan_number();
        if !writes.inputs.is_empty() {
            // What a pulse does to a `DELAY` shows in the scan after the one that sees it.
            let pulses = writes.inputs.iter().any(|&(input, ..)| look.runtime.netlist().inputs[input].pulse);
            self.ready_at = scan.saturating_add(if pulses && look.panel.gap == 1 { 2 } else { look.panel.gap });
            self.commands += 1;
        }
        for (variable, value) in writes.variables {
            self.values[variable] = value;
        }
        for (input, cell, value) in writes.inputs {
            self.write(scan, input, cell, value);
        }
        if !matches!(self.queue.front(), Some(Event::Timer(_))) {
            self.watch.clear_notices();
        }
    }

    fn write(&mut self, scan: u64, input: InputId, cell: usize, value: Value) {
        self.written.insert((input, cell), (scan, value));
        self.effects.push(Effect::Set { input, cell, value });
    }
}

fn save(look: &Look, file: &str) -> Effect {
    let list = look.panel.widgets.iter().find_map(|widget| match &widget.kind {
        WidgetKind::List(list) if list.file.as_deref() == Some(file) => Some(&list.cells),
        _ => None,
    });
    let lines = list.map(|cells| look.visible_cells(cells).into_iter().map(|cell| look.text(&cells.text, cell) + "\n"));
    Effect::Save { file: file.into(), text: lines.into_iter().flatten().collect() }
}
