//! How the debugger bears up on a large Life after a long run: a step back, a frame, and its history.
//!
//! `cargo bench --features internals --bench debugger`. It fails if a promise is not kept.

use std::time::{Duration, Instant};

use crossterm::event::{Event, KeyCode};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use scanloop::internals::{App, Debugger, Document, EngineKind, Log, Runtime, Setup, Subject, Theme};

const SCANS: u64 = 100_000;
const SIZE: u32 = 512;
/// More than lie between any two checkpoints.
const STEPS_BACK: usize = 600;
const SMALL_BUDGET: usize = 4 << 20;
/// Every time is the best of so many.
const TRIES: usize = 3;

/// Life on a board that is stirred now and then, so that no part of it goes idle.
fn life(size: u32) -> Setup {
    let text = include_str!("workloads/life.yaml").replace("size: 64", &format!("size: {size}"));
    let text = text.replace("outputs:\n  checksum", "outputs:\n  board: cell.alive = 1\n  checksum");
    let document = Document::from_text("life.yaml", &text).unwrap();
    let (netlist, warnings) = document.netlist(&Default::default()).unwrap();
    let subject = Subject { name: "life.yaml".into(), document, options: Default::default(), table: None };
    let runtime = Runtime::new(netlist, 0, EngineKind::Auto);
    Setup { subject, runtime, script: Log::default(), watched: Vec::new(), warnings, test: None }
}

fn app(size: u32, scans: u64) -> App {
    let mut app = App::new(life(size), None, Box::new(move || Ok(life(size))), Theme { colored: true }).unwrap();
    (0..scans).for_each(|_| _ = app.debugger.advance());
    app
}

fn time(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

fn best(mut measure: impl FnMut() -> Duration) -> Duration {
    (0..TRIES).map(|_| measure()).min().unwrap()
}

fn press(app: &mut App, key: char) {
    app.handle(Event::Key(KeyCode::Char(key).into()));
}

/// The mean and the worst of many steps back from the latest scan, in scans of a runtime with no debugger.
fn step_back(app: &mut App) -> (f64, f64) {
    let mut runtime = life(SIZE).runtime;
    runtime.run(1000, None);
    let scan = best(|| time(|| _ = runtime.run(10_000, None))).as_secs_f64() / 10_000.0;
    let mut steps = [Duration::MAX; STEPS_BACK];
    for _ in 0..TRIES {
        // By way of the start, so that no checkpoint is left near.
        [1000, SCANS].into_iter().for_each(|scan| app.debugger.goto(scan));
        steps.iter_mut().for_each(|step| *step = time(|| press(app, ',')).min(*step));
    }
    let in_scans = |time: Duration| time.as_secs_f64() / scan;
    println!("a scan takes {:.1} us", scan * 1e6);
    (in_scans(steps.iter().sum()) / STEPS_BACK as f64, in_scans(*steps.iter().max().unwrap()))
}

/// Drawing all four panes at 160 x 50, each time for a new scan.
fn frame(app: &mut App) -> Duration {
    let frames = (0..30).map(|_| {
        app.debugger.advance();
        let mut buffer = Buffer::empty(Rect::new(0, 0, 160, 50));
        time(|| _ = app.draw(&mut buffer))
    });
    frames.min().unwrap()
}

/// The most bytes that the history ever takes, and how many scans it has at the end.
fn history(budget: usize) -> (usize, u64) {
    let mut debugger = Debugger::with_budget(life(SIZE), None, budget);
    let sizes = (0..SCANS).map(|_| {
        debugger.advance();
        debugger.timeline.history.bytes()
    });
    (sizes.max().unwrap(), SCANS - debugger.timeline.history.oldest())
}

fn main() {
    let mebibytes = |bytes: usize| bytes as f64 / f64::from(1 << 20);
    let mut long_run = app(SIZE, SCANS);
    println!("Life {SIZE} x {SIZE} after {SCANS} scans");
    println!("history: {:.1} MiB for all of them", mebibytes(long_run.debugger.timeline.history.bytes()));
    let (most, kept) = history(SMALL_BUDGET);
    println!(
        "with a budget of {} MiB: at most {:.2} MiB, for the last {kept}",
        mebibytes(SMALL_BUDGET),
        mebibytes(most)
    );

    let (mean, worst) = step_back(&mut long_run);
    println!("a step back costs {mean:.0} scans on average, and {worst:.0} at worst");

    long_run.debugger.goto(SCANS);
    let (usual, larger) = (frame(&mut long_run), frame(&mut app(4 * SIZE, 100)));
    let growth = larger.as_secs_f64() / usual.as_secs_f64();
    println!("a frame takes {usual:.2?}, and {growth:.2} times that with 16 times the cells");

    assert!(most <= SMALL_BUDGET && worst <= 1000.0 && growth < 2.0);
}
