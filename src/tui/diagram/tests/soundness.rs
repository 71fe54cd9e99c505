//! Every drawing is sound: all of the scope is in it, and nothing in it runs into anything else.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use rustc_hash::FxHashSet;

use super::{Rig, netlist};
use crate::elaborate::Options;
use crate::engine::random::Recipe;
use crate::load::{Document, bundled};
use crate::netlist::{Netlist, ScopeId};
use crate::tui::diagram::canvas::Canvas;
use crate::tui::diagram::cells::{Grid, GridView};
use crate::tui::diagram::layout;
use crate::tui::diagram::live::{Cursors, Live};
use crate::tui::diagram::page::Page;
use crate::tui::diagram::paint::NetworkPainter;
use crate::tui::diagram::sheet::{Feed, Sheet};

/// The drawing in a terminal of 80 x 24, and in one of 160 x 50.
const PANES: [(i32, i32); 2] = [(53, 13), (113, 36)];

/// Checks each scope whose macro is not in `seen`, and gives the widest network in the small pane.
fn check(netlist: Netlist, seen: &mut FxHashSet<String>) -> i32 {
    Rig::new(netlist, (1, 1)).with_view(|_, view| {
        let (live, netlist) =
            (Live { view: *view, cursors: &Cursors::new(view.netlist()), has_cursor: true }, view.netlist());
        let mut widest = 0;
        for (scope, inside) in netlist.scopes.entries() {
            let name = &inside.definition.decl.name;
            if seen.insert(format!("{} {name}", name.span)) {
                widest = widest.max(PANES.map(|pane| check_scope(&live, scope, pane))[0]);
            }
        }
        for mut cells in netlist.blocks.ids().filter_map(|block| GridView::new(netlist, Grid::Block(block))) {
            let mut buffer = Buffer::empty(Rect::new(0, 0, 53, 13));
            cells.draw(&live, buffer.area, &mut buffer);
            assert!(buffer.content.iter().any(|cell| cell.symbol() != " "));
        }
        widest
    })
}

fn check_scope(live: &Live, scope: ScopeId, pane: (i32, i32)) -> i32 {
    let sheet = Sheet::new(live.netlist(), scope);
    let (mut drawn, mut widest) = (Vec::new(), 0);
    for number in 0..sheet.pages.len() {
        let page = Page::new(live, &sheet, number, pane);
        for network in page.rungs.iter().map(|rung| &rung.network) {
            layout::tests::check(&network.outlines, &network.wires, &network.layout);
            for wire in &network.wires {
                let inlet = &sheet.items[network.items[wire.to.0]].inputs[wire.to.1];
                let from = (network.items[wire.from.0], wire.from.1);
                assert!(inlet.feed == Feed::Gate(from.0) || sheet.source(inlet) == Some(from));
            }
            check_paint(&NetworkPainter { live, sheet: &sheet, page: &page, network, traced: None });
            drawn.extend(network.items.iter().copied());
        }
        drawn.extend(sheet.section_headed_by(sheet.pages[number].start).map(|section| section.items.start));
        widest = widest.max(page.width);
    }
    drawn.sort_unstable();
    assert!(drawn.into_iter().eq(0..sheet.items.len()), "each item is drawn once");
    widest
}

/// No value or label is written over an upright wire or a block's name.
fn check_paint(painter: &NetworkPainter) {
    let layout = &painter.network.layout;
    let mut buffer = Buffer::empty(Rect::new(0, 0, layout.width as u16, layout.height as u16));
    let area = buffer.area;
    painter.paint(&mut Canvas::new(&mut buffer, area, (0, 0)));
    let row = |y: i32| (0..area.width).map(|x| buffer[(x, y as u16)].symbol()).collect::<String>();
    for (track, y) in layout.tracks.iter().flat_map(|track| (track.top..=track.bottom).map(move |y| (track, y))) {
        let glyph = buffer[(track.x as u16, y as u16)].symbol();
        assert!(glyph.starts_with(|c| ('─'..='╿').contains(&c)), "a wire is hidden in {}", row(y));
    }
    for (&item, at) in painter.network.items.iter().zip(&layout.blocks) {
        let face = painter.page.face(item);
        let top: String = ((at.first - 2).max(0)..=at.first).map(row).collect();
        assert!(
            top.contains(face.title.trim_start()) && top.contains(&face.caption),
            "{} is hidden in {top}",
            face.title
        );
    }
}

#[test]
fn bundled_diagrams_are_sound_and_nearly_fit_a_small_pane() {
    let mut seen = FxHashSet::default();
    for diagram in bundled::diagrams() {
        let (netlist, _) = Document::open(diagram.name().as_ref()).unwrap().netlist(&Options::default()).unwrap();
        let widest = check(netlist, &mut seen);
        assert!(widest <= 78, "{} needs {widest} columns even with the pane zoomed", diagram.name());
    }
}

#[test]
fn library_blocks_are_sound() {
    let (document, mut seen) = (Document::from_text("empty.yaml", "outputs: {x: 1}").unwrap(), FxHashSet::default());
    for block in bundled::library().unwrap().iter().flat_map(|unit| &unit.file.macros) {
        let (netlist, _) =
            document.netlist(&Options { block: Some(block.name.clone()), ..Options::default() }).unwrap();
        assert!(check(netlist, &mut seen) <= 78, "{} is too wide", block.name);
    }
    assert!(seen.len() > 30);
}

#[test]
fn random_diagrams_are_sound() {
    for seed in 0..8 {
        check(netlist(&Recipe::SMALL.diagram(seed).yaml()), &mut FxHashSet::default());
    }
}
