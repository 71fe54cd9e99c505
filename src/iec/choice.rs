//! Which POU to import, and how often it runs.

use super::model::{Owner, PouKind, ProgramInstance, SourcePlace};
use super::report::listing;
use super::symbols::{PouId, Symbols};
use crate::diagnostic::{Code, Diagnostic, did_you_mean};
use crate::value::literal;

pub struct Choice {
    pub pou: PouId,
    /// The name of the instance of it that runs.
    pub instance: String,
    /// Those whose globals it sees, nearest first.
    pub owners: Vec<Owner>,
    /// In nanoseconds, if a task gives one.
    pub cycle: Option<i64>,
    /// What the user should know of the choice.
    pub warnings: Vec<(SourcePlace, String)>,
}

pub fn choose(symbols: &Symbols, wanted: Option<&str>) -> Result<Choice, Diagnostic> {
    let project = symbols.project;
    let running: Vec<(&ProgramInstance, PouId)> = project
        .instances
        .iter()
        .filter_map(|instance| Some((instance, own_pou(symbols, &instance.program)?)))
        .collect();
    let found = match wanted {
        Some(name) => own_pou(symbols, name),
        None => running.first().map(|&(_, pou)| pou).or_else(|| only_candidate(symbols)),
    };
    let pou = found.ok_or_else(|| no_choice(symbols, wanted))?;
    let mut warnings = Vec::new();
    let others: Vec<_> = running.iter().filter(|(_, other)| *other != pou).collect();
    if let (None, Some((first, _))) = (wanted, others.first()) {
        let names: Vec<&str> = others.iter().map(|(_, other)| &*symbols.pous[*other].name).collect();
        let message = format!(
            "the project's other programs are left out: {}; `--pou` picks one, and `--all-programs` runs them all",
            listing(&names, 8)
        );
        warnings.push((first.place, message));
    }
    let mut own = running.iter().filter(|(_, other)| *other == pou).map(|&(instance, _)| instance);
    let (name, first) = (&symbols.pous[pou].name, own.next());
    for again in own {
        let message =
            format!("`{}` is a further instance of `{name}`, and is left out; `--all-programs` runs it", again.name);
        warnings.push((again.place, message));
    }
    let own_task = first.and_then(|instance| instance.task).map(|task| &project.tasks[task]);
    let cycle = own_task.into_iter().chain(&project.tasks).find_map(|task| task.interval);
    if let Some(task) = own_task.filter(|task| task.interval.is_none() || task.single.is_some()) {
        let every = cycle.map_or("10ms".into(), literal::format_time);
        let fault = task
            .single
            .as_ref()
            .map_or("has no fixed interval".into(), |event| format!("waits for `{event}` (its `single`)"));
        warnings.push((task.place, format!("the task `{}` {fault}; here it runs every {every}", task.name)));
    }
    let resource = first.map(|instance| Owner::Resource(instance.resource.clone()));
    let owners = [Owner::Program(name.clone())].into_iter().chain(resource).chain([Owner::Project]).collect();
    Ok(Choice { pou, instance: first.map_or(name, |instance| &instance.name).clone(), owners, cycle, warnings })
}

fn own_pou(symbols: &Symbols, name: &str) -> Option<PouId> {
    symbols.pou_named(name).filter(|&id| symbols.pous[id].is_own())
}

fn only_candidate(symbols: &Symbols) -> Option<PouId> {
    let programs: Vec<_> = symbols.own_pous().filter(|(_, pou)| pou.is(PouKind::Program)).collect();
    let usual = programs
        .iter()
        .find(|(_, pou)| ["MAIN", "PLC_PRG"].iter().any(|name| name.eq_ignore_ascii_case(&pou.name)))
        .map(|&(id, _)| id);
    let candidates = if programs.is_empty() { symbols.own_pous().collect() } else { programs };
    if let [(only, _)] = candidates[..] { Some(only) } else { usual }
}

fn no_choice(symbols: &Symbols, wanted: Option<&str>) -> Diagnostic {
    let names: Vec<&str> = symbols.own_pous().map(|(_, pou)| &*pou.name).collect();
    let (file, all) = (&symbols.project.name, listing(&names, 200));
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
