use std::io::Read;

use super::frame::answer_stream;
use super::*;
use crate::elaborate::Options;
use crate::engine::EngineKind;
use crate::load::Document;

const RIG: &str = "
enums: {Mode: [off, hand, auto]}
inputs:
  press: {type: BOOL, pulse: true}
  flags: {type: BOOL, grid: 9}
  small: SINT
  mode: Mode
  wide: DINT
  level: REAL
  delay: TIME
  choice: {type: INT, pulse: true}
blocks:
  before: {type: DELAY, IN: presses}
outputs:
  presses: {from: 'before + TO_INT(press)', type: INT}
  echo: wide
  long: {from: 'LINT#16#0102030405060708'}
  ages: T#1000d
  pressed: press
";

struct Rig {
    runtime: Runtime,
    image: Image,
}

fn runtime_of(text: &str) -> Runtime {
    let (netlist, _) = Document::from_text("rig.yaml", text).unwrap().netlist(&Options::default()).unwrap();
    Runtime::new(netlist, 0, EngineKind::Reference)
}

fn bytes(hex: &str) -> Vec<u8> {
    let digits: Vec<u8> = hex.chars().filter_map(|c| c.to_digit(16)).map(|digit| digit as u8).collect();
    digits.chunks(2).map(|pair| pair[0] << 4 | pair[1]).collect()
}

impl Rig {
    fn new(text: &str, order: WordOrder) -> Rig {
        let runtime = runtime_of(text);
        let mut rig = Rig { image: Image::new(Map::new(runtime.netlist()).0, order), runtime };
        rig.scan();
        rig
    }

    fn scan(&mut self) {
        self.image
            .take_writes()
            .into_iter()
            .for_each(|(input, cell, value)| self.runtime.set_input(input, cell, value));
        self.runtime.scan();
        self.image.publish(&self.runtime);
    }

    #[track_caller]
    fn expect(&self, request: &str, reply: &str) {
        assert_eq!(request::answer(&bytes(request), &self.image), bytes(reply), "{request}");
    }

    #[track_caller]
    fn write(&self, request: &str) {
        assert_eq!(request::answer(&bytes(request), &self.image), bytes(request)[..5]);
    }
}

#[test]
fn a_write_reads_back_at_once_and_the_latest_enters_the_next_scan() {
    let mut rig = Rig::new(RIG, WordOrder::HighFirst);
    rig.write("10 0002 0002 04 1111 2222");
    rig.write("10 0000 0008 10 FF80 0002 FFFF FFFE 3FC0 0000 0000 05DC");
    rig.write("0F 0001 0009 02 05 01");
    rig.expect("01 0000 000C", "01 02 0A 02");
    rig.expect("04 0001 0002", "04 04 0000 0000");
    rig.image.publish(&rig.runtime);
    rig.expect("03 0003 0001", "03 02 FFFE");
    rig.scan();
    rig.expect("04 0001 0009", "04 12 FFFF FFFE 0102 0304 0506 0708 7FFF FFFF 0000");
    let netlist = rig.runtime.netlist();
    let shown = |input: &crate::netlist::Input| rig.runtime.read(netlist.signals[input.signal].node, 0).to_string();
    assert_eq!(
        netlist.inputs.iter().map(shown).collect::<Vec<_>>()[1..7],
        ["TRUE", "-128", "auto", "-2", "1.5", "1.5s"]
    );
}

#[test]
fn the_low_word_can_come_first() {
    let mut rig = Rig::new(RIG, WordOrder::LowFirst);
    rig.write("10 0002 0002 04 0001 0000");
    rig.scan();
    assert_eq!(rig.runtime.read(rig.runtime.netlist().outputs()[1].node, 0), Value::dint(1));
    rig.expect("04 0001 0006", "04 0C 0001 0000 0708 0506 0304 0102");
}

#[test]
fn each_press_of_a_pulse_has_a_scan_and_holds_up_no_other_write() {
    let mut rig = Rig::new(RIG, WordOrder::HighFirst);
    for request in ["05 0000 FF00", "05 0000 0000", "05 0000 FF00", "05 0000 0000", "10 0002 0002 04 0000 0007"] {
        rig.write(request);
    }
    rig.expect("01 0000 0001", "01 01 00");
    for (presses, pressed) in [(1, 1), (2, 1), (2, 0)] {
        rig.scan();
        rig.expect("04 0000 0003", &format!("04 06 {presses:04} 0000 0007"));
        rig.expect("02 0000 0001", &format!("02 01 {pressed:02}"));
    }
    (0..100).for_each(|_| rig.write("05 0000 FF00"));
    (0..100).for_each(|_| rig.scan());
    rig.expect("04 0000 0001", "04 02 0012");
}

#[test]
fn each_exception_has_its_causes_and_changes_nothing() {
    let rig = Rig::new(RIG, WordOrder::HighFirst);
    let too_many_coils = format!("0F 0000 07B1 F7 {}", "00".repeat(247));
    let refused = [
        (1, vec!["00", "07", "08 0000 0000", "17 0000 0001 0000 0001 02 0000", "2B 0E 01 00", "83 0000 0001"]),
        (3, vec!["01 0000 0000", "02 0000 07D1", "03 FFFF 007E", "04 0000 0000", &too_many_coils, "10 0000 0000 00"]),
        (3, vec!["03", "03 0000 00", "03 0000 0001 00", "06 0000", "0F 0000 0009 01 FF", "10 0000 0001 04 0000"]),
        (3, vec!["05 0000 0001", "06 0000 0080", "06 0000 FF7F", "10 0000 0002 04 0001 0003"]),
        (2, vec!["01 FFFF 0002", "04 FF84 007D", "10 FFFF 0002 04 0000 0000", "05 000A FF00", "06 0100 0001"]),
        (2, vec!["06 0002 0001", "06 0003 0001", "10 0000 0003 06 0001 0009 0001", "10 0003 0002 04 0001 0001"]),
    ];
    for (code, requests) in refused {
        requests.iter().for_each(|it| rig.expect(it, &format!("{:02X} {code:02}", bytes(it)[0] | 0x80)));
    }
    assert_eq!(rig.image.take_writes(), []);
    rig.expect("03 0000 0004", "03 08 0000 0000 0000 0000");
}

#[test]
fn the_longest_requests_are_answered_and_pass_over_unmapped_places() {
    let rig = Rig::new(RIG, WordOrder::HighFirst);
    rig.write(&format!("0F 0000 07B0 F6 {}", "FF".repeat(246)));
    rig.write(&format!("10 0000 007B F6 {}", "0001".repeat(123)));
    rig.expect("01 0000 07D0", &format!("01 FA FF 03 {}", "00".repeat(248)));
    rig.expect("03 FF83 007D", &format!("03 FA {}", "0000".repeat(125)));
}

const LOCATED: &str = "
inputs:
  plain: INT
  button: {type: BOOL, at: IX1.2, about: 'Starts, or stops'}
  levels: {type: INT, grid: 3, at: '%iw4', unit: mm}
  memory: {type: BOOL, at: MX0.1}
  beside: {type: BOOL, at: QX0.2}
  total: {type: LREAL, at: ML2}
  beyond: {type: DINT, at: ID0}
  huge: {type: LINT, grid: 20000}
outputs:
  lamp: {from: button, at: QX0.3}
  seen: {from: button, at: IX0.0}
  speed: {from: plain, at: QW7}
  word: {from: plain, at: MW7}
  waited: {from: NOW, at: MD3}
  other: memory
";

#[test]
fn addresses_map_as_in_openplc() {
    let (map, warnings) = Map::new(runtime_of(LOCATED).netlist());
    let rows = "name,table,address,count,type,access,unit,about
plain,holding,20000,1,INT,rw,,
button,discrete,10,1,BOOL,r,,\"Starts, or stops\"
button,coil,10010,1,BOOL,rw,,\"Starts, or stops\"
levels,input,4,3,INT,r,mm,
levels,holding,10004,3,INT,rw,mm,
memory,coil,8193,1,BOOL,rw,,
beside,coil,2,1,BOOL,rw,,
total,holding,4104,4,LREAL,rw,,
beyond,holding,20001,2,DINT,rw,,
lamp,coil,3,1,BOOL,r,,
seen,discrete,0,1,BOOL,r,,
speed,holding,7,1,INT,r,,
word,holding,1031,1,INT,r,,
waited,holding,2054,2,TIME,r,,
other,discrete,20000,1,BOOL,r,,
";
    assert_eq!(map.csv(), rows);
    assert!(matches!(&warnings.0[..], [a, b] if a.message.contains("`beyond`") && b.message.contains("`huge`")));

    let rig = Rig::new(LOCATED, WordOrder::HighFirst);
    rig.expect("0F 0002 0002 01 03", "8F 02");
    rig.expect("06 0007 0001", "86 02");
    rig.write("06 2715 0009");
    rig.expect("04 0004 0003", "04 06 0000 0009 0000");
}

#[test]
fn a_waiting_write_outlives_a_reload() {
    let mut rig = Rig::new("inputs: {a: INT, b: INT}\noutputs: {y: b}", WordOrder::HighFirst);
    rig.write("10 0000 0002 04 0001 0002");
    rig.runtime = runtime_of("inputs: {b: INT, a: UINT}\noutputs: {y: b}");
    rig.image.remap(Map::new(rig.runtime.netlist()).0, &rig.runtime);
    rig.scan();
    rig.expect("03 0000 0002", "03 04 0002 0000");
}

#[test]
fn frames_may_be_split_anywhere_and_a_malformed_one_is_the_last() {
    let rig = Rig::new(RIG, WordOrder::HighFirst);
    let (request, reply) = (bytes("ABCD 0000 0006 F7 04 0003 0001"), bytes("ABCD 0000 0005 F7 04 02 0102"));
    let two = request.repeat(2);
    for cut in 0..two.len() {
        assert_eq!(answer_stream(two[..cut].chain(&two[cut..]), &rig.image), [reply.clone(), reply.clone()]);
    }
    for malformed in ["0000 0001 0006 01 04 0000 0001", "0000 0000 0001 01", "0000 0000 00FF 01"] {
        let stream = [request.clone(), bytes(malformed), request.repeat(30)].concat();
        assert_eq!(answer_stream(&stream[..], &rig.image), std::slice::from_ref(&reply));
    }
}
