//! A plain interpreter that runs a program step by step, as a PLC does. A BOOL is 0 or 1.

use std::collections::HashMap;

#[derive(Clone)]
pub enum Expr {
    Constant(i16),
    /// A variable, or an instance's output as `name.pin`.
    Read(String),
    Not(Box<Expr>),
    Binary(&'static str, Box<Expr>, Box<Expr>),
    /// A contact that senses a rise or else a fall, with a name for its memory.
    Edge(bool, String, String),
}

#[derive(Clone)]
pub enum Step {
    Assign(String, Expr),
    If(Vec<(Expr, Vec<Step>)>, Vec<Step>),
    Case(Expr, Vec<(i16, i16, Vec<Step>)>, Vec<Step>),
    /// An instance, whose name is its type and a digit, with the inputs that are given.
    Call(String, Vec<(&'static str, Expr)>),
    Return,
}

#[derive(Default)]
pub struct Plc {
    pub memory: HashMap<String, i16>,
    /// In milliseconds, as is every TIME.
    pub now: i16,
    /// The body of the type `USER`.
    pub user_block: Vec<Step>,
    pub dialect: &'static str,
}

impl Plc {
    pub fn get(&self, name: &str) -> i16 {
        self.memory.get(name).copied().unwrap_or(0)
    }

    fn swap(&mut self, name: String, value: impl Into<i16>) -> i16 {
        self.memory.insert(name, value.into()).unwrap_or(0)
    }

    fn value(&mut self, expr: &Expr, scope: &str) -> i16 {
        self.wide(expr, scope) as i16
    }

    /// All dialects but one work out an expression in 32 bits.
    fn wide(&mut self, expr: &Expr, scope: &str) -> i32 {
        let value = match expr {
            Expr::Constant(value) => (*value).into(),
            Expr::Read(name) => self.get(&format!("{scope}{name}")).into(),
            Expr::Not(inner) => 1 - self.wide(inner, scope),
            Expr::Edge(rises, variable, memory) => {
                let level = (self.get(variable) == 1) == *rises;
                let at_first = i16::from(!rises && self.dialect != "beremiz");
                (self.memory.insert(memory.clone(), level.into()).unwrap_or(at_first) == 0 && level).into()
            }
            Expr::Binary(op, a, b) => match (*op, self.wide(a, scope), self.wide(b, scope)) {
                ("AND", a, b) => a & b,
                ("OR", a, b) => a | b,
                ("XOR", a, b) => a ^ b,
                ("+", a, b) => a.wrapping_add(b),
                ("-", a, b) => a.wrapping_sub(b),
                ("*", a, b) => a.wrapping_mul(b),
                ("/", _, 0) => 0,
                ("/", a, b) => a.wrapping_div(b),
                ("<", a, b) => (a < b).into(),
                (_, a, b) => (a == b).into(),
            },
        };
        if self.dialect == "openplc4" { (value as i16).into() } else { value }
    }

    /// Gives false after a `RETURN`.
    pub fn run(&mut self, steps: &[Step], scope: &str) -> bool {
        steps.iter().all(|step| self.step(step, scope))
    }

    fn step(&mut self, step: &Step, scope: &str) -> bool {
        match step {
            Step::Assign(name, expr) => {
                let value = self.value(expr, scope);
                self.swap(format!("{scope}{name}"), value);
            }
            Step::If(arms, otherwise) => {
                let taken = arms.iter().find(|(condition, _)| self.value(condition, scope) == 1);
                return self.run(taken.map_or(otherwise, |(_, body)| body), scope);
            }
            Step::Case(selector, arms, otherwise) => {
                let value = self.value(selector, scope);
                let taken = arms.iter().find(|(low, high, _)| (*low..=*high).contains(&value));
                return self.run(taken.map_or(otherwise, |(.., body)| body), scope);
            }
            Step::Call(instance, inputs) => {
                let values: Vec<_> = inputs.iter().map(|(pin, expr)| (pin, self.value(expr, scope))).collect();
                for (pin, value) in values {
                    self.swap(format!("{scope}{instance}.{pin}"), value);
                }
                self.call(&instance[..instance.len() - 1], &format!("{scope}{instance}."));
            }
            Step::Return => return false,
        }
        true
    }

    fn call(&mut self, kind: &str, scope: &str) {
        let pin = |name: &str| format!("{scope}{name}");
        match kind {
            "USER" => drop(self.run(&self.user_block.clone(), scope)),
            "CTU" => {
                let up = self.get(&pin("CU"));
                let has_room = self.dialect == "codesys" || self.get(&pin("CV")) < self.get(&pin("PV"));
                let rose = up > self.swap(pin("before"), up) && has_room;
                let count = if self.get(&pin("R")) == 1 { 0 } else { self.get(&pin("CV")) + i16::from(rose) };
                self.swap(pin("CV"), count);
                self.swap(pin("Q"), count >= self.get(&pin("PV")));
            }
            _ => {
                let (on, was_q) = (self.get(&pin("IN")) == 1, self.get(&pin("Q")) == 1);
                let was_on = self.swap(pin("before"), on) == 1;
                let starts = if kind == "TOF" { was_on && !on } else { on && !was_on && !was_q };
                if starts {
                    self.swap(pin("start"), self.now);
                }
                let is_late = starts && self.dialect != "codesys";
                let is_due = !is_late && self.now - self.get(&pin("start")) >= self.get(&pin("PT"));
                let q = match kind {
                    "TON" => on && (was_q || is_due),
                    "TOF" => on || (was_q && !is_due),
                    _ => (starts || was_q) && !is_due,
                };
                self.swap(pin("Q"), q);
            }
        }
    }
}
