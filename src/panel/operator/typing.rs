//! Typing a setting's text, or a new value for a number.

use super::{Effect, Event, Operator};
use crate::elaborate;
use crate::panel::{Control, Look, Panel, WidgetId, WidgetKind};
use crate::runtime::Runtime;
use crate::syntax::panel::Key;
use crate::syntax::{Expr, Setting, Text};
use crate::value::Value;

/// Long enough for any value.
const MAX_VALUE_LENGTH: usize = 64;

pub struct Typing {
    pub widget: WidgetId,
    text: String,
    longest: usize,
    /// Nothing has been typed yet, so the first character replaces the old text.
    untouched: bool,
}

impl Operator {
    pub fn is_typing(&self) -> bool {
        self.typing.is_some()
    }

    /// What has been typed into that widget so far, if it is being edited.
    pub fn typed(&self, widget: WidgetId) -> Option<&str> {
        self.typing.as_ref().filter(|typing| typing.widget == widget).map(|typing| &*typing.text)
    }

    /// Starts typing at once if that is what the event will come to, since the next keys would otherwise be commands.
    pub(super) fn type_out_of_turn(&mut self, look: &Look, event: Event) -> bool {
        let widget = match event {
            _ if self.question.is_some() => None,
            Event::Activate(widget) => Some(widget).filter(|widget| look.present().contains(widget)),
            Event::Key(Key::Enter) => self.foresee_enter(look),
            _ => None,
        };
        let is_typed = |&widget: &WidgetId| {
            matches!(
                look.panel.widgets[widget].kind,
                WidgetKind::Field { .. } | WidgetKind::Number(_) | WidgetKind::Slider(_)
            )
        };
        widget.filter(is_typed).inspect(|&widget| self.start_typing(look, widget)).is_some()
    }

    /// The widget that Enter will reach, once the keys that wait have moved the focus. There is no telling behind
    /// a button or a change of the panel's values, which may bring up other widgets.
    fn foresee_enter(&self, look: &Look) -> Option<WidgetId> {
        let mut later = Operator {
            values: self.values.clone(),
            focused: self.focused.clone(),
            cursors: self.cursors.clone(),
            floating: self.floating.clone(),
            dismissed: self.dismissed.clone(),
            ..Operator::default()
        };
        let is_button = |widget: WidgetId| matches!(look.panel.widgets[widget].kind, WidgetKind::Button { .. });
        for &event in &self.queue {
            let event = match event.key() {
                Some(key) if later.binds(look, key) => {
                    let bound = later.bound_to(look, key);
                    if bound.iter().flat_map(|actions| actions.targets()).any(|target| !target.is_input()) {
                        return None;
                    }
                    if bound.iter().any(|actions| actions.may_set_input()) {
                        later.return_to_board(look);
                    }
                    later.widget_with_key(look, key).map(Event::Activate)
                }
                Some(key) => later.navigate(look, key),
                None => Some(event),
            };
            if matches!(event, Some(Event::Activate(widget)) if is_button(widget)) {
                return None;
            }
        }
        later.focus(look).filter(|_| !later.binds(look, Key::Enter))
    }

    /// The keys that wait behind the start of typing were meant as text, not as commands.
    pub(super) fn type_waiting_keys(&mut self, look: &Look) {
        while let Some(&event) = self.queue.get(1).filter(|event| event.key().is_some() && self.is_typing()) {
            self.queue.remove(1);
            match event {
                Event::Character(character) | Event::Key(Key::Char(character)) => self.type_character(Some(character)),
                Event::Key(Key::Backspace) => self.type_character(None),
                Event::Key(Key::Esc) => self.cancel_typing(),
                Event::Key(Key::Enter) => match self.take_typed(look.panel, look.runtime) {
                    Ok(event) => event.into_iter().for_each(|event| self.queue.insert(1, event)),
                    Err(message) => self.effects.push(Effect::Error(message)),
                },
                _ => {}
            }
        }
    }

    pub(super) fn start_typing(&mut self, look: &Look, widget: WidgetId) {
        let kind = &look.panel.widgets[widget].kind;
        let (text, longest) = match (kind, kind.control()) {
            (&WidgetKind::Field { setting, length, .. }, _) => (self.settings[setting].clone(), length),
            (_, Some(control)) => (self.shown(look, control).to_string(), MAX_VALUE_LENGTH),
            _ => return,
        };
        self.typing = Some(Typing { widget, text, longest, untouched: true });
    }

    /// `None` rubs out the last character.
    pub fn type_character(&mut self, character: Option<char>) {
        let Some(typing) = &mut self.typing else { return };
        if std::mem::take(&mut typing.untouched) && character.is_some() {
            typing.text.clear();
        }
        match character {
            Some(character) if typing.text.chars().count() < typing.longest => typing.text.push(character),
            Some(_) => {}
            None => drop(typing.text.pop()),
        }
    }

    pub fn cancel_typing(&mut self) {
        self.typing = None;
    }

    pub fn finish_typing(&mut self, panel: &Panel, runtime: &Runtime, running: bool) -> Vec<Effect> {
        match self.take_typed(panel, runtime) {
            Ok(event) => event.map_or_else(Vec::new, |event| self.send(panel, runtime, event, running)),
            Err(message) => vec![Effect::Error(message)],
        }
    }

    /// Takes a setting's text, or gives the event that sets a value. A value that will not do stays to be mended.
    fn take_typed(&mut self, panel: &Panel, runtime: &Runtime) -> Result<Option<Event>, String> {
        let Some(typing) = &self.typing else { return Ok(None) };
        let kind = &panel.widgets[typing.widget].kind;
        if let WidgetKind::Field { setting, .. } = *kind {
            let text = typing.text.trim();
            self.settings[setting] = if text.is_empty() { &panel.settings[setting].1 } else { text }.into();
        }
        let value = kind.control().map(|control| read_value(runtime, control, &typing.text)).transpose()?;
        let event = value.map(|value| Event::Set(typing.widget, value));
        self.typing = None;
        Ok(event)
    }
}

fn read_value(runtime: &Runtime, control: &Control, typed: &str) -> Result<Value, String> {
    let expr = Expr::parse(Text::standalone("the panel", typed)).map_err(|error| error.message)?;
    let values = elaborate::constant(runtime.netlist(), &Setting::Expr(expr.into()), control.value.ty, 1);
    let value = values.map_err(|errors| errors.0.into_iter().map(|error| error.message).next().unwrap_or_default())?[0];
    match control.range {
        Some([low, high]) if !control.admits(value) => Err(format!("{value} is not between {low} and {high}")),
        _ => Ok(value),
    }
}
