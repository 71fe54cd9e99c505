//! Texts, the tables that they look up, and styles.

use std::collections::BTreeMap;

use super::Compiler;
use crate::diagnostic::did_you_mean;
use crate::panel::style::{Shade, Style, StyleRule};
use crate::panel::text::{Part, Table};
use crate::panel::{Binding, Figure, FrameStyle, Paint, Template};
use crate::syntax::lexer::{Lexer, Token};
use crate::syntax::panel::{Color, Options, TemplatePiece, ValueFormat, parse_template};
use crate::syntax::{Name, Text, Yaml};
use crate::value::literal::parse_integer;
use crate::value::{Type, fold_case};

const FRAMES: [(&str, FrameStyle); 7] = [
    ("plain", FrameStyle::Plain),
    ("round", FrameStyle::Round),
    ("double", FrameStyle::Double),
    ("heavy", FrameStyle::Heavy),
    ("none", FrameStyle::None),
    ("true", FrameStyle::Round),
    ("false", FrameStyle::None),
];

const SHAPES: [(&str, Figure); 3] = [("tile", Figure::Tile), ("disc", Figure::Disc), ("none", Figure::None)];

/// The name and the index of `name[index]`, if the text is that and no more.
pub(super) fn subscripted(text: &Text) -> Option<(String, Text)> {
    let mut lexer = Lexer::new(&text.value);
    let [(Token::Word, name), (Token::Symbol("["), open)] = [lexer.next_token(), lexer.next_token()] else {
        return None;
    };
    let mut depth = 1;
    let close = loop {
        match lexer.next_token() {
            (Token::Symbol("["), _) => depth += 1,
            (Token::Symbol("]"), close) if depth == 1 => break close,
            (Token::Symbol("]"), _) => depth -= 1,
            (Token::End, _) => return None,
            _ => {}
        }
    };
    (lexer.next_token().0 == Token::End).then(|| (fold_case(&text.value[name]), text.slice(open.end..close.start)))
}

impl Compiler<'_> {
    /// Text, or a list of cases.
    pub(super) fn template(&mut self, yaml: &Yaml) -> Template {
        let case = |yaml: &Yaml| match yaml {
            Yaml::Map(..) if is_braced_name(yaml) => {
                let help = format!("put it in quotes: \"{}\"", yaml.span().text());
                self.report(yaml.span(), "YAML reads text that starts with a brace as a map", help);
                (None, Vec::new())
            }
            Yaml::Map(..) => self.with_options(yaml, "a case", |compiler, options| {
                let when = compiler.condition(options.take("when"));
                (when, options.require("text").map(|text| compiler.parts(&text)).unwrap_or_default())
            }),
            _ => (None, self.parts(yaml)),
        };
        let cases = if let Yaml::List(cases, _) = yaml { cases } else { std::slice::from_ref(yaml) };
        Template(cases.iter().map(case).collect())
    }

    pub(super) fn text_option(&mut self, options: &mut Options, key: &'static str) -> Option<Template> {
        options.take(key).map(|text| self.template(&text))
    }

    pub(super) fn required_text(&mut self, options: &mut Options, key: &'static str) -> Template {
        options.require(key).map(|text| self.template(&text)).unwrap_or_default()
    }

    fn parts(&mut self, yaml: &Yaml) -> Vec<Part> {
        let Some(text) = self.decoder().text(yaml, "text") else { return Vec::new() };
        let pieces = self.settle(parse_template(text).map_err(Into::into)).unwrap_or_default();
        let part = |piece| match piece {
            TemplatePiece::Literal(literal) => Part::Literal(literal),
            TemplatePiece::Hole(inside, format) => self.hole(inside, format),
        };
        pieces.into_iter().map(part).collect()
    }

    fn hole(&mut self, inside: Text, format: ValueFormat) -> Part {
        if let Some(&setting) = self.names.settings.get(&*fold_case(inside.value.trim())) {
            return Part::Setting(setting, format);
        }
        let lookup =
            subscripted(&inside).and_then(|(name, index)| Some((self.names.tables.get(&*name)?.clone(), index)));
        let Some((entries, index)) = lookup else {
            let reported = self.found.0.len();
            let value = self.value(&Yaml::Scalar(inside));
            self.suggest_text_names(reported);
            return Part::Value(value, format);
        };
        let Some(probe) = self.single(&Yaml::Scalar(index.clone()), None) else { return Part::Literal(String::new()) };
        if probe.ty.is_real() || probe.ty == Type::Time {
            let help = "use a whole number, a BOOL or an enum".to_string();
            self.report(&index.span, format!("a table cannot be indexed by {}", probe.ty), help);
        }
        Part::Entry(self.table_for(entries, probe.ty), (&probe).into(), format)
    }

    /// The elaborator knows nothing of tables and settings, so it cannot suggest them.
    fn suggest_text_names(&mut self, from: usize) {
        for error in self.found.0[from..].iter_mut().filter(|error| error.help.is_none()) {
            let typed = error.span.as_ref().map_or("", |span| span.text());
            error.help = if self.names.tables.contains_key(&*fold_case(typed)) {
                Some(format!("a table's entry stands alone in its braces: {{{typed}[index]}}"))
            } else {
                did_you_mean(typed, self.names.tables.keys().chain(self.names.settings.keys()))
            };
        }
    }

    fn table_for(&mut self, entries: Vec<(Name, Template)>, ty: Type) -> Table {
        let mut table = Table { entries: BTreeMap::new(), otherwise: Template::default() };
        for (key, text) in entries {
            let named = match (ty, &*key.key) {
                (Type::Enum(declared), name) => declared.position(name.rsplit('#').next().unwrap_or(name)),
                (Type::Bool, "false") => Some(0),
                (Type::Bool, "true") => Some(1),
                _ => None,
            };
            match named.map(|place| place as i128).or(parse_integer(&key.text).ok()) {
                Some(index) => drop(table.entries.insert(index, text)),
                None if &*key.key == "else" => table.otherwise = text,
                None => {
                    let values = if let Type::Enum(declared) = ty { declared.values() } else { &[] };
                    let message = format!("this table is indexed by {ty}, which has no value `{key}`");
                    self.report(&key.span, message, did_you_mean(&key.text, values));
                }
            }
        }
        table
    }

    /// The entries of a list or a map, by their keys as written.
    pub(super) fn table_entries(&mut self, yaml: &Yaml) -> Vec<(Name, Template)> {
        let Yaml::List(items, _) = yaml else {
            let entries = self.decoder().entries(yaml, "a table, or a list");
            return entries.iter().map(|(key, text)| (key.clone(), self.template(text))).collect();
        };
        let key =
            |index: usize, item: &Yaml| Text { value: index.to_string().into(), span: item.span().clone() }.into();
        items.iter().enumerate().map(|(index, item)| (key(index, item), self.template(item))).collect()
    }

    /// Text that shows the entry of a list for the cell at hand.
    pub(super) fn item_text(&mut self, items: &Yaml, index: Binding) -> Template {
        let entries = self.table_entries(items);
        Template::of(Part::Entry(self.table_for(entries, Type::Dint), index, ValueFormat::default()))
    }

    pub(super) fn style(&mut self, options: &mut Options) -> Style {
        let mut rules = vec![self.rule(options)];
        let conditional = options.take("styles");
        for yaml in conditional.iter().flat_map(|list| self.decoder().items(list, "`styles`")).collect::<Vec<_>>() {
            rules.push(self.with_options(yaml, "a style", |compiler, options| StyleRule {
                when: compiler.condition(options.take("when")),
                ..compiler.rule(options)
            }));
        }
        Style(rules)
    }

    fn rule(&mut self, options: &mut Options) -> StyleRule {
        StyleRule {
            when: None,
            color: options.take("color").and_then(|color| self.shade(&color)),
            background: options.take("background").and_then(|color| self.shade(&color)),
            emphasis: Paint::EMPHASES.map(|emphasis| self.flag(options, emphasis)),
            fill: self.text_option(options, "fill"),
            frame: options.take("frame").and_then(|frame| self.decoder().choice(&frame, &FRAMES)),
            shape: options.take("shape").and_then(|shape| self.decoder().choice(&shape, &SHAPES)),
            face: options.take("face").and_then(|color| self.shade(&color)),
            rim: options.take("rim").and_then(|color| self.shade(&color)),
            shadow: options.take("shadow").and_then(|color| self.shade(&color)),
            scale: options.take("scale").map(|scale| self.integer(&scale)),
        }
    }

    pub(super) fn shade(&mut self, yaml: &Yaml) -> Option<Shade> {
        let name = self.template(yaml);
        for text in name.plain_outcomes().into_iter().filter(|text| Color::parse(text).is_none()) {
            let help = did_you_mean(text, Color::NAMES).unwrap_or("write a name, 0 to 255, or \"#rrggbb\"".into());
            self.report(yaml.span(), format!("`{text}` is not a colour"), help);
        }
        match name.as_plain() {
            Some(text) => Color::parse(text).map(Shade::Fixed),
            None => Some(Shade::Chosen(name)),
        }
    }
}

/// Whether it is `{moves}`, written without quotes.
fn is_braced_name(yaml: &Yaml) -> bool {
    matches!(yaml, Yaml::Map(entries, _) if matches!(**entries, [(_, Yaml::Empty(_))]))
}
