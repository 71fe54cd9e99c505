//! A value that is shown with a label, and perhaps stepped through a range.

use super::action::Target;
use super::{Binding, Template, show};
use crate::syntax::panel::ValueFormat;
use crate::value::literal::MILLISECOND;
use crate::value::{Type, Value};

pub struct Control {
    pub value: Binding,
    /// `None` if it cannot be edited.
    pub target: Option<Target>,
    pub label: Template,
    pub unit: Option<String>,
    pub format: Option<ValueFormat>,
    pub range: Option<[Value; 2]>,
    pub step: Option<Value>,
}

impl Control {
    /// With its unit. Unless it has a format, a real is cut to the digits that a person wants.
    pub fn show(&self, value: Value) -> String {
        let format = self.format.unwrap_or_else(|| {
            let long =
                value.ty().is_real() && value.to_string().len() > 6 && (1e-2..1e9).contains(&value.as_real().abs());
            ValueFormat {
                decimals: long.then_some(if value.as_real().abs() < 1.0 { 3 } else { 2 }),
                ..ValueFormat::default()
            }
        });
        self.unit.iter().fold(show(value, format), |text, unit| format!("{text} {unit}"))
    }

    /// How far along the range a value is, from 0 to 1.
    pub fn fraction(&self, value: Value) -> f64 {
        let [low, high] = self.bounds();
        let fraction = (value.as_real() - low) / (high - low);
        if fraction.is_nan() { 0.0 } else { fraction.clamp(0.0, 1.0) }
    }

    /// The step of the range that is nearest to a fraction of it.
    pub fn at_fraction(&self, fraction: f64) -> Value {
        let ([low, high], step) = (self.bounds(), self.step_size());
        self.nearest(if fraction >= 1.0 { high } else { low + ((high - low) * fraction / step).round() * step })
    }

    pub fn stepped(&self, value: Value, steps: i32) -> Value {
        if value.ty().is_real() {
            return self.nearest(value.as_real() + self.step_size() * f64::from(steps));
        }
        self.whole(value.as_integer().saturating_add((self.step_size() as i128).saturating_mul(steps.into())))
    }

    pub fn admits(&self, value: Value) -> bool {
        self.range.is_none_or(|[low, high]| (low.as_real()..=high.as_real()).contains(&value.as_real()))
    }

    fn bounds(&self) -> [f64; 2] {
        self.range.map_or([0.0, 100.0], |range| range.map(Value::as_real))
    }

    /// By default, the power of ten that gives between ten and a hundred steps.
    fn step_size(&self) -> f64 {
        let [low, high] = self.bounds();
        let tidy = 10_f64.powf(((high - low) / 100.0).log10().ceil());
        match (self.step, self.value.ty) {
            (Some(step), _) => step.as_real(),
            (None, Type::Time) if self.range.is_none() => 100.0 * MILLISECOND as f64,
            (None, ty) if ty.is_real() && tidy > 0.0 => tidy,
            _ => tidy.max(1.0),
        }
    }

    fn nearest(&self, number: f64) -> Value {
        let ty = self.value.ty;
        if !ty.is_real() {
            return self.whole(number.round() as i128);
        }
        // Rounded to a thousandth of a step, so that three steps of 0.1 make 0.3.
        let decimals = (3.0 - self.step_size().log10().floor()).clamp(0.0, 30.0) as usize;
        let number = format!("{number:.decimals$}").parse().unwrap_or(number) + 0.0;
        let number = self.range.map_or(number, |[low, high]| number.max(low.as_real()).min(high.as_real()));
        Value::from_real(ty, number).unwrap_or(Value::zero(ty))
    }

    fn whole(&self, number: i128) -> Value {
        let ty = self.value.ty;
        let [low, high] =
            self.range.map_or([*ty.range().start(), *ty.range().end()], |range| range.map(Value::as_integer));
        Value::from_integer(ty, number.max(low).min(high)).unwrap_or(Value::zero(ty))
    }
}
