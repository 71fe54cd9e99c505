//! A chart's actions: what each qualifier makes of its step, and the order in which bodies run.

use rustc_hash::FxHashMap;

use super::text::{ChartNames, StWriter, any};
use crate::diagnostic::Code;
use crate::iec::model::{Association, Chart, ChartStep, Dialect, Fault, Role};
use crate::value::fold_case;

const UNTIMED: [&str; 6] = ["N", "S", "R", "P", "P1", "P0"];
const TIMED: [&str; 5] = ["L", "D", "SD", "DS", "SL"];
const STEP_ACTIONS: [&str; 3] = [Association::ON_EXIT, Association::ON_ENTRY, Association::WHILE_ACTIVE];

pub struct Actions<'a> {
    chart: &'a Chart,
    names: &'a ChartNames<'a>,
    /// The actions of the POU that have a body, as declared. Any other is a BOOL.
    bodies: Vec<&'a str>,
    is_codesys: bool,
    /// By first use.
    actions: Vec<Vec<(&'a ChartStep, &'a Association)>>,
    /// A body that runs in every call, after those that the initial step names.
    pub always: Option<&'a str>,
}

/// What the steps ask of one action in this call, each as conditions of which any will do.
#[derive(Default)]
struct Demands {
    active: Vec<String>,
    /// A BOOL is written FALSE only then, so other code may use it too.
    released: Vec<String>,
    set: Vec<String>,
    reset: Vec<String>,
}

impl<'a> Actions<'a> {
    pub fn new(
        chart: &'a Chart,
        names: &'a ChartNames,
        bodies: Vec<&'a str>,
        dialect: Dialect,
        faults: &mut Vec<Fault>,
    ) -> Actions<'a> {
        let (mut actions, mut places) = (Vec::<Vec<_>>::new(), FxHashMap::default());
        for (step, association) in
            chart.steps.iter().flat_map(|step| step.associations.iter().map(move |it| (step, it)))
        {
            let Association { action, qualifier, duration, place } = association;
            let message = match &**qualifier {
                known if STEP_ACTIONS.contains(&known) => continue,
                known if UNTIMED.contains(&known) || (TIMED.contains(&known) && duration.is_some()) => {
                    let place = *places.entry(fold_case(action)).or_insert(actions.len());
                    actions.resize_with(actions.len().max(place + 1), Vec::new);
                    actions[place].push((step, association));
                    continue;
                }
                known if TIMED.contains(&known) => format!("the qualifier {known} of `{action}` needs a time"),
                other => format!("`{other}` is not a qualifier"),
            };
            faults.push(Fault { code: Code::BadProgram, place: *place, message });
        }
        Actions { chart, names, bodies, is_codesys: dialect == Dialect::Codesys, actions, always: None }
    }

    pub fn write(&self, writer: &mut StWriter) {
        self.step_actions(writer);
        let declared: FxHashMap<String, usize> = self.bodies.iter().map(|name| fold_case(name)).zip(0..).collect();
        let mut running = Vec::new();
        for (number, uses) in self.actions.iter().enumerate() {
            let (step, Association { action, place, .. }) = uses[0];
            let (body, name) =
                (declared.get(&fold_case(action)), format!("{}_action{}", self.names.prefix, number + 1));
            let Demands { active, released, set, reset } = self.demands(uses, &name, writer);
            writer.place = *place;
            let stored = self.store(&name, &set, &reset, writer);
            let [active, released, set, reset] = [active, released, set, reset].map(|conditions| any(&conditions));
            match body {
                Some(&declared) => {
                    let is_active = writer.declare(name.clone(), Role::Local, "BOOL");
                    if self.is_codesys {
                        let ran = writer.declare(format!("{name}_ran"), Role::Local, "BOOL");
                        writer.write(format_args!("{ran} := {is_active};"));
                    }
                    writer.write(format_args!("{is_active} := {active} OR {stored};"));
                    running.push((
                        if self.chart.runs_by_first_use { number } else { declared },
                        action,
                        is_active,
                        step,
                        *place,
                    ));
                }
                None => writer.write(format_args!(
                    "IF {reset} THEN {action} := FALSE; ELSIF {set} OR {active} THEN {action} := TRUE; \
                     ELSIF ({released}) AND NOT {stored} THEN {action} := FALSE; END_IF;"
                )),
            }
        }
        running.sort_by_cached_key(|&(rank, action, ..)| (self.is_codesys.then(|| fold_case(action)), rank));
        for (_, action, is_active, _, place) in running.iter().filter(|_| self.is_codesys) {
            writer.place = *place;
            writer.write(format_args!("IF {is_active}_ran AND NOT {is_active} THEN {action}(); END_IF;"));
        }
        let mut always = self.always;
        for (_, action, is_active, step, place) in running {
            always.take_if(|_| !step.is_initial).into_iter().for_each(|it| writer.write(format_args!("{it}();")));
            writer.place = place;
            writer.write(format_args!("IF {is_active} THEN {action}(); END_IF;"));
        }
        always.into_iter().for_each(|it| writer.write(format_args!("{it}();")));
    }

    /// Those that CODESYS attaches to a step itself. They come first, and have no last run.
    fn step_actions(&self, writer: &mut StWriter) {
        for kind in STEP_ACTIONS {
            for ChartStep { name, associations, .. } in &self.chart.steps {
                for (number, Association { action, place, .. }) in
                    associations.iter().enumerate().filter(|(_, it)| it.qualifier == kind)
                {
                    writer.place = *place;
                    let (was, now) = (format!("{}_{name}_saw{number}", self.names.prefix), format!("{name}.X"));
                    let condition = match kind {
                        Association::ON_EXIT => format!("{was} AND NOT {now}"),
                        Association::ON_ENTRY => format!("{now} AND NOT {was}"),
                        _ => now.clone(),
                    };
                    writer.declare(was.clone(), Role::Local, "BOOL");
                    writer.write(format_args!("IF {condition} THEN {action}(); END_IF; {was} := {now};"));
                }
            }
        }
    }

    /// Also writes what counts the times of `SD`, `DS` and `SL` down.
    fn demands(&self, uses: &[(&ChartStep, &Association)], name: &str, writer: &mut StWriter) -> Demands {
        let (mut demands, elapsed) = (Demands::default(), &self.names.elapsed);
        let has = |qualifiers: &[&str]| uses.iter().any(|(_, it)| qualifiers.contains(&&*it.qualifier));
        writer.place = uses[0].1.place;
        for (timer, is_used, due) in
            [("delay", has(&["SD", "DS"]), &mut demands.set), ("limit", has(&["SL"]), &mut demands.reset)]
        {
            if is_used {
                let left = writer.declare(format!("{name}_{timer}"), Role::Local, "TIME");
                let ends = due.push_mut(writer.declare(format!("{name}_{timer}_ends"), Role::Local, "BOOL"));
                writer.write(format_args!(
                    "{ends} := {left} > T#0s AND {left} <= {elapsed}; {left} := {left} - MIN({left}, {elapsed});"
                ));
            }
        }
        for (number, (step, Association { qualifier, duration, place, .. })) in (1..).zip(uses) {
            writer.place = *place;
            let time = format!("{name}_time{number}");
            if let Some(duration) = duration.as_ref().filter(|_| TIMED.contains(&&**qualifier)) {
                writer.declare(time.clone(), Role::Local, "TIME");
                writer.write(format_args!("{time} :="));
                writer.quote(duration);
                writer.write(";");
            }
            let (step, was) = (&step.name, self.names.was_active(&step.name));
            let (active, entered, left) =
                (format!("{step}.X"), format!("{step}.X AND NOT {was}"), format!("{was} AND NOT {step}.X"));
            let (holds, releases) = match &**qualifier {
                "N" => (active, left),
                "L" => (format!("{active} AND {step}.T < {time}"), format!("{active} OR {was}")),
                "D" => (format!("{active} AND {step}.T >= {time}"), left),
                "P" | "P1" => (entered, "TRUE".into()),
                "P0" => (left, "TRUE".into()),
                stored => {
                    match stored {
                        "S" => demands.set.push(active),
                        "R" => demands.reset.push(active),
                        "SL" => writer.write(format_args!(
                            "IF {} THEN {name}_limit := {time}; END_IF;",
                            demands.set.push_mut(entered)
                        )),
                        _ => writer.write(format_args!("IF {entered} THEN {name}_delay := {time}; END_IF;")),
                    }
                    if stored == "DS" {
                        writer.write(format_args!("IF {left} THEN {name}_delay := T#0s; END_IF;"));
                    }
                    continue;
                }
            };
            demands.active.push(holds);
            demands.released.push(releases);
        }
        let cancels = [
            ("delay", has(&["SD", "DS"]), if self.is_codesys { &demands.reset } else { &demands.set }),
            ("limit", has(&["SL"]), &demands.reset),
        ];
        for (timer, _, conditions) in cancels.into_iter().filter(|&(_, is_used, _)| is_used) {
            writer.write(format_args!("IF {} THEN {name}_{timer} := T#0s; END_IF;", any(conditions)));
        }
        demands
    }

    /// Gives the condition that the action is stored.
    fn store(&self, name: &str, set: &[String], reset: &[String], writer: &mut StWriter) -> String {
        if set.is_empty() {
            return "FALSE".into();
        }
        let stored = writer.declare(format!("{name}_stored"), Role::Local, "BOOL");
        writer.write(format_args!("{stored} := ({stored} OR {}) AND NOT ({});", any(set), any(reset)));
        stored
    }
}
