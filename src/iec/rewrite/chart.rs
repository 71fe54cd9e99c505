//! A chart's steps and transitions.

use rustc_hash::{FxHashMap, FxHashSet};

use super::actions::Actions;
use super::conditions::Sheets;
use super::text::{ChartNames, StWriter};
use crate::diagnostic::Code;
use crate::iec::model::{
    Body, Chart, ChartStep, Dialect, Fault, Passage, Pou, PouKind, Project, Role, SourcePlace, Transition, TypeSpec,
    Variable,
};
use crate::value::fold_case;

/// Rewrites every chart. One that is not well formed leaves a fault with its POU.
pub fn charts(project: &mut Project, dialect: Dialect) {
    for pou in &mut project.pous {
        let mut count = 0;
        pou.bodies = rewrite_all(std::mem::take(&mut pou.bodies), pou, &mut count, dialect);
        // An action may be a chart too, and one that is written inline joins the list on the way.
        let mut part = 0;
        while part < pou.parts.len() {
            pou.parts[part].bodies = rewrite_all(std::mem::take(&mut pou.parts[part].bodies), pou, &mut count, dialect);
            part += 1;
        }
    }
}

fn rewrite_all(bodies: Vec<Body>, owner: &mut Pou, count: &mut usize, dialect: Dialect) -> Vec<Body> {
    let rewritten = |body| match body {
        Body::Chart(mut chart) => {
            *count += 1;
            let prefix = if *count == 1 { "sfc".into() } else { format!("sfc{count}") };
            chart.statements = rewrite(&mut chart, owner, &prefix, dialect);
            Body::Chart(chart)
        }
        other => other,
    };
    bodies.into_iter().map(rewritten).collect()
}

fn rewrite(chart: &mut Chart, owner: &mut Pou, prefix: &str, dialect: Dialect) -> Passage {
    let (mut writer, faults) = (StWriter::new(chart.place), owner.faults.len());
    check(chart, &mut owner.faults);
    owner.parts.append(&mut chart.inline_actions);
    let mut sheets = Sheets::new(std::mem::take(&mut chart.sheets), prefix);
    for transition in &mut chart.transitions {
        if let Some((sheet, wires)) = &transition.wired {
            writer.place = transition.place;
            transition.condition = sheets.condition(*sheet, wires, &mut writer).unwrap_or_else(|fault| {
                owner.faults.push(fault);
                Passage::default()
            });
        }
    }
    let blocks = sheets.into_action(chart.place).map(|action| owner.parts.push_mut(action).name.clone());
    let names = keep_time(chart, prefix, &mut writer);
    let bodies = owner.parts.iter().filter(|part| part.kind == PouKind::Action).map(|part| &*part.name).collect();
    let mut actions = Actions::new(chart, &names, bodies, dialect, &mut owner.faults);
    if dialect == Dialect::Codesys {
        actions.write(&mut writer);
        blocks.iter().for_each(|action| writer.write(format_args!("{action}();")));
        evolve(chart, &names, true, &mut writer);
    } else {
        // Beremiz runs the blocks that feed transitions as an action of the first step, so a scan ahead of their use.
        actions.always = blocks.as_deref();
        evolve(chart, &names, false, &mut writer);
        actions.write(&mut writer);
    }
    owner.variables.extend(chart.steps.iter().map(step_variable));
    owner.variables.append(&mut writer.variables);
    if owner.faults.len() > faults { Passage::default() } else { writer.text }
}

fn check(chart: &Chart, faults: &mut Vec<Fault>) {
    let mut fault = |place: SourcePlace, message: String| faults.push(Fault { code: Code::BadProgram, place, message });
    let steps: FxHashSet<String> = chart.steps.iter().map(|step| fold_case(&step.name)).collect();
    if !chart.steps.iter().any(|step| step.is_initial) {
        fault(chart.place, "the chart has no initial step".into());
    }
    for step in chart.steps.iter().filter(|step| !crate::syntax::lexer::is_word(&step.name)) {
        fault(step.place, format!("`{}` cannot be the name of a step", step.name));
    }
    for Transition { from, to, place, .. } in &chart.transitions {
        if from.is_empty() || to.is_empty() {
            fault(*place, "this transition needs a step before it and one after it".into());
        }
        for unknown in from.iter().chain(to).filter(|step| !steps.contains(&fold_case(step))) {
            fault(*place, format!("the chart has no step `{unknown}`"));
        }
    }
}

fn step_variable(step: &ChartStep) -> Variable {
    let member = |name, ty: &str| Variable::new(name, Role::Local, TypeSpec::Named(ty.into()), step.place);
    let active = Variable { init: step.is_initial.then(|| Passage::at("TRUE", step.place)), ..member("X", "BOOL") };
    let ty = TypeSpec::Structure { extends: None, members: vec![active, member("T", "TIME")] };
    Variable::new(&step.name, Role::Local, ty, step.place)
}

/// Active steps add the time since the last call.
fn keep_time<'a>(chart: &Chart, prefix: &'a str, writer: &mut StWriter) -> ChartNames<'a> {
    writer.place = chart.place;
    let elapsed = writer.declare(format!("{prefix}_elapsed"), Role::Local, "TIME");
    let last = writer.declare(format!("{prefix}_last_call"), Role::Local, "TIME");
    let started = writer.declare(format!("{prefix}_started"), Role::Local, "BOOL");
    writer.write(format_args!(
        "{elapsed} := SEL({started}, T#0s, TIME() - {last}); {last} := TIME(); {started} := TRUE;"
    ));
    let names = ChartNames { prefix, elapsed };
    for ChartStep { name, is_initial, place, .. } in &chart.steps {
        writer.place = *place;
        writer.declare(names.was_active(name), Role::Local, "BOOL");
        writer
            .variables
            .last_mut()
            .into_iter()
            .for_each(|it| it.init = is_initial.then(|| Passage::at("TRUE", *place)));
        writer.write(format_args!(
            "{name}.X := {name}.X; IF {name}.X THEN {name}.T := {name}.T + {}; END_IF;",
            names.elapsed
        ));
    }
    names
}

/// Tests the transitions, and fires those that hold. If they are `exclusive`, a step is left by the first only.
fn evolve(chart: &Chart, names: &ChartNames, exclusive: bool, writer: &mut StWriter) {
    for ChartStep { name, place, .. } in &chart.steps {
        writer.place = *place;
        writer.write(format_args!("{} := {name}.X;", names.was_active(name)));
    }
    let mut transitions: Vec<&Transition> = chart.transitions.iter().collect();
    transitions.sort_by_key(|transition| transition.priority);
    // For each step, the transitions so far that keep it from any later ones.
    let (mut rivals, mut fired) = (FxHashMap::<String, String>::default(), Vec::new());
    for (number, transition) in (1..).zip(&transitions) {
        writer.place = transition.place;
        let fires = writer.declare(format!("{}_fires{number}", names.prefix), Role::Local, "BOOL");
        let enabled = transition.from.iter().map(|step| match rivals.get(&fold_case(step)) {
            Some(taken) => format!("{step}.X AND NOT {taken}"),
            None => format!("{step}.X"),
        });
        let (enabled, not) =
            (enabled.collect::<Vec<_>>().join(" AND "), if transition.is_negated { "NOT" } else { "" });
        writer.write(format_args!("{fires} := FALSE; IF {enabled} THEN {fires} := {not}"));
        writer.quote(&transition.condition);
        writer.write("; END_IF;");
        for step in transition.from.iter().filter(|_| exclusive || transition.priority.is_some()) {
            let taken = rivals.entry(fold_case(step)).or_insert_with(|| {
                let taken = writer.declare(format!("{}_{step}_is_left", names.prefix), Role::Local, "BOOL");
                writer.write(format_args!("{taken} := FALSE;"));
                taken
            });
            writer.write(format_args!("{taken} := {taken} OR {fires};"));
        }
        fired.push(fires);
    }
    for enters in [false, true] {
        for (Transition { from, to, place, .. }, fires) in transitions.iter().zip(&fired) {
            let changes: String = match enters {
                false => from.iter().map(|step| format!("{step}.X := FALSE; ")).collect(),
                true => to.iter().map(|step| format!("{step}.X := TRUE; {step}.T := T#0s; ")).collect(),
            };
            writer.place = *place;
            writer.write(format_args!("IF {fires} THEN {changes}END_IF;"));
        }
    }
}
