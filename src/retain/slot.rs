//! The retained delays and inputs of a diagram, and their values to and from entries of the file.

use serde_json::Value as Json;

use super::contents::SavedValue;
use crate::engine::DelayState;
use crate::netlist::{DelayId, InputId, Netlist, NodeId, Owner};
use crate::runtime::Runtime;
use crate::value::{Bits, Column, Lane, Repr, Scalar, Type, Value, literal};

#[derive(Clone, Copy)]
pub enum Holder {
    Delay(DelayId),
    Input(InputId),
}

/// Something that is retained. An input is treated as a delay of one scan that has filled.
pub struct Slot {
    pub holder: Holder,
    pub path: String,
    ty: Type,
    grid: Vec<Vec<u32>>,
    cells: usize,
    scans: u32,
}

/// Why an entry was not taken.
pub enum Misfit {
    /// The diagram has changed.
    Changed,
    /// The value is not of the type and size that the entry itself states.
    Damaged,
}

pub fn holders(netlist: &Netlist) -> impl Iterator<Item = Holder> + '_ {
    let inputs = netlist.inputs.entries().filter(|(_, input)| input.retain && !input.pulse);
    let delays = netlist.delays.entries().filter(|(_, delay)| delay.retain);
    inputs.map(|(id, _)| Holder::Input(id)).chain(delays.map(|(id, _)| Holder::Delay(id)))
}

impl Holder {
    /// What the next scan would start with.
    pub fn state(self, runtime: &Runtime) -> DelayState {
        match self {
            Holder::Delay(delay) => runtime.after_store(delay),
            Holder::Input(_) => {
                let (netlist, node) = (runtime.netlist(), self.node(runtime.netlist()));
                let values = (0..netlist.cells(node)).map(|cell| runtime.read(node, cell).bits());
                let history = Column::collect(netlist.nodes[node].ty.repr(), values);
                DelayState { filled: Column::collect(Repr::U8, std::iter::repeat_n(1, history.cells())), history }
            }
        }
    }

    fn node(self, netlist: &Netlist) -> NodeId {
        match self {
            Holder::Delay(delay) => netlist.delays[delay].node,
            Holder::Input(input) => netlist.source(netlist.inputs[input].signal),
        }
    }

    fn path(self, netlist: &Netlist) -> String {
        let delay = match self {
            Holder::Input(input) => return netlist.signal_path(netlist.inputs[input].signal),
            Holder::Delay(delay) => &netlist.delays[delay],
        };
        match netlist.signals[delay.signal].owner {
            _ if delay.hidden => format!("{} (held)", netlist.signal_path(delay.signal)),
            // So a STATES block takes over the state of a DELAY that had its name.
            Owner::Block(block) if netlist.blocks[block].outputs[0] == delay.signal => netlist.block_path(block, None),
            _ => netlist.signal_path(delay.signal),
        }
    }
}

impl Slot {
    pub fn new(netlist: &Netlist, holder: Holder) -> Slot {
        let node = holder.node(netlist);
        let shapes = netlist.axes(node).iter().map(|&axis| netlist.spaces.shape(axis));
        Slot {
            holder,
            path: holder.path(netlist),
            ty: netlist.nodes[node].ty,
            grid: shapes
                .map(|shape| if shape.two_d { vec![shape.rows, shape.cols] } else { vec![shape.cols] })
                .collect(),
            cells: netlist.cells(node),
            scans: if let Holder::Delay(delay) = holder { netlist.delays[delay].scans } else { 1 },
        }
    }

    pub fn entry(&self, state: &DelayState) -> SavedValue {
        let scans = self.scans as usize;
        let cell = |cell: usize| {
            let stored = (cell + 1) * scans - state.filled.get(cell) as usize..(cell + 1) * scans;
            let mut values = stored.map(|place| to_json(Value::new(self.ty, state.history.get(place))));
            if scans > 1 { values.collect() } else { values.next().unwrap_or(Json::Null) }
        };
        SavedValue {
            path: self.path.clone(),
            type_name: self.ty.name().into(),
            grid: self.grid.clone(),
            scans: (scans > 1).then_some(self.scans),
            value: if self.grid.is_empty() { cell(0) } else { (0..self.cells).map(cell).collect() },
        }
    }

    pub fn has_type_of(&self, entry: &SavedValue) -> bool {
        entry.type_name.eq_ignore_ascii_case(self.ty.name())
    }

    /// Puts an entry's values in `state`, which is that of a delay before its first scan.
    pub fn fill(&self, entry: &SavedValue, mut state: DelayState) -> Result<DelayState, Misfit> {
        let stored_as = if self.has_type_of(entry) { Some(self.ty) } else { Type::named(&entry.type_name) };
        let same_size = entry.grid == self.grid && entry.scans.unwrap_or(1) == self.scans;
        let stored_as = stored_as.filter(|ty| same_size && ty.widens_to(self.ty)).ok_or(Misfit::Changed)?;
        let cells = if self.grid.is_empty() { std::slice::from_ref(&entry.value) } else { list(&entry.value)? };
        if cells.len() != self.cells {
            return Err(Misfit::Damaged);
        }
        for (cell, stored) in cells.iter().enumerate() {
            let scans = self.scans as usize;
            let stored = match stored {
                _ if scans > 1 => list(stored)?,
                Json::Null => &[],
                value => std::slice::from_ref(value),
            };
            let unfilled = scans.checked_sub(stored.len()).ok_or(Misfit::Damaged)?;
            for (age, value) in stored.iter().enumerate() {
                let value = Scalar::Typed(from_json(value, stored_as)?).fit(self.ty).ok_or(Misfit::Changed)?;
                state.history.set(cell * scans + unfilled + age, value.bits());
            }
            state.filled.set(cell, stored.len() as Bits);
        }
        Ok(state)
    }
}

fn list(json: &Json) -> Result<&[Json], Misfit> {
    json.as_array().map(Vec::as_slice).ok_or(Misfit::Damaged)
}

/// Reals are text, which keeps every bit, and NaN.
fn to_json(value: Value) -> Json {
    match value.ty() {
        Type::Bool => value.is_true().into(),
        Type::Real | Type::Lreal | Type::Time | Type::Enum(_) => value.to_string().into(),
        ty if ty.repr().is_signed() => (value.as_integer() as i64).into(),
        _ => value.bits().into(),
    }
}

fn from_json(json: &Json, ty: Type) -> Result<Value, Misfit> {
    let value = match (json, ty) {
        (Json::Bool(truth), Type::Bool) => Some(Value::boolean(*truth)),
        (Json::String(text), Type::Real) => text.parse::<f32>().ok().map(|real| Value::new(ty, real.pack())),
        (Json::String(text), Type::Lreal) => text.parse::<f64>().ok().map(|real| Value::new(ty, real.pack())),
        (Json::String(text), Type::Time) => literal::parse_time(text).ok().map(Value::time),
        (Json::String(text), Type::Enum(declared)) => {
            Some(Value::new(ty, declared.position(text).ok_or(Misfit::Changed)? as Bits))
        }
        (Json::Number(number), Type::Real | Type::Lreal) => number.as_f64().and_then(|real| Value::from_real(ty, real)),
        (Json::Number(number), _) => number.as_i128().and_then(|integer| Scalar::Integer(integer).fit(ty)),
        _ => None,
    };
    value.ok_or(Misfit::Damaged)
}
