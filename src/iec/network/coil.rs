//! Coils, written variables and returns as statements.

use super::Lowering;
use super::links::{WireLink, label};
use crate::iec::code::{Jump, Statement, TermId};
use crate::iec::model::{Dialect, ElementKind, Storage};

impl Lowering<'_> {
    pub(super) fn write(&mut self, place: usize) {
        let element = &self.elements[place];
        let links = &element.links[0];
        let Some(mut value) = self.fed(&element.inputs[0], links, element) else {
            if element.kind != ElementKind::Both {
                self.warn(element, "is not wired, and is left out");
            }
            return;
        };
        if matches!(element.kind, ElementKind::Coil | ElementKind::Return) {
            value = self.boolean(value, format!("the wire into {}", label(element)), element.place);
        }
        let value = self.modified(value, &element.inputs[0]);
        let statement = match element.kind {
            ElementKind::Return => Statement::If(vec![(value, vec![Statement::Jump(Jump::Return, element.place)])]),
            ElementKind::Write if element.text.is_none() && self.symbols.dialect == Dialect::Codesys => return,
            _ if element.text.is_none() => return self.warn(element, "names no variable, and is left out"),
            _ => {
                let target = self.expression(element);
                let from = Some(links[0]).filter(|_| links.len() == 1 && element.kind != ElementKind::Coil);
                self.store(target, value, element.inputs[0].storage, from)
            }
        };
        self.statements.push(statement);
    }

    /// A variable that is wired straight `from` a block is written only while that is enabled.
    pub(super) fn store(
        &mut self,
        target: TermId,
        value: TermId,
        storage: Option<Storage>,
        from: Option<WireLink>,
    ) -> Statement {
        let from = from.filter(|link| self.elements[link.element].kind == ElementKind::Block);
        let statement = if let Some(storage) = storage {
            let condition = self.boolean(value, "what sets or resets a variable".into(), self.code.place(target));
            self.code.latch(target, storage == Storage::Set, condition)
        } else {
            let pin = |link: WireLink| {
                let block = &self.elements[link.element];
                format!("pin {} of {}", block.outputs[link.output].name, label(block))
            };
            Statement::Assign { target, value, from: from.map(pin) }
        };
        match from.and_then(|link| self.guard(link)) {
            Some(enable) => Statement::If(vec![(enable, vec![statement])]),
            None => statement,
        }
    }
}
