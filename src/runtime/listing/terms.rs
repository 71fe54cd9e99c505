//! Works out the terms of a source map from the diagram's signals: as values in one scan, or as new nodes.

use rustc_hash::FxHashMap;

use crate::elaborate::{Primitives, Values};
use crate::iec::source_map::{MappedTerm, TermId, UnitMap};
use crate::netlist::{Member, Netlist, NodeId, NodeKind, Outside, Read, ScopeId, SignalId};
use crate::runtime::Runtime;
use crate::value::{Bits, Op, Type, Value};

/// The most terms that one [`Terms`] works out. Loops over arrays can ask for any number.
const MAX_TERMS: usize = 500_000;

type Operand<B> = <<B as Backend>::Operations as Primitives>::Operand;

pub trait Backend {
    type Operations: Primitives;
    fn operations(&mut self) -> &mut Self::Operations;
    fn netlist(&self) -> &Netlist;
    fn known(&self, operand: Operand<Self>) -> Option<Value>;
    fn now(&mut self) -> Operand<Self>;
    /// A single value, or the cell of a grid at a DINT.
    fn read(&mut self, signal: SignalId, place: Option<Operand<Self>>) -> Operand<Self>;
}

/// The scan in which a runtime rests.
pub struct Scan<'a>(&'a Runtime, Values);

impl<'a> Scan<'a> {
    pub fn of(runtime: &'a Runtime) -> Scan<'a> {
        Scan(runtime, Values)
    }
}

impl Backend for Scan<'_> {
    type Operations = Values;

    fn operations(&mut self) -> &mut Values {
        &mut self.1
    }

    fn netlist(&self) -> &Netlist {
        self.0.netlist()
    }

    fn known(&self, operand: Value) -> Option<Value> {
        Some(operand)
    }

    fn now(&mut self) -> Value {
        Value::time(self.0.now())
    }

    fn read(&mut self, signal: SignalId, place: Option<Value>) -> Value {
        let node = self.netlist().signals[signal].node;
        let cell =
            usize::try_from(place.map_or(0, Value::as_integer)).ok().filter(|&cell| cell < self.netlist().cells(node));
        cell.map_or(Value::zero(self.netlist().nodes[node].ty), |cell| self.0.read(node, cell))
    }
}

impl Backend for &mut Netlist {
    type Operations = Netlist;

    fn operations(&mut self) -> &mut Netlist {
        self
    }

    fn netlist(&self) -> &Netlist {
        self
    }

    fn known(&self, operand: NodeId) -> Option<Value> {
        self.constant(operand)
    }

    fn now(&mut self) -> NodeId {
        self.add_along(NodeKind::Now, Type::Time, None)
    }

    fn read(&mut self, signal: SignalId, place: Option<NodeId>) -> NodeId {
        let source = self.signals[signal].node;
        match self.axes(source).last().zip(place) {
            Some((&axis, place)) => {
                self.add_read(Read { source, axis, indices: vec![place], outside: Outside::Value(0) })
            }
            None => source,
        }
    }
}

/// A term; for a grid, with the term that gives the place of the cell that is wanted.
type Key = (TermId, Option<TermId>);

enum Lack {
    /// These come first.
    Waits(Vec<Key>),
    Unknown,
}

/// The terms of one placing of a unit, each worked out once.
pub struct Terms<'a, B: Backend> {
    backend: B,
    unit: &'a UnitMap,
    scope: ScopeId,
    done: FxHashMap<Key, Option<Operand<B>>>,
}

impl<'a, B: Backend> Terms<'a, B> {
    pub fn new(backend: B, unit: &'a UnitMap, scope: ScopeId) -> Terms<'a, B> {
        Terms { backend, unit, scope, done: FxHashMap::default() }
    }

    /// `None` if it needs what the diagram has dropped, or too much work.
    pub fn get(&mut self, term: TermId) -> Option<Operand<B>> {
        let mut waiting = vec![(term, None)];
        while let Some(&key) = waiting.last() {
            if self.done.contains_key(&key) {
                waiting.pop();
                continue;
            }
            if self.done.len() + waiting.len() > MAX_TERMS {
                return None;
            }
            match self.work_out(key) {
                Ok(operand) => _ = self.done.insert(key, Some(operand)),
                Err(Lack::Unknown) => _ = self.done.insert(key, None),
                Err(Lack::Waits(keys)) => waiting.extend(keys),
            }
        }
        self.done[&(term, None)]
    }

    fn all(&self, keys: impl Iterator<Item = Key> + Clone) -> Result<Vec<Operand<B>>, Lack> {
        let missing: Vec<Key> = keys.clone().filter(|key| !self.done.contains_key(key)).collect();
        if missing.is_empty() {
            keys.map(|key| self.done[&key].ok_or(Lack::Unknown)).collect()
        } else {
            Err(Lack::Waits(missing))
        }
    }

    fn one(&self, term: TermId, at: Option<TermId>) -> Result<Operand<B>, Lack> {
        self.done.get(&(term, at)).ok_or_else(|| Lack::Waits(vec![(term, at)]))?.ok_or(Lack::Unknown)
    }

    fn literal(&mut self, value: Value) -> Operand<B> {
        self.backend.operations().literal(value.ty(), value.bits())
    }

    fn work_out(&mut self, (term, at): Key) -> Result<Operand<B>, Lack> {
        let (&(ref term, ty), place) = (&self.unit.terms[term], at.map(|at| self.one(at, None)).transpose()?);
        Ok(match *term {
            MappedTerm::Unknown => return Err(Lack::Unknown),
            MappedTerm::Literal(value) => self.literal(value),
            MappedTerm::Table(ref values) => self.constant(values.len(), place, ty, |cell| Some(values[cell]))?,
            MappedTerm::Name(ref name) => match self.backend.netlist().scopes[self.scope].member(name).cloned() {
                Some(Member::Signal(signal)) => self.backend.read(signal, place),
                Some(Member::Block(block)) => self.backend.read(self.backend.netlist().blocks[block].outputs[0], place),
                Some(Member::Param(param)) => {
                    self.constant(param.cells().len(), place, ty, |cell| param.cell(cell).fit(ty))?
                }
                _ => return Err(Lack::Unknown),
            },
            MappedTerm::Pin(ref block, ref pin) => {
                let signal = super::pin_named(self.backend.netlist(), self.scope, block, pin).ok_or(Lack::Unknown)?;
                self.backend.read(signal, place)
            }
            MappedTerm::Same(inner) => self.one(inner, at)?,
            MappedTerm::Now => self.backend.now(),
            MappedTerm::Apply(function, ref operands) => {
                let operands = self.all(operands.iter().map(|&operand| (operand, None)))?;
                self.backend.operations().function(function, &operands, ty)
            }
            MappedTerm::Bit(whole, bit) => {
                let whole = self.one(whole, None)?;
                self.backend.operations().bit(whole, bit)
            }
            MappedTerm::Load([grid, at], cells) => {
                let (value, place, zero) =
                    (self.one(grid, Some(at))?, self.one(at, None)?, self.literal(Value::zero(ty)));
                let operations = self.backend.operations();
                let unsigned = operations.cast(place, Type::Udint);
                let is_inside = operations.with(Op::Lt, unsigned, cells as Bits, Type::Bool);
                operations.select(is_inside, zero, value)
            }
            MappedTerm::Store([grid, condition, target, value]) => {
                let parts = self.all([(grid, at), (condition, None), (target, None), (value, None)].into_iter())?;
                let operations = self.backend.operations();
                let is_here = operations.binary(Op::Eq, parts[2], place.ok_or(Lack::Unknown)?, Type::Bool);
                let is_stored = operations.binary(Op::And, parts[1], is_here, Type::Bool);
                operations.select(is_stored, parts[0], parts[3])
            }
            MappedTerm::Patch(ref cells, ref values) => {
                self.patched(cells, values, at, place.ok_or(Lack::Unknown)?, ty)?
            }
            MappedTerm::Either([condition, then, otherwise]) => {
                let parts = self.all([(condition, None), (otherwise, at), (then, at)].into_iter())?;
                self.backend.operations().select(parts[0], parts[1], parts[2])
            }
        })
    }

    fn patched(
        &mut self,
        cells: &[usize],
        values: &[TermId],
        at: Option<TermId>,
        place: Operand<B>,
        ty: Type,
    ) -> Result<Operand<B>, Lack> {
        if let Some(cell) = self.backend.known(place)
            && let Ok(found) = cells.binary_search(&(cell.bits() as usize))
        {
            return self.one(values[found], None);
        }
        let rest = match values.get(cells.len()) {
            Some(&grid) => self.one(grid, at)?,
            None => self.literal(Value::zero(ty)),
        };
        if self.backend.known(place).is_some() {
            return Ok(rest);
        }
        let values = self.all(values[..cells.len()].iter().map(|&value| (value, None)))?;
        Ok(cells.iter().zip(values).fold(rest, |rest, (&cell, value)| self.if_at(place, cell, value, rest)))
    }

    /// One value, or the cell at `place` of so many.
    fn constant(
        &mut self,
        cells: usize,
        place: Option<Operand<B>>,
        ty: Type,
        value: impl Fn(usize) -> Option<Value>,
    ) -> Result<Operand<B>, Lack> {
        let value = |cell: usize| if cell < cells { value(cell).ok_or(Lack::Unknown) } else { Ok(Value::zero(ty)) };
        let Some(place) = place.filter(|_| cells > 1) else { return Ok(self.literal(value(0)?)) };
        if let Some(cell) = self.backend.known(place) {
            return Ok(self.literal(value(cell.bits() as usize)?));
        }
        let zero = self.literal(Value::zero(ty));
        (0..cells).try_fold(zero, |rest, cell| {
            let value = self.literal(value(cell)?);
            Ok(self.if_at(place, cell, value, rest))
        })
    }

    fn if_at(&mut self, place: Operand<B>, cell: usize, then: Operand<B>, otherwise: Operand<B>) -> Operand<B> {
        let operations = self.backend.operations();
        let is_here = operations.with(Op::Eq, place, cell as Bits, Type::Bool);
        operations.select(is_here, otherwise, then)
    }
}
