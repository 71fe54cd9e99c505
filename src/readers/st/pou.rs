//! POUs, with their methods, properties and actions. Bodies are only cut out here.

use super::cursor::{Cursor, Parsed, is_among, is_closing};
use super::variables::Section;
use crate::iec::model::{Body, Chart, GlobalList, Owner, Pou, PouKind, Role, TypeSpec, Variable};
use crate::syntax::lexer::{is_keyword, is_word};

const KINDS: [(&str, PouKind); 8] = [
    ("PROGRAM", PouKind::Program),
    ("FUNCTION_BLOCK", PouKind::Block),
    ("CLASS", PouKind::Block),
    ("FUNCTION", PouKind::Function),
    ("INTERFACE", PouKind::Interface),
    ("METHOD", PouKind::Method),
    ("ACTION", PouKind::Action),
    // Until it is split into its halves.
    ("PROPERTY", PouKind::Getter),
];

pub fn is_part(kind: PouKind) -> bool {
    matches!(kind, PouKind::Method | PouKind::Action | PouKind::Getter | PouKind::Setter)
}

/// A POU, with what it declares for others.
pub struct Declared {
    pub pou: Pou,
    pub globals: Vec<GlobalList>,
    /// A method's `VAR_INST`, which belong to its block.
    pub lasting: Vec<Variable>,
}

impl Declared {
    pub fn new(pou: Pou) -> Declared {
        Declared { pou, globals: Vec::new(), lasting: Vec::new() }
    }

    pub fn give_to(mut self, owner: &mut Pou) {
        owner.variables.append(&mut self.lasting);
        match self.pou.kind {
            PouKind::Getter => owner.parts.append(&mut self.pou.parts),
            _ => owner.parts.push(self.pou),
        }
    }

    /// Makes a getter or a setter one of this property's halves.
    pub fn add_accessor(&mut self, mut accessor: Pou) {
        let role = if accessor.kind == PouKind::Getter { Role::Result } else { Role::Input };
        let value = |variable: &Variable| match variable.role {
            Role::Result => Variable { role, ..variable.clone() },
            _ => variable.clone(),
        };
        accessor.variables.extend(self.pou.variables.iter().map(value));
        self.pou.parts.push(accessor);
    }
}

impl Cursor<'_> {
    /// Whether a word that may also name a variable, as in `IF action THEN`, starts a declaration here.
    pub fn sees_opening(&self, word: &str) -> bool {
        self.sees(word) && {
            let next = self.peek(1);
            let goes_on = is_among(next, &["OF", "TO", "BY", "DO", "AND_THEN", "OR_ELSE"]) || self.peek(2) == "=";
            is_word(next) && !is_keyword(next) && !is_closing(next) && !goes_on
        }
    }

    pub fn sees_pou(&self) -> Option<PouKind> {
        KINDS.iter().find(|(word, _)| self.sees_opening(word)).map(|&(_, kind)| kind)
    }

    /// Whether something starts here that stands only at the top of a file.
    pub fn sees_top_level(&self) -> bool {
        self.sees_pou().is_some_and(|kind| !is_part(kind))
            || ["TYPE", "CONFIGURATION", "NAMESPACE"].iter().any(|word| self.sees_opening(word))
            || self.sees("VAR_GLOBAL")
    }

    /// From its first word through its variables.
    pub fn heading(&mut self, kind: PouKind) -> Declared {
        let about = self.leading_comment();
        self.advance();
        self.skip_modifiers();
        let mut declared = Declared::new(Pou { about, ..Pou::new(self.written(), kind, self.here()) });
        let _ = self.header(&mut declared.pou);
        self.sections(&mut declared);
        declared
    }

    /// From its first word through its last, which may be missing.
    pub fn pou(&mut self, kind: PouKind) -> Declared {
        let (end, faults) = (format!("END_{}", self.written()), self.faults.len());
        let mut declared = self.heading(kind);
        if kind == PouKind::Getter {
            self.accessors(&mut declared);
        } else {
            self.contents(&mut declared);
        }
        // A part leaves the end of its owner for that.
        if !self.take(&end) && is_closing(self.written()) && !is_part(kind) {
            self.expected(&format!("`{}`", end.to_uppercase()));
        }
        self.take(";");
        self.charge_faults(faults, &mut declared.pou);
        declared
    }

    /// Makes the faults from this one on the POU's, so that they stop only a run that uses it.
    pub fn charge_faults(&mut self, first: usize, pou: &mut Pou) {
        let faults = self.faults.split_off(first);
        if pou.kind == PouKind::Getter {
            pou.parts.iter_mut().for_each(|half| half.faults.extend(faults.iter().cloned()));
        }
        pou.faults.extend(faults);
    }

    fn header(&mut self, pou: &mut Pou) -> Parsed {
        pou.name = self.path()?.pop().unwrap_or_default().into();
        if self.take(":") && pou.kind != PouKind::Action && self.sees_section().is_none() && !self.take("VOID") {
            let ty = self.type_spec(0)?;
            pou.variables.push(Variable::new(&pou.name, Role::Result, ty, pou.place));
        }
        for word in ["EXTENDS", "IMPLEMENTS"] {
            let mut is_listed = self.take(word);
            while is_listed {
                let place = self.here();
                let name = self.type_name()?;
                if word == "EXTENDS" {
                    pou.extends.get_or_insert((name, place));
                }
                is_listed = self.take(",");
            }
        }
        self.take(";");
        Ok(())
    }

    pub fn sections(&mut self, Declared { pou, globals, lasting }: &mut Declared) {
        while let Some(section) = self.sees_section() {
            let place = self.here();
            let mut variables = self.section(section);
            match section {
                Section::Instance => lasting.append(&mut variables),
                Section::Global => {
                    let (name, owner) = (pou.name.clone(), Owner::Program(pou.name.clone()));
                    globals.push(GlobalList { name, owner, variables: variables.clone(), place });
                    variables.iter_mut().for_each(|variable| variable.role = Role::External);
                }
                Section::Static if pou.kind != PouKind::Program => {
                    let shared = variables.iter_mut().filter(|variable| !variable.constant);
                    shared.for_each(|variable| variable.ty = TypeSpec::Unsupported("`VAR_STAT`".into()));
                }
                _ => {}
            }
            pou.variables.append(&mut variables);
        }
    }

    /// Sections, statements, parts and the elements of a chart, in any order.
    pub fn contents(&mut self, declared: &mut Declared) {
        let (has_parts, mut chart) = (!is_part(declared.pou.kind), Chart::default());
        self.sections(declared);
        loop {
            self.statements(&mut declared.pou);
            match self.sees_pou() {
                Some(kind) if has_parts && is_part(kind) => self.pou(kind).give_to(&mut declared.pou),
                _ if self.sees_chart_element() => self.chart_element(&mut chart),
                _ if self.sees_section().is_some_and(|it| it != Section::Global) => self.sections(declared),
                _ => break,
            }
        }
        if let Some(first) = chart.steps.first().map(|it| it.place).or(chart.transitions.first().map(|it| it.place)) {
            declared.pou.bodies.push(Body::Chart(Chart { place: first, ..chart }));
        }
    }

    fn statements(&mut self, pou: &mut Pou) {
        let (start, place) = (self.consumed, self.here());
        let is_il = self.sees_any(&["LD", "LDN", "CAL"]) && self.peek(1).starts_with(|c: char| c.is_alphanumeric());
        self.in_body = true;
        while !(self.at_end()
            || is_closing(self.written())
            || self.sees_section().is_some()
            || self.sees_pou().is_some()
            || self.sees_top_level()
            || self.sees_chart_element())
        {
            // What follows a dot is a member, whatever it is called.
            self.take(".");
            self.advance();
        }
        self.in_body = false;
        let text = self.text(start, self.start());
        if is_il {
            pou.bodies.push(Body::Unsupported(place, "IL (Instruction List)".into()));
        } else if !text.text.trim().is_empty() {
            pou.bodies.push(Body::Text(text));
        }
    }

    fn accessors(&mut self, property: &mut Declared) {
        while self.sees_any(&["GET", "SET"]) {
            let kind = if self.sees("GET") { PouKind::Getter } else { PouKind::Setter };
            let (end, place) = (format!("END_{}", self.written()), self.here());
            self.advance();
            let mut accessor = Declared::new(Pou::new(&property.pou.name, kind, place));
            self.contents(&mut accessor);
            let _ = self.require(&end);
            property.add_accessor(accessor.pou);
        }
    }
}
