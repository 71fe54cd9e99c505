//! Decodes an entry under `blocks`.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::file::{BLOCK_KEYS, WIRE_KEYS, value_of};
use super::lexer::is_word;
use super::machine::holds_ways;
use super::{BlockDecl, Decoder, Fields, Name, PlacedDecl, RESERVED_PINS, Setting, WireDecl, Yaml};
use crate::diagnostic::{Code, Diagnostic, Span, did_you_mean};

impl Decoder<'_> {
    pub(super) fn block(&mut self, name: Name, yaml: &Yaml) -> BlockDecl {
        let (Yaml::Map(entries, span), None) = (yaml, value_of(yaml, "from")) else {
            return BlockDecl::Wire(self.wire(name, yaml, WIRE_KEYS));
        };
        let fields = Fields::unchecked(entries, span);
        let Some(block_type) = self.block_type(&name, fields) else {
            let (from, grid) = (Self::invalid(span), self.grid(fields));
            return BlockDecl::Wire(Arc::new(WireDecl {
                name,
                from,
                ty: None,
                grid,
                at: None,
                unit: None,
                about: None,
            }));
        };
        let entries = [&entries[..], &self.with(fields)].concat();
        let (fields, is_machine) = (Fields::unchecked(&entries, span), &*block_type.key == "states");
        let pins =
            entries.iter().filter(|entry| !(BLOCK_KEYS.contains(&&*entry.0.key) || (is_machine && holds_ways(entry))));
        let (name, grid) = self.shaped(name, fields);
        BlockDecl::Placed(Arc::new(PlacedDecl {
            name,
            block_type,
            grid,
            enable: fields.get("en").map(|enable| self.wiring(enable)),
            retain: fields.get("retain").map(|retain| self.expr(retain)),
            pins: pins.map(|(pin, value)| (pin.clone(), self.pin(value))).collect(),
            machine: is_machine.then(|| self.machine(fields)).flatten(),
            about: self.prose(fields.get("about")),
        }))
    }

    /// The entries that `with: [start, stop]` is short for.
    fn with(&mut self, fields: Fields) -> Vec<(Name, Yaml)> {
        let Some(yaml) = fields.get("with") else { return Vec::new() };
        let mut given: FxHashMap<Arc<str>, Span> =
            fields.entries.iter().map(|(key, _)| (Arc::clone(&key.key), key.span.clone())).collect();
        let mut entries = Vec::new();
        for item in Self::one_or_many(yaml) {
            let Some(name) = self.name(item, "the name of a pin or a param") else { continue };
            if !is_word(&name.text) || (RESERVED_PINS.contains(&&*name.key) && &*name.key != "en") {
                self.expected("the name of a pin or a param", item);
            } else if let Some(other) = given.insert(Arc::clone(&name.key), name.span.clone()) {
                let error = Diagnostic::new(Code::DuplicateKey, format!("`{name}` is wired twice")).at(&name.span);
                self.report(
                    error.also_at(&other, "also here").help(format!("under `with`, it is short for `{name}: {name}`")),
                );
            } else {
                entries.push((name, item.clone()));
            }
        }
        entries
    }

    fn pin(&mut self, yaml: &Yaml) -> Setting {
        match yaml {
            Yaml::List(rows, _) if matches!(rows.first(), Some(Yaml::Map(..))) => self.setting(yaml),
            _ => Setting::Expr(self.wiring(yaml)),
        }
    }

    fn block_type(&mut self, block: &Name, fields: Fields) -> Option<Name> {
        if let Some(ty) = fields.get("type") {
            return self.name(ty, "a block type");
        }
        let error = Diagnostic::new(Code::MissingValue, format!("the block `{block}` has no `type`"));
        let misspelt = fields.entries.iter().find_map(|(key, _)| {
            let no_space = key.key.starts_with("type:").then(|| "put a space after the colon of `type:`".into());
            Some((key, no_space.or_else(|| did_you_mean(&key.text, ["type", "from"]))?))
        });
        self.report(match misspelt {
            Some((key, help)) => error.at(&key.span).help(help),
            None => error.at(&block.span).help("give it a `type`, or `from` if it is a named wire"),
        });
        None
    }
}
