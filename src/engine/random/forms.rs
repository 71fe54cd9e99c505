//! Random state machines, `IN`, `CASE`, lists, neighbours, rows and columns.

use super::expr::{Site, convert};
use super::{Entries, Entry, Maker, Signal, pick, text};
use crate::value::{EnumType, Shape, Type};

pub const STATES: [&str; 4] = ["s0", "s1", "s2", "s3"];

impl Maker {
    /// Its outputs can be read at once, and `ways` gives the rest of its keys.
    pub(super) fn machine(&mut self, name: String) -> (Signal, Entries) {
        let is_grid = self.chance(2);
        let (signal, mut keys) = self.signal(name, is_grid, true);
        keys.retain(|(key, entry)| key == "grid" || matches!(entry, Entry::Text(text) if text == "wrap"));
        let init =
            if is_grid && self.chance(2) { "IF index MOD 3 = 1 THEN s2 ELSE s1" } else { pick(&mut self.rng, &STATES) };
        keys.extend([text("type", "STATES"), text("of", "State"), text("INIT", init)]);
        keys.extend(
            self.chance(4).then(|| text("EN", self.expr(Type::Bool, Site { cell: signal.grid, whole: None }, 1))),
        );
        // Its time would never come to rest.
        let outputs = [(".ENTERED", Type::Bool), (".T", Type::Time)].into_iter().take(if self.calm { 1 } else { 2 });
        self.signals.extend(outputs.map(|(pin, ty)| Signal { pin: pin.into(), ty, ..signal.clone() }));
        (Signal { ty: Type::Enum(EnumType::new("State".into(), STATES.map(String::from).into())), ..signal }, keys)
    }

    pub(super) fn ways(&mut self, site: Site) -> Entries {
        let mut maps = |most: usize| {
            let map = |_| {
                let first = self.rng.usize(..STATES.len());
                let way =
                    |next| format!("{}: {:?}", STATES[(first + next) % STATES.len()], self.expr(Type::Bool, site, 1));
                format!("{{{}}}", (0..1 + usize::from(most > 2)).map(way).collect::<Vec<_>>().join(", "))
            };
            format!("[{}]", (0..most.min(2)).map(map).collect::<Vec<_>>().join(", "))
        };
        let states = STATES.iter().zip([1, 2, 3, 1]).map(|(state, most)| text(state, maps(most))).collect();
        let any = maps(1);
        let mut keys = vec![("states".into(), Entry::Map(states))];
        keys.extend(self.chance(2).then(|| text("any", any)));
        keys.extend(self.chance(2).then(|| text("RUN", self.expr(Type::Bool, site, 1))));
        keys
    }

    pub(super) fn case(&mut self, ty: Type, site: Site, depth: u32) -> String {
        let subject = self.small(site, depth);
        let [a, b, c] = [(); 3].map(|()| self.operand(ty, site, depth));
        format!("CASE {subject} OF -2..0: {a}; 1, 5: {b}; ELSE {c} END_CASE")
    }

    pub(super) fn membership(&mut self, site: Site, depth: u32) -> String {
        if self.chance(4) {
            return format!("IMPLIES({}, {})", self.expr(Type::Bool, site, depth), self.expr(Type::Bool, site, depth));
        }
        let of = self.any_type();
        let subject = self.expr(of, site, depth);
        let [a, low, high] = [(); 3].map(|()| self.operand(of, site, depth.min(1)));
        format!("({subject} IN [{a}, {low}..{high}])")
    }

    /// A list of `shape`, if that is short.
    pub(super) fn list(&mut self, ty: Type, site: Site, shape: Shape) -> Option<String> {
        let site = Site { whole: None, ..site };
        let row = |_| format!("[{}]", (0..shape.cols).map(|_| self.expr(ty, site, 0)).collect::<Vec<_>>().join(", "));
        let rows = (shape.cells() <= 12).then(|| (0..shape.rows).map(row).collect::<Vec<_>>().join(", "))?;
        Some(if shape.two_d { format!("MOVE([{rows}])") } else { format!("MOVE({rows})") })
    }

    /// Some cells of a grid, for a reduction: the cell's neighbours, a row or a column.
    pub(super) fn part_of_grid(&mut self, ty: Type, site: Site, depth: u32) -> Option<String> {
        let site = Site { whole: None, ..site };
        let around = site.cell.filter(|cell| cell.cells() > 100 || !self.chance(4));
        let fits = |grid: Shape| around.map_or(grid.cols <= 100, |cell| grid == cell);
        let signal = self.signal_where(ty, |signal| signal.inner.is_none() && signal.grid.is_some_and(fits))?;
        let (name, pin) = (&signal.name, &signal.pin);
        let part = match (around, self.rng.bool()) {
            (Some(_), true) => format!("AROUND({name}{pin})"),
            (Some(_), false) => format!("BESIDE({name}{pin})"),
            (None, true) => format!("{name}[{}, *]{pin}", self.small(site, 0)),
            (None, false) => format!("{name}[*, {}]{pin}", self.small(site, 0)),
        };
        let (part, other) = (convert(part, signal.ty, ty), self.expr(ty, site, depth.min(1)));
        Some(if self.chance(2) { part } else { self.combine(ty, part, other) })
    }

    /// A cell's four neighbours for a macro's grid input, if they fit it.
    pub(super) fn neighbours_for(&mut self, input: &Signal, site: Site) -> Option<String> {
        let cell = site.cell.filter(|_| input.grid == Some(Shape::line(4)))?;
        let signal = self.signal_where(input.ty, |signal| signal.grid == Some(cell) && signal.inner.is_none())?;
        Some(convert(format!("BESIDE({}{})", signal.name, signal.pin), signal.ty, input.ty))
    }
}
