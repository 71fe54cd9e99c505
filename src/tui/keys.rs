//! The program's own keys, and the commands that they stand for on a selected signal.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::action::{Action, PaneId, Verb};
use super::selection::Selection;
use crate::runtime::Runtime;
use crate::value::{Type, Value};

/// Each key with what it does, for the help.
pub const RUNNING: [(&str, &str); 7] = [
    ("space", "run or pause"),
    (". ,", "one scan on, one back"),
    ("> <", "ten scans on, ten back"),
    ("+ -", "faster, slower"),
    ("g", "go to a scan"),
    ("G", "go to the latest scan"),
    ("m", "go to the last move"),
];
pub const ON_SELECTION: [(&str, &str); 6] = [
    ("w", "why has it this value?"),
    ("f u", "force, unforce"),
    ("s", "set an input"),
    ("t", "toggle a BOOL"),
    ("a", "add to the waves"),
    ("b", "add or remove a breakpoint"),
];
pub const GETTING_ABOUT: [(&str, &str); 5] = [
    ("tab 1-4", "next pane, or by number"),
    ("z", "whole screen for this pane"),
    ("/", "find a signal"),
    (":", "command"),
    ("q", "quit"),
];

pub const FOR_PLAYER: [(&str, &str); 4] =
    [("tab", "see inside, at the last move"), (":", "command"), ("?", "this help"), ("q", "quit")];

/// The keys that work even while text is typed.
pub fn urgent(key: KeyEvent) -> Option<Action> {
    match key.code {
        KeyCode::Char('c') if key.modifiers.contains(KeyModifiers::CONTROL) => Some(Action::Quit),
        KeyCode::Char('z') if key.modifiers.contains(KeyModifiers::CONTROL) => Some(Action::Suspend),
        _ => None,
    }
}

/// The keys that no pane can take.
pub fn reserved(key: KeyEvent) -> Option<Action> {
    Some(match key.code {
        KeyCode::Tab => Action::NextPane,
        KeyCode::BackTab => Action::PreviousPane,
        KeyCode::Char('?') | KeyCode::F(1) => Action::Help,
        KeyCode::Char('q') => Action::Quit,
        KeyCode::Char(':') => Action::Prompt(String::new()),
        _ => return None,
    })
}

/// The keys that the focused pane has left.
pub fn ordinary(key: KeyEvent) -> Option<Action> {
    if key.code == KeyCode::Esc {
        return Some(Action::Close);
    }
    Some(match typed(key)? {
        ' ' => Action::RunOrPause,
        '.' => Action::Step,
        ',' => Action::Skip(-1),
        '>' => Action::Skip(10),
        '<' => Action::Skip(-10),
        '+' | '=' => Action::Faster,
        '-' => Action::Slower,
        'g' => Action::Prompt("goto ".into()),
        'G' => Action::Command("goto end".into()),
        'm' => Action::LastMove,
        '1' => Action::Focus(PaneId::Diagram),
        '2' => Action::Focus(PaneId::Signals),
        '3' => Action::Focus(PaneId::Waves),
        '4' => Action::Focus(PaneId::Panel),
        'v' => Action::SwitchView,
        'z' => Action::Zoom,
        '/' => Action::Search,
        's' => Action::Apply(Verb::Set),
        't' => Action::Apply(Verb::Toggle),
        'f' => Action::Apply(Verb::Force),
        'u' => Action::Apply(Verb::Unforce),
        'w' => Action::Apply(Verb::Why),
        'a' => Action::Apply(Verb::Watch),
        'b' => Action::Apply(Verb::Break),
        _ => return None,
    })
}

/// Windows reports AltGr as Ctrl and Alt, along with the character that it makes.
pub fn is_alt_graph(key: KeyEvent) -> bool {
    key.modifiers.contains(KeyModifiers::CONTROL | KeyModifiers::ALT)
        && key.code.as_char().is_some_and(|typed| !typed.is_ascii_alphabetic())
}

/// The character that a key stands for in text.
pub fn typed(key: KeyEvent) -> Option<char> {
    key.code.as_char().filter(|_| !key.modifiers.contains(KeyModifiers::CONTROL))
}

/// The arrow that a key is, `hjkl` included, as rows and columns.
pub fn direction(key: KeyEvent) -> Option<(isize, isize)> {
    match key.code {
        KeyCode::Up | KeyCode::Char('k') => Some((-1, 0)),
        KeyCode::Down | KeyCode::Char('j') => Some((1, 0)),
        KeyCode::Left | KeyCode::Char('h') => Some((0, -1)),
        KeyCode::Right | KeyCode::Char('l') => Some((0, 1)),
        _ => None,
    }
}

impl Verb {
    /// The command for a selection; with none, the command line is opened for the user to name one.
    pub fn action(self, runtime: &Runtime, selection: Option<Selection>) -> Action {
        let netlist = runtime.netlist();
        let is_input = selection.is_some_and(|selection| netlist.input_of(selection.signal).is_some());
        let name = match self {
            Verb::Toggle if is_input || selection.is_none() => "set",
            Verb::Set => "set",
            Verb::Toggle | Verb::Force => "force",
            Verb::Unforce => "unforce",
            Verb::Why => "why",
            Verb::Watch => "watch",
            Verb::Break => "break",
        };
        let Some(Selection { signal, cell }) = selection else { return Action::Prompt(format!("{name} ")) };
        let command = format!("{name} {}", netlist.cell_path(signal, cell));
        let value = runtime.read(netlist.signals[signal].node, cell);
        let is_pulse = netlist.input_of(signal).is_some_and(|input| netlist.inputs[input].pulse);
        let opposite =
            (value.ty() == Type::Bool).then(|| Value::boolean(!value.is_true() || (is_pulse && name == "set")));
        match (self, opposite) {
            (Verb::Toggle, Some(opposite)) => Action::Command(format!("{command} = {opposite}")),
            (Verb::Set | Verb::Force, Some(opposite)) => Action::Prompt(format!("{command} = {opposite}")),
            (Verb::Set | Verb::Force | Verb::Toggle, None) => Action::Prompt(format!("{command} = ")),
            _ => Action::Command(command),
        }
    }
}
