//! The kinds of widget, and what each is bound to.

use super::action::Actions;
use super::cells::Cells;
use super::style::Style;
use super::{Binding, Board, Control, Template, WidgetId};
use crate::syntax::panel::{Align, Key};

#[derive(Default)]
pub struct Widget {
    pub kind: WidgetKind,
    pub when: Option<Binding>,
    pub title: Option<Template>,
    pub size: [Option<Binding>; 2],
    pub grows: [bool; 2],
    pub floats: bool,
    pub style: Style,
}

#[derive(Default)]
pub enum WidgetKind {
    Group(Group),
    #[default]
    Space,
    Text {
        text: Template,
        align: Align,
        wraps: bool,
    },
    Notice {
        on: Binding,
        text: Template,
    },
    Lamp {
        value: Binding,
        label: Template,
        text: Option<Template>,
        lit: Style,
    },
    Button {
        label: Template,
        key: Option<Key>,
        actions: Actions,
    },
    Switch {
        control: Control,
        key: Option<Key>,
    },
    Number(Control),
    Slider(Control),
    Bar {
        control: Control,
        vertical: bool,
    },
    Trend(Trend),
    Field {
        setting: usize,
        label: Template,
        length: usize,
    },
    Legend {
        vertical: bool,
    },
    List(List),
    Menu(Menu),
    Board(Box<Board>),
}

pub struct Group {
    /// [`ACROSS`] for a row, [`DOWN`] for a column.
    pub along: usize,
    pub items: Vec<WidgetId>,
    pub gap: i32,
    pub align: Align,
}

pub struct Trend {
    pub series: Vec<Series>,
    /// In nanoseconds.
    pub span: i64,
    pub range: Option<[f64; 2]>,
}

pub struct Series {
    pub value: Binding,
    pub label: Template,
    pub style: Style,
}

pub struct List {
    pub cells: Cells,
    pub marked: Option<Binding>,
    pub empty: Template,
    pub file: Option<String>,
}

pub struct Menu {
    pub cells: Cells,
    pub label: Option<Template>,
    pub marked: Option<Binding>,
    pub locked: Option<Binding>,
    pub columns: Option<usize>,
    /// What it sets to the number of the chosen entry, and the number of the first.
    pub choice: Option<(Box<Control>, i128)>,
}

impl WidgetKind {
    pub fn cells(&self) -> Option<&Cells> {
        match self {
            WidgetKind::List(List { cells, .. }) | WidgetKind::Menu(Menu { cells, .. }) => Some(cells),
            WidgetKind::Board(board) => Some(&board.cells),
            _ => None,
        }
    }

    pub fn control(&self) -> Option<&Control> {
        match self {
            WidgetKind::Switch { control, .. } | WidgetKind::Number(control) | WidgetKind::Slider(control) => {
                Some(control)
            }
            WidgetKind::Bar { control, .. } => Some(control),
            WidgetKind::Menu(Menu { choice: Some((control, _)), .. }) => Some(control),
            _ => None,
        }
    }

    /// The label that stands before it, lined up with those of its neighbours in a column.
    pub fn label(&self) -> Option<&Template> {
        match self {
            WidgetKind::Lamp { label, .. } | WidgetKind::Field { label, .. } => Some(label),
            WidgetKind::Menu(menu) => menu.label.as_ref(),
            WidgetKind::Bar { vertical: true, .. } => None,
            _ => self.control().map(|control| &control.label),
        }
    }

    /// Whether it is a board whose cursor has a use for all four arrows.
    pub fn keeps_arrows(&self) -> bool {
        matches!(self, WidgetKind::Board(board) if board.cursor.is_some() && (board.at.is_some() || board.cells.shape.rows > 1))
    }

    /// The key that works it from anywhere on the panel.
    pub fn key(&self) -> Option<Key> {
        match *self {
            WidgetKind::Button { key, .. } | WidgetKind::Switch { key, .. } => key,
            _ => None,
        }
    }

    pub fn takes_focus(&self) -> bool {
        match self {
            WidgetKind::Button { .. } | WidgetKind::Field { .. } | WidgetKind::List(_) | WidgetKind::Menu(_) => true,
            WidgetKind::Board(board) => board.cursor.is_some(),
            _ => self.control().is_some_and(|control| control.target.is_some()),
        }
    }
}
