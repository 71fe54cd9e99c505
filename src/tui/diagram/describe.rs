//! Says in words what is selected: its name, type, value and `about`, and then what drives it.

use ratatui::style::Style;

use super::brief;
use super::live::Live;
use super::page::{ItemPart, Spot};
use super::sheet::{Feed, ItemKind, Sheet, Tap};
use crate::netlist::{BlockId, BlockKind, Netlist, Owner, Role, SignalId};
use crate::syntax::Setting;

/// No pane is wider, so no more is read of an expression.
const MAX_WIDTH: i32 = 1000;

pub type Line = Vec<(String, Style)>;

#[derive(Default)]
pub struct Description {
    pub summary: Line,
    /// The expression or pins, as written.
    pub source: String,
}

pub fn spot(live: &Live, sheet: &Sheet, Spot { item: number, part }: Spot) -> Description {
    let item = &sheet.items[number];
    match (part, &item.kind) {
        (ItemPart::Input(pin), _) => {
            let inlet = &item.inputs[pin];
            match (inlet.feed, &inlet.written) {
                (Feed::Gate(gate), _) => spot(live, sheet, Spot::body(gate)),
                (Feed::Signal(read), _) => signal(live, read, inlet.tap.is_some_and(|tap| tap.whole)),
                (Feed::Part(read), Some(written)) => {
                    let mut summary = summary(live, written.text(), inlet.tap);
                    summary.extend(about(live.netlist().signals[read].about()));
                    Description { summary, ..signal(live, read, true) }
                }
                _ => spot(live, sheet, Spot::body(number)),
            }
        }
        (ItemPart::Output(pin), _) => {
            item.outputs[pin].signal.map(|out| signal(live, out, item.outputs[pin].tap.whole)).unwrap_or_default()
        }
        (_, &ItemKind::Name(name)) => signal(live, name, item.outputs[0].tap.whole),
        (_, &ItemKind::Rule(rule)) => Description {
            summary: vec![("always ".into(), Style::new()), live.verdict(rule)],
            source: brief::line(&live.netlist().rules[rule].expr.text.value, MAX_WIDTH),
        },
        (_, &ItemKind::Section(section)) => {
            let heading = &sheet.sections[section].heading;
            Description {
                summary: summary(live, &heading.title, None),
                source: brief::line(&heading.remark, MAX_WIDTH),
            }
        }
        (_, &ItemKind::Block(id)) => {
            block(live, id, item.outputs.first().filter(|_| item.outputs.len() == 1).map(|out| out.tap))
        }
        (_, ItemKind::Gate { operator, written, drives }) => {
            let name = format!("{operator} in {}", drives.map_or("a rule".into(), |it| local_name(live.netlist(), it)));
            Description {
                summary: summary(live, &name, Some(item.outputs[0].tap)),
                source: brief::line(written.text(), MAX_WIDTH),
            }
        }
    }
}

pub fn signal(live: &Live, id: SignalId, whole: bool) -> Description {
    let netlist = live.netlist();
    let signal = &netlist.signals[id];
    let mut summary = summary(live, &local_name(netlist, id), Some(Tap { node: signal.node, whole, delayed: false }));
    summary.extend(signal.unit().map(|unit| (format!(" {}", brief::line(unit, 20)), live.theme().number())));
    summary.extend(about(signal.about()));
    let source = match (signal.owner, &signal.expr) {
        (Owner::Block(block), _) if signal.role != Role::Input => pins(netlist, block),
        (_, Some(expr)) => brief::line(&expr.text.value, MAX_WIDTH),
        (_, None) if netlist.input_of(id).is_some() => "An input of the diagram.".into(),
        (_, None) => "Not wired.".into(),
    };
    Description { summary, source }
}

fn block(live: &Live, id: BlockId, output: Option<Tap>) -> Description {
    let netlist = live.netlist();
    let mut summary = vec![(brief::line(&netlist.blocks[id].decl.name.text, MAX_WIDTH), live.theme().heading())];
    summary.push((format!(": {}", netlist.type_name(id)), Style::new()));
    summary.extend(output.map_or_else(Vec::new, |tap| value(live, tap)));
    let of_type = match netlist.blocks[id].kind {
        BlockKind::Macro(inside) => netlist.scopes[inside].definition.decl.about.as_deref(),
        BlockKind::Delay(_) => Some("Gives what it stored in an earlier scan."),
        BlockKind::States(_) => Some("A state machine. It changes in the scan after a way's condition held."),
        BlockKind::Function(_) => None,
    };
    summary.extend(about(netlist.blocks[id].decl.about.as_deref().or(of_type)));
    Description { summary, source: pins(netlist, id) }
}

/// What the file says of an item, to stand above its network.
pub fn comment<'a>(netlist: &'a Netlist, sheet: &Sheet, item: usize) -> Option<&'a str> {
    match sheet.items[item].kind {
        ItemKind::Block(block) => netlist.blocks[block].decl.about.as_deref(),
        ItemKind::Name(signal) => netlist.signals[signal].about(),
        ItemKind::Rule(rule) => Some(&netlist.rules[rule].label.text),
        _ => None,
    }
}

/// `speed`, or `timer.Q`.
fn local_name(netlist: &Netlist, signal: SignalId) -> String {
    let signal = &netlist.signals[signal];
    match signal.owner {
        Owner::Block(block) => format!("{}.{}", netlist.blocks[block].decl.name, signal.name),
        Owner::Scope(_) => signal.name.to_string(),
    }
}

fn summary(live: &Live, name: &str, tap: Option<Tap>) -> Line {
    let mut line = vec![(brief::line(name, MAX_WIDTH), live.theme().heading())];
    if let Some(tap) = tap {
        line.push((format!(": {}", live.netlist().nodes[tap.node].ty), Style::new()));
        line.extend(value(live, tap));
    }
    line
}

fn value(live: &Live, tap: Tap) -> Line {
    let (netlist, theme) = (live.netlist(), live.theme());
    let Some(reading) = live.tap(tap) else {
        let shape = netlist.axes(tap.node).last().map(|&axis| netlist.spaces.shape(axis));
        return shape.map(|shape| (format!(", a grid of {shape}"), Style::new())).into_iter().collect();
    };
    let mut line = vec![(" = ".into(), Style::new()), (reading.value.to_string(), reading.style(theme))];
    if reading.forced {
        line.push((" (forced)".into(), theme.forced()));
    }
    let before = reading.changed.then(|| live.view.before(tap.node, live.cursors.cell(netlist, tap.node))).flatten();
    line.extend(before.map(|before| (format!(" (was {before})"), theme.faint())));
    line
}

fn about(text: Option<&str>) -> Option<(String, Style)> {
    text.map(|text| (format!("   {}", brief::line(text, MAX_WIDTH)), Style::new()))
}

fn pins(netlist: &Netlist, block: BlockId) -> String {
    let decl = &netlist.blocks[block].decl;
    let pins = decl.pins.iter().take(100).map(|(name, setting)| match setting {
        Setting::Expr(expr) => format!("{name}: {}", brief::line(&expr.text.value, MAX_WIDTH)),
        Setting::List(..) => format!("{name}: […]"),
    });
    let enable = decl.enable.as_ref().map(|expr| format!("EN: {}", brief::line(&expr.text.value, MAX_WIDTH)));
    let machine = if let BlockKind::States(machine) = netlist.blocks[block].kind {
        Some(&netlist.machines[machine])
    } else {
        None
    };
    let ways = machine.into_iter().flat_map(|machine| {
        machine.ways.iter().take(100).filter_map(|way| {
            let condition = netlist.signals[way.condition].expr.as_ref()?;
            Some(format!("{}: {}", machine.way_name(way), brief::line(&condition.text.value, MAX_WIDTH)))
        })
    });
    pins.chain(ways).chain(enable).collect::<Vec<_>>().join(",  ")
}
