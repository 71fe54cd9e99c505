//! Random programs give the same trace through the import as through a plain interpreter.

use fastrand::Rng;

use super::Trace;
use super::build::{RAIL, Sheet, Wire, beremiz, codesys, main, pou, st};
use super::interpreter::{Expr, Plc, Step};
use crate::support::Scratch;

const INPUTS: [&str; 3] = ["i0", "i1", "k"];
const FLAGS: [&str; 3] = ["b0", "b1", "b2"];
const NUMBERS: [&str; 2] = ["n0", "n1"];
const INSTANCES: [&str; 6] = ["TON0", "TOF0", "TP0", "CTU0", "USER0", "USER1"];
const INTERFACE: &str = "input i0 i1 k:INT | output b0 b1 b2 n0:INT n1:INT | local TON0:TON TOF0:TOF TP0:TP CTU0:CTU";
pub const DIALECTS: [&str; 4] = ["beremiz", "openplc", "openplc4", "codesys"];
const SCANS: i16 = 40;

fn binary(op: &'static str, a: Expr, b: Expr) -> Expr {
    Expr::Binary(op, a.into(), b.into())
}

/// Makes each piece of a program twice: as its source, and as steps.
struct Author {
    rng: Rng,
    /// Those that the POU at hand declares.
    instances: &'static [&'static str],
}

impl Author {
    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.rng.usize(..items.len())]
    }

    fn flag(&mut self) -> String {
        match self.pick(self.instances) {
            _ if self.rng.u8(..4) > 0 => self.pick(&["i0", "i1", "i0", "b0", "b1", "b2"]).into(),
            user if user.starts_with("USER") => format!("{user}.{}", self.pick(&FLAGS)),
            standard => format!("{standard}.Q"),
        }
    }

    fn expr(&mut self, is_flag: bool, depth: u8) -> (String, Expr) {
        if depth == 0 || self.rng.u8(..3) == 0 {
            let value = if is_flag { self.rng.i16(0..2) } else { self.pick(&[0, 1, 2, 3, 2, 1, 300, 20000]) };
            let name = if is_flag { self.flag() } else { self.pick(&["k", "n0", "n1", "TO_INT(CTU0.CV)"]).into() };
            let literal = if is_flag { ["FALSE", "TRUE"][value as usize].into() } else { format!("INT#{value}") };
            return if self.rng.u8(..4) == 0 {
                (literal, Expr::Constant(value))
            } else {
                (name.clone(), Expr::Read(name.replace("TO_INT(", "").replace(')', "")))
            };
        }
        let op =
            if is_flag { self.pick(&["AND", "OR", "XOR", "NOT", "<", "="]) } else { self.pick(&["+", "-", "*", "/"]) };
        let takes_flags = op.starts_with(char::is_alphabetic) || (op == "=" && self.rng.bool());
        let [(a, left), (b, right)] = [(); 2].map(|()| self.expr(takes_flags, depth - 1));
        if op == "NOT" {
            (format!("(NOT {a})"), Expr::Not(left.into()))
        } else {
            (format!("({a} {op} {b})"), binary(op, left, right))
        }
    }

    fn pins(instance: &str) -> &'static [&'static str] {
        match instance {
            "CTU0" => &["CU", "R", "PV"],
            "USER0" | "USER1" => &INPUTS,
            _ => &["IN", "PT"],
        }
    }

    fn argument(&mut self, pin: &str, depth: u8) -> (String, Expr) {
        let time = self.rng.i16(0..5) * 10;
        if pin == "PT" {
            (format!("T#{time}ms"), Expr::Constant(time))
        } else if pin == "PV" {
            // A counter of CODESYS has no sign.
            if time == 0 {
                ("k".into(), Expr::Read("k".into()))
            } else {
                ((time / 10).to_string(), Expr::Constant(time / 10))
            }
        } else {
            self.expr(pin != "k", depth)
        }
    }

    fn statements(&mut self, most: usize, depth: u8) -> (String, Vec<Step>) {
        (0..self.rng.usize(most / 3..=most)).map(|_| self.statement(depth)).unzip()
    }

    fn statement(&mut self, depth: u8) -> (String, Step) {
        match self.rng.u8(..if depth == 0 { 13 } else { 20 }) {
            0 if depth < 2 => ("RETURN;\n".into(), Step::Return),
            0..9 => {
                let is_flag = self.rng.bool();
                let (name, (text, value)) =
                    (self.pick(if is_flag { &FLAGS[..] } else { &NUMBERS }), self.expr(is_flag, 2));
                (format!("{name} := {text};\n"), Step::Assign(name.into(), value))
            }
            9..13 => {
                let (instance, mut texts, mut inputs) = (self.pick(self.instances), Vec::new(), Vec::new());
                for &pin in Author::pins(instance) {
                    let (text, value) = self.argument(pin, 1);
                    if self.rng.u8(..5) > 0 {
                        texts.push(format!("{pin} := {text}"));
                        inputs.push((pin, value));
                    }
                }
                (format!("{instance}({});\n", texts.join(", ")), Step::Call(instance.into(), inputs))
            }
            kind => self.branches(kind < 18, depth - 1),
        }
    }

    fn branches(&mut self, is_if: bool, depth: u8) -> (String, Step) {
        let (selector, value) = self.expr(false, 1);
        let (mut text, mut arms, mut cases) =
            (if is_if { String::new() } else { format!("CASE {selector} OF\n") }, Vec::new(), Vec::new());
        for arm in 0..self.rng.usize(1..4) {
            let ((condition, test), (inner, body), low) =
                (self.expr(true, 1), self.statements(2, depth), self.rng.i16(0..4));
            let high = low + self.pick(&[0, 0, 0, 1]);
            text += &match (is_if, arm) {
                (true, 0) => format!("IF {condition} THEN\n{inner}"),
                (true, _) => format!("ELSIF {condition} THEN\n{inner}"),
                _ if low == high => format!("{low}: {inner}"),
                _ => format!("{low}..{high}: {inner}"),
            };
            arms.push((test, body.clone()));
            cases.push((low, high, body));
        }
        let (inner, otherwise) = self.statements(1, depth);
        text += &format!("ELSE {inner}END_{};\n", if is_if { "IF" } else { "CASE" });
        (text, if is_if { Step::If(arms, otherwise) } else { Step::Case(value, cases, otherwise) })
    }

    /// Contacts in series and in parallel. An edge is sensed into a memory of its own, before the coils.
    fn contacts(&mut self, sheet: &mut Sheet, senses_edges: bool) -> (Vec<Wire>, Expr) {
        let (mut wires, mut power) = (vec![RAIL], Expr::Constant(1));
        for _ in 0..self.rng.u8(1..4) {
            let (mut ends, mut any) = (Vec::new(), Expr::Constant(0));
            for _ in 0..self.rng.u8(1..3) {
                let (name, memory) = (self.flag(), format!("edge{}", sheet.elements.len()));
                let (attributes, state) = match self.rng.u8(..if senses_edges { 8 } else { 6 }) {
                    0..4 => ("", Expr::Read(name.clone())),
                    4..6 => (r#"negated="true""#, Expr::Not(Expr::Read(name.clone()).into())),
                    6 => (r#"edge="rising""#, Expr::Edge(true, name.clone(), memory)),
                    _ => (r#"edge="falling""#, Expr::Edge(false, name.clone(), memory)),
                };
                ends.push(sheet.contact(&wires, &name, attributes));
                any = binary("OR", any, state);
            }
            (wires, power) = (ends, binary("AND", power, any));
        }
        (wires, power)
    }

    fn rung(&mut self, sheet: &mut Sheet, steps: &mut Vec<Step>, reads_once: bool) {
        let coils = self.rng.u8(1..3);
        let (mut wires, mut power) = self.contacts(sheet, coils == 1 || reads_once);
        match self.rng.u8(..5) {
            0 => {
                let (target, step) = (self.pick(&NUMBERS), self.rng.i16(1..4));
                let operands = [sheet.read(target), sheet.read(&step.to_string())];
                let sum =
                    sheet.block("ADD", &[("EN", &wires), ("IN1", &operands[..1]), ("IN2", &operands[1..])], "ENO OUT");
                sheet.write((sum, "OUT"), target);
                let add = Step::Assign(target.into(), binary("+", Expr::Read(target.into()), Expr::Constant(step)));
                return steps.push(Step::If(vec![(power, vec![add])], Vec::new()));
            }
            1 | 2 => {
                let (timer, (time, preset)) = (self.pick(&INSTANCES[..3]), self.argument("PT", 0));
                let (time, gate) = (sheet.read(&time), self.pick(&["TRUE", "i1"]));
                let enable = sheet.read(gate);
                let name = format!("{timer}:{}", &timer[..timer.len() - 1]);
                wires =
                    vec![(sheet.block(&name, &[("EN", &[enable]), ("IN", &wires), ("PT", &[time])], "ENO Q ET"), "Q")];
                let call = Step::Call(timer.into(), vec![("IN", Expr::Read("into".into())), ("PT", preset)]);
                let gate = if gate == "TRUE" { Expr::Constant(1) } else { Expr::Read(gate.into()) };
                steps.extend([Step::Assign("into".into(), power), Step::If(vec![(gate, vec![call])], Vec::new())]);
                power = Expr::Read(format!("{timer}.Q"));
            }
            _ if reads_once => {
                steps.push(Step::Assign("rung".into(), std::mem::replace(&mut power, Expr::Read("rung".into()))))
            }
            _ => {}
        }
        for _ in 0..coils {
            let name = self.pick(&FLAGS);
            let latch = |value| {
                Step::If(vec![(power.clone(), vec![Step::Assign(name.into(), Expr::Constant(value))])], Vec::new())
            };
            let (attributes, step) = match self.rng.u8(..5) {
                0 => (r#"storage="set""#, latch(1)),
                1 => (r#"storage="reset""#, latch(0)),
                2 => (r#"negated="true""#, Step::Assign(name.into(), Expr::Not(power.clone().into()))),
                _ => ("", Step::Assign(name.into(), power.clone())),
            };
            sheet.coil(&wires, name, attributes);
            steps.push(step);
        }
    }
}

/// A quiet variable would be an input, so each program starts by writing every one to itself.
fn touch_all() -> impl Iterator<Item = &'static str> {
    FLAGS.into_iter().chain(NUMBERS)
}

fn compare(seed: u64, xml: &str, steps: &[Step], mut plc: Plc, rng: &mut Rng) {
    let (mut inputs, mut expected) = (INPUTS.join(",") + "\n", String::from("scan,b0,b1,b2,n0,n1\n"));
    for scan in 1..=SCANS {
        for (name, values) in INPUTS.into_iter().zip([2, 2, 4]) {
            if rng.u8(..3) == 0 {
                plc.memory.insert(name.into(), rng.i16(0..values));
            }
        }
        inputs += &(INPUTS.map(|name| plc.get(name).to_string()).join(",") + "\n");
        plc.now = (scan - 1) * 10;
        plc.run(steps, "");
        expected += &(touch_all().fold(scan.to_string(), |row, name| format!("{row},{}", plc.get(name))) + "\n");
    }
    let (scratch, options) = (Scratch::with("plc.xml", xml), format!("--dialect {}", plc.dialect));
    let found =
        scratch.run_with_input(&format!("run plc.xml {options} --inputs - --format csv --engine reference"), inputs);
    assert_eq!(
        found.stdout,
        expected,
        "seed {seed}: {}\n{xml}\n{}",
        found.stderr,
        scratch.run(&format!("import plc.xml {options}")).stdout
    );
}

/// `SCANLOOP_SEEDS` asks for a longer search.
pub fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("SCANLOOP_SEEDS").map_or(20, |count| count.parse().unwrap())
}

#[test]
fn structured_text_runs_as_it_would_step_by_step() {
    for seed in seeds() {
        let mut author = Author { rng: Rng::with_seed(seed), instances: &INSTANCES[..4] };
        let (block_text, user_block) = author.statements(5, 2);
        author.instances = &INSTANCES;
        let (text, steps) = author.statements(12, 2);
        let text = touch_all().map(|name| format!("{name} := {name};\n")).collect::<String>() + &text;
        let program = main(&format!("{INTERFACE} USER0:USER USER1:USER"), &st(&text));
        let xml = beremiz("", &[program, pou("functionBlock", "USER", INTERFACE, &st(&block_text))], "");
        compare(
            seed,
            &xml,
            &steps,
            Plc { user_block, dialect: DIALECTS[seed as usize % 4], ..Plc::default() },
            &mut author.rng,
        );
    }
}

#[test]
fn ladder_runs_as_it_would_rung_by_rung() {
    for seed in seeds() {
        let mut author = Author { rng: Rng::with_seed(seed), instances: &INSTANCES[..3] };
        let (mut sheet, mut steps, is_codesys) = (Sheet::new(), Vec::new(), seed % 4 == 3);
        for name in touch_all() {
            let itself = sheet.read(name);
            sheet.write(itself, name);
        }
        (0..author.rng.u8(3..10)).for_each(|_| author.rung(&mut sheet, &mut steps, is_codesys));
        if !is_codesys {
            author.rng.shuffle(&mut sheet.elements);
        }
        let pous = [main(INTERFACE, &sheet.body("LD"))];
        let xml = if is_codesys { codesys("", &pous, "") } else { beremiz("", &pous, "") };
        compare(seed, &xml, &steps, Plc { dialect: DIALECTS[seed as usize % 4], ..Plc::default() }, &mut author.rng);
    }
}

/// One instance of each block is placed; its twin is called from two arms, and so written out.
#[test]
fn standard_blocks_written_out_agree_with_the_library() {
    let timer = "IN := a, PT := T#10ms * k";
    let blocks = [
        ("SR", "S1 := a, R := b", "Q1"),
        ("RS", "S := a, R1 := b", "Q1"),
        ("R_TRIG", "CLK := a", "Q"),
        ("F_TRIG", "CLK := a", "Q"),
        ("CTU", "CU := a, R := b AND c, PV := k", "Q CV"),
        ("CTD", "CD := a, LD := b AND c, PV := k", "Q CV"),
        ("CTUD", "CU := a, CD := b, R := c AND k = 0, LD := c AND k = 4, PV := k", "QU QD CV"),
        ("TON", timer, "Q ET"),
        ("TOF", timer, "Q ET"),
        ("TP", timer, "Q ET"),
    ];
    let (mut sections, mut text) = (String::from("input a b c on k:INT | output differ | local"), String::new());
    for (ty, pins, outputs) in blocks {
        sections += &format!(" one{ty}:{ty} two{ty}:{ty}");
        text +=
            &format!("IF on THEN one{ty}({pins}); IF c THEN two{ty}({pins}); ELSE two{ty}({pins}); END_IF; END_IF;");
        text.extend(outputs.split(' ').map(|pin| format!("differ := differ OR one{ty}.{pin} <> two{ty}.{pin};")));
    }
    let (mut rng, mut inputs) = (Rng::with_seed(1), String::from("a,b,c,on,k\n"));
    for _ in 0..300 {
        let row = format!("{},{},{},{},{}\n", rng.bool(), rng.bool(), rng.bool(), rng.u8(..6) > 0, rng.i8(-1..6));
        inputs += &row.repeat(rng.usize(1..4));
    }
    let scratch = Scratch::with("plc.xml", beremiz("", &[main(&sections, &st(&text))], ""));
    for dialect in DIALECTS {
        let trace = Trace::of(&scratch, &format!("--dialect {dialect}"), "", &inputs);
        assert_eq!(trace.changes("differ"), "1:0", "{dialect}");
        assert!(trace.yaml.contains("twoTON_ET:") && trace.yaml.contains("type: TON"), "{}", trace.yaml);
    }
}
