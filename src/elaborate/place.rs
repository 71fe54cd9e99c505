//! Places a block: finds its type, checks its pins' names, and for a macro builds its inside.

use std::sync::Arc;

use super::elaborator::{Elaborator, ScopeFrame};
use super::expr::{Mode, Primitives, find_function, find_type};
use super::infer::InferredItem;
use super::names::pins_named_like_keys;
use super::settings::Grid;
use super::workspace::Guess;
use crate::diagnostic::{Code, Diagnostic, did_you_mean};
use crate::netlist::{Block, BlockId, BlockKind, Delay, DelayId, NodeId, NodeKind, Owner, Role, SignalDecl, SignalId};
use crate::syntax::{Expr, Name, PlacedDecl, Setting};
use crate::value::literal::format_time;
use crate::value::{EnumType, Function, Op, Type};

const DELAY_PINS: [&str; 3] = ["IN", "INIT", "SCANS"];

enum BlockType {
    Macro(usize),
    Function(Function),
    Delay,
    States(EnumType),
}

impl Elaborator<'_> {
    pub fn place(
        &mut self,
        frame: ScopeFrame,
        decl: &Arc<PlacedDecl>,
        place: usize,
        items: &mut Vec<InferredItem>,
    ) -> Option<BlockId> {
        let block_type = self.block_type(frame, decl);
        let block_type = self.workspace.settle(frame.scope, block_type);
        let (block_type, Grid { axis, border }) = block_type.zip(self.grid(frame, &decl.grid))?;
        let kind = match block_type {
            BlockType::Macro(_) => BlockKind::Macro(self.netlist.scopes.next_id()),
            BlockType::Function(function) => BlockKind::Function(function),
            BlockType::States(_) => BlockKind::States(self.netlist.machines.next_id()),
            BlockType::Delay => BlockKind::Delay(self.netlist.delays.next_id()),
        };
        let (inputs, outputs) = (Vec::new(), Vec::new());
        let block =
            Block { decl: Arc::clone(decl), scope: frame.scope, kind, axis, border, inputs, outputs, enable: None };
        let block = self.netlist.blocks.push(block);
        if decl.enable.is_some() {
            let pins = [("EN", Role::Input), ("ENO", Role::Output)]
                .map(|(name, role)| self.add_pin(name, block, role, Type::Bool, None));
            self.connect(pins[1], self.node(pins[0]));
            self.netlist.blocks[block].enable = Some(pins);
        }
        let frame = ScopeFrame { retain: self.constants(frame).flag(decl.retain.as_ref()) || frame.retain, ..frame };
        if let BlockType::States(states) = block_type {
            self.place_machine(frame, block, states);
            return Some(block);
        }
        if let BlockType::Macro(number) = block_type {
            self.place_macro(frame, block, number);
            return Some(block);
        }
        let output = self.add_signal("OUT".into(), Owner::Block(block), Role::Output, SignalDecl::BuiltIn);
        self.workspace.guesses.insert(output, Guess::NONE);
        self.netlist.blocks[block].outputs = vec![output];
        let pins = match block_type {
            BlockType::Function(function) => self.function_pins(frame, decl, function),
            _ => self.delay_pins(frame, block, output),
        };
        items.extend(pins.map(|pins| InferredItem::block(place, output, block, pins, frame.retain)));
        Some(block)
    }

    fn block_type(&mut self, frame: ScopeFrame, decl: &PlacedDecl) -> Result<BlockType, Option<Diagnostic>> {
        let (scope, name) = (&self.netlist.scopes[frame.scope], &decl.block_type);
        let vocabulary = &scope.definition.vocabulary;
        if let Some(number) = self.catalogue.find(vocabulary, name)? {
            if decl.machine.is_some() {
                let error = Diagnostic::new(Code::WrongValue, format!("this {name} is a macro, which takes no ways"));
                return Err(Some(error.at(&name.span).help("rename the macro, which hides the state machine")));
            }
            return Ok(BlockType::Macro(number));
        }
        if &*name.key == "states" {
            return self.states_of(frame, decl).map(BlockType::States).ok_or(None);
        }
        if &*name.key == "delay" {
            return Ok(BlockType::Delay);
        }
        let function = find_function(scope, &name.key).ok_or_else(|| {
            let error =
                Diagnostic::new(Code::UnknownType, format!("there is no block type called `{name}`")).at(&name.span);
            if find_type(scope, &name.key).is_some() {
                return error.help(format!("a wire of that type is written {{type: {name}, from: ...}}"));
            }
            if matches!(&*name.key, "implies" | "around" | "beside" | "rows" | "cols" | "case" | "in" | "if") {
                return error.help(format!("{name} is written in an expression, and cannot be placed as a block"));
            }
            let functions: Vec<String> = Function::all().map(|function| function.to_string()).collect();
            let macros = std::iter::once_with(|| self.catalogue.type_names(vocabulary)).flatten();
            let names = macros.chain(["DELAY", "STATES"]).chain(functions.iter().map(String::as_str));
            let near = self.workspace.suggest(&name.text, names, vocabulary.macros.len() + functions.len());
            let help = vocabulary.missing_use(&name.key).or(near);
            error.help("`scanloop list` shows the library; other files' macros need a `use`").maybe_help(help)
        });
        Ok(BlockType::Function(function?))
    }

    pub fn unknown_pin<S: AsRef<str>>(&mut self, frame: ScopeFrame, decl: &PlacedDecl, pin: &Name, known: &[S]) {
        let known = || known.iter().map(AsRef::as_ref);
        let listed = format!("it takes: {}", known().take(20).collect::<Vec<_>>().join(", "));
        let error =
            Diagnostic::new(Code::UnknownPin, format!("{} has no input `{pin}`", decl.block_type)).at(&pin.span);
        let near = did_you_mean(&pin.text, known().chain(["EN", "grid", "outside", "about", "retain"]));
        self.report(frame, if known().next().is_some() { error.note(listed) } else { error }.maybe_help(near));
    }

    pub fn pin_expression(&mut self, frame: ScopeFrame, setting: &Setting) -> Option<Arc<Expr>> {
        let Setting::Expr(expr) = setting else {
            let error =
                Diagnostic::new(Code::GridShape, "a pin takes an expression or a list, not a table").at(setting.span());
            return self
                .workspace
                .settle(frame.scope, Err(error.help("name the table under `params`, and wire a column of it")));
        };
        Some(Arc::clone(expr))
    }

    /// The expression on each pin, in order; `None` if one is missing.
    fn function_pins(&mut self, frame: ScopeFrame, decl: &PlacedDecl, function: Function) -> Option<Vec<Arc<Expr>>> {
        let mut wired = Vec::new();
        for (pin, setting) in &decl.pins {
            match function.pin_place(&pin.text) {
                Some(place) => wired.push((place, self.pin_expression(frame, setting)?)),
                None => self.unknown_pin(frame, decl, pin, function.pins().0),
            }
        }
        wired.sort_by_key(|&(place, _)| place);
        let gap = wired.iter().zip(0..).position(|(&(place, _), wanted)| place != wanted);
        match gap.or((wired.len() < function.pins().0.len()).then_some(wired.len())) {
            // A misspelt pin is most likely the one that is missing.
            Some(_) if wired.len() < decl.pins.len() => None,
            Some(place) => self.unwired(frame, decl, &function.pin_name(place)),
            None => Some(wired.into_iter().map(|(_, expr)| expr).collect()),
        }
    }

    fn unwired<T>(&mut self, frame: ScopeFrame, decl: &PlacedDecl, pin: &str) -> Option<T> {
        let error =
            Diagnostic::new(Code::MissingPin, format!("the pin {pin} of this {} is not wired", decl.block_type));
        self.workspace.settle(frame.scope, Err(error.at(&decl.name.span).help(format!("add `{pin}: ...`"))))
    }

    /// Adds the delay, and gives the expressions on `IN` and, if it is wired, `INIT`.
    fn delay_pins(&mut self, frame: ScopeFrame, block: BlockId, output: SignalId) -> Option<Vec<Arc<Expr>>> {
        let decl = Arc::clone(&self.netlist.blocks[block].decl);
        let enable = self.enable_within(frame, block);
        let delay = self.add_delay(output, enable, frame.retain, false);
        let (mut wired, mut misspelt) = ([None, None, None], false);
        for (pin, setting) in &decl.pins {
            match DELAY_PINS.iter().position(|known| known.eq_ignore_ascii_case(&pin.key)) {
                Some(place) => wired[place] = Some(self.pin_expression(frame, setting)?),
                None => {
                    self.unknown_pin(frame, &decl, pin, &DELAY_PINS);
                    misspelt = true;
                }
            }
        }
        let [input, init, scans] = wired;
        if let Some(expr) = scans {
            let site = frame.site(self.netlist.blocks[block].axis, Mode::Constant);
            let scans = super::settings::Constants { site, ..self.constants(frame) }.count(&expr, "SCANS")?;
            // Any more is beyond the limit on memory all the same.
            self.netlist.delays[delay].scans = u32::try_from(scans).unwrap_or(u32::MAX);
        }
        match input {
            Some(input) => Some([input].into_iter().chain(init).collect()),
            None if misspelt => None,
            None => self.unwired(frame, &decl, "IN"),
        }
    }

    /// A delay over the cells of `signal`, which reads that signal until it is told otherwise.
    pub fn add_delay(&mut self, signal: SignalId, enable: Option<NodeId>, retain: bool, hidden: bool) -> DelayId {
        let (input, kind) = (self.node(signal), NodeKind::Delay(self.netlist.delays.next_id()));
        let node = self.netlist.add_over(kind, self.type_of(signal), &[input]);
        self.netlist.delays.push(Delay { node, input, enable, init: None, scans: 1, retain, signal, hidden })
    }

    /// Whether a block and all those round it are enabled.
    pub fn enable_within(&mut self, frame: ScopeFrame, block: BlockId) -> Option<NodeId> {
        let own = self.netlist.blocks[block].enable.map(|[enable, _]| self.node(enable));
        match (frame.enable, own) {
            (Some(outer), Some(own)) => Some(self.netlist.binary(Op::And, outer, own, Type::Bool)),
            (outer, own) => outer.or(own),
        }
    }

    /// Connects a block's output to its result, by way of a memory if the block has an `EN`.
    pub fn connect_output(&mut self, frame: ScopeFrame, block: BlockId, output: SignalId, mut result: NodeId) {
        if let Some([enable, _]) = self.netlist.blocks[block].enable {
            let delay = self.add_delay(output, frame.enable, frame.retain, true);
            let held = self.netlist.delays[delay].node;
            result = self.netlist.select(self.node(enable), held, result);
            // It stores what the block gave, whatever may be forced on the output.
            self.netlist.delays[delay].input = result;
            self.count_bytes(held, 1, &self.netlist.blocks[block].decl.name.span.clone());
        }
        self.connect(output, result);
    }

    fn place_macro(&mut self, frame: ScopeFrame, block: BlockId, number: usize) {
        let decl = Arc::clone(&self.netlist.blocks[block].decl);
        self.check_placed_diagram(frame, &decl, number);
        let space = self.block_space(block);
        let scope = self.open_scope(number, Some(block), space);
        let inner = ScopeFrame { scope, enable: self.enable_within(frame, block), retain: frame.retain };
        self.inner_params(frame, inner, &decl.pins);
        self.fill_scope(inner);

        self.netlist.blocks[block].inputs = self.netlist.scopes[scope].inputs().collect();
        for inside in self.netlist.scopes[scope].outputs().collect::<Vec<_>>() {
            let shown = self.netlist.signals[inside].clone();
            let output = self.add_signal(shown.name, Owner::Block(block), Role::Output, shown.decl);
            let (outer, inner) = (self.node(output), &self.netlist.nodes[shown.node]);
            (self.netlist.nodes[outer].ty, self.netlist.nodes[outer].space) = (inner.ty, inner.space);
            (self.netlist.signals[output].axis, self.netlist.signals[output].border) = (shown.axis, shown.border);
            if self.workspace.guesses.contains_key(&inside) {
                self.workspace.guesses.insert(output, Guess::NONE);
            }
            self.connect_output(frame, block, output, shown.node);
            self.netlist.blocks[block].outputs.push(output);
        }
    }

    fn check_placed_diagram(&mut self, frame: ScopeFrame, decl: &PlacedDecl, number: usize) {
        let entry = &self.catalogue.entries[number];
        let Some(diagram) = &entry.diagram else { return };
        pins_named_like_keys(&entry.definition.decl).for_each(|error| self.report(frame, error));
        if let Some((cycle, stated)) = diagram.cycle.as_ref().filter(|(cycle, _)| *cycle != self.netlist.cycle) {
            let (theirs, ours) = (format_time(*cycle), format_time(self.netlist.cycle));
            let message = format!("{} has a cycle of {theirs}, and this diagram one of {ours}", decl.block_type);
            let help = format!("write `cycle: {theirs}` here, or take it out of {}", stated.source.name);
            self.report(frame, Diagnostic::new(Code::CycleMismatch, message).at(&decl.block_type.span).help(help));
        }
    }
}
