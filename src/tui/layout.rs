//! Shares the screen among the panes.

use ratatui::layout::{Constraint, Layout, Rect};

use super::action::PaneId;

/// Below this, only the focused pane is shown.
const MIN_SHARED_SIZE: (u16, u16) = (60, 14);
/// What the diagram must be left with for the panel to stand beside it.
const ROOM_FOR_DIAGRAM: u16 = 78;
const ROOM_FOR_SIGNALS: u16 = 10;
const ROOM_FOR_WAVES: u16 = 5;
const FRAME: u16 = 2;

/// Columns and rows.
type Size = (u16, u16);

pub struct Wishes<'a> {
    pub focus: PaneId,
    /// The focused pane is to be alone.
    pub alone: bool,
    pub waves: usize,
    /// The waves do not make way for cells.
    pub keeps_waves: bool,
    /// The rows that an explanation would like, if there is one.
    pub explaining: Option<usize>,
    pub panel: Size,
    /// While the diagram shows the cells of a board: the room that they need in three forms, from the best.
    pub cells: Option<[Size; 3]>,
    /// The sizes in which that board can be drawn alone, from the largest.
    pub boards: &'a [Size],
}

pub struct Arrangement {
    /// The panes in sight, each with its frame.
    pub frames: Vec<(PaneId, Rect)>,
    /// Which of [`Wishes::boards`] stands for the panel.
    pub board: Option<usize>,
}

/// What stands to the right of the diagram.
#[derive(Clone, Copy)]
enum SidePane {
    Panel,
    Board(usize),
    Signals,
    Nothing,
}

pub fn arrange(body: Rect, wishes: &Wishes) -> Arrangement {
    let alone = Arrangement { frames: vec![(wishes.focus, body)], board: None };
    if wishes.alone || body.width < MIN_SHARED_SIZE.0 || body.height < MIN_SHARED_SIZE.1 {
        return alone;
    }
    let lower = match wishes.explaining {
        Some(rows) => (rows.min(99) as u16 + FRAME).clamp(body.height / 3, body.height * 2 / 3),
        None => (wishes.waves.clamp(1, 99) as u16 + 1 + FRAME).min(body.height / 4 + 1),
    };
    let usual = || [SidePane::Panel, SidePane::Signals].into_iter().find_map(|side| split(body, wishes, side, lower));
    around_cells(body, wishes, lower).or_else(usual).unwrap_or(alone)
}

/// The first arrangement that shows all the cells. The waves give way before the board does.
fn around_cells(body: Rect, wishes: &Wishes, lower: u16) -> Option<Arrangement> {
    let least_lower = match wishes.explaining {
        Some(_) => lower,
        None if wishes.keeps_waves || wishes.focus == PaneId::Waves => lower.min(ROOM_FOR_WAVES),
        None => 0,
    };
    wishes.cells?.into_iter().enumerate().find_map(|(form, (width, height))| {
        let spare = body.height.checked_sub(height.saturating_add(FRAME))?;
        let lower = if spare < lower.min(ROOM_FOR_WAVES) { 0 } else { lower.min(spare) };
        // A form that is cramped gets what room the smallest board leaves.
        let boards = (if form == 0 { 0 } else { wishes.boards.len().saturating_sub(1) }..wishes.boards.len())
            .map(SidePane::Board);
        let sides = [SidePane::Panel].into_iter().chain(boards).chain([SidePane::Signals, SidePane::Nothing]);
        let mut ways = sides.filter(|_| lower >= least_lower).filter_map(|side| split(body, wishes, side, lower));
        let way = ways.find(|way| way.frames[0].1.width >= width.saturating_add(FRAME))?;
        // The best form is not worth the board.
        (form > 0 || way.frames.iter().any(|&(pane, _)| pane == PaneId::Panel)).then_some(way)
    })
}

/// The diagram comes first. `None` if there is no room for that, or it leaves out the focused pane.
fn split(body: Rect, wishes: &Wishes, side: SidePane, lower_height: u16) -> Option<Arrangement> {
    let framed = |(width, height): Size| (width.saturating_add(FRAME), height.saturating_add(FRAME));
    let (mut frames, mut board) = (Vec::new(), None);
    let [diagram, lower] = match side {
        SidePane::Panel | SidePane::Board(_) => {
            board = if let SidePane::Board(board) = side { Some(board) } else { None };
            let (mut width, height) = framed(board.map_or(wishes.panel, |board| wishes.boards[board]));
            let spare = body.height.checked_sub(height)?;
            let has_signals = spare >= ROOM_FOR_SIGNALS && body.width >= ROOM_FOR_DIAGRAM + 40;
            width = width.max(if has_signals { 40 } else { 0 });
            if board.is_none() && (!has_signals || body.width.saturating_sub(width) < ROOM_FOR_DIAGRAM) {
                return None;
            }
            let [left, right] = beside(body, width);
            let [panel, signals] = above(right, if has_signals { spare } else { 0 });
            frames.extend([(PaneId::Signals, signals), (PaneId::Panel, panel)]);
            above(left, lower_height)
        }
        SidePane::Signals => {
            let [upper, lower] = above(body, lower_height);
            let [diagram, signals] = beside(upper, (body.width / 4 + 4).min(44));
            frames.push((PaneId::Signals, signals));
            [diagram, lower]
        }
        SidePane::Nothing => above(body, lower_height),
    };
    frames.push((if wishes.explaining.is_some() { PaneId::Why } else { PaneId::Waves }, lower));
    frames.retain(|(_, area)| !area.is_empty());
    frames.insert(0, (PaneId::Diagram, diagram));
    let has_focus = frames.iter().any(|&(pane, _)| pane == wishes.focus && (pane != PaneId::Panel || board.is_none()));
    has_focus.then_some(Arrangement { frames, board })
}

fn beside(area: Rect, right: u16) -> [Rect; 2] {
    Layout::horizontal([Constraint::Fill(1), Constraint::Length(right)]).areas(area)
}

fn above(area: Rect, bottom: u16) -> [Rect; 2] {
    Layout::vertical([Constraint::Fill(1), Constraint::Length(bottom)]).areas(area)
}
