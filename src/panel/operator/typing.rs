//! Typing a setting's text, or a new value for a number.

use super::{Effect, Event, Operator};
use crate::elaborate;
use crate::panel::{Control, Kind, Look, Panel, WidgetId};
use crate::runtime::Runtime;
use crate::syntax::panel::Key;
use crate::syntax::{Expr, Setting, Text};
use crate::value::Value;

/// Long enough for any value.
const LONGEST_VALUE: usize = 64;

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
        let may_move_focus = |waiting: &Event| matches!(*waiting, Event::Key(key) if !self.binds(look, key));
        let widget = match event {
            Event::Activate(widget) => Some(widget).filter(|widget| look.present().contains(widget)),
            Event::Key(Key::Enter) if !self.binds(look, Key::Enter) && !self.queue.iter().any(may_move_focus) => {
                self.focus(look)
            }
            _ => None,
        };
        let is_typed = |&widget: &WidgetId| {
            matches!(look.panel.widgets[widget].kind, Kind::Field { .. } | Kind::Number(_) | Kind::Slider(_))
        };
        widget.filter(is_typed).inspect(|&widget| self.start_typing(look, widget)).is_some()
    }

    pub(super) fn start_typing(&mut self, look: &Look, widget: WidgetId) {
        let kind = &look.panel.widgets[widget].kind;
        let (text, longest) = match (kind, kind.control()) {
            (&Kind::Field { setting, length, .. }, _) => (self.settings[setting].clone(), length),
            (_, Some(control)) => (self.shown(look, control).to_string(), LONGEST_VALUE),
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

    /// Takes what was typed. A value that will not do stays to be mended.
    pub fn finish_typing(&mut self, panel: &Panel, runtime: &Runtime, running: bool) -> Vec<Effect> {
        let Some(typing) = self.typing.take() else { return Vec::new() };
        let kind = &panel.widgets[typing.widget].kind;
        if let Kind::Field { setting, .. } = *kind {
            let text = typing.text.trim();
            self.settings[setting] = if text.is_empty() { &panel.settings[setting].1 } else { text }.into();
        }
        match kind.control().map(|control| read_value(runtime, control, &typing.text)) {
            Some(Ok(value)) => self.send(panel, runtime, Event::Set(typing.widget, value), running),
            Some(Err(message)) => {
                self.typing = Some(typing);
                vec![Effect::Error(message)]
            }
            None => Vec::new(),
        }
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
