//! Which addresses of a program its diagram keeps as `at`. The others stay comments.

use rustc_hash::FxHashMap;

use super::yaml::YamlEntry;
use crate::iec::flow::Slot;
use crate::value::{Address, AddressBook};

pub struct Addresses<'f> {
    /// How many slots have each. The members of a structure share theirs.
    users: FxHashMap<&'f str, usize>,
    taken: AddressBook<()>,
}

impl<'f> Addresses<'f> {
    pub fn new(slots: impl Iterator<Item = &'f Slot>) -> Addresses<'f> {
        let mut users = FxHashMap::default();
        slots.filter_map(|slot| slot.address.as_deref()).for_each(|address| *users.entry(address).or_default() += 1);
        Addresses { users, taken: AddressBook::default() }
    }

    /// Gives an input or an output its address, if `check` would pass that and it has a Modbus place.
    pub fn locate(&mut self, entry: YamlEntry, slot: &Slot, is_input: bool) -> YamlEntry {
        let own = slot.address.as_deref().filter(|address| self.users.get(address) == Some(&1));
        let is_mapped = |at: &Address| at.suits(slot.init.ty()) && !at.modbus_places(slot.cells(), is_input).is_empty();
        match own.and_then(Address::parse).filter(is_mapped) {
            Some(at) if self.taken.take(at, slot.cells(), is_input, ()).is_ok() => {
                YamlEntry { remark: None, needs_format_2: true, ..entry.with("at", Some(at.to_string())) }
            }
            _ => entry,
        }
    }
}
