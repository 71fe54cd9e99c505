//! Tasks, the programs that they run, and global variables.

use super::declaration::{section_of, variable};
use crate::iec::model::{GlobalList, Owner, ProgramInstance, Project, Role, Task};
use crate::readers::xml::{Node, attribute, children, descendants, place_of, tag};
use crate::value::{fold_case, literal};

pub fn read(root: Node, project: &mut Project) {
    for node in root.descendants() {
        let (name, place) = (attribute(node, "name").to_owned(), || place_of(node));
        match tag(node) {
            "task" => project.tasks.push(Task {
                name,
                interval: interval(node),
                priority: attribute(node, "priority").parse().unwrap_or(0),
                single: Some(attribute(node, "single").to_owned()).filter(|single| !single.is_empty()),
                place: place(),
            }),
            "pouInstance" => {
                let names = ["typeName", "type", "name"].map(|key| attribute(node, key));
                let program = names.into_iter().find(|name| !name.is_empty()).unwrap_or_default().into();
                let task = node.parent().filter(|&holder| tag(holder) == "task").map(|_| project.tasks.len() - 1);
                let resource = enclosing(node, "resource").unwrap_or_default();
                project.instances.push(ProgramInstance {
                    name,
                    program,
                    resource,
                    task,
                    arguments: None,
                    place: place(),
                });
            }
            "configVariable" => {
                project.settings.push(variable(node, attribute(node, "instancePathAndName"), Role::Local));
            }
            // CODESYS repeats a list whose variables differ in their attributes, in parts that have them right.
            "globalVars" if descendants(node, "MixedAttrsVarList").next().is_none() => {
                project.globals.push(global_list(node));
            }
            _ => {}
        }
    }
}

fn enclosing(node: Node, kind: &str) -> Option<String> {
    node.ancestors().find(|&outer| tag(outer) == kind).map(|outer| attribute(outer, "name").into())
}

fn global_list(node: Node) -> GlobalList {
    let holder = node.ancestors().find(|&outer| !attribute(outer, "name").is_empty() && tag(outer) != "data");
    let owner = enclosing(node, "pou").map(Owner::Program).or_else(|| enclosing(node, "resource").map(Owner::Resource));
    GlobalList {
        name: holder.map_or("", |holder| attribute(holder, "name")).into(),
        owner: owner.unwrap_or(Owner::Project),
        variables: section_of(node, Role::Local),
        place: place_of(node),
    }
}

/// TwinCAT writes an interval of zero, and the real one in its own settings.
fn interval(task: Node) -> Option<i64> {
    let in_settings = || {
        let settings = children(task, "addData").flat_map(|data| descendants(data, "TaskSettings")).next()?;
        let (count, unit) = (attribute(settings, "Interval"), attribute(settings, "IntervalUnit"));
        duration(count).or_else(|| duration(&format!("{count}{}", unit.replace(['µ', 'μ'], "u"))))
    };
    duration(attribute(task, "interval")).or_else(in_settings)
}

/// Reads `T#20ms`, `PT0.02S` or `00:00:00.02`, if it is above zero.
fn duration(text: &str) -> Option<i64> {
    let text = fold_case(text);
    let written = match text.split(':').collect::<Vec<_>>()[..] {
        [hours, minutes, seconds] => format!("{hours}h{minutes}m{seconds}s"),
        _ if let Some(period) = text.strip_prefix('p') => period.replace('t', ""),
        _ => text.clone(),
    };
    literal::parse_time(&written).ok().filter(|&nanoseconds| nanoseconds > 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intervals_read_as_each_editor_writes_them() {
        for text in ["T#20ms", "t#0.02s", "PT0.02S", "P0DT0H0M0.02S", "00:00:00.020000", "20000us"] {
            assert_eq!(duration(text), Some(20 * literal::MILLISECOND), "{text}");
        }
        assert_eq!(["PT0S", "", "20", "cycle_time"].map(duration), [None; 4]);
    }
}
