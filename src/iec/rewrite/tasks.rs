//! A whole configuration as one program, which calls each instance when its task is due.

use rustc_hash::FxHashMap;

use super::text::StWriter;
use crate::diagnostic::{Code, Diagnostic};
use crate::iec::model::{Body, Dialect, Owner, Pou, PouKind, ProgramInstance, Project, Role, Task, TypeSpec, Variable};
use crate::value::fold_case;

pub const ALL_PROGRAMS: &str = "all_programs";

/// With no configuration, every program runs in every scan, as declared.
pub fn all_programs(project: &mut Project, dialect: Dialect) -> Result<(), Vec<Diagnostic>> {
    let mut instances = std::mem::take(&mut project.instances);
    if instances.is_empty() {
        let programs = project.pous.iter().filter(|pou| pou.kind == PouKind::Program && !pou.is_built_in);
        instances.extend(programs.map(|pou| ProgramInstance::alone(&pou.name, None, pou.place)));
    }
    let task_of = |instance: &ProgramInstance| instance.task.map(|task| &project.tasks[task]);
    if dialect == Dialect::Codesys {
        instances.sort_by_key(|instance| task_of(instance).map_or(i64::MAX, |task| task.priority));
    }
    let (refusals, Some(first)) = (refusals(project, &instances), instances.first()) else {
        return Err(vec![Diagnostic::new(Code::WhichPou, format!("{} holds no program", project.name))]);
    };
    if !refusals.is_empty() {
        return Err(refusals);
    }
    let cycle = instances.iter().filter_map(|instance| task_of(instance)?.interval).reduce(greatest_common_divisor);
    let (mut pou, mut phases) = (Pou::new(ALL_PROGRAMS, PouKind::Program, first.place), FxHashMap::default());
    for instance @ ProgramInstance { name, program, arguments, place, .. } in &instances {
        let name = if name.is_empty() { program } else { name };
        pou.variables.push(Variable::new(name, Role::Local, TypeSpec::Named(program.clone()), *place));
        let scans =
            task_of(instance).and_then(|task| task.interval).zip(cycle).map_or(1, |(every, cycle)| every / cycle);
        let mut writer = StWriter::new(*place);
        if scans > 1 {
            let phase =
                phases.entry(scans).or_insert_with(|| writer.declare(format!("phase_of_{scans}"), Role::Local, "LINT"));
            writer.write(format_args!("IF {phase} = 0 THEN"));
        }
        writer.write(format_args!("{name}("));
        arguments.iter().for_each(|arguments| writer.text.append(arguments));
        writer.write(if scans > 1 { "\n); END_IF;" } else { "\n);" });
        pou.variables.append(&mut writer.variables);
        pou.bodies.push(Body::Text(writer.text));
    }
    let (mut writer, mut phases) = (StWriter::new(first.place), Vec::from_iter(phases));
    phases.sort();
    for (scans, phase) in phases {
        writer.write(format_args!("{phase} := SEL({phase} < {scans} - 1, 0, {phase} + 1);"));
    }
    pou.bodies.push(Body::Text(writer.text));
    project.tasks = Vec::from_iter(cycle.map(|_| Task {
        name: ALL_PROGRAMS.into(),
        interval: cycle,
        priority: 0,
        single: None,
        place: first.place,
    }));
    project.instances.push(ProgramInstance::alone(ALL_PROGRAMS, cycle.map(|_| 0), first.place));
    project.globals.iter_mut().for_each(|list| list.owner = Owner::Project);
    project.pous.insert(0, pou);
    Ok(())
}

fn refusals(project: &Project, instances: &[ProgramInstance]) -> Vec<Diagnostic> {
    let refuse = |place, message: String| Diagnostic::new(Code::Unsupported, message).at(&project.sources.span(place));
    let mut refusals = Vec::new();
    for (number, Task { name, single, place, .. }) in project.tasks.iter().enumerate() {
        if let Some(event) = single.as_ref().filter(|_| instances.iter().any(|instance| instance.task == Some(number)))
        {
            let message = format!("the task `{name}` waits for `{event}`, and event tasks are not supported");
            refusals.push(refuse(*place, message).help("run one program at a time, with `--pou`"));
        }
    }
    let mut owners = FxHashMap::default();
    for (list, global) in
        project.globals.iter().flat_map(|list| list.variables.iter().map(move |global| (list, global)))
    {
        if **owners.entry(fold_case(&global.name)).or_insert(&list.owner) != list.owner {
            let message =
                format!("`{}` is a global of two resources or programs, which cannot run together", global.name);
            refusals.push(refuse(global.place, message).help("rename one of them"));
        }
    }
    refusals
}

fn greatest_common_divisor(a: i64, b: i64) -> i64 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}
