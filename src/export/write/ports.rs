//! Declares the inputs and outputs of the program and of function blocks.

use super::loops::subscripted;
use super::variables::StVariable;
use super::{Interface, UnitWriter};
use crate::diagnostic::{Code as ErrorCode, Diagnostic};
use crate::export::plan::{can_start_at, first_values};
use crate::export::st::{Code, Declaration, Library, Lines, Section};
use crate::netlist::{Input, SignalId};
use crate::value::literal::MILLISECOND;
use crate::value::{Address, Op, Type, Value};

impl UnitWriter<'_, '_> {
    fn port(&mut self, section: Section, signal: SignalId, name: &str, ty: Type) -> Declaration {
        let node = self.netlist.signals[signal].node;
        let about = self.about(signal, ty != self.netlist.nodes[node].ty);
        Declaration { name: name.into(), about, ..self.declaration(section, ty, self.netlist.axes(node)) }
    }

    /// A function block's. They need no statements, either before its body or after.
    pub(super) fn declare_pins(&mut self, interface: &Interface) -> (Lines, Lines) {
        let (netlist, scope) = (self.netlist, &self.netlist.scopes[self.layout.scope]);
        let inputs = scope.inputs().zip(&interface.inputs).map(|pin| (Section::Input, pin));
        let outputs = scope.outputs().zip(&interface.outputs).map(|pin| (Section::Output, pin));
        for (place, (section, (signal, name))) in inputs.chain(outputs).enumerate() {
            let node = netlist.signals[signal].node;
            let ty = if interface.durations.contains(&place) {
                Type::Time
            } else {
                Library::working_type(netlist.nodes[node].ty)
            };
            let mut declaration = self.port(section, signal, name, ty);
            if section == Section::Output && interface.is_called_last {
                declaration.initial = self.initial_values(&first_values(netlist, node), ty);
            }
            self.declarations.push(declaration);
            self.variables.insert(node, StVariable { name: name.clone(), ty });
        }
        Default::default()
    }

    /// The program's, with the statements that copy some in before a scan and out after it.
    pub(super) fn declare_ports(&mut self, interface: &Interface) -> (Lines, Lines) {
        let netlist = self.netlist;
        let before =
            netlist.inputs.iter().zip(&interface.inputs).flat_map(|(input, name)| self.input(input, name)).collect();
        let after =
            netlist.root().outputs().zip(&interface.outputs).flat_map(|(signal, name)| self.output(signal, name));
        (before, after.collect())
    }

    fn input(&mut self, input: &Input, name: &str) -> Lines {
        let (signal, source) = (&self.netlist.signals[input.signal], self.netlist.source(input.signal));
        let ty = self.netlist.nodes[source].ty;
        let values: Vec<Value> = input.init.iter().map(|bits| Value::new(ty, bits)).collect();
        let mut declaration = Declaration { retain: input.retain, ..self.port(Section::Input, input.signal, name, ty) };
        if input.pulse {
            declaration.about += " A pulse: set it for one scan.";
        }
        let at = signal.at().map(|&(at, _)| at);
        if let Some(at) = at.filter(|_| signal.axis.is_some() || located_type(ty) != ty) {
            return self.located_cells(input, name, at, declaration);
        }
        if can_start_at(self.netlist, source, &values) {
            declaration.initial = self.initial_values(&values, ty);
        } else {
            let message =
                format!("the `init` of `{}` cannot be declared on a PLC, where it starts at zero", signal.name);
            self.export.warnings.push(Diagnostic::new(ErrorCode::NotExported, message));
        }
        self.declarations.push(Declaration { at, ..declaration });
        self.variables.insert(source, StVariable { name: name.into(), ty });
        Lines::new()
    }

    /// An input whose type cannot be located comes in as numbers, one for each cell.
    fn located_cells(&mut self, input: &Input, name: &str, at: Address, port: Declaration) -> Lines {
        let source = self.netlist.source(input.signal);
        let (ty, axes) = (self.netlist.nodes[source].ty, self.netlist.axes(source));
        let (working, located) = (Library::working_type(ty), located_type(ty));
        let declaration = self.declaration(Section::Local, working, axes);
        let whole = self.declare(&format!("{name}_value"), declaration);
        let mut lines = Lines::new();
        for (cell, bits) in input.init.iter().enumerate() {
            let init = self.library().constant(Value::new(ty, bits));
            let init = self.number_of(init, ty).value.unwrap_or(Value::zero(located));
            let declaration = Declaration {
                at: Some(at.offset(cell)),
                initial: self.initial_values(&[init], located),
                about: format!("{} {}", meaning(ty), port.about),
                retain: port.retain,
                ..self.declaration(Section::Input, located, &[])
            };
            let number = if axes.is_empty() {
                self.declarations.push(Declaration { name: name.into(), ..declaration });
                name.into()
            } else {
                self.declare(&format!("{name}_{cell}"), declaration)
            };
            let mut value = self.library().convert(Code::atom(number, located), working);
            if ty == Type::Time {
                let unit = self.library().constant(Value::new(Type::Lint, MILLISECOND.cast_unsigned()));
                value = self.library().binary(Op::Mul, value, unit);
            }
            lines.push(format!("{} := {};", subscripted(&whole, axes, &self.cell_of(source, cell)), value.text));
        }
        self.variables.insert(source, StVariable { name: whole, ty: working });
        lines
    }

    fn output(&mut self, id: SignalId, name: &str) -> Lines {
        let (signal, netlist) = (&self.netlist.signals[id], self.netlist);
        let (node, at) = (signal.node, signal.at().map(|&(at, _)| at));
        let (ty, axes) = (netlist.nodes[node].ty, netlist.axes(node));
        let is_located = axes.is_empty() && located_type(ty) == ty;
        let declaration = Declaration { at: at.filter(|_| is_located), ..self.port(Section::Output, id, name, ty) };
        self.declarations.push(declaration);
        self.variables.insert(node, StVariable { name: name.into(), ty });
        let mut lines = Lines::new();
        if ty == Type::Time {
            let declaration = self.declaration(Section::Local, Type::Lint, axes);
            let nanoseconds = StVariable { name: self.declare(&format!("{name}_ns"), declaration), ty: Type::Lint };
            self.variables.insert(node, nanoseconds);
            let (nest, cell) = self.open(axes, &[]);
            let value = self.value(node, &cell);
            let copy = format!("{} := {};", subscripted(name, axes, &cell), self.library().time(value).text);
            lines = self.close(nest, vec![copy]);
        }
        for (cell, at) in
            (0..netlist.cells(node)).filter_map(|cell| Some((cell, at.filter(|_| !is_located)?.offset(cell))))
        {
            let declaration = Declaration {
                at: Some(at),
                about: meaning(ty).into(),
                ..self.declaration(Section::Output, located_type(ty), &[])
            };
            let number = self
                .declare(&if axes.is_empty() { format!("{name}_at") } else { format!("{name}_{cell}") }, declaration);
            let cell = self.cell_of(node, cell);
            let value = self.value(node, &cell);
            lines.push(format!("{number} := {};", self.number_of(value, ty).text));
        }
        lines
    }

    /// As it is at an address.
    fn number_of(&mut self, mut value: Code, ty: Type) -> Code {
        if ty == Type::Time {
            for (op, by) in [(Op::Div, MILLISECOND), (Op::Max, i32::MIN.into()), (Op::Min, i32::MAX.into())] {
                let by = self.library().constant(Value::new(Type::Lint, by.cast_unsigned()));
                value = self.library().binary(op, value, by);
            }
        }
        self.library().convert(value, located_type(ty))
    }
}

/// What `serve` makes of a type, since matiec locates neither a TIME nor an enumeration.
fn located_type(ty: Type) -> Type {
    match ty {
        Type::Time => Type::Dint,
        Type::Enum(_) => Type::Uint,
        _ => ty,
    }
}

fn meaning(ty: Type) -> &'static str {
    match ty {
        Type::Time => "ms.",
        Type::Enum(_) => "The value's place, from 0.",
        _ => "",
    }
}
