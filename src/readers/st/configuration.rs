//! `CONFIGURATION`: resources, tasks, the programs that they run, and globals.

use super::cursor::{Cursor, Parsed, is_closing};
use super::variables::Section;
use crate::diagnostic::Code;
use crate::iec::model::{GlobalList, Owner, Passage, ProgramInstance, Project, Task};
use crate::value::literal;

impl Cursor<'_> {
    pub fn configuration(&mut self, project: &mut Project) -> Parsed {
        self.advance();
        let (name, mut resource) = (self.name()?, None::<&str>);
        while !self.at_end() && !self.take("END_CONFIGURATION") {
            let place = self.here();
            match self.sees_section() {
                Some(Section::Settings) => project.settings.extend(self.section(Section::Settings)),
                Some(section @ (Section::Global | Section::Access)) => {
                    let owner = resource.map_or(Owner::Project, |resource| Owner::Resource(resource.into()));
                    let (name, variables) = (resource.unwrap_or(name).into(), self.section(section));
                    project.globals.push(GlobalList { name, owner, variables, place });
                }
                _ if self.take("RESOURCE") => {
                    resource = Some(self.name()?);
                    self.take("ON").then(|| self.name()).transpose()?;
                }
                _ if self.take("END_RESOURCE") => resource = None,
                _ if self.take("TASK") => self.task(project)?,
                _ if self.take("PROGRAM") => self.instance(resource.unwrap_or_default(), project)?,
                _ if self.take(";") => {}
                _ => return Err(self.expected("`RESOURCE`, `TASK`, `PROGRAM` or `VAR_GLOBAL`")),
            }
        }
        Ok(())
    }

    fn task(&mut self, project: &mut Project) -> Parsed {
        let place = self.here();
        let mut task = Task { name: self.name()?.into(), interval: None, priority: 0, single: None, place };
        self.require("(")?;
        while !self.take(")") && !is_closing(self.written()) {
            let key = self.name()?.to_uppercase();
            self.require(":=")?;
            let value = self.expression(&[","])?;
            let text = constant_text(&value, project).replace(' ', "");
            let is_read = match &*key {
                "INTERVAL" => literal::parse_time(&text).map(|time| task.interval = (time > 0).then_some(time)).is_ok(),
                "PRIORITY" => text.parse().map(|priority| task.priority = priority).is_ok(),
                "SINGLE" => task.single.replace(value.text.clone()).is_none(),
                _ => false,
            };
            if !is_read {
                return Err(self.fault(
                    Code::BadProgram,
                    value.whole(),
                    format!("cannot take this as a task's `{key}`"),
                ));
            }
            self.take(",");
        }
        project.tasks.push(task);
        Ok(())
    }

    /// `line WITH Tick : Main (speed := set_point)`
    fn instance(&mut self, resource: &str, project: &mut Project) -> Parsed {
        let _ = self.take("RETAIN") || self.take("NON_RETAIN");
        let (place, mut task) = (self.here(), None);
        let name = self.name()?.into();
        if self.take("WITH") {
            task = project.tasks.iter().rposition(|task| self.sees(&task.name));
            if task.is_none() {
                return Err(self.expected("the name of a task above"));
            }
            self.advance();
        }
        self.require(":")?;
        let (program, mut arguments) = (self.type_name()?, None);
        if self.take("(") && !self.take(")") {
            arguments = Some(self.expression(&[])?);
            self.require(")")?;
        }
        project.instances.push(ProgramInstance { name, program, resource: resource.into(), task, arguments, place });
        Ok(())
    }
}

/// The text, or the value of the global constant that it names.
fn constant_text<'a>(value: &'a Passage, project: &'a Project) -> &'a str {
    let mut constants = project.globals.iter().flat_map(|list| &list.variables).filter(|global| global.constant);
    let named = constants.find(|global| global.name.eq_ignore_ascii_case(&value.text));
    &named.and_then(|global| global.init.as_ref()).unwrap_or(value).text
}
