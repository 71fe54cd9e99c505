//! Instances of function blocks, and their calls.

use super::statement::only_if;
use super::variables::StVariable;
use super::{Interface, UnitWriter};
use crate::export::plan::{BlockForm, inside};
use crate::export::st::{Code, DataType, Declaration, Library, Lines, Section};
use crate::iec::model::Dialect;
use crate::netlist::{BlockId, ScopeId};
use crate::value::{Op, Type, Value};

#[derive(Clone)]
pub struct Instance {
    /// Its place among the declarations.
    declaration: usize,
    scope: ScopeId,
    interface: Interface,
}

impl UnitWriter<'_, '_> {
    /// Its type is known only when its call has been written.
    pub(super) fn declare_instance(&mut self, block: BlockId) {
        let (netlist, placed, form) = (self.netlist, &self.netlist.blocks[block], self.layout.calls[&block]);
        let scope = inside(netlist, block).expect("only a macro is called");
        let dialect = self.library().dialect;
        let interface = match form {
            BlockForm::Standard(_) => {
                let pins = |signals: &[_]| {
                    signals.iter().map(|&pin| standard_pin(dialect, &netlist.signals[pin].name)).collect()
                };
                Interface { inputs: pins(&placed.inputs), outputs: pins(&placed.outputs), ..Interface::default() }
            }
            _ => Interface { is_called_last: form == BlockForm::CalledLast, ..self.export.interface(scope) },
        };
        let edge = (form == BlockForm::Standard("F_TRIG")).then_some("A falling edge.");
        let declaration = Declaration {
            retain: self.layout.design.is_retained(scope) && !self.is_retained_by_caller(),
            about: placed.decl.about.as_deref().or(edge).unwrap_or_default().into(),
            ..Declaration::new(Section::Local, "", DataType::Derived(String::new()))
        };
        let name = self.declare_signal(&self.block_path(block), declaration);
        for (&output, pin) in placed.outputs.iter().zip(&interface.outputs) {
            let node = netlist.signals[output].node;
            let ty = netlist.nodes[node].ty;
            let ty = if let BlockForm::Standard(_) = form { ty } else { Library::working_type(ty) };
            self.variables.insert(node, StVariable { name: format!("{name}.{pin}"), ty });
        }
        self.instances.insert(block, Instance { declaration: self.declarations.len() - 1, scope, interface });
    }

    pub(super) fn call(&mut self, block: BlockId) -> Lines {
        self.with_prelude(|writer| {
            let mut is_enabled = writer.library().constant(Value::boolean(true));
            for condition in writer.layout.conditions(block) {
                let condition = writer.value(condition, &[]);
                is_enabled = writer.library().binary(Op::And, is_enabled, condition);
            }
            only_if(is_enabled, writer.with_prelude(|writer| vec![writer.plain_call(block)]))
        })
    }

    fn plain_call(&mut self, block: BlockId) -> String {
        let (netlist, layout, form) = (self.netlist, self.layout, self.layout.calls[&block]);
        let Instance { declaration, scope, mut interface } = self.instances[&block].clone();
        let mut arguments = Vec::new();
        for (place, &pin) in netlist.blocks[block].inputs.iter().enumerate() {
            let (pin, name) = (&netlist.signals[pin], &interface.inputs[place]);
            let is_left_out = layout.is_zero(pin.node) && (pin.expr.is_none() || pin.axis.is_some());
            let is_time = netlist.nodes[pin.node].ty == Type::Time && pin.axis.is_none();
            let text = match layout.whole_array(pin.node) {
                _ if is_left_out && form != BlockForm::Standard("F_TRIG") => {
                    if is_time {
                        interface.durations.insert(place);
                    }
                    continue;
                }
                Some(array) => self.variables[&array].name.clone(),
                None => {
                    let value = self.value(pin.node, &[]);
                    let value = self.argument(form, value, is_time);
                    if value.ty == Type::Time {
                        interface.durations.insert(place);
                    }
                    value.text
                }
            };
            arguments.push(format!("{name} := {text}"));
        }
        let type_name = match form {
            // PLCs differ on whether F_TRIG fires in the first scan.
            BlockForm::Standard("F_TRIG") => "R_TRIG".into(),
            BlockForm::Standard(name) => name.into(),
            _ => {
                let (unit, clock) = self.export.unit(scope, &interface);
                if let Some(pin) = clock {
                    arguments.push(format!("{pin} := {}", self.now().text));
                }
                self.library().add_block(unit)
            }
        };
        self.declarations[declaration].ty = DataType::Derived(type_name);
        format!("{}({});", self.declarations[declaration].name, arguments.join(", "))
    }

    fn argument(&mut self, form: BlockForm, value: Code, is_time: bool) -> Code {
        let library = self.library();
        match form {
            BlockForm::Standard("F_TRIG") => library.unary(Op::Not, value),
            BlockForm::Standard(_) if value.ty == Type::Int && library.dialect == Dialect::Codesys => {
                library.convert(value, Type::Word)
            }
            BlockForm::Standard(_) if is_time => library.time(value),
            _ if is_time && value.is_from_time() => library.time(value),
            _ => value,
        }
    }
}

fn standard_pin(dialect: Dialect, pin: &str) -> String {
    String::from(match (dialect, pin) {
        (Dialect::Codesys, "S1") => "SET1",
        (Dialect::Codesys, "R1") => "RESET1",
        (Dialect::Codesys, "S") => "SET",
        (Dialect::Codesys, "R") => "RESET",
        (Dialect::Codesys, "LD") => "LOAD",
        _ => pin,
    })
}
