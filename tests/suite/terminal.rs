//! `watch`, `play` and the picker on a real pseudo-terminal: manners, reloading and stored data.

use crate::pty::{DOWN, LEFT, Pty};
use crate::support::{Scratch, assert_mentions};

const COUNTER: &str = "\
name: Counter
inputs: {up: {type: BOOL, pulse: true}}
blocks:
  count: {type: CTU, CU: up, retain: true}
outputs: {total: count.CV}
tests:
  counts twice:
    steps: [{set: {up: TRUE}, run: 5}, {expect: total = 2}]
";

fn counter() -> Scratch {
    Scratch::with("counter.yaml", COUNTER)
}

#[test]
fn without_a_terminal_it_points_to_run() {
    for command in ["watch", "play"] {
        assert_mentions(&counter().run(&format!("{command} counter.yaml")).refusal(), &["terminal", "scanloop run"]);
    }
    assert_mentions(&counter().run("").refusal(), &["Usage", "watch"]);
}

#[test]
fn every_way_out_restores_the_terminal() {
    let scratch = counter();
    let running = || {
        let mut pty = Pty::start(&scratch, "watch counter.yaml");
        pty.keys(" ").wait_for("running");
        assert!(pty.screen().alternate_screen());
        pty
    };
    for keys in ["q", "\x03", ":set up\x03", "?q", ":quit\r"] {
        assert_eq!(running().keys(keys).finish(), 0, "{keys:?}");
    }
    for signal in ["TERM", "HUP", "INT"] {
        assert_eq!(running().signal(signal).finish(), 130, "{signal}");
    }
}

/// Under a shell with job control, by way of a script that waits for the program, as `make` does.
#[cfg(unix)]
fn as_a_job(scratch: &Scratch, launch: &str) -> Pty {
    scratch.write("run.sh", "echo $$ > pid; exec \"$1\" watch counter.yaml");
    let shell = format!("{launch}; echo stopped; read line; fg");
    Pty::start_with(scratch, "", |command| {
        command.get_argv_mut().splice(..0, ["sh", "-mc", &shell].map(Into::into));
    })
}

#[cfg(unix)]
#[test]
fn a_stop_gives_the_terminal_to_the_shell_and_fg_takes_it_again() {
    let scratch = counter();
    let (direct, scripted) = ("sh run.sh \"$0\"", "sh -c 'sh run.sh \"$0\"; true' \"$0\"");
    for (launch, by_key) in [(direct, true), (scripted, true), (direct, false)] {
        let mut pty = as_a_job(&scratch, launch);
        if by_key {
            pty.keys("\x1a");
        } else {
            let kill = format!("kill -TSTP {}", scratch.read("pid"));
            assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        }
        let written = |pty: &Pty| String::from_utf8_lossy(&pty.written).into_owned();
        pty.wait_until("the shell", |pty| written(pty).contains("stopped"));
        assert!(written(&pty).rfind("\x1b[?1049l") > written(&pty).rfind("\x1b[?1049h"), "{launch}");
        let so_far = pty.written.len();
        pty.keys("\n").wait_until("a frame", |pty| String::from_utf8_lossy(&pty.written[so_far..]).contains("Counter"));
        // A key that acts without Enter shows that the terminal is raw again.
        assert!(pty.keys(".").wait_for("scan 1 ").screen().alternate_screen());
        pty.quit();
    }
}

#[cfg(unix)]
#[test]
fn with_no_shell_to_go_back_to_ctrl_z_does_not_stop_it() {
    let mut pty = Pty::start(&counter(), "watch counter.yaml");
    pty.keys("\x1a").wait_until("a new screen", |pty| {
        String::from_utf8_lossy(&pty.written).split("\x1b[?1049h").nth(2).is_some_and(|rest| rest.contains("Counter"))
    });
    pty.keys(".").wait_for("scan 1 ").quit();
}

#[test]
fn flat_out_it_still_answers_keys() {
    let mut pty = Pty::start(&counter(), "watch motor-starter");
    pty.keys("++++++++ ").wait_for("running flat out").keys(" ").wait_for("paused");
    pty.keys(":goto 99999999999\r").wait_for("running to").keys(":goto 3\r").wait_for("scan 3 of").quit();
}

#[test]
fn saving_the_file_reloads_it_and_errors_leave_the_old_one_running() {
    let scratch = counter();
    let mut pty = Pty::start(&scratch, "watch counter.yaml");
    pty.keys(":set up = 1\r:goto 7\r").wait_for("scan 7 ");
    scratch.write("counter.yaml", COUNTER.replace("count.CV", "cuont.CV"));
    pty.wait_for("did you mean count?").keys(".").wait_for("scan 8 ").wait_for("file has errors");
    scratch.write("counter.yaml", COUNTER.replace("count.CV", "count.CV + 4000"));
    pty.wait_for("4001").wait_for("scan 8 ").wait_until_gone("file has errors").quit();
}

#[test]
fn play_keeps_retained_values_but_not_those_of_the_past() {
    let scratch = counter();
    let mut pty = Pty::start(&scratch, "play counter.yaml");
    pty.keys(":set up = 1\r:goto +3\r:set up = 1\r:goto +3\r:print total\r").wait_for("total = 2");
    assert_eq!(pty.keys(":goto 0\r").wait_for("scan 0 of").signal("TERM").finish(), 130);
    Pty::start(&scratch, "play counter.yaml").keys(":print total\r").wait_for("total = 2").quit();
    Pty::start(&scratch, "watch counter.yaml").keys(":print total\r").wait_for("total = 0").quit();
}

#[test]
fn play_keeps_a_panels_settings() {
    let panel = "panel: {settings: {who: nobody}, column: [{field: {setting: who}}, {text: 'Hello, {who}!'}]}";
    let scratch = Scratch::with("a.yaml", panel);
    Pty::start(&scratch, "play a.yaml").click_on("nobody").keys("\x7f\x7f\x7f\x7fq?\r").wait_for("q?!").quit();
    Pty::start(&scratch, "play a.yaml").wait_for("q?!").quit();
}

#[test]
fn a_second_copy_says_that_it_saves_nothing() {
    let scratch = counter();
    let mut first = Pty::start(&scratch, "play counter.yaml --retain kept");
    let mut second = Pty::start(&scratch, "play counter.yaml --retain kept");
    second.wait_for("saves nothing").keys(":set up = 1\r:goto +2\r:print total\r").wait_for("total = 1").quit();
    first.quit();
    assert_eq!(scratch.run("run counter.yaml --retain kept --last --format csv").success(), "scan,total\n20,0\n");
}

#[test]
fn a_test_opens_at_its_failure() {
    let mut pty = Pty::start(&counter(), "watch counter.yaml --test 'counts twice'");
    pty.wait_for("scan 5 ").wait_for("the test fails here").keys(":why total\r").wait_for("up = TRUE in scan 1").quit();
}

#[test]
fn a_fault_is_mended_without_leaving_the_debugger() {
    let scratch = counter();
    let mut pty = Pty::start(&scratch, "watch counter.yaml --test twice --watch count.CV*7 --break total=9");
    pty.wait_for("test fails").wait_for("count.CV*7").keys("w").wait_for("it goes back to up = TRUE in scan 1");
    pty.wait_for("(total = 2) = FALSE");
    scratch.write("counter.yaml", COUNTER.replace("total: count.CV", "total: 2 * count.CV"));
    pty.wait_for("✓ the test passes").wait_for("count.CV*7");
    assert_mentions(pty.text().lines().next().unwrap(), &["test passes", "1 break", "scan 5"]);
    pty.quit();
}

#[test]
fn a_restart_runs_the_same_inputs_on_the_new_logic_as_far_as_a_breakpoint() {
    let scratch = counter();
    let mut pty = Pty::start(&scratch, "watch counter.yaml --break total=20");
    pty.keys(":set up = 1\r:goto 4\r:set up = 1\r:goto 8\r:set up = 1\r:goto 12\r").wait_for("scan 12 ");
    scratch.write("counter.yaml", COUNTER.replace("total: count.CV", "total: 10 * count.CV"));
    pty.wait_for("reloaded").keys(":restart\r").wait_for("scan 5 of 12").wait_for("break: total=20");
    pty.keys("G").wait_for("scan 12 ").keys(":print total\r").wait_for("total = 30").quit();
}

#[test]
fn what_is_saved_runs_again() {
    let scratch = counter();
    scratch.write("in.csv", "scan,up\n2,1\n4,1\n");
    let mut pty = Pty::start(&scratch, "watch counter.yaml --inputs in.csv --seed 9");
    pty.keys(":goto 6\r:set up = TRUE\r:goto 9\r:save run.csv\r:save run.yaml\r").wait_for("saved a test").quit();
    assert_eq!(scratch.run("run counter.yaml --inputs run.csv --last --format csv").success(), "scan,total\n9,3\n");
    assert_mentions(&scratch.read("run.yaml"), &["seed: 9", "total: 3"]);
    scratch.run("test run.yaml").success();
}

#[test]
fn colour_is_used_unless_refused() {
    let has_colour = |pty: &Pty| {
        let mut cells = (0..24).flat_map(|row| (0..80).filter_map(move |column| pty.screen().cell(row, column)));
        cells.any(|cell| [cell.fgcolor(), cell.bgcolor()] != [vt100::Color::Default; 2])
    };
    let scratch = counter();
    for line in ["watch traffic-light", "play traffic-light"] {
        assert!(has_colour(Pty::start_with(&scratch, line, |_| ()).wait_for("? help")));
        assert!(!has_colour(Pty::start(&scratch, line).wait_for("? help")));
    }
}

#[test]
fn control_characters_are_shown_and_never_sent() {
    let scratch = Scratch::with("a.yaml", "name: \"x\\e]0;title\\a\"\noutputs: {y: 1}\nalways: {\"\\e[2J\": FALSE}");
    let mut pty = Pty::start(&scratch, "watch a.yaml");
    pty.wait_for("x␛]0;title␇").keys(".").wait_for("always \"␛[2J\" failed").quit();
    assert!(!String::from_utf8_lossy(&pty.written).contains("\x1b]0;"));
}

#[test]
fn the_launcher_previews_takes_params_and_is_come_back_to() {
    let scratch = Scratch::new();
    let mut pty = Pty::start(&scratch, "");
    assert_mentions(&pty.text(), &["Games", "Plants", "Lessons", "▸ Fifteen", "sliding puzzle", "◂ 4 x 4 ▸", " 15 "]);
    pty.keys(LEFT).wait_for("◂ 3 x 3 ▸").wait_until_gone(" 15 ");
    pty.keys("\r:print places\r").wait_for("places = 9").keys("q").wait_for("◂ 3 x 3 ▸");
    pty.keys(DOWN).wait_for("▸ Peg Solitaire").click_on("Motor starter").wait_for("Emergency stop");
    pty.keys("w").wait_for("scan 0").wait_for("q back").keys("q").wait_for("▸ Motor starter").quit();
    assert_eq!(Pty::start(&scratch, "").keys("\r").wait_for("see inside").keys("\x03").finish(), 0);
}

const GAME: &str = "\
params: {goal: 3}
inputs: {up: {type: BOOL, pulse: true}, lit: BOOL}
blocks:
  count: {type: DELAY, INIT: 0, IN: count + 1, EN: up}
  all: {type: DELAY, INIT: 0, IN: all + 1, EN: up, retain: true}
outputs: {total: count}
panel:
  resume: count < goal
  help: Count to three.
  values: {mark: 0, cloth: {init: 0, retain: true}}
  keys: {a: {label: Add one, set: {up: TRUE, lit: TRUE, mark: mark + 10, cloth: 7}}}
  text: 'count {count} of {all}, {lit}, mark {mark}, cloth {cloth}'
";

#[test]
fn a_players_keys_reach_only_the_panel() {
    let scratch = Scratch::with("game.yaml", GAME);
    let mut pty = Pty::start(&scratch, "play game.yaml");
    pty.keys("wu .,g/z1fstb+a").wait_for("count 1");
    assert!(pty.text().ends_with(" a Add one  tab see inside  ? help  q quit\n") && !pty.text().contains("scan"));
    let help = pty.keys("?").wait_for("Count to three.").text();
    assert!(["Count to three.", "Add one", "run or pause"].map(|text| help.find(text).unwrap()).is_sorted());
    pty.keys("x:goto +1\r").wait_for("paused").keys("a").wait_for("count 2").quit();
}

#[test]
fn play_goes_on_with_the_run_that_was_left() {
    let scratch = Scratch::with("game.yaml", GAME);
    let play = |options: &str| Pty::start(&scratch, &format!("play game.yaml --retain kept {options}"));
    play("").keys("a").wait_for("count 1").quit();
    assert_eq!(scratch.run("run game.yaml --retain kept --last --format csv").success(), "scan,total\n20,0\n");
    play("--set goal=9").wait_for("count 0 of 1, FALSE, mark 0, cloth 7").quit();
    play("--set goal=3").wait_for("count 1 of 1, TRUE, mark 10, cloth 7").keys("aa").wait_for("count 3").quit();
    play("").wait_for("count 0 of 3").keys("a").wait_for("count 1").quit();
    play("--seed 1").wait_for("count 0 of 4").quit();
    scratch.write("kept.resume", "{");
    play("").wait_for("starts afresh").wait_for("count 0 of 4").quit();
}
