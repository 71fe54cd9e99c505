//! The top level of a diagram as Graphviz DOT.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::cli::text;
use crate::diagnostic::{escape_markup, printable};
use crate::netlist::{AxisId, BlockId, BlockKind, Member, Netlist, Role, SignalId};

/// Expressions are wrapped at this many columns, and cut after this many lines.
const EXPRESSION_SIZE: (usize, usize) = (44, 6);

const STYLE: &str = "  rankdir=LR; labelloc=t; fontname=Helvetica;
  node [fontname=Helvetica, fontsize=11, margin=\"0.12,0.06\", height=0.3];
  edge [arrowsize=0.6];
";

pub fn draw(netlist: &Netlist) -> String {
    DotWriter::draw(netlist)
}

struct DotWriter<'a> {
    netlist: &'a Netlist,
    text: String,
    /// Where the wires from each signal start, and whether that is at a `DELAY`.
    tails: FxHashMap<SignalId, (String, bool)>,
    /// Where the wires to each signal end.
    heads: Vec<(SignalId, String)>,
}

impl DotWriter<'_> {
    fn draw(netlist: &Netlist) -> String {
        let name = quoted(netlist.name());
        let text = format!("digraph {name} {{\n  label={name};\n{STYLE}");
        let mut graph = DotWriter { netlist, text, tails: FxHashMap::default(), heads: Vec::new() };
        for member in &netlist.root().members {
            match *member {
                Member::Signal(signal) => graph.add_signal(signal),
                Member::Block(block) => graph.add_block(block),
                _ => {}
            }
        }
        for (signal, head) in &graph.heads {
            for (tail, delayed) in signals_read(netlist, *signal).iter().filter_map(|read| graph.tails.get(read)) {
                graph.text += &format!("  {tail} -> {head}{};\n", if *delayed { " [style=dashed]" } else { "" });
            }
        }
        graph.text + "}\n"
    }

    fn add_signal(&mut self, id: SignalId) {
        let signal = &self.netlist.signals[id];
        let ty = self.netlist.nodes[signal.node].ty;
        // An output may have the name of the block that it shows.
        let (node, look) = match signal.role {
            Role::Input => (quoted(&signal.name), "style=\"rounded,filled\", fillcolor=\"#dcebfa\""),
            Role::Wire => (quoted(&signal.name), "style=rounded"),
            Role::Output => {
                (quoted(&format!("output {}", signal.name)), "style=\"rounded,filled\", fillcolor=\"#ddf2dc\"")
            }
        };
        let title = format!("<b>{}</b> : {}{}", html(&signal.name), html(ty.name()), self.grid(signal.axis));
        let below = self.expression(id).map(|lines| format!("<br/>{lines}")).unwrap_or_default();
        self.text += &format!("  {node} [shape=box, {look}, label=<{title}{below}>];\n");
        self.tails.insert(id, (node.clone(), false));
        self.heads.push((id, node));
    }

    fn add_block(&mut self, id: BlockId) {
        let netlist = self.netlist;
        let block = &netlist.blocks[id];
        let node = quoted(&block.decl.name.text);
        let is_delayed = |pin| match block.kind {
            BlockKind::Delay(_) => true,
            BlockKind::States(machine) => pin != netlist.machines[machine].next,
            _ => false,
        };
        let (name, ty, grid) = (html(&block.decl.name.text), html(&netlist.type_name(id)), self.grid(block.axis));
        let mut rows = format!("<tr><td bgcolor=\"#eeeeee\"><b>{name}</b><br/>{ty}{grid}</td></tr>");
        let wired = block.inputs.iter().filter(|&&pin| netlist.signals[pin].expr.is_some());
        for (place, &pin) in block.enable.iter().map(|[enable, _]| enable).chain(wired).enumerate() {
            let value = self.expression(pin).map(|lines| format!(" := {lines}")).unwrap_or_default();
            let name = html(&netlist.signals[pin].name);
            rows += &format!("<tr><td port=\"i{place}\" align=\"left\" balign=\"left\">{name}{value}</td></tr>");
            self.heads.push((pin, format!("{node}:i{place}:w")));
        }
        for (place, &pin) in block.enable.iter().map(|[_, enabled]| enabled).chain(&block.outputs).enumerate() {
            rows +=
                &format!("<tr><td port=\"o{place}\" align=\"right\">{}</td></tr>", html(&netlist.signals[pin].name));
            self.tails.insert(pin, (format!("{node}:o{place}:e"), is_delayed(pin)));
        }
        let table = format!("<table cellborder=\"0\" cellspacing=\"0\" cellpadding=\"3\">{rows}</table>");
        self.text += &format!("  {node} [shape=plain, label=<{table}>];\n");
    }

    fn grid(&self, axis: Option<AxisId>) -> String {
        axis.map(|axis| format!(" [{}]", self.netlist.spaces.shape(axis))).unwrap_or_default()
    }

    /// What drives a signal, unless its one wire says it all.
    fn expression(&self, signal: SignalId) -> Option<String> {
        let expr = self.netlist.signals[signal].expr.as_ref()?;
        if expr.terms.len() == 1 && !signals_read(self.netlist, signal).is_empty() {
            return None;
        }
        let (columns, most_lines) = EXPRESSION_SIZE;
        let mut lines = text::wrap(&expr.text.value, columns);
        if lines.len() > most_lines {
            lines.splice(most_lines - 1.., ["...".into()]);
        }
        Some(lines.iter().map(|line| html(line)).collect::<Vec<_>>().join("<br/>"))
    }
}

/// The named signals in the expression that drives one.
fn signals_read(netlist: &Netlist, signal: SignalId) -> Vec<SignalId> {
    let (mut read, mut seen, mut pending) = (Vec::new(), FxHashSet::default(), vec![netlist.source(signal)]);
    while let Some(node) = pending.pop() {
        match netlist.signal_at(node) {
            _ if !seen.insert(node) => {}
            Some(named) => read.push(named),
            None => pending.extend(netlist.operands(node)),
        }
    }
    read.sort_unstable();
    read
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", printable(text).replace('\\', "\\\\").replace('"', "\\\""))
}

fn html(text: &str) -> String {
    escape_markup(&printable(text)).replace('"', "&quot;").replace('\\', "&#92;")
}
