//! Files that other people saved from their editors. They are not in the repository, so these tests
//! run only when asked to: `SCANLOOP_PLCOPEN_SAMPLES=FOLDER cargo test --test suite plcopen_samples -- --ignored`.
//! The expected behaviour was read from the diagrams (model-labelled), not recorded from a PLC.

use crate::plcopen::Trace;
use crate::support::{Scratch, assert_mentions};

fn sample(file: &str) -> Scratch {
    let folder = std::env::var("SCANLOOP_PLCOPEN_SAMPLES").expect("SCANLOOP_PLCOPEN_SAMPLES names the samples' folder");
    Scratch::with("plc.xml", std::fs::read(format!("{folder}/{file}.xml")).unwrap())
}

fn run(file: &str, import: &str, options: &str, inputs: &str) -> Trace {
    Trace::of(&sample(file), import, options, inputs)
}

/// A table with a row for each combination of the inputs.
fn every_combination(inputs: &[&str]) -> String {
    let row =
        |bits: usize| (0..inputs.len()).map(|place| (bits >> place & 1).to_string()).collect::<Vec<_>>().join(",");
    (0..1 << inputs.len()).fold(inputs.join(","), |table, bits| table + "\n" + &row(bits))
}

const RESET_IN_SCAN_4: &str = "scan,Reset\n4,1\n5,0\n6,0";

#[test]
#[ignore = "needs the samples"]
fn one_counter_in_four_languages() {
    for (pou, output) in [("CounterFBD", "OUT"), ("CounterLD", "Out"), ("CounterST", "OUT")] {
        let trace = run("beremiz-first-steps", &format!("--pou {pou}"), "", RESET_IN_SCAN_4);
        assert_eq!(trace.column(output), "1 2 3 17 18 19");
        let trace = run("beremiz-first-steps", &format!("--pou {pou} --order document"), "", RESET_IN_SCAN_4);
        assert_eq!(trace.column(output), if pou == "CounterST" { "1 2 3 17 18 19" } else { "0 1 2 3 17 18" });
    }
    // The chart takes a scan to leave its counting step, so a reset that lasts one scan only holds the count.
    let trace = run("beremiz-first-steps", "--pou CounterSFC", "", RESET_IN_SCAN_4);
    assert_eq!(trace.column("OUT"), "1 2 3 3 4 5");
    let trace = run("beremiz-first-steps", "--pou AverageVal", "", "Cnt1,Cnt2,Cnt3,Cnt4,Cnt5\n1,2,3,4,5");
    assert_eq!(trace.column("AverageVal"), "3.0");
    assert_eq!(run("openplc-multi-language", "--pou CounterLD", "", RESET_IN_SCAN_4).column("Out"), "1 2 3 17 18 19");
}

#[test]
#[ignore = "needs the samples"]
fn modbus() {
    let watched = "--scans 260 --watch Counter --watch MasterWriteToReg0 --watch CounterReadBack";
    let trace = run("beremiz-modbus", "", watched, "scan,MasterReadFromReg1\n7,42");
    assert_eq!(trace.changes("Counter"), "1:0 51:1 153:2 255:3");
    assert_eq!(trace.changes("MasterWriteToReg0"), "1:0 51:1 153:2 255:3");
    assert_eq!(trace.changes("CounterReadBack"), "1:0 7:42");
}

#[test]
#[ignore = "needs the samples"]
fn bacnet() {
    let trace = run("beremiz-bacnet", "", "--scans 501 --set TemperatureSetPoint=20.0", "scan,ControlDisable\n3,1");
    assert_eq!(
        ["Temperature", "Humidity", "Heater", "Cooler"].map(|name| trace.at(name, 1)),
        ["18.0", "55.0", "1", "0"]
    );
    assert_eq!([trace.changes("Heater"), trace.changes("Cooler")], ["1:1 3:0", "1:0"]);
    assert_eq!(trace.at("Temperature", 501), "19.0");
}

#[test]
#[ignore = "needs the samples"]
fn clock_and_axis() {
    assert_eq!(run("beremiz-wxhmi", "--pou clock", "--scans 2300", "").changes("Out"), "1:0 751:1 1502:0 2253:1");
    assert_eq!(
        run("beremiz-wxhmi", "--pou axis", "--scans 140", "Power,Up\n1,1").changes("Out"),
        "1:0 26:1 78:2 130:3"
    );
}

#[test]
#[ignore = "needs the samples"]
fn blink() {
    assert_eq!(run("openplc-blink", "", "--scans 110", "").changes("blink_led"), "1:0 26:1 52:0 78:1 104:0");
}

#[test]
#[ignore = "needs the samples"]
fn xor_and_xnor() {
    let trace = run("openplc-xor-xnor", "", "", &every_combination(&["INPUT_0", "INPUT_1", "INPUT_2", "INPUT_3"]));
    assert_eq!(trace.column("OUTPUT_0"), ["0 1 1 0"; 4].join(" "));
    assert_eq!(trace.column("OUTPUT_1"), "1 1 1 1 0 0 0 0 0 0 0 0 1 1 1 1");
}

#[test]
#[ignore = "needs the samples"]
fn dancing_lights() {
    let steps = |import| {
        let trace = run("openplc-dancing-lights", import, "--scans 300", "scan,BPON\n2,1\n3,0");
        let lamps = |scan| ["LED1", "LED2", "LED3", "LED4"].map(|lamp| trace.at(lamp, scan)).concat();
        (2..=300).filter(|&scan| lamps(scan) != lamps(scan - 1)).map(|scan| (scan, lamps(scan))).collect::<Vec<_>>()
    };
    let (by_position, by_document) = (steps(""), steps("--order document"));
    let patterns: Vec<&str> = by_position.iter().map(|(_, lamps)| &**lamps).collect();
    assert_eq!(patterns, ["0100", "1100", "1000", "0000", "0010", "0011", "0000", "1111", "0000"]);
    assert_eq!((by_position[0].0, by_position[8].0), (2, 204));
    assert!(by_position.windows(2).all(|pair| (25..=27).contains(&(pair[1].0 - pair[0].0))), "{by_position:?}");
    assert_eq!(by_document.len(), by_position.len());
    assert!(by_position.iter().zip(&by_document).all(|(a, b)| a.1 == b.1 && a.0.abs_diff(b.0) <= 1), "{by_document:?}");
}

#[test]
#[ignore = "needs the samples"]
fn factory_cell() {
    let watched = "--scans 200 --watch C2_working_int --watch C2_motor --watch M1_motor";
    let trace = run("plcopeneditor-factory-cell", "", watched, "scan,Main,C1_IR\n1,0,\n3,,0\n4,,1");
    assert_eq!(trace.changes("C2_working_int"), "1:0 3:1 123:0");
    assert_eq!(trace.changes("C2_motor"), "1:1 3:0 124:1");
    assert_eq!(trace.changes("M1_motor"), "1:1");
}

#[test]
#[ignore = "needs the samples"]
fn air_conditioner() {
    let inputs = ["IN1", "IN2", "IN3", "IN4", "IN5", "IN6", "IN7", "IN8", "IN9"];
    let trace = run("plcrex-air-conditioner", "", "", &every_combination(&inputs));
    for bits in 0..512 {
        assert_eq!(trace.at("OUT2", bits + 1) == "1", bits >> 8 == 0);
        assert_eq!(trace.at("OUT1", bits + 1) == "1", bits >> 4 == 0b11111 && bits & 0b1111 != 0);
    }
    let held = run("plcrex-air-conditioner", "", "", "IN1,IN5,IN6,IN7,IN8,IN9\n1,1,1,1,1,1\n0,,,,,\n,,0,,,");
    assert_eq!(held.column("OUT1"), "1 1 0");
}

#[test]
#[ignore = "needs the samples"]
fn cylinder() {
    let steps = "INS,INa0,INa1,INb0,INb1,INc0,INc1\n0,1,0,1,0,1,0\n1,,,,,,\n0,0,,,,,\n,,1,,,,\n,,,0,1,,\n,,,1,0,,\n,,,,,0,1\n,,,,,1,0";
    let trace = run("plcrex-cylinder", "", "", steps);
    let on =
        |scan| ["OUTAm", "OUTAp", "OUTBp", "OUTCp"].into_iter().filter(|name| trace.at(name, scan) == "1").collect();
    let expected = ["OUTAm", "OUTAp", "OUTAp", "OUTApOUTBp", "", "OUTCp", "", "OUTAm"];
    assert_eq!((1..=8).map(on).collect::<Vec<String>>(), expected);
}

#[test]
#[ignore = "needs the samples"]
fn execution_order() {
    let trace = run("plcrex-execution-order", "", "--watch o1 --watch o2 --watch o4", "scan,i1,i2\n1,1,1\n600,0,");
    assert_eq!(["o1", "o4", "o2"].map(|name| trace.changes(name)), ["1:1 501:0", "1:0 501:1 600:0", "1:1 600:0"]);
}

#[test]
#[ignore = "needs the samples"]
fn twincat() {
    assert_eq!(run("twincat-ladder", "", "", &every_combination(&["A", "B", "C"])).column("Open"), "0 0 0 0 0 1 0 1");
    let trace = run("twincat-fbd-execute", "", "", "B\n0\n1\n1\n0");
    assert_eq!([trace.column("A"), trace.column("C")], ["0 0 0 0", "0 1 1 0"]);
}

#[test]
#[ignore = "needs the samples"]
fn codesys_ladder() {
    let watched = "--scans 1200 --watch PowerOn --watch CTU_0.CV";
    let trace = run("codesys-ladder", "", watched, "scan,Sensor1\n3,1\n4,0");
    assert_eq!([trace.changes("PowerOn"), trace.changes("CTU_0.CV")], ["1:0 3:1", "1:0 503:1"]);
    let trace = run("codesys-ladder", "", watched, "Sensor1,Sensor2\n1,1");
    assert_eq!([trace.changes("PowerOn"), trace.changes("CTU_0.CV")], ["1:0", "1:0"]);
}

#[test]
#[ignore = "needs the samples"]
fn mixing_tank() {
    let device = |inputs| run("codesys-mixing-tank", "--pou GenericBistableDeviceModel", "--scans 200", inputs);
    let trace = device("ActivateCmd\n1");
    assert_eq!([trace.changes("Activated"), trace.changes("Deactivated")], ["1:0 51:1", "1:1 51:0"]);
    assert_eq!(device("ActivateCmd,simActFail\n1,1").changes("Activated"), "1:0");

    // The tank starts at 25, and takes 0.1 a scan from when the valve is open.
    let plant = run("codesys-mixing-tank", "--pou simulator", "--scans 1000", "xDO_VV01_Medium1_OpenCmd\n1");
    assert_eq!(plant.changes("xDI_VV01_Medium1_Opened"), "1:0 51:1");
    assert_eq!([plant.at("xDI_LS01_TankLevelFull", 640), plant.at("xDI_LS01_TankLevelFull", 660)], ["0", "1"]);

    let control = run("codesys-mixing-tank", "", "--scans 2", "");
    assert_eq!([control.column("InManual"), control.column("vAutoState")], ["1 1", "DRAINING DRAINING"]);
}

#[test]
#[ignore = "needs the samples"]
fn refusals_name_the_pou_and_what_it_needs() {
    for (file, option, mentioned) in [
        ("beremiz-first-steps", "", &["`plc_prg`", "`CounterIL`", "needs IL"][..]),
        ("beremiz-first-steps", "--pou CounterIL", &["`CounterIL`", "needs IL"]),
        ("openplc-multi-language", "", &["`plc_prg`", "needs IL"]),
        ("beremiz-wxhmi", "--pou ReadGUIdata", &["`ReadGUIdata`", "`python_poll`"]),
        ("refuse-inline-c", "", &["`Random`", "`rand_generator`", "inline C"]),
        ("refuse-codesys-jumps", "--pou POU", &["`POU`", "`FBD1`", "`FBDRecursive`", "jumps"]),
        ("refuse-codesys-jumps", "--pou FBD1", &["`FBD1`", "jumps"]),
        ("refuse-codesys-jumps", "--pou FBDRecursive", &["`FBDRecursive`", "jumps"]),
        ("refuse-strings-connector", "--pou MainStuff", &["`MainStuff`", "`HMI_INT`"]),
        ("refuse-strings-connector", "--pou PumpControl", &["`PumpControl`", "`HMI_INT`"]),
    ] {
        assert_mentions(&sample(file).run(&format!("import plc.xml {option}")).refusal(), mentioned);
    }
}
