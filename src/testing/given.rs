//! The values that a step gives to cells: constants, or expressions that are read from the last scan.

use super::explain::one_line;
use super::failure::{Failure, Stop};
use crate::diagnostic::{Code, Diagnostic, Result, Span};
use crate::elaborate::{self, ProbeOptions};
use crate::netlist::Probe;
use crate::runtime::Runtime;
use crate::syntax::testing::bad_test;
use crate::syntax::{Decoder, Expr, Setting};
use crate::value::{Type, Value};

pub enum Given {
    Constants(Vec<Value>),
    /// One value for all the cells, or a grid of them.
    Read {
        probe: Probe,
        ty: Type,
        cells: usize,
        span: Span,
    },
    List(Vec<Given>),
}

impl Given {
    /// `scanned` tells whether there will be a last scan to read.
    pub fn new(runtime: &mut Runtime, setting: &Setting, ty: Type, cells: usize, scanned: bool) -> Result<Given> {
        match elaborate::constant(runtime.netlist(), setting, ty, cells) {
            Err(errors) if errors.0.iter().any(|error| error.code == Code::NotConstant) => {}
            constants => return constants.map(Given::Constants),
        }
        if !scanned {
            let message = "an expression here is read from the last scan, and none has run yet";
            return Err(bad_test(setting.span(), message, "put `run: 1` before it").into());
        }
        let items = match setting {
            Setting::Expr(expr) => return Given::read(runtime, expr, ty, cells),
            Setting::List(items, _) => items.iter().flat_map(Decoder::one_or_many).collect::<Vec<_>>(),
        };
        if items.len() != cells {
            return Err(wrong_count(setting.span(), cells, items.len()).into());
        }
        let cell = |item| {
            let mut found = Default::default();
            let setting = Setting::Expr(Decoder { found: &mut found }.expr(item));
            if found.has_errors() { Err(found) } else { Given::new(runtime, &setting, ty, 1, scanned) }
        };
        items.into_iter().map(cell).collect::<Result<_>>().map(Given::List)
    }

    fn read(runtime: &mut Runtime, expr: &Expr, ty: Type, cells: usize) -> Result<Given> {
        let is_whole = |ty: Type| ty.is_integer() || ty.is_bit_string();
        let own = is_whole(ty).then(|| runtime.probe(expr, &ProbeOptions::default()).ok()).flatten();
        let probe = match own.filter(|probe| is_whole(probe.ty)) {
            Some(probe) => probe,
            None => runtime.probe(expr, &ProbeOptions { ty: Some(ty), ..ProbeOptions::default() })?,
        };
        if probe.shape.is_some() && probe.cells() != cells {
            return Err(wrong_count(&expr.text.span, cells, probe.cells()).into());
        }
        Ok(Given::Read { probe, ty, cells, span: expr.text.span.clone() })
    }

    pub fn values(&self, runtime: &Runtime) -> std::result::Result<Vec<Value>, Stop> {
        match *self {
            Given::Constants(ref values) => Ok(values.clone()),
            Given::List(ref items) => items.iter().map(|item| Ok(item.values(runtime)?[0])).collect(),
            Given::Read { ref probe, ty, cells, ref span } => {
                let fit = |cell| {
                    let value = runtime.read(probe.node, cell % probe.cells());
                    let fitted =
                        if value.ty() == ty { Some(value) } else { Value::from_integer(ty, value.as_integer()) };
                    fitted.ok_or_else(|| {
                        let message = format!("{} is {value}, which does not fit {ty}", one_line(&probe.label));
                        let scan = Some(runtime.scan_number());
                        Stop::Failed(Failure { scan, span: span.clone(), message, details: Vec::new() })
                    })
                };
                (0..cells).map(fit).collect()
            }
        }
    }
}

fn wrong_count(span: &Span, wanted: usize, found: usize) -> Diagnostic {
    let message = format!("expected {}, found {found}", crate::diagnostic::counted(wanted, "value"));
    Diagnostic::new(Code::GridShape, message).at(span)
}

/// The values of some cells, in each turn of a step.
pub struct Turns<T = Vec<Value>>(pub Vec<T>);

impl<T> Turns<T> {
    pub fn at(&self, turn: u64) -> &T {
        &self.0[(turn % self.0.len() as u64) as usize]
    }
}
