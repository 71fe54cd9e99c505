//! Any lines as the debugger's commands, with a scan after each.

#![no_main]

use scanloop::internals::{Command, Debugger, Reply, Setup, Subject, completions};
use scanloop::internals::{EngineKind, Runtime};
use scanloop_fuzz::{rig, shown};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (document, netlist) = rig();
    let subject = Subject { name: "rig.yaml".into(), document, options: Default::default(), table: None };
    let runtime = Runtime::new(netlist, 0, EngineKind::Auto);
    let (script, watched, warnings) = Default::default();
    let setup = Setup { subject, runtime, script, watched, warnings, test: None };
    let mut debugger = Debugger::new(setup, None);
    for line in text.lines().take(12) {
        assert!(line.is_char_boundary(completions(debugger.runtime().netlist(), line).0));
        // `save` would write where the fuzzer chose.
        let command = shown(Command::parse(line).map_err(|error| error.message));
        let Some(command) = command.filter(|command| !matches!(command, Command::Save(_))) else { continue };
        match shown(debugger.execute(command)) {
            Some(Reply::Goto(scan)) => debugger.goto(scan.min(50)),
            _ => drop(debugger.advance()),
        }
    }
});
