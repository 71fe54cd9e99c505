//! A panel in use: its values, the focus, and the keys and clicks that wait their turn.

mod focus;
mod hint;
mod memory;
mod queue;
mod typing;
mod watching;
mod writes;

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::action::WrittenPlace;
use super::{Control, Gesture, Look, Panel, ROOM_ACROSS, ROOM_DOWN, WidgetId};
use crate::netlist::InputId;
use crate::runtime::Runtime;
use crate::syntax::panel::Key;
use crate::value::Value;
pub use memory::Kept;

/// Something that the operator, or a timer, did.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    Key(Key),
    /// A key as it was typed, which may turn out to be text.
    Character(char),
    /// Presses a button, flips a switch, or starts typing in a field or number.
    Activate(WidgetId),
    Step(WidgetId, i32),
    Set(WidgetId, Value),
    /// `from` is the cell where a drag began.
    Cell {
        widget: WidgetId,
        gesture: Gesture,
        cell: usize,
        from: usize,
    },
    Timer(usize),
}

impl Event {
    fn key(&self) -> Option<Key> {
        match *self {
            Event::Key(key) => Some(key),
            Event::Character(character) => Some(Key::character(character)),
            _ => None,
        }
    }
}

/// An action's `confirm`, and the event that waits on the answer.
struct Question {
    text: String,
    event: Event,
}

/// What a panel asks of the program that shows it.
#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    Set { input: InputId, cell: usize, value: Value },
    Save { file: String, text: String },
    Message(String),
    Error(String),
    Bell,
}

#[derive(Default)]
pub struct Operator {
    values: Vec<Value>,
    settings: Vec<String>,
    /// The widgets that have had the focus, the latest last. It goes back when one disappears.
    focused: Vec<WidgetId>,
    cursors: FxHashMap<WidgetId, usize>,
    /// The floating widgets that are there, and which of them have been put away.
    floating: Vec<WidgetId>,
    dismissed: FxHashSet<WidgetId>,
    typing: Option<typing::Typing>,
    queue: VecDeque<Event>,
    question: Option<Question>,
    /// The event at the head of the queue has been answered with yes.
    confirmed: bool,
    /// How many events have had their turn, and how many of those set an input.
    turns: u64,
    commands: u64,
    /// The first scan on which the next command may be judged.
    ready_at: u64,
    /// What was set lately, and the scan in which the runtime rested then.
    written: FxHashMap<(InputId, usize), (u64, Value)>,
    /// Cells that a `press` holds TRUE.
    pressed: Vec<(InputId, usize)>,
    watch: watching::Watch,
    hints: hint::Hints,
    effects: Vec<Effect>,
}

impl Operator {
    pub fn new(panel: &Panel, runtime: &Runtime) -> Operator {
        let values = panel.variables.iter().map(|variable| variable.init).collect();
        let settings = panel.settings.iter().map(|(_, text)| text.clone()).collect();
        let mut operator = Operator { values, settings, ..Operator::default() };
        operator.jumped(panel, runtime);
        operator
    }

    pub fn look<'a>(&self, panel: &'a Panel, runtime: &'a Runtime) -> Look<'a> {
        Look::new(panel, runtime, &self.values, &self.settings)
    }

    /// How the panel would look with that much room.
    pub fn look_in<'a>(&self, panel: &'a Panel, runtime: &'a Runtime, room: [i32; 2]) -> Look<'a> {
        let mut values = self.values.clone();
        [values[ROOM_ACROSS], values[ROOM_DOWN]] = room.map(Value::dint);
        Look::new(panel, runtime, &values, &self.settings)
    }

    /// Makes a scan wait for a hint that is being looked for, so that every run is alike.
    pub fn wait_for_hints(&mut self) {
        self.hints.is_patient = true;
    }

    pub fn question(&self) -> Option<&str> {
        self.question.as_ref().map(|question| &*question.text)
    }

    pub fn turns(&self) -> u64 {
        self.turns
    }

    pub fn has_waiting_events(&self) -> bool {
        self.queue.iter().any(|event| !matches!(event, Event::Timer(_)))
    }

    /// Takes over the values and settings that were changed in another panel, by name.
    pub fn inherit(&mut self, panel: &Panel, old: &Operator, old_panel: &Panel) {
        for (known, &value) in
            old_panel.variables.iter().zip(&old.values).filter(|(known, value)| known.init != **value)
        {
            let place = panel.variables.iter().position(|new| new.name == known.name && new.init.ty() == value.ty());
            place.into_iter().for_each(|place| self.values[place] = value);
        }
        for ((name, _), text) in
            old_panel.settings.iter().zip(&old.settings).filter(|((_, first), text)| first != *text)
        {
            let place = panel.settings.iter().position(|(new, _)| new == name);
            place.into_iter().for_each(|place| self.settings[place] = text.clone());
        }
    }

    /// Catches up with the scan that is about to be drawn in that much room.
    pub fn refresh(&mut self, panel: &Panel, runtime: &Runtime, room: [i32; 2]) {
        [self.values[ROOM_ACROSS], self.values[ROOM_DOWN]] = room.map(Value::dint);
        let look = self.look(panel, runtime);
        self.watch.notice_changes(&look);
        self.follow_widgets(&look);
    }

    /// Puts an event in the queue, and does all that need not wait. While the run is paused, whatever sets no input
    /// goes ahead without waiting for the last command to settle.
    pub fn send(&mut self, panel: &Panel, runtime: &Runtime, event: Event, running: bool) -> Vec<Effect> {
        if !self.type_out_of_turn(&self.look(panel, runtime), event) {
            self.queue.push_back(event);
        }
        self.advance(panel, runtime, running);
        std::mem::take(&mut self.effects)
    }

    /// Timers keep still before a scan that has run already, since what they did then is in its history.
    pub fn before_scan(&mut self, panel: &Panel, runtime: &Runtime, is_past: bool) -> Vec<Effect> {
        if self.watch.has_work() {
            let look = self.look(panel, runtime);
            self.watch.notice_changes(&look);
            for timer in self.watch.timers_due(&look) {
                if !is_past && !self.queue.contains(&Event::Timer(timer)) {
                    self.queue.push_back(Event::Timer(timer));
                }
            }
            if self.watch.take_ring() {
                self.effects.push(Effect::Bell);
            }
        }
        self.release_presses(runtime);
        self.advance(panel, runtime, true);
        self.play_hint(panel, runtime);
        std::mem::take(&mut self.effects)
    }

    /// Another scan is shown, so whatever was meant for the last one is dropped.
    pub fn jumped(&mut self, panel: &Panel, runtime: &Runtime) {
        self.queue.clear();
        (self.question, self.confirmed) = (None, false);
        self.written.clear();
        self.pressed.clear();
        self.hints.cancel();
        self.hints.released.clear();
        self.ready_at = 0;
        self.watch = watching::Watch::new(&self.look(panel, runtime));
    }

    /// Whether something that was done on the panel needs a scan to take effect.
    pub fn is_held_up(&self, runtime: &Runtime) -> bool {
        !self.queue.is_empty() || self.has_unseen_commands(runtime)
    }

    /// The same, but for timers that wait their turn, of which there may always be one.
    pub fn has_unseen_commands(&self, runtime: &Runtime) -> bool {
        self.has_waiting_events()
            || self.hints.wanted > 0
            || self.written.values().any(|&(scan, _)| scan == runtime.scan_number())
    }

    pub fn shows_notice(&self, widget: WidgetId) -> bool {
        self.watch.shows_notice(widget)
    }

    /// A control's value, or the one that it has been given for the next scan.
    pub fn shown(&self, look: &Look, control: &Control) -> Value {
        let input = control.target.as_ref().and_then(|target| match &target.place {
            WrittenPlace::Input(_) | WrittenPlace::Cell(..) => writes::cells_of(look, target, 0).next(),
            _ => None,
        });
        let pending = input.and_then(|input| self.written.get(&input));
        let pending = pending.filter(|(scan, _)| *scan == look.runtime.scan_number());
        pending.map_or_else(|| look.value(control.value, 0), |&(_, value)| value)
    }
}
