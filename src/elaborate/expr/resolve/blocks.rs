//! The step of a path from a block to one of its outputs, or for a probe to a pin or a name inside.

use super::{Reached, Resolver};
use crate::diagnostic::Code;
use crate::elaborate::expr::{Base, Outcome};
use crate::netlist::{BlockId, BlockKind, SignalId};
use crate::syntax::Word;
use crate::value::{Constant, Scalar, Value, fold_case};

impl Resolver<'_, '_> {
    fn output(&mut self, block: BlockId, output: SignalId) -> Base {
        if let Some((_, read)) = self.borders.last_mut().filter(|_| self.netlist.blocks[block].axis.is_some()) {
            *read = Some(output);
        }
        self.signal(output)
    }

    pub(super) fn only_output(&mut self, block: BlockId, name: &Word) -> Outcome<Base> {
        let (written, outputs) = (self.written(name), &self.netlist.blocks[block].outputs);
        let error = match outputs[..] {
            [output] => return Ok(self.output(block, output)),
            [state, ..] if matches!(self.netlist.blocks[block].kind, BlockKind::States(_)) => {
                return Ok(self.output(block, state));
            }
            [] => self.error(name, Code::AmbiguousOutput, format!("`{written}` has no outputs")),
            [first, ..] => self
                .error(name, Code::AmbiguousOutput, format!("`{written}` has several outputs: {}", self.list(outputs)))
                .help(format!("name one, as in {written}.{}", self.netlist.signals[first].name)),
        };
        Err(Some(error))
    }

    fn list(&self, signals: &[SignalId]) -> String {
        let names: Vec<&str> = signals.iter().take(12).map(|&signal| &*self.netlist.signals[signal].name).collect();
        names.join(", ") + if signals.len() > names.len() { ", ..." } else { "" }
    }

    pub(super) fn field(&mut self, id: BlockId, field: &Word, goes_on: bool) -> Outcome<Reached> {
        let (netlist, probing) = (self.netlist, self.checked.site.mode.looks_inside());
        let block = &netlist.blocks[id];
        let inside = if let BlockKind::Macro(scope) = block.kind { Some(&netlist.scopes[scope]) } else { None };
        let named = |signal: &SignalId| fold_case(&netlist.signals[*signal].name) == *field.key;
        let output = match inside {
            Some(inside) => inside.definition.outputs.get(&*field.key).map(|&place| block.outputs[place]),
            None => block.outputs.iter().copied().find(named),
        };
        let inner = inside.and_then(|inside| Some((inside, *inside.definition.names.get(&*field.key)?)));
        let visible = probing || &*field.key == "eno";
        let pin = || block.enable.iter().flatten().chain(&block.inputs).copied().find(named).filter(|_| visible);
        if let Some((inside, place)) = inner.filter(|_| probing && (goes_on || output.is_none())) {
            return self.member(inside, place, field);
        }
        if let Some(signal) = output.or_else(pin) {
            self.spell(field, &netlist.signals[signal].name);
            return Ok(Reached::End(self.output(id, signal)));
        }
        if visible && matches!(&*field.key, "en" | "eno") {
            return Ok(Reached::End(Base::Constant(Constant::One(Scalar::Typed(Value::boolean(true))))));
        }
        let written = self.written(field);
        let what = if probing { "signal" } else { "output" };
        let mut error =
            self.error(field, Code::UnknownPin, format!("{} has no {what} `{written}`", netlist.type_name(id)));
        if inner.is_some() || block.decl.pins.iter().any(|(pin, _)| *pin.key == *field.key) {
            error = error.note("a wire can read only the outputs of a block");
        }
        let pins = block.outputs.iter().chain(block.inputs.iter().filter(|_| probing));
        let members = inside.filter(|_| probing).into_iter().flat_map(|inside| inside.definition.decl.names());
        let names = pins.map(|&signal| &*netlist.signals[signal].name).chain(members.map(|name| &*name.text));
        let near = self.workspace.suggest(written, names, inside.map_or(1, |inside| inside.members.len()));
        Err(Some(error.help(format!("its outputs are: {}", self.list(&block.outputs))).maybe_help(near)))
    }
}
