//! Brings a signal or a rule into sight, and tells where what is selected is written.

use super::DiagramPlace;
use crate::diagnostic::Span;
use crate::netlist::{Netlist, NodeId, Owner};
use crate::tui::diagram::page::{ItemPart, Spot};
use crate::tui::diagram::sheet::ItemKind;
use crate::tui::diagram::written;
use crate::tui::pane::View;
use crate::tui::selection::Selection;

impl DiagramPlace {
    pub fn reveal(&mut self, netlist: &Netlist, Selection { signal: id, cell }: Selection) {
        let signal = &netlist.signals[id];
        self.point_at(netlist, signal.node, cell);
        if self.chart.as_mut().is_some_and(|chart| chart.select_signal(netlist, id)) {
            return;
        }
        match signal.owner {
            Owner::Block(block) => self.select_block(netlist, block),
            Owner::Scope(scope) => self.enter(netlist, scope),
        }
        let sheet = &self.view().sheet;
        let origin = sheet.origins.get(&id).map(|&(item, pin)| Spot { item, part: ItemPart::Output(pin) });
        let first_use =
            || sheet.inlets().find(|(_, inlet)| inlet.feed.signal() == Some(id) || inlet.signal == Some(id));
        let spot = origin.or_else(|| first_use().map(|((item, pin), _)| Spot { item, part: ItemPart::Input(pin) }));
        spot.into_iter().for_each(|spot| self.select(spot));
    }

    /// In a cell that breaks it, if one does.
    pub fn reveal_rule(&mut self, view: &View, rule: usize) {
        let (netlist, broken) = (view.netlist(), view.runtime.violations().into_iter().find(|it| it.rule == rule));
        if let Some(violation) = broken {
            self.point_at(netlist, netlist.rules[rule].broken, violation.cell);
        }
        self.enter(netlist, netlist.rules[rule].scope);
        let item =
            self.view().sheet.items.iter().position(|item| matches!(item.kind, ItemKind::Rule(it) if it == rule));
        item.into_iter().for_each(|item| self.select(Spot::body(item)));
    }

    /// The rule that the selection is, or is a gate of.
    pub fn selected_rule(&self) -> Option<usize> {
        let spot = self
            .view()
            .selected()
            .filter(|it| it.part == ItemPart::Body && self.grid.is_none() && self.chart.is_none())?;
        let items = &self.view().sheet.items;
        if let ItemKind::Rule(rule) = items[items[spot.item].statement.end - 1].kind { Some(rule) } else { None }
    }

    pub fn selection_span(&self, netlist: &Netlist) -> Option<Span> {
        match self.grid.is_some() || self.chart.is_some() {
            true => written::signal(netlist, self.selection(netlist)?.signal),
            false => written::spot(netlist, &self.view().sheet, self.view().selected()?),
        }
    }

    fn point_at(&mut self, netlist: &Netlist, node: NodeId, cell: usize) {
        for &axis in netlist.axes(node) {
            self.cursors.set(axis, netlist.spaces.coordinate(netlist.nodes[node].space, cell, axis));
        }
    }
}
