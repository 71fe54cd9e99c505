//! The options that say how long `run` and `serve` go on.

use std::num::IntErrorKind;

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::elaborate::ProbeOptions;
use crate::netlist::NodeId;
use crate::runtime::Runtime;
use crate::syntax::{Expr, Text};
use crate::value::{Type, literal};

#[derive(clap::Args)]
pub struct LengthArgs {
    /// Run this many scans [default: up to the last row of --inputs, else 20]
    #[arg(long, value_name = "N", value_parser = parse_scans)]
    scans: Option<u64>,
    /// Run for this much simulated time, such as 90s or 1h30m
    #[arg(long = "for", value_name = "TIME", value_parser = parse_duration, conflicts_with = "scans")]
    duration: Option<u64>,
    /// Stop after the first scan in which this holds; --scans or --for is then the limit [default limit: 1000000 scans]
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    pub until: Option<String>,
}

impl LengthArgs {
    /// What `--scans` or `--for` comes to.
    pub fn limit(&self, cycle: i64) -> Option<u64> {
        self.scans.or(self.duration.map(|time| time.div_ceil(cycle.unsigned_abs())))
    }

    /// The node of `--until`.
    pub fn condition(&self, runtime: &mut Runtime) -> Result<Option<NodeId>> {
        let Some(text) = &self.until else { return Ok(None) };
        let text = Text::standalone("--until", text);
        let options = ProbeOptions { ty: Some(Type::Bool), ..ProbeOptions::default() };
        let probe = runtime.probe(&Expr::parse(text.clone())?, &options)?;
        if probe.shape.is_some() {
            let error = Diagnostic::new(Code::GridShape, "`--until` takes one BOOL, and this is a grid of them");
            return Err(error.at(&text.span).help("put it in ALL( ) or ANY( )").into());
        }
        Ok(Some(probe.node))
    }
}

pub fn parse_scans(text: &str) -> std::result::Result<u64, &'static str> {
    text.replace('_', "").parse().map_err(|error: std::num::ParseIntError| match error.kind() {
        IntErrorKind::PosOverflow => "it is too large",
        _ => "it takes a whole number of scans; for a time, use --for",
    })
}

fn parse_duration(text: &str) -> std::result::Result<u64, &'static str> {
    if text.parse::<f64>().is_ok() {
        return Err("it needs a unit, as in 5s or 250ms; for a number of scans, use --scans");
    }
    u64::try_from(literal::parse_time(text)?).map_err(|_| "it is negative")
}
