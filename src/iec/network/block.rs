//! A drawn block as a call.

use super::links::{WireLink, label};
use super::{Lowering, VisitState};
use crate::iec::code::{Argument, Call, Path, PathStep, Statement, Term, TermId};
use crate::iec::model::{Dialect, Element, ElementKind, Passage, Pin, PouKind};
use crate::iec::st;
use crate::iec::symbols::{Definition, standard_function, without_library};
use crate::value::{Function, Op};

impl<'a> Lowering<'a> {
    fn pou_of(&self, block: &Element) -> Option<&'a Definition<'a>> {
        self.symbols.pou_named(&block.type_name).map(|id| &self.symbols.pous[id])
    }

    /// Whether a pin is the `EN` or `ENO` that any block may have, not one that the block declares.
    fn is_implicit(&self, block: &Element, pin: &Pin, name: &str) -> bool {
        pin.name.eq_ignore_ascii_case(name) && self.pou_of(block).is_none_or(|pou| pou.member(name).is_none())
    }

    /// The path of the instance or program that keeps the block's outputs. A function has none.
    fn instance(&mut self, block: &Element) -> Option<Path> {
        let name = match &*block.name {
            _ if self.pou_of(block).is_some_and(|pou| pou.is(PouKind::Function)) => return None,
            _ if self.pou_of(block).is_none() && standard_function(&block.type_name).is_some() => return None,
            "" if self.pou_of(block)?.is(PouKind::Program) => &block.type_name,
            "" => return None,
            name => name,
        };
        if !name.contains('[') {
            return Some(Path(name.split('.').map(|part| PathStep::Name(part.trim().into())).collect()));
        }
        let term = st::expression(&Passage::at(name, block.place), self.symbols.dialect, self.code, self.report);
        if let Term::Path(path) = &self.code.terms[term].0 { Some(path.clone()) } else { None }
    }

    fn enable_wire(&mut self, place: usize) -> Option<TermId> {
        let block = &self.elements[place];
        let is_enable = |(pin, _): &(&Pin, &Vec<WireLink>)| self.is_implicit(block, pin, "EN");
        let (pin, links) = block.inputs.iter().zip(&block.links).find(is_enable)?;
        if links.is_empty() && pin.expression.is_none() {
            return None;
        }
        Some(*self.enables.entry(place).or_insert_with(|| self.code.wire("enabled", block.place)))
    }

    /// What must hold for a variable on this output to be written. In CODESYS, `ENO` is always
    /// passed on, and so is the result of a comparison that stands in a rung with no `ENO`.
    pub(super) fn guard(&mut self, link: WireLink) -> Option<TermId> {
        let block = &self.elements[link.element];
        let is_eno = |pin: &Pin| self.is_implicit(block, pin, "ENO");
        let carries_power = is_eno(&block.outputs[link.output]) || !block.outputs.iter().any(is_eno);
        if self.symbols.dialect == Dialect::Codesys && carries_power { None } else { self.enable_wire(link.element) }
    }

    pub(super) fn output(&mut self, link: WireLink) -> TermId {
        let block = &self.elements[link.element];
        let pin = &block.outputs[link.output];
        let value = if self.is_implicit(block, pin, "ENO") {
            self.enable_wire(link.element)
                .or(self.enables.get(&link.element).copied())
                .unwrap_or_else(|| self.code.boolean(true, block.place))
        } else if let Some(variable) = self.variable_through(link) {
            self.value(variable)
        } else if let Some(mut path) = self.instance(block) {
            path.0.push(PathStep::Name(pin.name.clone()));
            self.code.add(Term::Path(path), pin.place)
        } else {
            self.result_wire(link)
        };
        self.modified(value, pin)
    }

    /// The variable that an in-out pin passes on, perhaps through a row of blocks.
    fn variable_through(&self, mut link: WireLink) -> Option<WireLink> {
        for _ in 0..self.elements.len() {
            let block = &self.elements[link.element];
            if block.kind != ElementKind::Block {
                return Some(link);
            }
            let name = &block.outputs[link.output].name;
            link = *block.links[block.inputs.iter().position(|pin| !name.is_empty() && pin.name == *name)?].first()?;
        }
        None
    }

    /// The wire that holds an output of a function.
    fn result_wire(&mut self, link: WireLink) -> TermId {
        let block = &self.elements[link.element];
        *self.results.entry(link).or_insert_with(|| self.code.wire(&block.type_name.to_lowercase(), block.place))
    }

    pub(super) fn call(&mut self, place: usize) {
        let block = &self.elements[place];
        self.progress[place] = VisitState::Done;
        let (mut inputs, mut enable) = (Vec::new(), None);
        for (pin, links) in block.inputs.iter().zip(&block.links) {
            let value = self.fed(pin, links, block).map(|value| self.modified(value, pin));
            if !self.is_implicit(block, pin, "EN") {
                inputs.push((pin, value));
            } else if let (Some(value), Some(wire)) = (value, self.enable_wire(place)) {
                let value = self.boolean(value, format!("pin EN of {}", label(block)), pin.place);
                self.statements.push(Statement::assign(wire, value));
                enable = Some(Argument { pin: Some("EN".into()), value: wire, place: pin.place });
            }
        }
        if let Some(text) = &block.text {
            let body = st::statements(text, self.symbols.dialect, self.code, self.report);
            let condition = enable.map_or_else(|| self.code.boolean(true, block.place), |enable| enable.value);
            self.statements.push(Statement::If(vec![(condition, body)]));
        } else if let Some(mut inputs) = self.arguments(place, inputs) {
            inputs.extend(enable);
            self.invoke(place, inputs);
        }
        for (output, pin) in block.outputs.iter().enumerate() {
            if let Some(text) = &pin.expression {
                let link = WireLink { element: place, output };
                let (target, value) =
                    (st::expression(text, self.symbols.dialect, self.code, self.report), self.value(link));
                let statement = self.store(target, value, pin.storage, Some(link));
                self.statements.push(statement);
            }
        }
    }

    /// None if the block cannot be called, which has been reported.
    fn arguments(&mut self, place: usize, mut pins: Vec<(&Pin, Option<TermId>)>) -> Option<Vec<Argument>> {
        let block = &self.elements[place];
        let function =
            standard_function(&block.type_name).filter(|_| self.pou_of(block).is_none()).map(|named| named.function);
        if let Some(function) = function {
            // CODESYS numbers an operator's pins, whatever the standard calls them.
            if self.symbols.dialect != Dialect::Codesys
                && pins.iter().all(|(pin, _)| function.pin_place(&pin.name).is_some())
            {
                pins.sort_by_key(|(pin, _)| function.pin_place(&pin.name));
            }
            let is_gate =
                matches!(function, Function::Op(Op::And | Op::Or | Op::Xor | Op::Add | Op::Mul | Op::Min | Op::Max));
            let can_skip = is_gate && pins.iter().filter(|(_, value)| value.is_some()).count() >= 2;
            if let Some((pin, _)) = pins.iter().find(|(_, value)| value.is_none()) {
                let fault = format!("has nothing wired to its pin {}", pin.name);
                if can_skip {
                    self.warn(block, &format!("{fault}, which is left out"));
                } else if self.feeds_something(place) {
                    self.warn(block, &format!("{fault}, which takes zero"));
                    let zero = self.code.add(Term::Zero, pin.place);
                    pins.iter_mut().for_each(|(_, value)| *value = value.or(Some(zero)));
                } else {
                    self.warn(block, &format!("{fault} and feeds nothing, so it is left out"));
                    return None;
                }
            }
        }
        let argument = |(pin, value): (&Pin, Option<TermId>)| {
            let name = Some(pin.name.to_owned()).filter(|name| function.is_none() && !name.is_empty());
            Some(Argument { pin: name, value: value?, place: pin.place })
        };
        Some(pins.into_iter().filter_map(argument).collect())
    }

    fn feeds_something(&self, place: usize) -> bool {
        self.sources.contains(&place) || self.elements[place].outputs.iter().any(|pin| pin.expression.is_some())
    }

    fn invoke(&mut self, place: usize, inputs: Vec<Argument>) {
        let block = &self.elements[place];
        let instance = self.instance(block);
        let (mut outputs, mut result) = (Vec::new(), None);
        for (output, pin) in block.outputs.iter().enumerate().filter(|_| instance.is_none()) {
            let link = WireLink { element: place, output };
            if self.is_implicit(block, pin, "ENO")
                || block.inputs.iter().any(|input| !pin.name.is_empty() && input.name == pin.name)
            {
                continue;
            }
            let wire = self.result_wire(link);
            let is_declared =
                |pou: &Definition| pou.member(&pin.name).is_some() && !pou.name.eq_ignore_ascii_case(&pin.name);
            if self.pou_of(block).is_some_and(is_declared) || result.is_some() {
                outputs.push((pin.name.to_owned(), wire));
            } else {
                result = Some(wire);
            }
        }
        let has_eno = block.outputs.iter().any(|pin| self.is_implicit(block, pin, "ENO"));
        if has_eno
            || (self.enables.contains_key(&place) && self.pou_of(block).is_none_or(|pou| pou.member("ENO").is_none()))
        {
            let wire = *self.enables.entry(place).or_insert_with(|| self.code.wire("enabled", block.place));
            outputs.push(("ENO".into(), wire));
        }
        let box_type = instance.as_ref().map(|_| block.type_name.clone());
        let callee = instance.unwrap_or_else(|| Path::of(without_library(&block.type_name)));
        let call =
            self.code.add(Term::Call(Call { callee, box_type, label: label(block), inputs, outputs }), block.place);
        self.statements.push(result.map_or(Statement::Evaluate(call), |wire| Statement::assign(wire, call)));
    }
}
