//! Sections of variables, and types.

use super::cursor::{Cursor, Parsed, is_among, is_closing};
use crate::diagnostic::Code;
use crate::iec::model::{Bounds, DataType, Role, TypeSpec, Variable};
use crate::syntax::MAX_NESTING;
use crate::value::Type;

const QUALIFIERS: [&str; 8] =
    ["CONSTANT", "RETAIN", "NON_RETAIN", "PERSISTENT", "PUBLIC", "PRIVATE", "PROTECTED", "INTERNAL"];
const SECTIONS: [(&str, Section); 11] = [
    ("VAR", Section::Own(Role::Local)),
    ("VAR_INPUT", Section::Own(Role::Input)),
    ("VAR_OUTPUT", Section::Own(Role::Output)),
    ("VAR_IN_OUT", Section::Own(Role::InOut)),
    ("VAR_TEMP", Section::Own(Role::Temporary)),
    ("VAR_EXTERNAL", Section::Own(Role::External)),
    ("VAR_GLOBAL", Section::Global),
    ("VAR_STAT", Section::Static),
    ("VAR_INST", Section::Instance),
    ("VAR_CONFIG", Section::Settings),
    ("VAR_ACCESS", Section::Access),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Section {
    Own(Role),
    Global,
    Static,
    /// A method's variables that last as long as its block.
    Instance,
    Settings,
    Access,
}

impl Cursor<'_> {
    pub fn sees_section(&self) -> Option<Section> {
        SECTIONS.iter().find(|(word, _)| self.sees(word)).map(|&(_, section)| section)
    }

    /// From its first word through `END_VAR`.
    pub fn section(&mut self, section: Section) -> Vec<Variable> {
        self.advance();
        let (mut constant, mut retain) = (false, false);
        while self.sees_any(&QUALIFIERS) && !is_among(self.peek(1), &[":", ","]) {
            constant |= self.sees("CONSTANT");
            retain |= self.sees_any(&["RETAIN", "PERSISTENT"]);
            self.advance();
        }
        // Access paths are for other devices to read through, and change nothing here.
        while section == Section::Access && !self.at_end() && !is_closing(self.written()) {
            self.advance();
        }
        let role = if let Section::Own(role) = section { role } else { Role::Local };
        let constant = constant && !matches!(role, Role::Input | Role::InOut);
        let variables = self.variables(role, 0);
        if self.require("END_VAR").is_ok() {
            self.take(";");
        }
        variables.into_iter().map(|variable| Variable { constant, retain, ..variable }).collect()
    }

    fn variables(&mut self, role: Role, depth: usize) -> Vec<Variable> {
        let mut variables = Vec::new();
        while !self.at_end() && !is_closing(self.written()) && self.sees_section().is_none() {
            if !self.take(";") && self.declaration(role, depth, &mut variables).is_err() {
                self.recover();
            }
        }
        variables
    }

    /// `a, b AT %IX0.0 : BOOL := TRUE;`
    fn declaration(&mut self, role: Role, depth: usize, variables: &mut Vec<Variable>) -> Parsed {
        let (above, mut names) = (self.leading_comment(), Vec::new());
        let is_nameless = self.sees("AT") && self.peek(1).starts_with('%');
        while !is_nameless && (names.is_empty() || self.take(",")) {
            let place = self.here();
            names.push((self.path()?.join("."), place));
        }
        let mut address = self.location()?;
        self.require(":")?;
        let mut ty = self.type_spec(depth)?;
        if self.take("R_EDGE") || self.take("F_EDGE") {
            ty = TypeSpec::Unsupported("inputs that sense an edge (`R_EDGE`, `F_EDGE`)".into());
        }
        address = address.or(self.location()?);
        let has_value = self.take(":=") || (self.take("REF") && self.take("="));
        let init = has_value.then(|| self.expression(&["AT"])).transpose()?;
        address = address.or(self.location()?);
        if let Some(init) = init.as_ref().filter(|_| is_nameless) {
            return Err(self.fault(Code::Unsupported, init.whole(), "an initial value needs a variable's name".into()));
        }
        if !is_closing(self.written()) {
            self.require(";")?;
        }
        let about = self.trailing_comment().or(above);
        for (name, place) in names {
            let (init, address, about) = (init.clone(), address.clone(), about.clone());
            variables.push(Variable { init, address, about, ..Variable::new(&name, role, ty.clone(), place) });
        }
        Ok(())
    }

    fn location(&mut self) -> Parsed<Option<String>> {
        self.take("AT").then(|| self.address()).transpose()
    }

    /// From `TYPE` through `END_TYPE`.
    pub fn data_types(&mut self, types: &mut Vec<DataType>) {
        self.advance();
        while !self.at_end() && !is_closing(self.written()) {
            match self.take(";") {
                true => {}
                false if let Ok(declared) = self.data_type() => types.push(declared),
                false => self.recover(),
            }
        }
        if !self.at_end() {
            let _ = self.require("END_TYPE");
        }
    }

    fn data_type(&mut self) -> Parsed<DataType> {
        self.skip_modifiers();
        let (place, faults) = (self.here(), self.faults.len());
        let name = self.name()?.into();
        let base = self.take("EXTENDS").then(|| self.type_name()).transpose()?;
        self.require(":")?;
        let mut ty = self.type_spec(0)?;
        if let TypeSpec::Structure { extends, .. } = &mut ty {
            *extends = base;
        }
        let init = self.take(":=").then(|| self.expression(&[])).transpose()?;
        if self.faults.len() > faults {
            ty = TypeSpec::Unsupported(format!("a sound declaration of the type `{name}`"));
        }
        Ok(DataType { name, ty, init, place })
    }

    pub fn skip_modifiers(&mut self) {
        const MODIFIERS: [&str; 7] = ["PUBLIC", "PRIVATE", "PROTECTED", "INTERNAL", "FINAL", "ABSTRACT", "OVERRIDE"];
        while self.sees_any(&MODIFIERS) && self.peek(1) != ":" {
            self.advance();
        }
    }

    /// Without its library or namespace.
    pub fn type_name(&mut self) -> Parsed<String> {
        Ok(self.path()?.pop().unwrap_or_default().into())
    }

    pub fn type_spec(&mut self, depth: usize) -> Parsed<TypeSpec> {
        if depth == MAX_NESTING {
            let message = format!("types are nested beyond the limit of {MAX_NESTING}");
            return Err(self.fault(Code::Limit, self.here(), message));
        }
        if self.take("ARRAY") {
            self.array(depth)
        } else if self.take("STRUCT") {
            let members = self.variables(Role::Local, depth + 1);
            self.require("END_STRUCT").map(|()| TypeSpec::Structure { extends: None, members })
        } else if self.take("UNION") {
            self.variables(Role::Local, depth + 1);
            self.require("END_UNION").map(|()| TypeSpec::Unsupported("unions".into()))
        } else if self.sees("REF_TO") || (self.sees_any(&["POINTER", "REFERENCE"]) && is_among(self.peek(1), &["TO"])) {
            let need = if self.sees("REFERENCE") { "references (`REFERENCE TO`)" } else { "pointers" };
            self.advance();
            self.take("TO");
            self.type_spec(depth + 1).map(|_| TypeSpec::Unsupported(need.into()))
        } else if self.take("(") {
            let values = self.enumeration()?;
            // CODESYS may say next how it is stored.
            if Type::named(self.written()).is_some() {
                self.advance();
            }
            Ok(values)
        } else {
            self.named_type()
        }
    }

    fn array(&mut self, depth: usize) -> Parsed<TypeSpec> {
        self.require("[")?;
        let mut dimensions = Vec::new();
        while dimensions.is_empty() || self.take(",") {
            dimensions.push(if self.sees("*") {
                self.expression(&[","]).map(|any| [any.clone(), any])?
            } else {
                self.bounds()?
            });
        }
        self.require("]")?;
        self.require("OF")?;
        Ok(TypeSpec::Array(dimensions, Box::new(self.type_spec(depth + 1)?)))
    }

    fn bounds(&mut self) -> Parsed<Bounds> {
        let low = self.expression(&["..", ","])?;
        self.require("..")?;
        Ok([low, self.expression(&[","])?])
    }

    fn enumeration(&mut self) -> Parsed<TypeSpec> {
        let mut values = Vec::new();
        while !self.take(")") {
            let name = self.name()?.into();
            values.push((name, self.take(":=").then(|| self.expression(&[","])).transpose()?.map(|it| it.text)));
            if !self.sees(")") && !self.take(",") {
                return Err(self.expected("`,` or `)`"));
            }
        }
        Ok(TypeSpec::Enumeration(values))
    }

    fn named_type(&mut self) -> Parsed<TypeSpec> {
        let name = self.type_name()?;
        let (is_elementary, is_string) = (Type::named(&name).is_some(), is_among(&name, &["STRING", "WSTRING"]));
        let close = if self.sees("[") { "]" } else { ")" };
        if !self.take("(") && !self.take("[") {
            return Ok(TypeSpec::Named(name));
        }
        if is_elementary && is_among(self.peek(1), &[":=", ",", ")"]) {
            return self.enumeration();
        }
        let ty = if is_elementary {
            TypeSpec::Subrange(Box::new(TypeSpec::Named(name)), self.bounds()?)
        } else if self.sees(close) || self.expression(&[]).map(|_| is_string)? {
            TypeSpec::Named(name)
        } else {
            TypeSpec::Unsupported(format!("arguments for the `FB_init` of `{name}`"))
        };
        self.require(close).map(|()| ty)
    }
}
