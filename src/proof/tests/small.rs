//! Random controllers with one rule: timers, counters and latches on few inputs, with short times.

use fastrand::Rng;

/// With `finite`, it never reads a stamp that may grow old without bound, so that it has few states.
pub fn diagram(seed: u64, finite: bool) -> String {
    let mut maker = Maker { rng: Rng::with_seed(seed), bools: vec!["a".into(), "b".into()], blocks: Vec::new() };
    let count = maker.rng.usize(2..5);
    for number in 0..count {
        maker.block(&format!("x{number}"), finite);
    }
    let (fed_back, rule) = (maker.condition(), [maker.recent(), maker.recent(), maker.literal()].join(" AND "));
    let outputs: Vec<String> =
        maker.bools.iter().enumerate().map(|(number, text)| format!("  y{number}: {text}")).collect();
    format!(
        "inputs:\n  a: BOOL\n  b: {{type: BOOL, pulse: true}}\n  n: {{type: SINT, init: 3, range: [0, 1]}}\n\
         blocks:\n  back: {{type: DELAY, INIT: FALSE, IN: {fed_back}}}\n{}\noutputs:\n{}\nalways:\n  rule: NOT ({rule})\n",
        maker.blocks.join("\n"),
        outputs.join("\n"),
    )
}

struct Maker {
    rng: Rng,
    bools: Vec<String>,
    blocks: Vec<String>,
}

impl Maker {
    fn pick(&mut self, texts: &[&'static str]) -> &'static str {
        texts[self.rng.usize(..texts.len())]
    }

    fn negated(&mut self, text: String) -> String {
        if self.rng.u32(..3) == 0 { format!("NOT {text}") } else { text }
    }

    fn literal(&mut self) -> String {
        let text = self.bools.get(self.rng.usize(..=self.bools.len())).map_or("back", String::as_str).into();
        self.negated(text)
    }

    fn recent(&mut self) -> String {
        let text = self.bools[self.bools.len() - 1 - self.rng.usize(..3)].clone();
        self.negated(text)
    }

    fn condition(&mut self) -> String {
        match self.rng.u32(..5) {
            0 | 1 => format!("({} {} {})", self.literal(), self.pick(&["AND", "OR", "XOR"]), self.literal()),
            _ => self.literal(),
        }
    }

    fn block(&mut self, name: &str, finite: bool) {
        let (first, second, limit) = (self.condition(), self.condition(), self.rng.u32(1..7));
        let time = format!("T#{}ms", self.rng.u32(..14) * 5);
        let (compare, order) = (self.pick(&["=", ">=", ">", "<"]), self.pick(&[">=", ">", "<", "<=", "=", "<>"]));
        let enable = if !finite && self.rng.u32(..4) == 0 { format!(", EN: {second}") } else { String::new() };
        let delay = |init: &str, input: String| format!("type: DELAY, INIT: {init}, IN: \"{input}\"");
        let (body, reading) = match self.rng.u32(..if finite { 11 } else { 18 }) {
            0..3 => (
                format!("type: {}, IN: {first}, PT: {time}{enable}", self.pick(&["TON", "TOF", "TP"])),
                format!("{name}.Q"),
            ),
            3 => (format!("type: TON, IN: {first}, PT: T#60ms{enable}"), format!("({name}.ET {order} {time})")),
            4 => (format!("type: RS, S: {first}, R1: {second}"), name.into()),
            5 => (format!("type: DELAY, SCANS: {}, INIT: a, IN: {first}, EN: {second}", limit.min(3)), name.into()),
            6 => (
                delay("INT#0", format!("IF {first} THEN MIN({name} + 1, 9) ELSE 0")),
                format!("({name} {compare} {limit})"),
            ),
            7 => (
                delay("SINT#0", format!("IF {first} THEN ({name} + n) MOD 7 ELSE {name}")),
                format!("({name} {compare} {limit})"),
            ),
            8 => {
                (delay("SINT#0", format!("IF {first} THEN {name} + 32 ELSE {name}")), format!("({name} {compare} -64)"))
            }
            9 => (
                delay("T#0s", format!("IF {first} THEN MIN({name} + CYCLE, T#70ms) ELSE T#0s")),
                format!("({name} {order} {time})"),
            ),
            10 => (
                delay("REAL#0.0", format!("IF {first} THEN MIN({name} + 0.25, 1.0) ELSE 0.0")),
                format!("({name} {compare} 0.75)"),
            ),
            11 => (delay("T#0s", format!("IF {first} THEN NOW ELSE {name}")), format!("(NOW - {name} {order} {time})")),
            12 => (delay("NOW", format!("IF {first} THEN NOW + {time} ELSE {name}")), format!("(NOW {order} {name})")),
            13 => (
                delay("CYCLE", format!("IF {first} THEN CYCLE ELSE {name} + CYCLE")),
                format!("({name} {order} {time})"),
            ),
            14 => {
                let step = self.pick(&["CYCLE", "T#5ms", "T#30ms"]);
                let input = format!("IF {first} THEN {name} + {step} ELSIF {second} THEN {name} - CYCLE ELSE {name}");
                (delay("T#0s", input), format!("({name} {order} {time})"))
            }
            15 => (
                delay("T#0s", format!("MAX({name}, IF {first} THEN NOW - {time} ELSE {time})")),
                format!("({name} + {name} {order} NOW)"),
            ),
            16 => (format!("type: TON, IN: {first}, PT: T#10ms * n"), format!("{name}.Q")),
            _ => (delay("T#0s", format!("IF {first} THEN NOW ELSE {name}")), format!("({name} {order} {time})")),
        };
        self.blocks.push(format!("  {name}: {{{body}}}"));
        self.bools.push(reading);
    }
}
