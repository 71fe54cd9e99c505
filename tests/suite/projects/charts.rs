//! Random charts in random tasks, against an interpreter that goes step by step.

use fastrand::Rng;

use super::rows;
use crate::support::Scratch;

const STEPS: usize = 4;
const ACTIONS: usize = 3;
const SCANS: usize = 40;
const QUALIFIERS: [&str; 10] = ["N", "L", "D", "P", "P0", "S", "R", "SD", "DS", "SL"];

#[derive(Clone)]
struct Chart {
    /// Sources, targets, an input that must hold, and a time in ms that the first source must have reached.
    transitions: Vec<(Vec<usize>, Vec<usize>, usize, i64)>,
    /// A step, an action, a qualifier and its time.
    associations: Vec<(usize, usize, &'static str, i64)>,
    interval: i64,
}

#[derive(Default)]
struct State {
    active: [bool; STEPS],
    was: [bool; STEPS],
    time: [i64; STEPS],
    stored: [bool; ACTIONS],
    running: [bool; ACTIONS],
    delay: [i64; ACTIONS],
    limit: [i64; ACTIONS],
}

impl Chart {
    fn random(rng: &mut Rng) -> Chart {
        let mut transitions = Vec::new();
        for from in (0..STEPS).chain([rng.usize(..STEPS)]) {
            let mut with_another = |step: usize| [step, (step + 2) % STEPS][..1 + rng.usize(..5) / 4].to_vec();
            let (from, to) = (with_another(from), with_another((from + 1) % STEPS));
            transitions.push((from, to, rng.usize(..2), 10 * rng.i64(0..4)));
        }
        let association =
            |_| (rng.usize(..STEPS), rng.usize(..ACTIONS), QUALIFIERS[rng.usize(..10)], 10 * rng.i64(1..6));
        let mut associations: Vec<_> = (0..7).map(association).collect();
        associations.sort_by_key(|association| association.0);
        Chart { transitions, associations, interval: 10 * rng.i64(1..4) }
    }

    /// Each action leaves its mark on a global, so the order of all of them shows.
    fn text(&self, number: usize) -> String {
        let mut text = format!("PROGRAM P{number} VAR_EXTERNAL i0, i1 : BOOL; trail : DINT; END_VAR\n");
        for step in 0..STEPS {
            text += &format!("{}STEP s{step}:", if step == 0 { "INITIAL_" } else { "" });
            for (_, action, qualifier, time) in self.associations.iter().filter(|it| it.0 == step) {
                let time = if qualifier.contains(['L', 'D']) { format!(", T#{time}ms") } else { String::new() };
                text += &format!(" a{action}({qualifier}{time});");
            }
            text += " END_STEP\n";
        }
        let list =
            |steps: &[usize]| format!("({})", steps.iter().map(|it| format!("s{it}")).collect::<Vec<_>>().join(", "));
        for (from, to, input, time) in &self.transitions {
            let condition = format!("i{input} AND s{}.T >= T#{time}ms", from[0]);
            text += &format!("TRANSITION FROM {} TO {} := {condition}; END_TRANSITION\n", list(from), list(to));
        }
        for action in 0..ACTIONS {
            text += &format!(
                "ACTION a{action}: trail := (trail * 7 + {}) MOD 10007; END_ACTION\n",
                3 * number + action + 1
            );
        }
        text + "END_PROGRAM\n"
    }

    /// Gives the actions that run, in order.
    fn call(&self, state: &mut State, inputs: [bool; 2], elapsed: i64, is_codesys: bool) -> Vec<usize> {
        (0..STEPS).filter(|&step| state.active[step]).for_each(|step| state.time[step] += elapsed);
        if !is_codesys {
            self.evolve(state, inputs, false);
        }
        let ran = state.running;
        (0..ACTIONS).for_each(|action| self.judge(state, action, elapsed, is_codesys));
        if is_codesys {
            self.evolve(state, inputs, true);
        }
        let ended = (0..ACTIONS).filter(|&action| is_codesys && ran[action] && !state.running[action]);
        ended.chain((0..ACTIONS).filter(|&action| state.running[action])).collect()
    }

    fn evolve(&self, state: &mut State, inputs: [bool; 2], is_exclusive: bool) {
        state.was = state.active;
        let mut targets: Vec<usize> = Vec::new();
        for (from, to, input, time) in &self.transitions {
            let free = if is_exclusive { state.active } else { state.was };
            if from.iter().all(|&step| free[step]) && inputs[*input] && state.time[from[0]] >= *time {
                from.iter().for_each(|&step| state.active[step] = false);
                targets.extend(to);
            }
        }
        targets.into_iter().for_each(|step| (state.active[step], state.time[step]) = (true, 0));
    }

    fn judge(&self, state: &mut State, action: usize, elapsed: i64, is_codesys: bool) {
        let count_down = |left: &mut i64| {
            let before = std::mem::replace(left, (*left - elapsed).max(0));
            before > 0 && *left == 0
        };
        let (delay, limit) = (&mut state.delay[action], &mut state.limit[action]);
        let (mut set, mut reset, mut direct) = (count_down(delay), count_down(limit), false);
        for &(step, _, qualifier, time) in self.associations.iter().filter(|it| it.1 == action) {
            let (active, was) = (state.active[step], state.was[step]);
            match qualifier {
                "N" => direct |= active,
                "L" => direct |= active && state.time[step] < time,
                "D" => direct |= active && state.time[step] >= time,
                "P" => direct |= active && !was,
                "P0" => direct |= was && !active,
                "S" => set |= active,
                "R" => reset |= active,
                "SL" if active && !was => (set, *limit) = (true, time),
                "SD" | "DS" if active && !was => *delay = time,
                "DS" if was && !active => *delay = 0,
                _ => {}
            }
        }
        *delay *= i64::from(!if is_codesys { reset } else { set });
        *limit *= i64::from(!reset);
        state.stored[action] = (state.stored[action] || set) && !reset;
        state.running[action] = direct || state.stored[action];
    }
}

#[test]
fn charts_in_tasks_run_as_the_interpreter_does() {
    for seed in 0..24 {
        let (mut rng, is_codesys) = (Rng::with_seed(seed), seed % 2 == 1);
        let charts = [Chart::random(&mut rng), Chart { interval: 10, ..Chart::random(&mut rng) }];
        let text = format!(
            "{}{}CONFIGURATION c VAR_GLOBAL i0, i1 : BOOL; trail : DINT; END_VAR RESOURCE r ON PLC
             TASK t0(INTERVAL := T#{}ms, PRIORITY := 5); TASK t1(INTERVAL := T#10ms, PRIORITY := 1);
             PROGRAM x WITH t0 : P0; PROGRAM y WITH t1 : P1; END_RESOURCE END_CONFIGURATION",
            charts[0].text(0),
            charts[1].text(1),
            charts[0].interval
        );
        let first = [true, false, false, false];
        let mut states = [(); 2].map(|()| State { active: first, was: first, ..State::default() });
        let (mut table, mut expected, mut trail) = (String::from("i0,i1\n"), Vec::new(), 0);
        for scan in 0..SCANS as i64 {
            let inputs = [rng.bool(), rng.bool()];
            table += &format!("{},{}\n", inputs[0], inputs[1]);
            for number in if is_codesys { [1, 0] } else { [0, 1] } {
                let chart = &charts[number];
                if 10 * scan % chart.interval == 0 {
                    let actions = chart.call(&mut states[number], inputs, scan.min(1) * chart.interval, is_codesys);
                    trail = actions.iter().fold(trail, |trail, action| (trail * 7 + 3 * number + action + 1) % 10007);
                }
            }
            expected.push(format!("{},{trail},{},{}", scan + 1, u8::from(states[0].active[1]), states[1].time[2]));
        }
        let scratch = Scratch::with("p.st", &text);
        scratch.write("in.csv", table);
        let dialect = if is_codesys { "codesys" } else { "beremiz" };
        let line = format!(
            "p.st --all-programs --dialect {dialect} --inputs in.csv --watch trail --watch x.s1.X --watch y.s2.T"
        );
        assert_eq!(rows(&scratch, &line), expected.join(" "), "seed {seed}:\n{text}");
    }
}
