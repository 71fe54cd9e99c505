//! The source view of a project: its lines, breakpoints on them, and `why` in their names.

use ratatui::style::Modifier;

use super::Screen;
use crate::debugger::tests::setup_of;
use crate::load::Document;
use crate::runtime::listing::Listing;
use crate::tui::action::PaneId;

const LINE: &str = "\
FUNCTION Twice : INT
VAR_INPUT x : INT; END_VAR
Twice := x * 2;
END_FUNCTION
FUNCTION_BLOCK Latch
VAR_INPUT on, off : BOOL; END_VAR
VAR_OUTPUT q : BOOL; END_VAR
IF off THEN
  q := FALSE;
ELSIF on THEN
  q := TRUE;
END_IF;
END_FUNCTION_BLOCK
PROGRAM Main
VAR_INPUT start, stop : BOOL; level, n : INT; END_VAR
VAR_OUTPUT alarm : BOOL; sum : INT; END_VAR
VAR motor : Latch; i, t : INT; a : ARRAY[1..3] OF INT := [5, 6, 7]; END_VAR
motor(on := start, off := stop);
t := level + 1;
IF t > 80 AND motor.q THEN
  alarm := TRUE;
  a[n] := Twice(level);
END_IF;
t := 0;
IF stop THEN alarm := FALSE; END_IF;
sum := 0;
FOR i := 1 TO n DO
  sum := sum + a[i];
END_FOR;
END_PROGRAM
";

const CHART: &str = "\
PROGRAM Main
VAR_INPUT go : BOOL; END_VAR
VAR_OUTPUT count : INT; END_VAR
INITIAL_STEP Idle: END_STEP
STEP Fill: Count_up(N); END_STEP
TRANSITION FROM Idle TO Fill := go; END_TRANSITION
TRANSITION FROM Fill TO Idle := count > 9; END_TRANSITION
ACTION Count_up: count := count + 1; END_ACTION
END_PROGRAM
";

/// The folder lasts as long as the screen needs it.
fn project(text: &str) -> Screen {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("main.st"), text).unwrap();
    let mut screen = Screen::watching(move || setup_of(Document::open(&folder.path().join("main.st"))?));
    screen.resize(130, 30);
    screen
}

fn running() -> Screen {
    let mut screen = project(LINE);
    screen.commands(&["set start = true", "set n = 2", "set level = 10"]).keys(".");
    screen
}

impl Screen {
    fn source(&self) -> String {
        self.text_of(self.area(PaneId::Diagram))
    }

    /// With single spaces.
    fn source_line(&self, part: &str) -> String {
        let source = self.source();
        let line = source.lines().find(|line| line.contains(part)).unwrap_or_else(|| panic!("{source}"));
        line.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    fn is_dim(&self, part: &str) -> bool {
        let (area, source) = (self.area(PaneId::Diagram), self.source());
        let at = |(y, line): (usize, &str)| Some((line[..line.find(part)?].chars().count() as u16, y as u16));
        let (x, y) = source.lines().enumerate().find_map(at).unwrap();
        self.buffer[(area.x + x, area.y + y)].modifier.contains(Modifier::DIM)
    }
}

#[test]
fn each_line_has_its_values_and_what_did_not_run_is_dim() {
    let mut screen = running();
    assert_eq!(screen.source_line("level + 1"), "19▌ t := level + 1; t ← 11 level = 10");
    assert_eq!(screen.source_line("t > 80"), "20▌ IF t > 80 AND motor.q THEN t = 11 motor.q = TRUE");
    assert_eq!(screen.source_line("alarm := TRUE"), "21 alarm := TRUE;");
    assert!(screen.is_dim("alarm := TRUE") && screen.is_dim("alarm := FALSE") && !screen.is_dim("IF stop"));
    screen.commands(&["set level = 90"]).keys(".");
    assert_eq!(screen.source_line("Twice"), "22▌ a[n] := Twice(level); ▸ a[n] ← 180 level = 90 n = 2");
    screen.keys(",");
    assert!(screen.is_dim("Twice"));
    assert!(!screen.keys("v").source().contains(":=") && screen.keys("v").source().contains(":="));
}

#[test]
fn one_can_enter_an_instance_and_choose_a_pass() {
    let mut screen = running();
    assert_eq!(screen.keys("\r").source_line("q := TRUE"), "11▌ q := TRUE; q ← TRUE");
    assert!(screen.is_dim("q := FALSE"));
    screen.keys("\x1bjjjjjjjjjj]");
    assert!(screen.source_line("FOR").contains("pass 2 of 2 i = 2"), "{}", screen.source());
    assert!(screen.source_line("sum + a").ends_with("sum ← 11 sum = 5 i = 2 a[i] = 6"), "{}", screen.source());
    assert!(screen.keys("]]]").source_line("FOR").contains("after pass 2") && screen.is_dim("sum + a"));
    // A function is worked out in every scan, but its lines run only when it is called.
    assert!(screen.keys("kkkkkk\r").is_dim("x * 2"));
}

#[test]
fn a_breakpoint_on_a_line_pauses_in_each_scan_that_runs_it_and_outlasts_a_reload() {
    let mut screen = running();
    screen.commands(&["break main.st:3", "reload"]);
    let debugger = &mut screen.app.debugger;
    assert!(debugger.advance().is_none());
    screen.commands(&["set level = 90"]).keys(".");
    assert!(screen.source_line("x * 2").starts_with("● 3▌"), "{}", screen.source());
    assert!(screen.app.debugger.advance().is_some());
    assert!(screen.keys("b").app.debugger.advance().is_none());
    for (line, error) in [("break main.st:23", "no statement"), ("break other.st:3", "no file other.st")] {
        assert!(screen.commands(&[line]).app.message.as_ref().unwrap().text.contains(error));
    }
}

#[test]
fn why_has_only_the_names_and_lines_of_the_program() {
    let mut screen = running();
    screen.commands(&["set level = 90", "goto 2", "set level = 0", "goto 4", "why alarm"]).resize(200, 40);
    let why = screen.text_of(screen.area(PaneId::Why));
    assert!(why.contains("← alarm := TRUE  at ") && why.contains("main.st:21") && why.contains("level = 90"), "{why}");
    assert!(!["_before", "_step", "_when", "_part", "DELAY"].iter().any(|made_up| why.contains(made_up)), "{why}");
}

#[test]
fn a_chart_lists_its_active_steps() {
    let mut screen = project(CHART);
    screen.commands(&["set go = true"]).keys("...");
    assert!(
        screen.source_line(" Fill  ").starts_with("▌ Fill X = TRUE") && screen.is_dim("Idle"),
        "{}",
        screen.source()
    );
}

/// The terms are worked out apart from the diagram, so they must come to the same.
#[test]
fn the_last_value_of_each_variable_is_that_of_its_signal() {
    let mut screen = running();
    for setting in ["level = 90", "n = 3", "stop = true", "stop = false", "n = 1"] {
        let debugger = &screen.commands(&[&format!("set {setting}")]).keys(".").app.debugger;
        let (runtime, netlist) = (debugger.runtime(), debugger.runtime().netlist());
        let listing = Listing::new(netlist);
        assert_eq!(listing.instances.len(), 3);
        for instance in listing.instances.values() {
            for (slot, variable) in instance.unit().variables.iter().enumerate().filter(|(_, it)| it.end.is_some()) {
                let node = netlist.signals[instance.signal(netlist, slot).unwrap()].node;
                if netlist.cells(node) == 1 {
                    assert_eq!(instance.values(runtime).get(variable.value), Some(runtime.read(node, 0)));
                }
            }
        }
    }
}
