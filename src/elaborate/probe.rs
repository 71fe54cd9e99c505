//! Expressions from outside the file's own wires: watches, breakpoints, tests and panels.

use super::expr::{Access, Base, Checked, Meaning, Mode, Site, TypeKind, check, does_not_fit, emit};
use super::finish::check_work;
use super::settings::Constants;
use super::workspace::Workspace;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::netlist::{AxisId, Netlist, NodeId, Probe, ScopeId, SpaceId, Step, Target};
use crate::syntax::{Expr, Setting};
use crate::value::{Type, Value};

#[derive(Default)]
pub struct ProbeOptions<'a> {
    /// The type to give it; `None` leaves it its own.
    pub ty: Option<Type>,
    /// Whose names it sees: the inside of a macro that is in no grid, or with `None` the diagram's.
    pub scope: Option<ScopeId>,
    /// Compiles it as a pin of a grid on this axis, with `row`, `col` and `index`. A whole grid of
    /// that shape is then taken cell by cell.
    pub grid: Option<AxisId>,
    /// More names, by folded key, which hide the diagram's. Each probe is a single value or was
    /// compiled for the same `grid`, and stands for its value in the cell at hand.
    pub bindings: &'a [(&'a str, &'a Probe)],
}

/// Adds an expression to a netlist. Its paths may go into macros and name input pins.
pub fn probe(netlist: &mut Netlist, expr: &Expr, options: &ProbeOptions) -> Result<Probe> {
    let mut workspace = Workspace::default();
    let scope = options.scope.unwrap_or(ScopeId::ROOT);
    let site = Site { bindings: options.bindings, ..Site::new(scope, options.grid, Mode::Probe) }.meeting(options.ty);
    let checked = check(netlist, &mut workspace, site, expr);
    let ty = options.ty.unwrap_or(checked.root().kind.alone());
    let axis = options.grid.or_else(|| checked.root().whole.map(|shape| netlist.spaces.new_axis(shape)));
    let first = netlist.nodes.next_id();
    let space = netlist.spaces.with(SpaceId::SINGLE, axis);
    let node = emit(netlist, &mut workspace, &checked, ty, axis).map(|node| netlist.add_wire(node, space));
    let added: Vec<NodeId> = netlist.nodes.ids().rev().take_while(|&node| node >= first).collect();
    // Only a reduction over a product can ask for more work than the diagram's own grids do.
    let affordable = if added.iter().any(|&node| netlist.axes(node).len() > 1) { check_work(netlist) } else { Ok(()) };
    match (node, affordable) {
        (Some(node), Ok(())) => {
            netlist.order.extend(added.into_iter().rev().map(Step::Node));
            let subscripts = match &checked.root().meaning {
                Meaning::Access(Access { levels, .. }) if options.grid.is_none() => {
                    levels.last().filter(|level| level.indices.is_empty()).and_then(|level| level.subscripts.clone())
                }
                _ => None,
            };
            Ok(Probe {
                label: label(checked),
                node,
                ty,
                shape: axis.map(|axis| netlist.spaces.shape(axis)),
                subscripts,
            })
        }
        (_, affordable) => {
            netlist.nodes.truncate(first);
            netlist.gates.retain(|&node, _| node < first);
            netlist.forms.retain(|&node, _| node < first);
            netlist.named_constants.retain(|&node, _| node < first);
            workspace.settle(scope, affordable.map_err(|error| error.at(&expr.text.span)));
            Err(workspace.take(netlist))
        }
    }
}

/// The text, with its names as they were declared.
fn label(mut checked: Checked) -> String {
    let mut text = checked.expr.text.value.to_string();
    checked.spellings.sort_by_key(|(range, _)| std::cmp::Reverse(range.start));
    for (range, declared) in &checked.spellings {
        text.replace_range(range.start as usize..range.end as usize, declared);
    }
    text.trim().into()
}

/// The signal and cells that a path with constant indices names.
pub fn target(netlist: &Netlist, path: &Expr) -> Result<Target> {
    let mut workspace = Workspace::default();
    let checked = check(netlist, &mut workspace, Site::new(ScopeId::ROOT, None, Mode::Probe), path);
    let error = |code, message: &str| Diagnostics::from(Diagnostic::new(code, message).at(&path.text.span));
    let (signal, levels) = match &checked.root().meaning {
        _ if checked.root().kind == TypeKind::Unknown => return Err(workspace.take(netlist)),
        Meaning::Access(Access { base: Base::Signal(signal), levels }) => (*signal, levels),
        Meaning::Access(_) => {
            return Err(error(Code::NotASignal, "this is a constant or a built-in value, not a signal"));
        }
        _ => return Err(error(Code::NotASignal, "expected the name of a signal, found an expression")),
    };
    let mut cells = vec![0];
    for level in levels {
        let places =
            checked.fixed_places(level).ok_or_else(|| error(Code::NotConstant, "an index here must be a constant"))?;
        let len = level.shape.cells();
        cells = cells.into_iter().flat_map(|outer| places.iter().map(move |place| outer * len + place)).collect();
    }
    Ok(Target { signal, cells })
}

/// A constant for `cells` cells: one value for them all, or a list (of lists) that long. It may
/// use the diagram's params, and an enum's value may go without its type.
pub fn constant(netlist: &Netlist, setting: &Setting, ty: Type, cells: usize) -> Result<Vec<Value>> {
    let mut workspace = Workspace::default();
    let site = Site::new(ScopeId::ROOT, None, Mode::Constant);
    let constant = Constants { netlist, workspace: &mut workspace, site, expected: Some(ty) }.setting(setting);
    let constant = constant.ok_or_else(|| workspace.take(netlist))?;
    if let Some(shape) = constant.shape().filter(|shape| shape.cells() != cells) {
        let message =
            format!("expected {cells} {}, found {}", if cells == 1 { "value" } else { "values" }, shape.cells());
        return Err(Diagnostic::new(Code::GridShape, message).at(setting.span()).into());
    }
    let fit = |cell| {
        constant.cell(cell).fit(ty).ok_or_else(|| does_not_fit(constant.cell(cell), ty).at(setting.span()).into())
    };
    (0..cells).map(fit).collect()
}
