//! Which POU to import, and how often it runs.

use std::sync::Arc;

use super::project::{PouId, PouKind, Project};
use super::report::listing;
use super::xml::{Node, Place, attribute, children, descendants, tag};
use crate::diagnostic::{Code, Diagnostic, Source, did_you_mean};
use crate::value::{fold_case, literal};

pub struct Choice {
    pub pou: PouId,
    /// In nanoseconds, if a task gives one.
    pub cycle: Option<i64>,
    /// What the user should know of the choice.
    pub warnings: Vec<(Place, String)>,
}

pub fn choose(project: &Project, source: &Arc<Source>, wanted: Option<&str>) -> Result<Choice, Diagnostic> {
    let instances = descendants(project.root, "pouInstance");
    let running: Vec<(Node, PouId)> = instances.filter_map(|node| Some((node, program_of(project, node)?))).collect();
    let found = match wanted {
        Some(name) => own_pou(project, name),
        None => running.first().map(|&(_, pou)| pou).or_else(|| only_candidate(project)),
    };
    let pou = found.ok_or_else(|| no_choice(project, source, wanted))?;
    let mut warnings = Vec::new();
    let others: Vec<_> = running.iter().filter(|(_, other)| *other != pou).collect();
    if let (None, Some((first, _))) = (wanted, others.first()) {
        let names: Vec<&str> = others.iter().map(|(_, other)| &*project.pous[*other].name).collect();
        let message = format!("the project's other programs are left out: {}; `--pou` picks one", listing(&names, 8));
        warnings.push((Place::of(*first), message));
    }
    let own_tasks = running.iter().filter(|(_, other)| *other == pou).filter_map(|(node, _)| node.parent());
    let own_task = own_tasks.into_iter().find(|&holder| tag(holder) == "task");
    let cycle = own_task.into_iter().chain(descendants(project.root, "task")).find_map(interval);
    if let Some(task) = own_task.filter(|&task| interval(task).is_none()) {
        let every = cycle.map_or("10ms".into(), literal::format_time);
        let name = attribute(task, "name");
        warnings
            .push((Place::of(task), format!("the task `{name}` has no fixed interval; here it runs every {every}")));
    }
    Ok(Choice { pou, cycle, warnings })
}

fn own_pou(project: &Project, name: &str) -> Option<PouId> {
    project.pou_named(name).filter(|&id| project.pous[id].is_own())
}

fn program_of(project: &Project, instance: Node) -> Option<PouId> {
    let mut names = ["typeName", "type", "name"].into_iter().map(|key| attribute(instance, key));
    own_pou(project, names.find(|name| !name.is_empty())?)
}

fn only_candidate(project: &Project) -> Option<PouId> {
    let programs: Vec<_> = project.own_pous().filter(|(_, pou)| pou.kind == PouKind::Program).collect();
    let candidates = if programs.is_empty() { project.own_pous().collect() } else { programs };
    if let [(only, _)] = candidates[..] { Some(only) } else { None }
}

fn no_choice(project: &Project, source: &Arc<Source>, wanted: Option<&str>) -> Diagnostic {
    let names: Vec<&str> = project.own_pous().map(|(_, pou)| &*pou.name).collect();
    let (file, all) = (&source.name, listing(&names, 200));
    let message = match wanted {
        _ if names.is_empty() => format!("{file} holds no program, function block or function"),
        Some(name) => format!("{file} has no POU `{name}`; it has {all}"),
        None => format!("no task in {file} says which POU to run; it has {all}"),
    };
    let help = match wanted {
        Some(name) => did_you_mean(name, &names),
        None => names.first().map(|first| format!("choose one, as in `--pou {first}`")),
    };
    Diagnostic::new(Code::WhichPou, message).maybe_help(help)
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
