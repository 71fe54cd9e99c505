//! Structured Text in files of its own, and the declarations that other forms hold.
//!
//! A fault in a POU stays with that POU, and one elsewhere costs only the declaration that it is in.

mod chart;
mod configuration;
mod cursor;
mod detect;
mod pou;
mod variables;

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

pub use cursor::Cursor;
pub use detect::{detect, stated_dialect};
pub use pou::Declared;
pub use variables::Section;

use crate::diagnostic::Code;
use crate::iec::model::{Dialect, Fault, GlobalList, Owner, Passage, Pou, PouKind, Project};
use crate::syntax::lexer::is_word;
use crate::value::fold_case;
use pou::is_part;

/// Gathers the declarations of any number of files into a project.
pub struct Reader<'a> {
    pub project: &'a mut Project,
    dialect: Dialect,
    /// Places among the project's POUs, by folded name.
    pous: FxHashMap<String, usize>,
    /// The text of each declaration so far. A folder may hold copies.
    seen: FxHashSet<String>,
    /// Methods and the like in files of their own, each with the names that its owner may have.
    strays: Vec<(Declared, [String; 2])>,
}

impl<'a> Reader<'a> {
    pub fn new(project: &'a mut Project, dialect: Dialect) -> Reader<'a> {
        Reader { project, dialect, pous: Default::default(), seen: Default::default(), strays: Vec::new() }
    }

    /// `path` names what the text leaves nameless. Statements with no header are a program if `may_be_bare`.
    /// The error is a fault in a configuration, on which all else depends.
    pub fn read(&mut self, path: &Path, text: &Passage, may_be_bare: bool) -> Result<(), Fault> {
        let (mut cursor, stem, mut last_pou) = (Cursor::new(text, self.dialect), leading_name(path), None::<usize>);
        let is_program = cursor.sees_section().map_or(may_be_bare, |it| matches!(it, Section::Own(_)));
        if is_program
            && !cursor.at_end()
            && cursor.sees_pou().is_none()
            && !cursor.sees_top_level()
            && !sees_filler(&cursor)
        {
            let mut declared = Declared::new(Pou::new(&stem, PouKind::Program, cursor.here()));
            cursor.contents(&mut declared);
            cursor.take("END_PROGRAM");
            cursor.charge_faults(0, &mut declared.pou);
            last_pou = Some(self.add(declared));
        }
        while !cursor.at_end() {
            let (start, place) = (cursor.start(), cursor.here());
            let mut is_new = |cursor: &Cursor| self.seen.insert(cursor.written_since(start).into());
            if let Some(kind) = cursor.sees_pou() {
                let declared = cursor.pou(kind);
                match last_pou {
                    Some(owner) if is_part(kind) => declared.give_to(&mut self.project.pous[owner]),
                    None if is_part(kind) => {
                        self.strays.push((declared, [stem.clone(), leading_name(path.parent().unwrap_or(path))]));
                    }
                    _ => last_pou = is_new(&cursor).then(|| self.add(declared)),
                }
            } else if cursor.sees("TYPE") {
                let mut types = Vec::new();
                cursor.data_types(&mut types);
                if is_new(&cursor) {
                    self.project.types.append(&mut types);
                }
            } else if cursor.sees("CONFIGURATION") {
                let (mut part, faults) = (Project::default(), cursor.faults.len());
                if cursor.configuration(&mut part).is_err() {
                    return Err(cursor.faults.swap_remove(faults));
                }
                if is_new(&cursor) {
                    self.project.append(part);
                }
            } else if cursor.sees_section() == Some(Section::Global) {
                let variables = cursor.section(Section::Global);
                self.add_globals(GlobalList { name: stem.clone(), owner: Owner::Project, variables, place });
            } else if cursor.sees_section() == Some(Section::Settings) {
                self.project.settings.extend(cursor.section(Section::Settings));
            } else {
                pass_over(&mut cursor);
            }
        }
        self.project.faults.append(&mut cursor.faults);
        Ok(())
    }

    /// Gives its place among the POUs.
    pub fn add(&mut self, mut declared: Declared) -> usize {
        let (pous, place) = (&mut self.project.pous, declared.pou.place);
        let first = *self.pous.entry(fold_case(&declared.pou.name)).or_insert(pous.len());
        if let Some(earlier) = pous.get_mut(first) {
            let message = format!("`{}` is declared again here, with other text", earlier.name);
            earlier.faults.push(Fault { code: Code::DuplicateName, place, message });
        }
        declared.pou.variables.append(&mut declared.lasting);
        self.project.globals.append(&mut declared.globals);
        pous.push(declared.pou);
        pous.len() - 1
    }

    /// The sections of one file are one list.
    fn add_globals(&mut self, mut list: GlobalList) {
        match self.project.globals.last_mut() {
            Some(last) if last.name == list.name && last.place.file == list.place.file && last.owner == list.owner => {
                last.variables.append(&mut list.variables);
            }
            _ => self.project.globals.push(list),
        }
    }

    pub fn finish(self) {
        for (part, owners) in self.strays {
            match owners.iter().find_map(|owner| self.pous.get(&fold_case(owner))) {
                Some(&owner) => part.give_to(&mut self.project.pous[owner]),
                None => {
                    let message = format!("no POU is named like the file or folder of `{}`, to own it", part.pou.name);
                    self.project.faults.push(Fault { code: Code::BadProgram, place: part.pou.place, message });
                }
            }
        }
    }
}

/// `Motor` for `Motor.Start.st` and for `Motor (FB).st`.
fn leading_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let name = name.split(['.', '(']).next().unwrap_or_default().trim();
    let name: String = name.chars().map(|c| if unicode_ident::is_xid_continue(c) { c } else { '_' }).collect();
    if is_word(&name) { name } else { format!("_{name}") }
}

fn sees_filler(cursor: &Cursor) -> bool {
    cursor.sees_opening("NAMESPACE") || cursor.sees_opening("USING") || cursor.sees_any(&[";", "END_NAMESPACE"])
}

/// Passes what declares nothing: a namespace's own words quietly, and all else with a fault.
fn pass_over(cursor: &mut Cursor) {
    if !sees_filler(cursor) {
        cursor.expected("a declaration, such as `PROGRAM`, `FUNCTION_BLOCK`, `TYPE` or `VAR_GLOBAL`");
        cursor.advance();
        while !cursor.at_end() && !cursor.sees_top_level() {
            cursor.advance();
        }
    } else if cursor.take("NAMESPACE") || cursor.take("USING") {
        cursor.skip_modifiers();
        let _ = cursor.path();
    } else {
        cursor.advance();
    }
}
