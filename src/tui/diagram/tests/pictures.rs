//! How things look.

use crossterm::event::KeyCode::Enter;
use insta::assert_snapshot;
use ratatui::style::Color;

use super::{CONVEYORS, Rig, STARTER, netlist};

#[test]
fn live_values_stand_on_the_wires() {
    let mut rig = Rig::new(netlist(STARTER), (100, 18));
    assert_snapshot!("starter_as_it_starts", rig.drive("start", "TRUE").scan(1).screen());
    assert_snapshot!("starter_with_a_force", rig.drive("tripped", "FALSE").scan(205).reveal("watchdog.ET").screen());
}

#[test]
fn a_narrow_pane_gets_more_networks() {
    assert_snapshot!(Rig::new(netlist(STARTER), (48, 20)).screen());
}

#[test]
fn operators_are_drawn_as_blocks() {
    let yaml = "
params: {limit: 40}
inputs: {a: BOOL, b: BOOL, x: {type: INT, init: -3}, y: {type: REAL, init: 2.5}, status: WORD, spare: TIME}
outputs:
  all: a AND NOT b AND status.3 AND NOT (a OR b)
  sum: x + y + (y + 1.5)
  choice: IF a THEN 1 ELSIF x < 0 THEN LIMIT(0, -x, limit / 2) ELSE 3
";
    assert_snapshot!(Rig::new(netlist(yaml), (80, 40)).screen());
}

#[test]
fn a_long_expression_is_tightened_and_cut() {
    let yaml = "inputs: {x: {type: INT, init: 5}}\noutputs:\n  y: ABS((((x * 3 + 1) MOD 7 - x) * 2 + 9) / 4) > 2";
    assert_snapshot!(Rig::new(netlist(yaml), (50, 10)).screen());
}

#[test]
fn a_grid_is_a_block_with_a_board() {
    assert_snapshot!(Rig::new(netlist(CONVEYORS), (100, 24)).screen());
}

#[test]
fn a_command_is_seen_to_cross_from_cell_to_cell() {
    for (name, size) in [("roomy", (60, 18)), ("tight", (40, 8))] {
        let mut rig = Rig::new(netlist(CONVEYORS), size);
        rig.reveal("place[0, 0].load").press(&[Enter]).drive("click", "3");
        assert_snapshot!(format!("crossing_{name}"), [(); 3].map(|()| rig.scan(1).screen()).join("\n"));
    }
}

#[test]
fn cells_show_wires_that_wrap_run_diagonally_or_come_from_afar() {
    let open = |grid: &str, from: &str| {
        let yaml = format!("blocks:\n  g: {{type: DELAY, grid: {grid}, outside: wrap, INIT: index = 1, IN: '{from}'}}");
        Rig::new(netlist(&yaml), (60, 15)).press(&[Enter]).screen()
    };
    assert_snapshot!([open("[3, 4]", "g[row - 1, col - 1] OR g[row, col + 1]"), open("7", "g[index * 3]")].join("\n"));
}

#[test]
fn wide_and_control_characters_keep_the_lines_straight() {
    let yaml = r#"
inputs: {温度: {type: INT, about: "a\e[2J\nb"}}
blocks:
  警報: {type: TON, IN: 温度 > 80, PT: T#1s, about: "高すぎる\a"}
outputs: {ランプ: 警報.Q}
"#;
    assert_snapshot!(Rig::new(netlist(yaml), (70, 9)).screen());
}

#[test]
fn a_true_wire_is_green_and_one_that_changed_is_orange() {
    let mut rig = Rig::new(netlist(STARTER), (100, 18));
    let colours = |rig: &mut Rig| {
        let heavy = rig.buffer().content.into_iter().filter(|cell| cell.symbol() == "━");
        heavy.map(|cell| cell.fg).reduce(|a, b| if a == b { a } else { Color::Reset })
    };
    assert_eq!(colours(&mut rig), None);
    assert_eq!(colours(rig.drive("start", "TRUE").scan(1)), Some(Color::Indexed(166)));
    assert_eq!(colours(rig.scan(2)), Some(Color::Indexed(28)));
}

#[test]
fn a_board_shows_fewer_cells_as_they_grow() {
    let yaml = "blocks:\n  g: {type: DELAY, grid: [1, 4], INIT: index + 1, IN: 1000 + index}";
    let mut rig = Rig::new(netlist(yaml), (80, 20));
    assert!(rig.screen().contains("› 1  2  3  4 "));
    assert!(rig.scan(1).screen().contains("›1000 1001   "));
}

#[test]
fn a_number_that_the_edge_cuts_says_so() {
    let mut rig = Rig::new(netlist("outputs: {y: 123456789}"), (7, 3));
    assert_eq!(rig.screen().trim(), "1234…");
}

#[test]
fn blocks_stay_where_they_are_as_values_grow() {
    let yaml = "blocks:\n  n: {type: DELAY, INIT: 1, IN: n * -7}\noutputs: {big: n > 5}";
    let mut rig = Rig::new(netlist(yaml), (80, 20));
    let corners = |rig: &mut Rig| rig.buffer().content.iter().map(|cell| cell.symbol() == "┌").collect::<Vec<_>>();
    let at_first = corners(&mut rig);
    assert_eq!(corners(rig.scan(11)), at_first);
    assert!(rig.screen().contains("-1977326743"), "the exact value is below the drawing");
}
