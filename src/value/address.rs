//! Direct addresses, such as `%QX0.3`, and their places in the Modbus tables.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

use super::Type;

/// Bytes of bits, or larger values, that each area has in the Modbus tables.
const MAPPED: u64 = 1024;
/// Added to the place where an input is read, to give the one where it is written.
const WRITE_OFFSET: u64 = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Address {
    /// `I`, `Q` or `M`.
    pub area: char,
    /// `X`, `B`, `W`, `D` or `L`.
    pub size: char,
    /// For a bit `a.b`, 8a + b.
    pub number: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ModbusTable {
    Coil,
    Discrete,
    Input,
    Holding,
}

impl Address {
    /// In any letter case, with or without its `%`. `%I0.1` is a bit.
    pub fn parse(text: &str) -> Option<Address> {
        let text = text.strip_prefix('%').unwrap_or(text).to_ascii_uppercase();
        let digits = text.find(|c: char| c.is_ascii_digit())?;
        let (area, size) = match text.as_bytes()[..digits] {
            [area @ (b'I' | b'Q' | b'M')] => (area, b'X'),
            [area @ (b'I' | b'Q' | b'M'), size @ (b'X' | b'B' | b'W' | b'D' | b'L')] => (area, size),
            _ => return None,
        };
        let whole = |part: &str| part.parse::<u32>().ok().filter(|_| !part.starts_with('+'));
        let number = match (size, text[digits..].split_once('.')) {
            (b'X', Some((byte, bit))) => whole(byte)?.checked_mul(8)? + whole(bit).filter(|&bit| bit < 8)?,
            (b'X', None) | (_, Some(_)) => return None,
            (_, None) => whole(&text[digits..])?,
        };
        Some(Address { area: area.into(), size: size.into(), number })
    }

    /// The size that a type takes in the Modbus tables.
    pub fn size_for(ty: Type) -> char {
        match (ty, ty.repr().bytes()) {
            (Type::Bool, _) => 'X',
            (Type::Enum(_), _) | (_, 1 | 2) => 'W',
            (Type::Time, _) | (_, 4) => 'D',
            _ => 'L',
        }
    }

    pub fn suits(self, ty: Type) -> bool {
        self.size == Address::size_for(ty) || (self.size == 'B' && ty != Type::Bool && ty.repr().bytes() == 1)
    }

    /// The address of a grid's cell, if this is that of its first.
    pub fn offset(self, cell: usize) -> Address {
        Address { number: self.number.saturating_add(cell as u32), ..self }
    }

    /// Where so many cells from here on lie in the Modbus tables: nowhere, in one, or for an input at `%I` in a
    /// second, to be written.
    pub fn modbus_places(self, cells: usize, is_input: bool) -> Vec<(ModbusTable, Range<u64>)> {
        let (first, end) = (u64::from(self.number), u64::from(self.number) + cells as u64);
        if end > if self.size == 'X' { 8 * MAPPED } else { MAPPED } {
            return Vec::new();
        }
        let place = |table, base: u64, width: u64| (table, base + width * first..base + width * end);
        let mut places = match (self.area, self.size) {
            ('Q', 'X') => vec![place(ModbusTable::Coil, 0, 1)],
            ('M', 'X') => vec![place(ModbusTable::Coil, 8 * MAPPED, 1)],
            ('I', 'X') => vec![place(ModbusTable::Discrete, 0, 1), place(ModbusTable::Coil, WRITE_OFFSET, 1)],
            ('I', 'W') => vec![place(ModbusTable::Input, 0, 1), place(ModbusTable::Holding, WRITE_OFFSET, 1)],
            ('Q', 'W') => vec![place(ModbusTable::Holding, 0, 1)],
            ('M', 'W') => vec![place(ModbusTable::Holding, MAPPED, 1)],
            ('M', 'D') => vec![place(ModbusTable::Holding, 2 * MAPPED, 2)],
            ('M', 'L') => vec![place(ModbusTable::Holding, 4 * MAPPED, 4)],
            _ => Vec::new(),
        };
        places.truncate(if is_input { 2 } else { 1 });
        places
    }
}

/// `%QX0.3`, `%MW5`.
impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Address { area, size, number } = *self;
        match size {
            'X' => write!(f, "%{area}X{}.{}", number / 8, number % 8),
            _ => write!(f, "%{area}{size}{number}"),
        }
    }
}

/// The addresses that have been given out, each to an owner.
pub struct AddressBook<T>(BTreeMap<(Space, u64), (u64, T)>);

/// The coils that write high `%IX` are also those of `%MX`, so places can clash where addresses do not.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Space {
    Direct(char, char),
    Modbus(ModbusTable),
}

impl<T> Default for AddressBook<T> {
    fn default() -> Self {
        AddressBook(BTreeMap::new())
    }
}

impl<T: Clone> AddressBook<T> {
    /// Gives `owner` the addresses of so many cells, or else names the owner of one of them.
    pub fn take(&mut self, at: Address, cells: usize, is_input: bool, owner: T) -> Result<(), T> {
        let direct = (Space::Direct(at.area, at.size), at.number.into()..u64::from(at.number) + cells as u64);
        let places = at.modbus_places(cells, is_input).into_iter().map(|(table, run)| (Space::Modbus(table), run));
        let runs: Vec<_> = places.chain([direct]).collect();
        for (space, run) in &runs {
            let before = self.0.range((*space, 0)..(*space, run.end)).next_back();
            if let Some((_, (_, other))) = before.filter(|(_, (end, _))| *end > run.start) {
                return Err(other.clone());
            }
        }
        self.0.extend(runs.into_iter().map(|(space, run)| ((space, run.start), (run.end, owner.clone()))));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_are_read_as_people_write_them() {
        let read = |text| Address::parse(text).map(|at| at.to_string());
        assert_eq!(["qx0.3", "%I12.7", "%mw05"].map(read).map(Option::unwrap), ["%QX0.3", "%IX12.7", "%MW5"]);
        let bad = ["", "%", "QX0", "QX0.8", "QX0.+1", "QW1.2", "%I*", "ZX0.0", "QX0.0.0", "MW99999999999", "é1"];
        assert_eq!(bad.map(read), [const { None }; 11]);
    }

    #[test]
    fn no_address_or_place_is_given_twice() {
        let (mut book, at) = (AddressBook::default(), |text| Address::parse(text).unwrap());
        assert_eq!(book.take(at("IX0.0"), 10, true, "a"), Ok(()));
        assert_eq!(book.take(at("IX1.1"), 1, false, "b"), Err("a"));
        assert_eq!(book.take(at("IX1.2"), 1, false, "b"), Ok(()));
        assert_eq!(book.take(at("MX226.0"), 1, false, "c"), Err("a"));
    }
}
