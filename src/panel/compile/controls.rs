//! The widgets that show or set one value.

use super::Compiler;
use crate::diagnostic::did_you_mean;
use crate::netlist::{Member, ScopeId, Signal};
use crate::panel::action::WrittenPlace;
use crate::panel::style::Style;
use crate::panel::{Binding, Control, Series, Template, Trend, WidgetKind};
use crate::syntax::panel::{Key, Options, ValueFormat};
use crate::syntax::{Decoder, Text, Yaml};
use crate::value::literal::MILLISECOND;
use crate::value::{Type, Value, fold_case};

/// What a widget does with its value.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Use {
    Shows,
    SetsIfItCan,
    Sets,
}

impl Compiler<'_> {
    pub(super) fn leaf(&mut self, kind: &str, options: &mut Options) -> WidgetKind {
        let built = match kind {
            "text" => Some(WidgetKind::Text {
                text: self.required_text(options, "text"),
                align: self.align(options),
                wraps: self.flag(options, "wrap").unwrap_or(true),
            }),
            "notice" => {
                let text = self.required_text(options, "text");
                options.require("on").map(|on| WidgetKind::Notice { on: self.value(&on), text })
            }
            "button" => Some(WidgetKind::Button {
                label: self.required_text(options, "label"),
                key: self.key(options),
                actions: self.own_actions(options),
            }),
            "switch" => {
                let key = self.key(options);
                self.control(options, Use::Sets, Some(Type::Bool)).map(|control| WidgetKind::Switch { control, key })
            }
            "number" => {
                let usage = if self.flag(options, "readonly") == Some(true) { Use::Shows } else { Use::SetsIfItCan };
                self.measure(options, usage).map(WidgetKind::Number)
            }
            "slider" => self.slider(options),
            "bar" => {
                let vertical = self.flag(options, "vertical").unwrap_or(false);
                self.measure(options, Use::Shows).map(|control| WidgetKind::Bar { control, vertical })
            }
            "lamp" => self.lamp(options),
            "trend" => Some(self.trend(options)),
            "field" => self.field(options),
            _ => Some(WidgetKind::Legend { vertical: self.flag(options, "vertical").unwrap_or(false) }),
        };
        built.unwrap_or_default()
    }

    fn key(&mut self, options: &mut Options) -> Option<Key> {
        let name = options.take("key").and_then(|key| self.decoder().name(&key, "a key"))?;
        self.settle(Key::parse(&name.text, &name.span).map_err(Into::into))
    }

    /// The signal that some text names, if it is a bare name.
    fn signal_named(&self, text: &Text) -> Option<&Signal> {
        let netlist = self.runtime.netlist();
        match netlist.scopes[self.names.scope.unwrap_or(ScopeId::ROOT)].member(&fold_case(text.value.trim()))? {
            &Member::Signal(signal) => Some(&netlist.signals[signal]),
            _ => None,
        }
    }

    pub(super) fn control(&mut self, options: &mut Options, usage: Use, ty: Option<Type>) -> Option<Control> {
        let label = self.text_option(options, "label");
        let yaml = options.require("value")?;
        let (probe, Yaml::Scalar(text)) = (self.single(&yaml, ty)?, &yaml) else { return None };
        let target = match self.target(text) {
            Err(error) if usage == Use::Sets => return self.settle(Err(error.map(Into::into).unwrap_or_default())),
            target => target.ok(),
        };
        let netlist = self.runtime.netlist();
        let range = target.as_ref().and_then(|target| match target.place {
            WrittenPlace::Variable(variable) => self.panel.variables[variable].range,
            WrittenPlace::Input(input) | WrittenPlace::Cell(input, ..) | WrittenPlace::Grid(input, _) => {
                netlist.inputs[input].range
            }
        });
        Some(Control {
            value: Binding::from(&probe),
            target: target.filter(|_| usage != Use::Shows),
            label: label.unwrap_or_else(|| Template::plain(&probe.label)),
            unit: self.signal_named(text).and_then(Signal::unit).map(String::from),
            format: None,
            range,
            step: None,
        })
    }

    /// A control with a unit, a format and a range.
    fn measure(&mut self, options: &mut Options, usage: Use) -> Option<Control> {
        let [unit, format, range, step] = ["unit", "format", "range", "step"].map(|key| options.take(key));
        let mut control = self.control(options, usage, None)?;
        let ty = control.value.ty;
        control.unit = self.decoder().prose(unit.as_ref()).map(|unit| unit.to_string()).or(control.unit);
        control.format =
            format.and_then(|format| self.decoder().parsed(&format, "a format such as 5.1", ValueFormat::parse));
        control.range = range.and_then(|range| self.range(&range, ty)).or(control.range);
        control.step = step.as_ref().and_then(|step| self.fixed(step, Some(ty)));
        let is_sound = |step: Value| step.as_real() > 0.0 && step.as_real().is_finite();
        if let Some(step) = step.filter(|_| !control.step.is_none_or(is_sound)) {
            self.report(step.span(), "a step must be above zero", None);
        }
        Some(control)
    }

    fn slider(&mut self, options: &mut Options) -> Option<WidgetKind> {
        let has_own_range = options.has("range");
        let control = self.measure(options, Use::Sets)?;
        if control.range.is_none() && !has_own_range {
            let help = "give it, or its input, `range: [low, high]`".to_string();
            self.report(&options.span, "a slider needs a range", help);
        }
        Some(WidgetKind::Slider(control))
    }

    fn lamp(&mut self, options: &mut Options) -> Option<WidgetKind> {
        let text = self.text_option(options, "text");
        let lit = self.color_alone(options);
        let Control { value, label, .. } = self.control(options, Use::Shows, Some(Type::Bool))?;
        Some(WidgetKind::Lamp { value, label, text, lit })
    }

    /// Takes `color` for one part of a widget, so that the rest of it does not inherit it.
    fn color_alone(&mut self, options: &mut Options) -> Style {
        let entry = options.take_entry("color");
        self.style(&mut Options::new("", entry.as_slice(), &options.span))
    }

    fn field(&mut self, options: &mut Options) -> Option<WidgetKind> {
        let (label, length) = (self.text_option(options, "label"), self.count(options, "length").unwrap_or(16));
        let name = options.require("setting").and_then(|name| self.decoder().name(&name, "the name of a setting"))?;
        let Some(&setting) = self.names.settings.get(&name.key) else {
            let help = did_you_mean(&name.text, self.names.settings.keys());
            self.report(&name.span, format!("`{name}` is not among the panel's `settings`"), help);
            return None;
        };
        Some(WidgetKind::Field {
            setting,
            label: label.unwrap_or_else(|| Template::plain(&name.text)),
            length: length.into(),
        })
    }

    fn trend(&mut self, options: &mut Options) -> WidgetKind {
        let values = options.require("values");
        let listed = values.iter().flat_map(Decoder::one_or_many);
        let series: Vec<Series> = listed.filter_map(|series| self.series(series)).collect();
        let span = options.take("span").and_then(|span| self.period(&span)).unwrap_or(60_000 * MILLISECOND);
        let ty =
            if series.first().is_some_and(|first| first.value.ty == Type::Time) { Type::Time } else { Type::Lreal };
        let range = options.take("range").and_then(|range| self.range(&range, ty));
        WidgetKind::Trend(Trend { series, span, range: range.map(|range| range.map(Value::as_real)) })
    }

    fn series(&mut self, yaml: &Yaml) -> Option<Series> {
        let (value, label, style) = match yaml {
            Yaml::Map(..) => self.with_options(yaml, "a line of a trend", |compiler, options| {
                (options.require("value"), compiler.text_option(options, "label"), compiler.color_alone(options))
            }),
            _ => (Some(yaml.clone()), None, Style::default()),
        };
        let probe = self.single(&value?, None)?;
        if self.supposed.contains(&probe.node) {
            self.report(yaml.span(), "a trend cannot show the panel's own values, which have no history", None);
        }
        Some(Series { value: (&probe).into(), label: label.unwrap_or_else(|| Template::plain(&probe.label)), style })
    }
}
