//! Finds what is cut off, covered or too faint in the bundled panels, wherever their own tests take them.
//!
//! The canvas notes all that it is asked to draw, and that is compared with what came out.

use std::cell::RefCell;
use std::collections::BTreeSet;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Style};

use super::canvas::Hit;
use super::headless::Headless;
use crate::elaborate::Options;
use crate::engine::EngineKind;
use crate::load::{Document, bundled};
use crate::panel::{ACROSS, Area, DOWN, FrameStyle, WidgetId};
use crate::runtime::{Event, Runtime};
use crate::syntax::Yaml;
use crate::syntax::panel::Key;
use crate::syntax::testing::Click;
use crate::testing::{self, Screen, Settings};
use crate::tui::pane::{Pane, View};
use crate::tui::theme::{self, Theme};

const TERMINALS: [(u16, u16); 3] = [(80, 24), (120, 40), (200, 60)];
const MIN_CONTRAST: f64 = 3.0;

#[derive(Default)]
struct Notes {
    texts: Vec<([i32; 2], String)>,
    /// Of all that has a colour of its own.
    styles: Vec<(String, Style)>,
    faults: BTreeSet<String>,
    /// The double-framed widgets that the panel has, and those that have been shown.
    banners: [BTreeSet<WidgetId>; 2],
}

thread_local! {
    static NOTES: RefCell<Notes> = RefCell::default();
}

pub fn note_text(at: [i32; 2], text: &str, style: Style) {
    if !text.trim().is_empty() {
        NOTES.with_borrow_mut(|notes| {
            notes.texts.push((at, text.trim_end().into()));
            notes.styles.push((text.into(), style));
        });
    }
}

pub fn note_frame(area: Area, clip: Area) {
    if area.within(clip) != area {
        NOTES.with_borrow_mut(|notes| notes.faults.insert(format!("a frame or shape is cut off: {area:?}")));
    }
}

pub fn note_lettering(dots: Area, clip: Area, style: Style) {
    note_frame(dots, clip);
    NOTES.with_borrow_mut(|notes| notes.styles.push(("large text".into(), style)));
}

/// A floating widget is meant to cover what is under it.
pub fn note_hit(area: Area, hit: Hit) {
    let is_under = |(at, text): &([i32; 2], String)| {
        let seen = Area { at: *at, size: [theme::width(text) as i32, 1] }.within(area);
        seen.size[ACROSS] > 0 && seen.size[DOWN] > 0
    };
    NOTES.with_borrow_mut(|notes| notes.texts.retain(|text| hit != Hit::Cover || !is_under(text)));
}

/// By WCAG 2, with xterm's colours. `None` for the terminal's own.
fn luminance(color: Option<Color>) -> Option<f64> {
    const NAMED: [u32; 16] = [
        0x000000, 0xcd0000, 0x00cd00, 0xcdcd00, 0x0000ee, 0xcd00cd, 0x00cdcd, 0xe5e5e5, 0x7f7f7f, 0xff0000, 0x00ff00,
        0xffff00, 0x5c5cff, 0xff00ff, 0x00ffff, 0xffffff,
    ];
    let channels = match color? {
        Color::Rgb(red, green, blue) => [red, green, blue],
        Color::Indexed(index @ ..16) => [16, 8, 0].map(|shift| (NAMED[usize::from(index)] >> shift) as u8),
        Color::Indexed(index @ ..232) => {
            [36, 6, 1].map(|unit| [0, 95, 135, 175, 215, 255][usize::from((index - 16) / unit % 6)])
        }
        Color::Indexed(index) => [8 + 10 * (index - 232); 3],
        _ => return None,
    };
    let [red, green, blue] = channels.map(|channel| ((f64::from(channel) / 255.0 + 0.055) / 1.055).powf(2.4));
    Some(0.2126 * red + 0.7152 * green + 0.0722 * blue)
}

/// The lower of those on a black terminal and on a white one.
fn contrast(style: Style) -> f64 {
    let on = |paper: f64| {
        let [ink, paper] = [luminance(style.fg).unwrap_or(1.0 - paper), luminance(style.bg).unwrap_or(paper)];
        (ink.max(paper) + 0.05) / (ink.min(paper) + 0.05)
    };
    on(0.0).min(on(1.0))
}

fn audit(screen: &mut Headless, runtime: &Runtime) {
    for ((width, height), colored) in TERMINALS.map(|size| (size, true)).into_iter().chain([(TERMINALS[0], false)]) {
        let mut buffer = Buffer::empty(Rect::new(0, 0, width, height - 2));
        let view = View { runtime, past: &screen.past, theme: Theme { colored }, focused: true, running: true };
        let earlier = NOTES.with_borrow_mut(|notes| {
            (notes.texts, notes.styles) = (Vec::new(), Vec::new());
            std::mem::take(&mut notes.faults)
        });
        screen.pane.draw(&view, buffer.area, &mut buffer);
        let (pane, look) = (&screen.pane, screen.pane.look(&view));
        let is_banner = |&id: &WidgetId| look.paint(&pane.panel.widgets[id].style, 0).frame == Some(FrameStyle::Double);
        NOTES.with_borrow_mut(|notes| {
            notes.banners[0].extend((0..pane.panel.widgets.len()).filter(is_banner));
            notes.banners[1].extend(look.present().into_iter().filter(is_banner));
            let mut found = std::mem::replace(&mut notes.faults, earlier);
            if pane.page.can_move(ACROSS) || pane.page.can_move(DOWN) {
                found = [format!("it does not fit: it takes {:?}", pane.page.extent)].into();
                notes.texts.clear();
            }
            for ([x, y], text) in &notes.texts {
                let cells = (*x..x + theme::width(text) as i32).filter_map(|x| buffer.cell((x as u16, *y as u16)));
                let shown: String = cells.map(|cell| cell.symbol()).collect();
                if shown != *text || text.ends_with('…') {
                    found.insert(format!("`{text}` shows as `{shown}`"));
                }
            }
            for (text, style) in notes.styles.iter().filter(|(_, style)| contrast(*style) < MIN_CONTRAST) {
                found.insert(format!("`{text}` is too faint: {:?} on {:?}", style.fg, style.bg));
            }
            notes.faults.extend(found.into_iter().map(|fault| format!("at {width} x {height}, {fault}")));
        });
    }
}

/// Audits the panel whenever a test reads it.
struct Audited(Headless);

impl Screen for Audited {
    fn press(&mut self, runtime: &Runtime, key: Key) -> Option<Vec<Event>> {
        self.0.press(runtime, key)
    }

    fn click(&mut self, runtime: &Runtime, click: &Click) -> Result<Vec<Event>, String> {
        self.0.click(runtime, click)
    }

    fn before_scan(&mut self, runtime: &Runtime) -> Vec<Event> {
        self.0.before_scan(runtime)
    }

    fn after_scan(&mut self, runtime: &Runtime) {
        self.0.after_scan(runtime);
    }

    fn is_busy(&self, runtime: &Runtime) -> bool {
        self.0.is_busy(runtime)
    }

    fn lines(&mut self, runtime: &Runtime) -> Vec<String> {
        audit(&mut self.0, runtime);
        self.0.lines(runtime)
    }
}

fn faults_in(document: &Document) -> BTreeSet<String> {
    NOTES.take();
    let mut runtime = Runtime::new(document.netlist(&Options::default()).unwrap().0, 0, EngineKind::Auto);
    let mut screen = Headless::new(&document.project, &mut runtime).unwrap();
    for _ in 0..200 {
        runtime.scan();
        screen.after_scan(&runtime);
    }
    audit(&mut screen, &runtime);
    let tests = if let Some(Yaml::Map(tests, _)) = &document.file().tests { &tests[..] } else { &[] };
    for (name, _) in tests.iter().filter(|(_, test)| mentions(test, "shows")) {
        let settings = Settings {
            open_screen: Some(|project, runtime| Ok(Box::new(Audited(Headless::new(project, runtime)?)))),
            ..Settings::default()
        };
        testing::replay(document, &name.text, settings).unwrap();
    }
    let Notes { mut faults, banners: [all, shown], .. } = NOTES.take();
    if document.file().panel.as_ref().is_some_and(|panel| mentions(panel, "banner")) && all != shown {
        faults.insert(format!("its tests show {} of its {} banners", shown.len(), all.len()));
    }
    faults
}

fn mentions(yaml: &Yaml, key: &str) -> bool {
    match yaml {
        Yaml::Map(entries, _) => entries.iter().any(|(name, value)| *name.key == *key || mentions(value, key)),
        Yaml::List(items, _) => items.iter().any(|item| mentions(item, key)),
        _ => false,
    }
}

#[test]
fn nothing_in_a_bundled_panel_is_cut_off_covered_or_faint() {
    let faults = bundled::diagrams().flat_map(|diagram| {
        let faults = faults_in(&Document::open(diagram.name().as_ref()).unwrap());
        faults.into_iter().map(move |fault| format!("{}: {fault}\n", diagram.name()))
    });
    let faults: String = faults.collect();
    assert!(faults.is_empty(), "{faults}");
}

#[test]
fn the_audit_finds_each_kind_of_fault() {
    for (panel, fault) in [
        ("{width: 9, text: Unbreakable}", None),
        ("{column: [{width: 9, text: Unbreakable}]}", Some("`Unbreakable` shows as `Unbreakab  `")),
        ("{column: [{height: 2, column: [banner: Hello]}]}", Some("a frame or shape is cut off")),
        ("{board: {grid: 2, at: [2 * index, 0], text: abc}}", Some("`abc` shows as `aba`")),
        ("{text: Hello, color: 226}", Some("`Hello` is too faint")),
        ("{column: [space: 30]}", Some("at 80 x 24, it does not fit")),
        ("{column: [{banner: Hello, when: FALSE}]}", Some("show 0 of its 1 banners")),
    ] {
        let faults = faults_in(&Document::from_text("a.yaml", &format!("panel: {panel}")).unwrap());
        assert!(fault.map_or(faults.is_empty(), |it| faults.iter().any(|found| found.contains(it))), "{faults:?}");
    }
}
