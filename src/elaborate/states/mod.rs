//! A `STATES` block: its outputs, its pins, and what can be wrong with them. `logic` has its nodes.

mod logic;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::elaborator::{Elaborator, ScopeFrame};
use super::expr::{Constancy, Mode, Primitives, Site, TypeKind, no_such_value};
use crate::diagnostic::{Code, Diagnostic};
use crate::netlist::{BlockId, Evaluator, Machine, MachineId, NodeId, Role, SignalId};
use crate::syntax::{Expr, Name, PlacedDecl, Setting, Ways};
use crate::value::{EnumType, Type, fold_case};

const KEYS: [&str; 5] = ["of", "INIT", "RUN", "any", "states"];

/// The ways of one map, in the order of the enum.
struct WayMap {
    source: Option<usize>,
    ways: Vec<Written>,
}

struct Written {
    target: usize,
    name: Name,
    condition: SignalId,
}

fn pin<'d>(decl: &'d PlacedDecl, key: &str) -> Option<&'d Setting> {
    decl.pins.iter().find(|(name, _)| &*name.key == key).map(|(_, setting)| setting)
}

impl Elaborator<'_> {
    /// The enum that `of` names, or `None` with the error reported.
    pub fn states_of(&mut self, frame: ScopeFrame, decl: &PlacedDecl) -> Option<EnumType> {
        let mut misspelt = false;
        for (name, setting) in &decl.pins {
            if matches!(&*name.key, "any" | "states") {
                let example = if &*name.key == "any" { "{aborted: estop}" } else { "{idle: {filling: start}}" };
                let error = Diagnostic::new(Code::WrongValue, format!("`{name}` holds ways, as in {example}"));
                self.report(frame, error.at(setting.span()));
            } else if !matches!(&*name.key, "of" | "init" | "run") {
                self.unknown_pin(frame, decl, name, &KEYS);
                misspelt = true;
            }
        }
        let (span, found) = match pin(decl, "of") {
            None if misspelt => return None,
            None => (&decl.name.span, None),
            Some(Setting::Expr(expr)) if expr.bare_name().is_some() => {
                let name = expr.text.slice(expr.terms[0].range.start as usize..expr.terms[0].range.end as usize);
                (&expr.text.span, Some(self.type_named(frame, &name.into())?))
            }
            Some(other) => (other.span(), None),
        };
        if let Some(Type::Enum(states)) = found {
            let allowed = self.workspace.keep_constants(states.values().len(), span);
            return self.workspace.settle(frame.scope, allowed).map(|()| states);
        }
        let code = if pin(decl, "of").is_some() { Code::TypeMismatch } else { Code::MissingPin };
        let error = Diagnostic::new(code, "a STATES block needs `of`, the name of an enum").at(span);
        self.report(
            frame,
            error.help("list the states under `enums`, as in `Step: [idle, filling]`, and write `of: Step`"),
        );
        None
    }

    /// Adds the outputs, whose types are known before anything is wired.
    pub fn place_machine(&mut self, frame: ScopeFrame, block: BlockId, states: EnumType) {
        let ty = Type::Enum(states);
        let outputs = [("OUT", ty), ("T", Type::Time), ("ENTERED", Type::Bool), ("NEXT", ty)];
        let outputs @ [state, time, entered, next] =
            outputs.map(|(name, ty)| self.add_pin(name, block, Role::Output, ty, None));
        self.netlist.blocks[block].outputs = outputs.into();
        let (init, enable) = (self.netlist.literal(ty, 0), self.enable_within(frame, block));
        let places = vec![self.netlist.blocks[block].decl.name.span.clone(); states.values().len()];
        let ways = Vec::new();
        let machine =
            Machine { block, states, state, time, entered, next, run: None, init, enable, places, ways, rule: None };
        self.netlist.machines.push(machine);
    }

    pub fn connect_machine(&mut self, frame: ScopeFrame, id: MachineId) {
        let Machine { block, states, .. } = self.netlist.machines[id];
        let decl = Arc::clone(&self.netlist.blocks[block].decl);
        let site = frame.site(self.netlist.blocks[block].axis, Mode::Wiring);
        let mut expression = |key| self.pin_expression(frame, pin(&decl, key)?);
        let (init, run) = (expression("init"), expression("run"));
        let init = init
            .map(|init| self.connect_init(block, Site { mode: Mode::Constant, states: Some(states), ..site }, &init));
        if let Some(init) = init {
            self.netlist.machines[id].init = self.netlist.source(init);
        }
        self.netlist.machines[id].run = run.map(|run| self.add_condition(block, "RUN", site, &run));

        let (mut maps, mut pins) = (Vec::new(), FxHashMap::default());
        if let Some(written) = &decl.machine {
            self.add_maps(id, site, (None, &written.any), &mut pins, &mut maps);
            for (name, ways) in &written.states {
                let source = self.state_named(site, states, name);
                if let Some(source) = source {
                    self.netlist.machines[id].places[source] = name.span.clone();
                }
                self.add_maps(id, site, (source, ways), &mut pins, &mut maps);
            }
        }
        let retain = self.constants(frame).flag(decl.retain.as_ref()) || frame.retain;
        let init = init.map(|init| self.node(init));
        self.lower_machine(ScopeFrame { retain, ..frame }, id, init, &maps);
        // A way that seems to be missing is often just the other end of an error.
        if self.workspace.errors == 0 && decl.machine.as_ref().is_none_or(|written| !written.has_errors) {
            self.warn_of_unreached(frame, id);
        }
    }

    fn add_input(&mut self, block: BlockId, name: &str, ty: Type, expr: &Arc<Expr>) -> SignalId {
        let pin = self.add_pin(name, block, Role::Input, ty, None);
        self.netlist.signals[pin].expr = Some(Arc::clone(expr));
        self.netlist.blocks[block].inputs.push(pin);
        pin
    }

    fn add_condition(&mut self, block: BlockId, name: &str, site: Site, expr: &Arc<Expr>) -> SignalId {
        let pin = self.add_input(block, name, Type::Bool, expr);
        self.drive_with(pin, site, expr);
        pin
    }

    fn connect_init(&mut self, block: BlockId, site: Site, expr: &Arc<Expr>) -> SignalId {
        let ty = self.type_of(self.netlist.blocks[block].outputs[0]);
        let pin = self.add_input(block, "INIT", ty, expr);
        let checked = self.check(site.meeting(Some(ty)), expr);
        if matches!(checked.root().constancy, Constancy::Varies) && checked.root().kind != TypeKind::Unknown {
            let error = Diagnostic::new(Code::NotConstant, "the INIT of a STATES block is a constant");
            self.workspace.report(site.scope, error.at(&expr.text.span));
        }
        self.drive(pin, &checked);
        pin
    }

    /// A key may have the enum's name before it, as anywhere else.
    fn state_named(&mut self, site: Site, states: EnumType, name: &Name) -> Option<usize> {
        let qualified = name.text.split_once('#').filter(|(owner, _)| fold_case(owner) == fold_case(states.name()));
        let written = qualified.map_or(&*name.text, |(_, value)| value);
        let found = states.position(written).ok_or_else(|| no_such_value(states, written).at(&name.span));
        self.workspace.settle(site.scope, found)
    }

    /// `pins` counts the pins of each name so far.
    fn add_maps(
        &mut self,
        id: MachineId,
        site: Site,
        (source, ways): (Option<usize>, &Ways),
        pins: &mut FxHashMap<String, usize>,
        maps: &mut Vec<WayMap>,
    ) {
        let Machine { block, states, .. } = self.netlist.machines[id];
        for map in ways {
            let mut ways = Vec::new();
            for (name, condition) in map {
                let Some(target) = self.state_named(site, states, name) else { continue };
                let mut pin = format!(
                    "{}_to_{}",
                    source.map_or("any", |source| &states.values()[source]),
                    states.values()[target]
                );
                while let count @ 2.. = *pins.entry(fold_case(&pin)).and_modify(|count| *count += 1).or_insert(1) {
                    pin += &format!("_{count}");
                }
                ways.push(Written {
                    target,
                    name: name.clone(),
                    condition: self.add_condition(block, &pin, site, condition),
                });
            }
            ways.sort_by_key(|way| way.target);
            maps.push(WayMap { source, ways });
        }
    }

    fn warn_of_unreached(&mut self, frame: ScopeFrame, id: MachineId) {
        let Machine { states, init, ref ways, ref places, .. } = self.netlist.machines[id];
        let reached: FxHashSet<usize> =
            ways.iter().filter(|way| way.source != Some(way.target)).map(|way| way.target).collect();
        let mut left: Vec<usize> = (0..states.values().len()).filter(|state| !reached.contains(state)).collect();
        if !left.is_empty() {
            let first = self.first_states(init);
            left.retain(|state| !first.contains(state));
        }
        let Some(&place) = left.first() else { return };
        let names: Vec<&str> = left.iter().take(12).map(|&state| states.values()[state].as_str()).collect();
        let message = format!(
            "no way leads to the {} `{}`",
            if names.len() == 1 { "state" } else { "states" },
            names.join("`, `")
        );
        let help = format!("add a way such as {{{}: condition}}, or take the value out of {}", names[0], states.name());
        let warning = Diagnostic::new(Code::UnreachedState, message).at(&places[place]).help(help);
        self.report(frame, warning);
    }

    fn first_states(&self, init: NodeId) -> FxHashSet<usize> {
        let mut evaluator = Evaluator::default();
        (0..self.netlist.cells(init)).map(|cell| evaluator.value(&self.netlist, &(), init, cell) as usize).collect()
    }
}
