//! What keys, clicks and panes ask the program to do.

use super::pane::Selection;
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
    /// Runs a line as if typed after `:`.
    Command(String),
    /// Opens the command line with this text in it.
    Prompt(String),
    /// A line for the user, until the next key.
    Message(String),
    Error(String),
    Bell,
}
