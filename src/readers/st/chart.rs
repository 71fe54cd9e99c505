//! The steps and transitions of a chart that is written as text.

use super::cursor::{Cursor, Parsed, is_among, is_closing};
use crate::diagnostic::Code;
use crate::iec::model::{Association, Chart, ChartStep, Transition};

impl Cursor<'_> {
    pub fn sees_chart_element(&self) -> bool {
        match self.sees("TRANSITION") {
            true => {
                [1, 2].iter().any(|&ahead| is_among(self.peek(ahead), &["FROM", "PRIORITY"]))
                    || self.peek(2) == "(" && is_among(self.peek(3), &["PRIORITY"])
            }
            false => (self.sees_opening("STEP") || self.sees("INITIAL_STEP")) && self.peek(2) == ":",
        }
    }

    pub fn chart_element(&mut self, chart: &mut Chart) {
        let (end, outcome) = match self.sees("TRANSITION") {
            true => ("END_TRANSITION", self.transition().map(|transition| chart.transitions.push(transition))),
            false => ("END_STEP", self.step().map(|step| chart.steps.push(step))),
        };
        while outcome.is_err() && !self.at_end() && !is_closing(self.written()) {
            self.advance();
        }
        let _ = self.require(end);
    }

    fn step(&mut self) -> Parsed<ChartStep> {
        let is_initial = self.sees("INITIAL_STEP");
        self.advance();
        let place = self.here();
        let mut step = ChartStep { name: self.name()?.into(), is_initial, associations: Vec::new(), place };
        self.require(":")?;
        while !self.sees("END_STEP") {
            step.associations.push(self.association()?);
        }
        Ok(step)
    }

    /// `valve(L, T#2s);`
    fn association(&mut self) -> Parsed<Association> {
        let place = self.here();
        let action = self.expression(&["("])?.text;
        self.require("(")?;
        let qualifier = if self.sees(")") { "N" } else { self.name()? }.to_uppercase();
        let duration = self.take(",").then(|| self.expression(&[","])).transpose()?;
        if self.sees(",") {
            return Err(self.fault(Code::Unsupported, self.here(), "an action's indicators are not supported".into()));
        }
        self.require(")")?;
        self.take(";");
        Ok(Association { action, qualifier, duration, place })
    }

    fn transition(&mut self) -> Parsed<Transition> {
        let (place, mut priority) = (self.here(), None);
        self.advance();
        if !self.sees_any(&["FROM", "("]) {
            self.name()?;
        }
        if self.take("(") {
            self.require("PRIORITY")?;
            self.require(":=")?;
            priority = Some(self.written().parse().map_err(|_| self.expected("a priority"))?);
            self.advance();
            self.require(")")?;
        }
        self.require("FROM")?;
        let from = self.step_names()?;
        self.require("TO")?;
        let to = self.step_names()?;
        if self.sees(":") {
            return Err(self.fault(Code::Unsupported, place, "IL (Instruction List) is not supported".into()));
        }
        self.require(":=")?;
        let condition = self.expression(&[])?;
        self.take(";");
        Ok(Transition { from, to, condition, wired: None, is_negated: false, priority, place })
    }

    fn step_names(&mut self) -> Parsed<Vec<String>> {
        let is_list = self.take("(");
        let mut names = vec![self.name()?.into()];
        while is_list && !self.take(")") {
            self.require(",")?;
            names.push(self.name()?.into());
        }
        Ok(names)
    }
}
