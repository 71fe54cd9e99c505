//! Decodes a diagram file. It checks the form alone; what names mean is for the elaborator.

use std::path::Path;
use std::sync::Arc;

use super::tree::*;
use super::{Decoder, Expr, Fields, Name, Text, Yaml, read_yaml};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Source, Span};
use crate::value::Address;

/// The newest `format` that can be read.
pub const FORMAT: u64 = 2;

pub const FILE_KEYS: &[&str] = &[
    "format", "name", "about", "cycle", "use", "enums", "params", "inputs", "blocks", "outputs", "always", "macros",
    "panel", "tests", "view", "goal", "parts",
];
pub const USE_KEYS: &[&str] = &["file", "pou", "order", "dialect", "all_programs", "with", "loop_limit", "bounds"];
pub const MACRO_KEYS: &[&str] = &["about", "params", "inputs", "blocks", "outputs", "always"];
pub const PARAM_KEYS: &[&str] = &["value", "map", "key", "range", "about"];
pub const INPUT_KEYS: &[&str] =
    &["type", "init", "required", "pulse", "move", "retain", "grid", "outside", "range", "at", "unit", "about"];
pub const WIRE_KEYS: &[&str] = &["from", "type", "grid", "outside", "unit", "about"];
pub const OUTPUT_KEYS: &[&str] = &["from", "type", "grid", "outside", "at", "unit", "about"];
pub const GOAL_KEYS: &[&str] = &["until", "closer"];
pub const VIEW_KEYS: &[&str] = &["open", "after", "waves"];
/// A block's other keys are its pins and params.
pub const BLOCK_KEYS: &[&str] = &["type", "grid", "outside", "about", "retain", "en", "with"];

/// Gives nothing only after an error that leaves no tree to go on with.
pub fn parse(source: &Arc<Source>, found: &mut Diagnostics) -> Option<File> {
    let yaml = read_yaml(source, found)?;
    Decoder { found }.file(source, &yaml)
}

pub(super) fn value_of<'y>(yaml: &'y Yaml, key: &str) -> Option<&'y Yaml> {
    let Yaml::Map(entries, span) = yaml else { return None };
    Fields::unchecked(entries, span).get(key)
}

impl Decoder<'_> {
    fn file(&mut self, source: &Arc<Source>, yaml: &Yaml) -> Option<File> {
        self.check_is_diagram(yaml)?;
        let fields = self.fields(yaml, "a diagram file", FILE_KEYS);
        let stem = Path::new(&source.name).file_stem().unwrap_or_default().to_string_lossy();
        let name = fields.get("name").and_then(|name| self.name(name, "a name"));
        let name = name.unwrap_or_else(|| Text { value: stem.into(), span: Span::new(source, 0..0) }.into());
        let uses = fields.get("use").map_or(&[][..], Self::one_or_many);
        Some(File {
            source: Arc::clone(source),
            cycle: fields.get("cycle").and_then(|cycle| self.cycle(cycle)),
            uses: uses.to_vec(),
            enums: self.section(fields, "enums", Self::enumeration),
            macros: self.section(fields, "macros", |decoder, name, yaml| {
                let fields = decoder.fields(yaml, "a macro", MACRO_KEYS);
                decoder.body(name, fields)
            }),
            diagram: self.body(name, fields),
            panel: fields.get("panel").cloned(),
            tests: fields.get("tests").cloned(),
            goal: fields.get("goal").and_then(|goal| self.goal(goal)),
            view: fields.get("view").map(|view| self.view(view)).unwrap_or_default(),
        })
    }

    /// Other errors would be noise in a file of a newer format, or in one that is no diagram.
    fn check_is_diagram(&mut self, yaml: &Yaml) -> Option<()> {
        if !matches!(yaml, Yaml::Map(..)) {
            let message = if let Yaml::Empty(_) = yaml { "the file is empty" } else { "the file is not a diagram" };
            let error = Diagnostic::new(Code::WrongValue, message).at(yaml.span());
            self.report(error.help("a diagram has keys such as `inputs:`, `blocks:` and `outputs:`"));
            return None;
        }
        let Some(format) = value_of(yaml, "format") else { return Some(()) };
        let number = self.parsed(format, "a format's number, such as 1", |text| {
            text.parse::<f64>().ok().filter(|number| number.is_finite() && *number >= 1.0)
        });
        if number.is_some_and(|number| number > FORMAT as f64) {
            let message =
                format!("the file is in format {}, but this scanloop reads up to {FORMAT}", format.span().text());
            self.report(Diagnostic::new(Code::NewerFormat, message).at(format.span()).help("upgrade scanloop"));
            return None;
        }
        Some(())
    }

    fn cycle(&mut self, yaml: &Yaml) -> Option<(i64, Span)> {
        let cycle = self.duration(yaml)?;
        if cycle <= 0 {
            self.expected("a `cycle` above zero", yaml);
        }
        (cycle > 0).then(|| (cycle, yaml.span().clone()))
    }

    fn goal(&mut self, yaml: &Yaml) -> Option<GoalDecl> {
        let (fields, until) = self.long_or_short(yaml, "`goal`", GOAL_KEYS);
        let closer = fields.get("closer").map(|closer| self.expr(closer));
        Some(GoalDecl { until: self.expr(until?), closer })
    }

    fn view(&mut self, yaml: &Yaml) -> ViewDecl {
        let fields = self.fields(yaml, "`view`", VIEW_KEYS);
        let waves = fields.get("waves").map_or(&[][..], Self::one_or_many);
        ViewDecl {
            open: fields.get("open").map(|path| self.expr(path)),
            after: fields.get("after").map(|condition| self.expr(condition)),
            waves: waves.iter().map(|wave| self.expr(wave)).collect(),
        }
    }

    fn section<T>(&mut self, fields: Fields, key: &str, decode: impl Fn(&mut Self, Name, &Yaml) -> T) -> Vec<T> {
        let Some(yaml) = fields.get(key) else { return Vec::new() };
        self.entries(yaml, &format!("`{key}`")).iter().map(|(name, value)| decode(self, name.clone(), value)).collect()
    }

    fn enumeration(&mut self, name: Name, yaml: &Yaml) -> EnumDecl {
        let values = match yaml {
            Yaml::List(values, _) if !values.is_empty() => &values[..],
            _ => {
                self.expected("a list of one or more names, such as [idle, running]", yaml);
                &[]
            }
        };
        EnumDecl { name, values: values.iter().filter_map(|value| self.name(value, "a name")).collect() }
    }

    fn body(&mut self, name: Name, fields: Fields) -> Arc<Macro> {
        let parts = fields.get("parts").map_or(&[][..], Self::one_or_many);
        Arc::new(Macro {
            parts: parts.iter().filter_map(|part| self.name(part, "a name")).collect(),
            name,
            about: self.prose(fields.get("about")),
            params: self.section(fields, "params", Self::param),
            inputs: self.section(fields, "inputs", Self::input),
            blocks: self.section(fields, "blocks", Self::block),
            outputs: self.section(fields, "outputs", |decoder, name, yaml| decoder.wire(name, yaml, OUTPUT_KEYS)),
            always: self
                .section(fields, "always", |decoder, label, yaml| RuleDecl { label, condition: decoder.expr(yaml) }),
        })
    }

    /// The long form of a declaration, and the value of its main key; or its short form, which is
    /// that value alone.
    fn long_or_short<'y>(&mut self, yaml: &'y Yaml, what: &str, keys: &[&str]) -> (Fields<'y>, Option<&'y Yaml>) {
        if let Yaml::Map(..) = yaml {
            let fields = self.fields(yaml, what, keys);
            (fields, self.required(fields, keys[0], what))
        } else {
            (Fields::unchecked(&[], yaml.span()), Some(yaml))
        }
    }

    fn input(&mut self, name: Name, yaml: &Yaml) -> Arc<InputDecl> {
        let (fields, ty) = self.long_or_short(yaml, "an input", INPUT_KEYS);
        let (name, grid) = self.shaped(name, fields);
        Arc::new(InputDecl {
            name,
            ty: ty.and_then(|ty| self.name(ty, "a type")),
            init: fields.get("init").map(|init| self.setting(init)),
            required: fields.get("required").and_then(|required| self.need(required)),
            is_move: fields.get("move").and_then(|flag| self.boolean(flag)).unwrap_or(false),
            pulse: fields.get("pulse").map(|pulse| self.expr(pulse)),
            retain: fields.get("retain").map(|retain| self.expr(retain)),
            grid,
            range: fields.get("range").and_then(|range| self.range(range)),
            at: self.address(fields),
            unit: self.prose(fields.get("unit")),
            about: self.prose(fields.get("about")),
        })
    }

    fn need(&mut self, yaml: &Yaml) -> Option<Required> {
        match yaml {
            Yaml::Scalar(text) if text.value.eq_ignore_ascii_case("warn") => Some(Required::Warn),
            _ => self.boolean(yaml).map(|required| if required { Required::Yes } else { Required::No }),
        }
    }

    fn address(&mut self, fields: Fields) -> Option<(Address, Span)> {
        let yaml = fields.get("at")?;
        Some((self.parsed(yaml, "an address such as QX0.3, IW2 or MD10", Address::parse)?, yaml.span().clone()))
    }

    pub(super) fn range(&mut self, yaml: &Yaml) -> Option<[Arc<Expr>; 2]> {
        if let [low, high] = Self::one_or_many(yaml) {
            return Some([self.expr(low), self.expr(high)]);
        }
        self.expected("two values, [low, high]", yaml);
        None
    }

    pub(super) fn wire(&mut self, name: Name, yaml: &Yaml, keys: &[&str]) -> Arc<WireDecl> {
        let (fields, from) = self.long_or_short(yaml, "an output or a wire", keys);
        let (name, grid) = self.shaped(name, fields);
        Arc::new(WireDecl {
            from: from.map_or_else(|| Self::invalid(&name.span), |from| self.wiring(from)),
            name,
            ty: fields.get("type").and_then(|ty| self.name(ty, "a type")),
            grid,
            at: self.address(fields),
            unit: self.prose(fields.get("unit")),
            about: self.prose(fields.get("about")),
        })
    }

    pub(super) fn grid(&mut self, fields: Fields) -> GridDecl {
        let sizes = fields.get("grid").map_or_else(Vec::new, |yaml| match Self::one_or_many(yaml) {
            sizes @ ([_] | [_, _]) => sizes.iter().map(|size| self.expr(size)).collect(),
            _ => {
                self.expected("a number of cells, or [rows, cols]", yaml);
                vec![Self::invalid(yaml.span())]
            }
        });
        let outside = fields.get("outside").map(|yaml| match yaml {
            Yaml::Scalar(text) if text.value.eq_ignore_ascii_case("wrap") => OutsideDecl::Wrap(text.span.clone()),
            Yaml::Map(values, span) => {
                let values = values.iter().map(|(output, value)| (output.clone(), self.expr(value)));
                OutsideDecl::PerOutput(values.collect(), span.clone())
            }
            _ => OutsideDecl::Value(self.expr(yaml)),
        });
        GridDecl { sizes, outside, subscripts: None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decode(text: &str) -> (Option<File>, Diagnostics) {
        let mut found = Diagnostics::default();
        (parse(&Source::new("rigs/test.yaml", text), &mut found), found)
    }

    #[test]
    fn long_and_short_forms_decode_in_any_letter_case() {
        let (file, found) = decode(
            "CYCLE: T#1s\nParams: {n: {Value: 2, about: Rows}}\ninputs:\noutputs: ~\n\
             blocks: {a: x, b: {type: INT, FROM: x}, c: {Type: TON, In: x, en: y, grid: [n, 3], outside: WRAP}}",
        );
        assert!(found.0.is_empty(), "{found}");
        let File { diagram, cycle, .. } = file.unwrap();
        assert_eq!((&*diagram.name.text, cycle.unwrap().0), ("test", 1_000_000_000));
        assert_eq!(diagram.params[0].about.as_deref(), Some("Rows"));
        let [BlockDecl::Wire(_), BlockDecl::Wire(typed), BlockDecl::Placed(timer)] = &diagram.blocks[..] else {
            panic!()
        };
        assert!(typed.ty.is_some() && timer.enable.is_some());
        assert_eq!((timer.pins.len(), timer.grid.sizes.len()), (1, 2));
        assert!(matches!(timer.grid.outside, Some(OutsideDecl::Wrap(_))));
    }

    #[test]
    fn every_mistake_of_form_is_reported_once() {
        let (_, found) = decode(
            "cycle: 10\nouputs: {}\nenums: {Phase: idle}\n\
             inputs:\n  a: {tpye: BOOL}\n  b: {init: 1}\n  c: {type: INT, range: [1], about: high, or low}\n\
             blocks:\n  d: {type: TON, IN: !running, PT: }\n  e: {type:TON}\n  f: {type: NOT, IN:a}\n\
             \x20 g: {type: TON, PT: T #5s, IN: MAX(a, b), grid: [1, 2, 3]}\n  h: #5\n\
             always: [a]\n",
        );
        insta::assert_snapshot!(found);
    }

    #[test]
    fn a_newer_format_is_the_only_error() {
        let (file, found) = decode("novelty: 1\nformat: 3");
        assert!(file.is_none() && found.0.len() == 1 && found.to_string().contains("upgrade"), "{found}");
        assert!(decode("format: 1").1.0.is_empty() && decode("format: 2").1.0.is_empty());
        assert!(decode("format: 0").1.has_errors());
    }

    #[test]
    fn an_empty_file_is_an_error() {
        assert!(decode("# nothing\n").1.to_string().contains("the file is empty"));
    }
}
