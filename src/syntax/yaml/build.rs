//! Builds [`Yaml`] from parsed values and the tokens that place them; resolves aliases and `<<`.

use std::collections::hash_map::Entry;
use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::scan::{Token, TokenKind};
use super::{Yaml, traps};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Source, Span, did_you_mean};
use crate::syntax::{MAX_FILE_BYTES, MAX_NESTING, Name, Text};
use crate::value::fold_case;

/// What a value weighs besides its text, in bytes, against the limit on aliases.
const VALUE_WEIGHT: usize = 16;

/// How many scalars are kept to be shared with later ones of the same text.
const RECENT: usize = 256;

pub struct Builder<'a> {
    source: &'a Arc<Source>,
    /// Those not yet used.
    tokens: &'a [Token],
    found: &'a mut Diagnostics,
    last: Range<usize>,
    anchors: FxHashMap<&'a str, Anchored>,
    /// Scalars and their folded forms, by hash. A large file is mostly the same few keys and types.
    recent: Vec<Option<Arc<str>>>,
    /// Of all values so far, with aliases expanded.
    weight: usize,
    /// The part of that which aliases stand for.
    aliased: usize,
    depth: usize,
    /// The greatest depth reached in the innermost open collection.
    deepest: usize,
    /// The latest key of each open map, folded.
    keys: Vec<Option<Arc<str>>>,
}

struct Anchored {
    value: Yaml,
    weight: usize,
    height: usize,
}

/// How things stood at the start of a collection.
pub struct CollectionStart {
    anchor: Option<Token>,
    start: usize,
    bracketed: bool,
    weight: usize,
    deepest: usize,
}

impl<'a> Builder<'a> {
    pub fn new(source: &'a Arc<Source>, tokens: &'a [Token], found: &'a mut Diagnostics) -> Builder<'a> {
        let (anchors, recent) = (FxHashMap::default(), vec![None; RECENT]);
        Builder {
            source,
            tokens,
            found,
            last: 0..0,
            anchors,
            recent,
            weight: 0,
            aliased: 0,
            depth: 0,
            deepest: 0,
            keys: Vec::new(),
        }
    }

    fn take(&mut self, kind: TokenKind) -> Option<Token> {
        let (&token, rest) = self.tokens.split_first().filter(|(token, _)| token.kind == kind)?;
        self.tokens = rest;
        if kind != TokenKind::Anchor {
            self.last = token.range();
        }
        Some(token)
    }

    /// Leaves the anchor of `&a key: value`, which is the key's.
    fn take_anchor_unless_a_keys(&mut self) -> Option<Token> {
        if let [
            anchor @ Token { kind: TokenKind::Anchor, .. },
            key @ Token { kind: TokenKind::Scalar | TokenKind::Masked, .. },
            ..,
        ] = self.tokens
            && !self.source.text[anchor.range().end..key.range().start].contains('\n')
        {
            return None;
        }
        self.take(TokenKind::Anchor)
    }

    fn remember(&mut self, anchor: Option<Token>, value: Yaml, weight: usize, height: usize) -> Yaml {
        if let Some(anchor) = anchor {
            let name = &self.source.text[anchor.range()][1..];
            self.anchors.insert(name, Anchored { value: value.clone(), weight, height });
        }
        value
    }

    pub fn empty(&mut self) -> Yaml {
        let empty = Yaml::Empty(Span::new(self.source, self.last.clone()));
        let anchor = self.take_anchor_unless_a_keys();
        self.weight += VALUE_WEIGHT;
        self.remember(anchor, empty, VALUE_WEIGHT, 0)
    }

    /// Without a `parsed` value, it is the text as typed.
    pub fn scalar(&mut self, parsed: Option<&str>) -> Result<Yaml, Diagnostic> {
        let anchor = self.take(TokenKind::Anchor);
        let token = self.take(TokenKind::Scalar).or_else(|| self.take(TokenKind::Masked));
        let span = Span::new(self.source, self.last.clone());
        let Some(token) = token else {
            return Err(Diagnostic::new(Code::Yaml, "the YAML that follows cannot be read").at(&span));
        };
        let value: Arc<str> = match token.kind {
            TokenKind::Masked if span.text().starts_with('*') => return self.alias(&span),
            // Its error has been reported, so go on with the literal that was meant.
            TokenKind::Masked if span.text().contains(" #") => {
                span.text().split('#').map(str::trim_end).collect::<Vec<_>>().join("#").into()
            }
            TokenKind::Masked => span.text().into(),
            _ => self.shared(parsed.unwrap_or(span.text())),
        };
        let weight = VALUE_WEIGHT + value.len();
        self.weight += weight;
        Ok(self.remember(anchor, Yaml::Scalar(Text { value, span }), weight, 0))
    }

    fn shared(&mut self, text: &str) -> Arc<str> {
        match &mut self.recent[FxBuildHasher.hash_one(text) as usize % RECENT] {
            Some(known) if **known == *text => Arc::clone(known),
            slot => Arc::clone(slot.insert(text.into())),
        }
    }

    fn alias(&mut self, span: &Span) -> Result<Yaml, Diagnostic> {
        let name = &span.text()[1..];
        let Some(anchored) = self.anchors.get(name) else {
            let error = Diagnostic::new(Code::Yaml, format!("`*{name}` is an alias, but no `&{name}` ends before it"));
            let error = error.help("quote text that starts with *");
            return Err(error.maybe_help(did_you_mean(name, self.anchors.keys())).at(span));
        };
        self.weight += anchored.weight;
        self.aliased += anchored.weight;
        self.deepest = self.deepest.max(self.depth + anchored.height);
        if self.aliased > MAX_FILE_BYTES {
            let message = format!("aliases expand to more than the limit of {} MiB", MAX_FILE_BYTES >> 20);
            return Err(Diagnostic::new(Code::Limit, message).at(span).help("use a macro or a grid for what repeats"));
        }
        if self.deepest > MAX_NESTING {
            return Err(traps::too_deep().at(span));
        }
        Ok(anchored.value.clone())
    }

    pub fn open_list(&mut self) -> CollectionStart {
        let anchor = self.take(TokenKind::Anchor);
        self.open(anchor)
    }

    pub fn open_map(&mut self) -> CollectionStart {
        let anchor = self.take_anchor_unless_a_keys();
        self.keys.push(None);
        self.open(anchor)
    }

    fn open(&mut self, anchor: Option<Token>) -> CollectionStart {
        let start = self.tokens.first().map_or(self.last.end, |token| token.range().start);
        let bracketed = self.take(TokenKind::Open).is_some();
        let opened = CollectionStart { anchor, start, bracketed, weight: self.weight, deepest: self.deepest };
        self.weight += VALUE_WEIGHT;
        self.depth += 1;
        self.deepest = self.depth;
        opened
    }

    fn close(&mut self, opened: CollectionStart, make: impl FnOnce(Span) -> Yaml) -> Yaml {
        if opened.bracketed {
            self.take(TokenKind::Close);
        }
        self.depth -= 1;
        let height = self.deepest - self.depth;
        self.deepest = self.deepest.max(opened.deepest);
        let value = make(Span::new(self.source, opened.start..self.last.end));
        self.remember(opened.anchor, value, self.weight - opened.weight, height)
    }

    pub fn start_item(&mut self) {
        self.take(TokenKind::Dash);
    }

    pub fn close_list(&mut self, opened: CollectionStart, items: Vec<Yaml>) -> Yaml {
        self.close(opened, |span| Yaml::List(items.into(), span))
    }

    pub fn key(&mut self, key: Yaml) -> Result<Name, Diagnostic> {
        let Yaml::Scalar(Text { value, span }) = key else {
            return Err(Diagnostic::new(Code::Yaml, "a key must be text").at(key.span()));
        };
        // The keys of a text map's `key` are characters, whose letter case counts.
        let is_exact =
            matches!(&self.keys[..], [.., Some(section), _, Some(key), _] if &**section == "params" && &**key == "key");
        let key = if is_exact { Arc::clone(&value) } else { self.shared(&fold_case(&value)) };
        self.keys.last_mut().into_iter().for_each(|latest| *latest = Some(Arc::clone(&key)));
        Ok(Name { key, text: value, span })
    }

    pub fn close_map(&mut self, opened: CollectionStart, written: Vec<(Name, Yaml)>) -> Yaml {
        self.keys.pop();
        let is_merge = |key: &Name| key.span.text() == "<<";
        let mut seen: FxHashMap<Arc<str>, usize> = FxHashMap::default();
        seen.reserve(written.len());
        for (place, (key, _)) in written.iter().enumerate().filter(|(_, (key, _))| !is_merge(key)) {
            match seen.entry(Arc::clone(&key.key)) {
                Entry::Vacant(vacant) => drop(vacant.insert(place)),
                Entry::Occupied(first) => self.found.push(duplicate(&written[*first.get()].0, key)),
            }
        }
        if seen.len() == written.len() {
            return self.close(opened, |span| Yaml::Map(written.into(), span));
        }
        let (mut entries, mut taken) = (Vec::new(), FxHashSet::default());
        for (place, (key, value)) in written.into_iter().enumerate() {
            if is_merge(&key) {
                let offered = self.merged(&value).into_iter();
                entries
                    .extend(offered.filter(|(key, _)| !seen.contains_key(&key.key) && taken.insert(key.key.clone())));
            } else if seen[&key.key] == place {
                entries.push((key, value));
            }
        }
        self.close(opened, |span| Yaml::Map(entries.into(), span))
    }

    /// The entries that `<<: value` offers.
    fn merged(&mut self, value: &Yaml) -> Vec<(Name, Yaml)> {
        let maps = if let Yaml::List(maps, _) = value { maps } else { std::slice::from_ref(value) };
        let mut entries = Vec::new();
        for map in maps {
            match map {
                Yaml::Map(more, _) => entries.extend_from_slice(more),
                _ => self.found.push(Diagnostic::new(Code::Yaml, "`<<` takes a map or a list of maps").at(map.span())),
            }
        }
        entries
    }
}

fn duplicate(first: &Name, second: &Name) -> Diagnostic {
    let error = Diagnostic::new(Code::DuplicateKey, format!("the key `{second}` is written twice"));
    let error = error.at(&second.span).also_at(&first.span, "first written here");
    if first.text == second.text { error } else { error.note("keys and names ignore letter case") }
}
