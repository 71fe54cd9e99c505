//! Paints a network: its wires, then its blocks over their ends.

use ratatui::style::Modifier;

use crate::netlist::SignalId;
use crate::tui::diagram::canvas::{Canvas, Pen};
use crate::tui::diagram::layout::{Pin, Track, WireRun};
use crate::tui::diagram::live::Live;
use crate::tui::diagram::network::Network;
use crate::tui::diagram::page::Page;
use crate::tui::diagram::sheet::Sheet;

pub struct NetworkPainter<'a> {
    pub live: &'a Live<'a>,
    pub sheet: &'a Sheet,
    pub page: &'a Page,
    pub network: &'a Network,
    /// The selected signal, whose labels stand out so that they can be followed like a wire.
    pub traced: Option<SignalId>,
}

impl NetworkPainter<'_> {
    pub fn paint(&self, canvas: &mut Canvas) {
        let layout = &self.network.layout;
        for run in &layout.runs {
            let pen = self.pen(run.net);
            canvas.level(run.left..run.right + 1, run.y, pen);
            if let Some(x) = self.arrow(run) {
                canvas.glyph(x, run.y, '◂', pen.style.remove_modifier(Modifier::DIM));
            }
        }
        // Where two wires cross, the upright one passes over.
        layout.tracks.iter().for_each(|track| self.track(canvas, track));
        (0..layout.blocks.len()).for_each(|block| self.block(canvas, block));
    }

    fn pen(&self, (block, pin): Pin) -> Pen {
        self.live.pen(self.sheet.items[self.network.items[block]].outputs[pin].tap)
    }

    fn track(&self, canvas: &mut Canvas, track: &Track) {
        let pen = self.pen(track.net);
        for y in track.top..=track.bottom {
            let joint = pen.joint(y > track.top, y < track.bottom, track.left.contains(&y), track.right.contains(&y));
            canvas.glyph(track.x, y, joint, pen.style);
        }
    }

    /// Where to show that a wire runs backward: near its middle, clear of other wires.
    fn arrow(&self, run: &WireRun) -> Option<i32> {
        let is_crossed = |x| {
            self.network.layout.tracks.iter().any(|track| track.x == x && (track.top..=track.bottom).contains(&run.y))
        };
        ((run.left + run.right) / 2..run.right).find(|&x| run.backward && !is_crossed(x))
    }
}
