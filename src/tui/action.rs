//! What keys, clicks and panes ask the program to do.

use super::selection::Selection;
use crate::netlist::InputId;
use crate::value::Value;

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// Drives a cell of an input from the next scan, by way of the history's log.
    Set {
        input: InputId,
        cell: usize,
        value: Value,
    },
    /// Takes every pane to that scan.
    Goto(u64),
    /// Shows a signal in the other panes.
    Reveal(Selection),
    /// Shows an `always` in the diagram.
    RevealRule(usize),
    /// Runs a line as if typed after `:`.
    Command(String),
    /// Opens the command line with this text in it.
    Prompt(String),
    /// A line for the user, until the next key.
    Message(String),
    Error(String),
    Bell,
    RunOrPause,
    Step,
    /// So many scans ahead, or back.
    Skip(i64),
    /// Pauses on the cells, at the last input.
    LastMove,
    Faster,
    Slower,
    Focus(PaneId),
    /// Between a project's source and its diagram.
    SwitchView,
    NextPane,
    PreviousPane,
    /// Gives the focused pane the whole screen, or takes it back.
    Zoom,
    /// Does that to the focused pane's selection.
    Apply(Verb),
    /// Opens a line of the explanation.
    Explain(usize),
    /// Closes the explanation, or ends a zoom.
    Close,
    /// Starts a search in the signals.
    Search,
    Help,
    Suspend,
    Quit,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verb {
    Set,
    Toggle,
    Force,
    Unforce,
    Why,
    Watch,
    Break,
}

/// In the order that Tab takes them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PaneId {
    Diagram,
    Signals,
    Waves,
    Panel,
    /// Stands where the waves do, while there is an explanation.
    Why,
}
