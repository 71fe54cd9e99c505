//! The panel of a diagram that has none: a control for each input, and a display for each output.

use crate::netlist::{Input, Netlist, Probe};
use crate::syntax::{Text, Yaml};
use crate::value::Type;

/// Of inputs, and of outputs. The signals pane has the rest.
const MAX_SHOWN: usize = 200;
/// A board with more rows or columns than this is drawn densely.
const MAX_BOARD_SIDE: u32 = 24;
/// An enum with more values than this is stepped through, not laid out as a menu.
const MAX_MENU_ITEMS: usize = 6;
const MAX_TRENDS: usize = 4;

fn text(value: &str) -> Yaml {
    Yaml::Scalar(Text::standalone("the default panel", value))
}

fn list(items: impl IntoIterator<Item = Yaml>) -> Yaml {
    Yaml::List(items.into_iter().collect(), text("").span().clone())
}

fn map<'a>(entries: impl IntoIterator<Item = (&'a str, Yaml)>) -> Yaml {
    let entry = |(key, value)| (Text::standalone("the default panel", key).into(), value);
    Yaml::Map(entries.into_iter().map(entry).collect(), text("").span().clone())
}

pub fn section(netlist: &Netlist) -> Yaml {
    let inputs = netlist.inputs.iter().map(|input| control(input, &netlist.top_level_probe(input.signal)));
    let outputs = netlist.outputs();
    let boxes = [titled("Inputs", inputs), titled("Outputs", outputs.iter().map(display))];
    let mut items = vec![map([("row", list(boxes.into_iter().flatten()))])];
    let reals = outputs.iter().filter(|output| output.shape.is_none() && output.ty.is_real()).take(MAX_TRENDS);
    let reals: Vec<Yaml> = reals.map(|output| text(&output.label)).collect();
    if !reals.is_empty() {
        items.push(map([("trend", list(reals))]));
    }
    if netlist.inputs.is_empty() && outputs.is_empty() {
        items.push(map([("text", text("This diagram has no inputs or outputs. Tab goes on to its signals."))]));
    }
    map([("column", list(items))])
}

fn titled(title: &str, widgets: impl ExactSizeIterator<Item = Yaml>) -> Option<Yaml> {
    let count = widgets.len();
    let more = (count > MAX_SHOWN).then(|| map([("text", text(&format!("and {} more", count - MAX_SHOWN)))]));
    let items = list(widgets.take(MAX_SHOWN).chain(more));
    (count > 0).then(|| map([("box", items), ("title", text(title)), ("grow", text("true"))]))
}

fn control(input: &Input, probe: &Probe) -> Yaml {
    let name = &*probe.label;
    if probe.shape.is_some() {
        let set = |value| map([("set", map([(&*format!("{name}[index]"), text(value))]))]);
        return match probe.ty {
            // Inside a board, these names mean the cell's own.
            _ if ["value", "row", "col", "index"].iter().any(|taken| taken.eq_ignore_ascii_case(name)) => {
                display(probe)
            }
            Type::Bool => board(probe, vec![("click", set("NOT value"))]),
            ty if ty.is_number() => board(probe, vec![("click", set("value + 1")), ("right_click", set("value - 1"))]),
            _ => display(probe),
        };
    }
    match probe.ty {
        Type::Bool if input.pulse => {
            let pulse = text(if input.init.get(0) == 0 { "TRUE" } else { "FALSE" });
            map([("button", text(name)), ("set", map([(name, pulse)]))])
        }
        Type::Bool => map([("switch", text(name))]),
        Type::Enum(declared) if declared.values().len() <= MAX_MENU_ITEMS => {
            map([("menu", map([("value", text(name))]))])
        }
        _ if input.range.is_some() && !input.pulse => map([("slider", text(name))]),
        _ => map([("number", text(name))]),
    }
}

fn display(probe: &Probe) -> Yaml {
    match probe.ty {
        _ if probe.shape.is_some() => board(probe, Vec::new()),
        Type::Bool => map([("lamp", text(&probe.label))]),
        _ => map([("number", text(&probe.label)), ("readonly", text("true"))]),
    }
}

fn board(probe: &Probe, mut options: Vec<(&str, Yaml)>) -> Yaml {
    options.push(("board", text(&probe.label)));
    let (width, shown) = match probe.ty {
        _ if probe.shape.is_some_and(|shape| shape.two_d && shape.rows.max(shape.cols) > MAX_BOARD_SIDE) => {
            options.push(("dense", text("TRUE")));
            (1, text(""))
        }
        Type::Bool => (3, list([map([("when", text("value")), ("text", text("●"))]), text("·")])),
        Type::Enum(declared) => (declared.values().iter().map(String::len).max().unwrap_or(0) + 2, text("{value}")),
        Type::Real | Type::Lreal | Type::Time => (9, text("{value:.2}")),
        ty => (if ty.repr().bytes() > 2 { 7 } else { 5 }, text("{value}")),
    };
    options.extend([("size", list([text(&width.to_string()), text("1")])), ("text", shown)]);
    map([("column", list([map([("text", text(&probe.label))]), map(options)]))])
}
