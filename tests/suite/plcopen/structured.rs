//! Random programs with arrays, structures, loops, in-outs and methods give the same trace through the import
//! as step by step. Each piece is made twice: as its source, and as a closure that does it.

use std::collections::HashMap;
use std::rc::Rc;

use fastrand::Rng;

use super::property::{DIALECTS, seeds};
use crate::support::Scratch;

const DECLARATIONS: &str = "
TYPE Pair : STRUCT x : INT := 3; v : ARRAY[1..2] OF INT; END_STRUCT; END_TYPE
FUNCTION Trade : BOOL VAR_IN_OUT p, q : INT; END_VAR p := p + 1; q := q + p; END_FUNCTION
FUNCTION_BLOCK Base VAR_INPUT by_ : INT; END_VAR VAR_OUTPUT total : INT; END_VAR total := total + Weigh(by_);
METHOD Weigh : INT VAR_INPUT raw : INT; END_VAR Weigh := raw; END_METHOD END_FUNCTION_BLOCK
FUNCTION_BLOCK Heavy EXTENDS Base SUPER^();
METHOD Weigh : INT VAR_INPUT raw : INT; END_VAR VAR one : INT; END_VAR one := one + 1;
Weigh := SUPER^.Weigh(raw) * 2 + one; END_METHOD END_FUNCTION_BLOCK
PROGRAM Main VAR_INPUT k, g : INT; END_VAR VAR scale : ARRAY[1..2] OF Heavy; c1, c2 : INT; END_VAR
VAR_OUTPUT n : INT; a : ARRAY[-1..2] OF INT := [5, 2(6)]; m : ARRAY[1..2, 0..2] OF INT;
p : Pair; s : ARRAY[0..2] OF Pair := [(x := 1), (v := [7, 8])]; END_VAR
n := n; a := a; m := m; p := p; s := s;
";

const SCANS: usize = 16;

#[derive(Default)]
struct Plc {
    memory: HashMap<String, i16>,
    /// Whether an index has been out of bounds.
    strayed: bool,
    wraps_each_step: bool,
}

impl Plc {
    fn get(&self, place: &Option<String>) -> i16 {
        place.as_ref().and_then(|name| self.memory.get(name)).copied().unwrap_or(0)
    }

    fn set(&mut self, place: &Option<String>, value: i16) {
        if let Some(name) = place {
            self.memory.insert(name.clone(), value);
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Flow {
    Next,
    Continue,
    Exit,
    Return,
}

type Piece<T> = (String, Rc<dyn Fn(&mut Plc) -> T>);

struct Author {
    rng: Rng,
    /// One index in so many may be out of bounds.
    strays: u32,
    loops: usize,
}

impl Author {
    fn index(&mut self, low: i32, high: i32) -> Piece<Option<i32>> {
        let fixed = self.rng.i32(low..=high);
        if self.rng.u8(..3) == 0 {
            return (fixed.to_string(), Rc::new(move |_| Some(fixed)));
        }
        let name = ["k", "g", "c1", "c2"][self.rng.usize(..2 + self.loops)];
        let is_free = self.rng.u32(..self.strays) == 0;
        let text = if is_free { format!("{name} + {low}") } else { format!("LIMIT({low}, {name}, {high})") };
        let value = move |plc: &mut Plc| {
            let value = i32::from(plc.get(&Some(name.into())));
            let index = if is_free { value + low } else { value.clamp(low, high) };
            plc.strayed |= !(low..=high).contains(&index);
            Some(index).filter(|index| (low..=high).contains(index))
        };
        (text, Rc::new(value))
    }

    /// A path with a `#` for each subscript.
    fn path(&mut self, pattern: &'static str, bounds: &[(i32, i32)]) -> Piece<Option<String>> {
        let indexes: Vec<_> = bounds.iter().map(|&(low, high)| self.index(low, high)).collect();
        let text = indexes.iter().fold(pattern.to_owned(), |text, index| text.replacen('#', &index.0, 1));
        let name = move |plc: &mut Plc| {
            let values: Vec<_> = indexes.iter().map(|index| index.1(plc)).collect();
            values.into_iter().try_fold(pattern.to_owned(), |name, at| Some(name.replacen('#', &at?.to_string(), 1)))
        };
        (text, Rc::new(name))
    }

    fn variable(&mut self) -> Piece<Option<String>> {
        match self.rng.u8(..8) {
            0 | 1 => self.path("n", &[]),
            2 | 3 => self.path("a[#]", &[(-1, 2)]),
            4 => self.path("m[#,#]", &[(1, 2), (0, 2)]),
            5 => self.path("p.v[#]", &[(1, 2)]),
            6 => self.path("s[#].x", &[(0, 2)]),
            _ => self.path("s[#].v[#]", &[(0, 2), (1, 2)]),
        }
    }

    fn value(&mut self, depth: u8) -> Piece<i32> {
        let (text, place) = match self.rng.u8(..if depth == 0 { 6 } else { 10 }) {
            0 => self.path("k", &[]),
            1 => self.path("c1", &[]),
            2 => self.path("scale[#].total", &[(1, 2)]),
            3..6 => self.variable(),
            kind => {
                let (left, right) = (self.value(depth - 1), self.value(depth - 1));
                let text = format!("({} {} {})", left.0, if kind < 8 { "+" } else { "-" }, right.0);
                let sum = move |plc: &mut Plc| {
                    let sum = left.1(plc) + right.1(plc) * if kind < 8 { 1 } else { -1 };
                    if plc.wraps_each_step { (sum as i16).into() } else { sum }
                };
                return (text, Rc::new(sum));
            }
        };
        let read = move |plc: &mut Plc| {
            let place = place(plc);
            plc.get(&place).into()
        };
        (text, Rc::new(read))
    }

    fn statements(&mut self, most: usize, depth: u8) -> Piece<Flow> {
        let all: Vec<_> = (0..self.rng.usize(most.div_ceil(2)..=most)).map(|_| self.statement(depth)).collect();
        let text = all.iter().map(|piece| &*piece.0).collect();
        (text, Rc::new(move |plc| all.iter().map(|it| it.1(plc)).find(|&it| it != Flow::Next).unwrap_or(Flow::Next)))
    }

    fn statement(&mut self, depth: u8) -> Piece<Flow> {
        let plain = |text: String, work: Rc<dyn Fn(&mut Plc)>| -> Piece<Flow> {
            (text + ";\n", Rc::new(move |plc| (work(plc), Flow::Next).1))
        };
        match self.rng.u8(..if depth == 0 { 9 } else { 16 }) {
            0..5 => {
                let (target, value) = (self.variable(), self.value(2));
                let text = format!("{} := {}", target.0, value.0);
                let assign = move |plc: &mut Plc| {
                    let (value, place) = (value.1(plc), target.1(plc));
                    plc.set(&place, value as i16);
                };
                plain(text, Rc::new(assign))
            }
            5 => {
                let mut pairs = [self.path("p", &[]), self.path("s[#]", &[(0, 2)]), self.path("s[#]", &[(0, 2)])];
                self.rng.shuffle(&mut pairs);
                let [to, from, _] = pairs;
                let text = format!("{} := {}", to.0, from.0);
                let copy = move |plc: &mut Plc| {
                    let places = [to.1(plc), from.1(plc)];
                    for part in [".x", ".v[1]", ".v[2]"] {
                        let [to, from] = places.clone().map(|place| place.map(|name| name + part));
                        plc.set(&to, plc.get(&from));
                    }
                };
                plain(text, Rc::new(copy))
            }
            6 => {
                let (p, q) = (self.variable(), self.variable());
                let text = format!("Trade({}, {})", p.0, q.0);
                let trade = move |plc: &mut Plc| {
                    let (p, q) = (p.1(plc), q.1(plc));
                    plc.set(&p, plc.get(&p).wrapping_add(1));
                    plc.set(&q, plc.get(&q).wrapping_add(plc.get(&p)));
                };
                plain(text, Rc::new(trade))
            }
            7 | 8 => {
                let (scale, by) = (self.path("scale[#]", &[(1, 2)]), self.value(0));
                let text = format!("{}(by_ := {})", scale.0, by.0);
                let weigh = move |plc: &mut Plc| {
                    let (total, by) = (scale.1(plc).map(|name| name + ".total"), by.1(plc));
                    plc.set(&total, plc.get(&total).wrapping_add((by * 2 + 1) as i16));
                };
                plain(text, Rc::new(weigh))
            }
            12.. if self.loops < 2 => self.repetition(depth - 1),
            _ => self.branch(depth - 1),
        }
    }

    fn branch(&mut self, depth: u8) -> Piece<Flow> {
        let jumps = [("RETURN", Flow::Return), ("EXIT", Flow::Exit), ("CONTINUE", Flow::Continue)];
        let (word, jump) = jumps[self.rng.usize(..if self.loops > 0 { 3 } else { 1 })];
        let then: Piece<Flow> = match self.rng.u8(..if self.loops > 0 { 2 } else { 8 }) {
            0 => (format!("{word};"), Rc::new(move |_| jump)),
            _ => self.statements(2, depth),
        };
        let (left, right, otherwise) = (self.value(1), self.value(0), self.statements(1, depth));
        let text = format!("IF {} < {} THEN\n{}ELSE\n{}END_IF;\n", left.0, right.0, then.0, otherwise.0);
        (text, Rc::new(move |plc| if left.1(plc) < right.1(plc) { then.1(plc) } else { otherwise.1(plc) }))
    }

    fn repetition(&mut self, depth: u8) -> Piece<Flow> {
        let (name, kind) = (["c1", "c2"][self.loops], self.rng.u8(..5));
        self.loops += 1;
        let body = self.statements(3, depth);
        self.loops -= 1;
        let text = match kind {
            0 => format!("FOR {name} := 0 TO 2 DO\n{}END_FOR;\n", body.0),
            1 => format!("FOR {name} := g TO k DO\n{}END_FOR;\n", body.0),
            2 => format!("FOR {name} := k TO 0 BY -2 DO\n{}END_FOR;\n", body.0),
            3 => format!("{name} := 0; WHILE {name} < k DO {name} := {name} + 1;\n{}END_WHILE;\n", body.0),
            _ => format!("{name} := 0; REPEAT {name} := {name} + 1;\n{}UNTIL {name} >= k END_REPEAT;\n", body.0),
        };
        let run = move |plc: &mut Plc| {
            let (counter, [k, g]) = (Some(name.to_owned()), ["k", "g"].map(|input| plc.get(&Some(input.into()))));
            let (from, to, by) =
                [(0, 2, 1), (g, k, 1), (k, 0, -2), (0, k - 1, 1), (0, k.max(1) - 1, 1)][usize::from(kind)];
            let (before, after) = if kind < 3 { (0, by) } else { (by, 0) };
            plc.set(&counter, from);
            while (to - plc.get(&counter)) * by >= 0 {
                plc.set(&counter, plc.get(&counter) + before);
                match body.1(plc) {
                    Flow::Return => return Flow::Return,
                    Flow::Exit => break,
                    _ => plc.set(&counter, plc.get(&counter) + after),
                }
            }
            Flow::Next
        };
        (text, Rc::new(run))
    }
}

#[test]
fn arrays_structures_loops_and_methods_run_as_they_would_step_by_step() {
    for seed in seeds() {
        let (dialect, stops) = (DIALECTS[seed as usize % 4], seed % 3 == 0);
        let mut author = Author { rng: Rng::with_seed(seed), strays: if stops { 12 } else { 2 }, loops: 0 };
        let (text, run) = author.statements(7, 2);
        let starts = [("a[-1]", 5), ("a[0]", 6), ("a[1]", 6), ("p.x", 3), ("s[0].x", 1), ("s[1].x", 3), ("s[2].x", 3)];
        let memory = starts.into_iter().chain([("s[1].v[1]", 7), ("s[1].v[2]", 8)]).map(|(name, it)| (name.into(), it));
        let mut plc = Plc { memory: memory.collect(), strayed: false, wraps_each_step: dialect == "openplc4" };
        let inputs: Vec<[i16; 2]> = (0..SCANS).map(|_| [author.rng.i16(0..4), author.rng.i16(0..3)]).collect();
        let table: String = inputs.iter().map(|[k, g]| format!("{k},{g}\n")).collect();
        let source = format!("{DECLARATIONS}c1 := c1; c2 := c2;\n{text}END_PROGRAM\n");
        let options = format!("--dialect {dialect} --loop-limit 4 --bounds {}", if stops { "stop" } else { "ignore" });
        let command = format!("run main.st {options} --inputs - --format csv --engine reference");
        let found = Scratch::with("main.st", &source).run_with_input(&command, format!("k,g\n{table}"));
        let context = format!("seed {seed}: {options}\n{}\n{source}\n{table}", found.stderr);
        let mut rows = found.stdout.lines();
        let header = rows.next().unwrap_or_default().replace('"', "").replace("[1,", "[1;").replace("[2,", "[2;");
        assert_eq!(header.split(',').count(), 1 + 23, "{context}");
        for (scan, [k, g]) in inputs.into_iter().enumerate() {
            plc.memory.extend([("k".into(), k), ("g".into(), g), ("scan".into(), scan as i16 + 1)]);
            run(&mut plc);
            if stops && plc.strayed {
                assert!(found.stderr.contains(&format!("scan {}: always", scan + 1)), "{context}");
                break;
            }
            let expected: Vec<_> =
                header.split(',').map(|name| plc.get(&Some(name.replace(';', ","))).to_string()).collect();
            assert_eq!(rows.next(), Some(&*expected.join(",")), "{header}\n{context}");
        }
        assert_eq!(found.stderr.contains("always"), stops && plc.strayed, "{context}");
    }
}
