//! Links one pass: shares out tile buffers, sizes the tile, and gives each kernel and loop its operands.

use rustc_hash::FxHashMap;

use super::fuse::{self, Run};
use super::link::Linker;
use super::pass::{Pass, Splat, Task, Watch};
use super::shortcut;
use super::verify::{Footprint, footprints};
use crate::engine::graph::{Access, Def, Kind, Var};
use crate::engine::kernel::{self, BLOCK, CHUNK, Detail, Instruction, Kernel, Loop, Operand, Operands, Source, Strip};
use crate::engine::schedule::is_alias;
use crate::value::{Reduction, Repr};

/// The tile buffers of a pass take about half of a first-level cache.
const SCRATCH_BYTES: usize = 16 << 10;
/// Changes are noted from the first to the last in a span, so a longer one keeps more tiles awake.
const MAX_TILES_AT_ONCE: usize = 4;
/// Looking for idle tiles costs about as much as kernels do on so many cells.
const SKIPPING_COST: usize = 256;

struct PassLinker<'a, 'b> {
    linker: &'b mut Linker<'a>,
    pass: Pass,
    /// What the pass has in memory itself, chunks of scalars included.
    local: FxHashMap<Var, Operands>,
    watched: FxHashMap<(usize, bool), Option<(isize, isize)>>,
}

pub fn link(linker: &mut Linker, cells: usize, vars: &[Var]) -> Pass {
    let graph = linker.graph;
    let (aliases, vars): (Vec<Var>, Vec<Var>) =
        vars.iter().partition(|&&var| is_alias(&graph[var]) && linker.places[var].is_none());
    let runs = fuse::runs(graph, &vars, cells, linker.tuning);
    let (buffers, bits_per_cell) = share_buffers(linker, &runs);
    let room = (SCRATCH_BYTES * 8 / bits_per_cell.max(1) / BLOCK * BLOCK).max(BLOCK);
    let tile = room.min(linker.tuning.max_tile);
    let span = tile * (room / tile).min(MAX_TILES_AT_ONCE);
    let local = buffers.into_iter().map(|(var, nth)| {
        let (repr, len) = (graph[var].repr, span.min(cells.next_multiple_of(CHUNK)));
        let strips = linker.scratch.entry((repr, len)).or_default();
        while strips.len() <= nth {
            strips.push(linker.storage.arena.strip(repr, len, 0));
        }
        (var, [Operand::tile_buffer(strips[nth]); 2])
    });
    let kernels = runs.iter().filter(|run| run.width.is_none() && !matches!(graph[run.vars[0]].kind, Kind::Reduce(..)));
    let skips = vars.iter().any(|&var| graph[var].varies) && kernels.count() * cells > SKIPPING_COST || cells > BLOCK;
    let (local, pass) = (local.collect(), Pass { cells, tile, span, skips, ..Pass::default() });
    let mut linker = PassLinker { linker, pass, local, watched: FxHashMap::default() };
    for alias in aliases {
        let moved = linker.rotated(alias);
        linker.local.insert(alias, moved);
    }
    for Run { vars, width } in runs {
        match width {
            Some(width) => linker.link_loop(vars, width),
            None => linker.link_kernel(vars[0]),
        }
    }
    linker.finish()
}

/// Numbers the buffer, among those of its representation, of each variable that a later run reads and that has no
/// place of its own. Also gives the bits that they take together for a cell.
fn share_buffers(linker: &Linker, runs: &[Run]) -> (FxHashMap<Var, usize>, usize) {
    let (graph, mut last_reader) = (linker.graph, FxHashMap::default());
    for (nth, run) in runs.iter().enumerate() {
        run.vars
            .iter()
            .for_each(|&var| graph.operands(graph[var].kind, |operand, _| _ = last_reader.insert(operand, nth)));
    }
    let (mut buffers, mut bits) = (FxHashMap::default(), 0);
    let mut pools: FxHashMap<Repr, (usize, Vec<usize>)> = FxHashMap::default();
    let mut freed_by: Vec<Vec<Var>> = vec![Vec::new(); runs.len()];
    for (nth, run) in runs.iter().enumerate() {
        for &var in run.vars.iter().filter(|&&var| linker.places[var].is_none() && last_reader[&var] > nth) {
            let (made, free) = pools.entry(graph[var].repr).or_default();
            let buffer = free.pop().unwrap_or_else(|| {
                (*made, bits) = (*made + 1, bits + graph[var].repr.width() as usize);
                *made - 1
            });
            buffers.insert(var, buffer);
            freed_by[last_reader[&var]].push(var);
        }
        freed_by[nth].iter().for_each(|&var| pools.entry(graph[var].repr).or_default().1.push(buffers[&var]));
    }
    (buffers, bits)
}

impl PassLinker<'_, '_> {
    fn finish(mut self) -> Pass {
        if self.pass.skips {
            for ((array, lag), reach) in self.watched {
                self.linker.storage.arrays[array].is_watched = true;
                self.pass.watched.push(Watch { array, lag, reach });
            }
        } else {
            self.pass.splats.retain(|splat| splat.strip.is_some());
        }
        Pass { all_or_none: self.pass.all_or_none || self.pass.cells <= self.pass.tile, ..self.pass }
    }

    fn link_loop(&mut self, vars: Vec<Var>, width: u32) {
        let (graph, cells) = (self.linker.graph, self.pass.cells);
        let (mut inputs, mut outputs) = (FxHashMap::default(), FxHashMap::default());
        for &var in &vars {
            if matches!(graph[var].kind, Kind::Rotate(..)) {
                inputs.insert(var, Source::Array(self.rotated(var)));
            }
            graph.operands(graph[var].kind, |operand, access| {
                if access == Access::InOrder && !vars.contains(&operand) {
                    inputs.entry(operand).or_insert_with(|| self.source(operand));
                }
            });
            if graph[var].cells > 1 && (self.linker.places[var].is_some() || self.local.contains_key(&var)) {
                outputs.insert(var, self.streamed(var));
            }
        }
        let arrays = inputs
            .iter()
            .filter_map(|(var, source)| if let Source::Array(at) = source { Some((var, at)) } else { None });
        arrays.chain(&outputs).for_each(|(&var, operands)| self.verify(Footprint::Tile(graph[var].repr), operands));
        let shortcut = shortcut::find(self.linker, &vars, width);
        let slot = (graph[vars[0]].cells == 1).then(|| self.linker.slot(vars[0]));
        let fused = Loop { slot, vars, width, cells, is_tiled: cells > self.pass.tile, inputs, outputs, shortcut };
        match self.pass.loops.last_mut() {
            Some((place, loops)) if *place == self.pass.tasks[0].len() => loops.push(fused),
            _ => self.pass.loops.push((self.pass.tasks[0].len(), vec![fused])),
        }
    }

    fn link_kernel(&mut self, var: Var) {
        let (graph, isa) = (self.linker.graph, self.linker.tuning.isa);
        let def = &graph[var];
        let (kernel, inputs, detail) = match def.kind {
            Kind::Position(coordinate, cols) => {
                (kernel::position(), vec![], Detail::Position(coordinate, cols as usize))
            }
            Kind::Copy(source) => (kernel::copy(isa, def.repr), self.inputs(&[source]), Detail::None),
            Kind::Apply(op, repr, operands) => (kernel::apply(isa, op, repr), self.inputs(&operands), Detail::None),
            Kind::Logic(gate, operands) => (kernel::logic(isa, gate), self.inputs(&operands), Detail::None),
            Kind::Select(operands) => (kernel::select(isa, def.repr), self.inputs(&operands), Detail::None),
            Kind::Rotate(..) if is_alias(def) => (kernel::copy(isa, def.repr), vec![self.rotated(var)], Detail::None),
            Kind::Rotate(_, offset, _) => {
                (kernel::funnel(isa), vec![self.rotated(var)], Detail::Count(offset.rem_euclid(CHUNK as i64) as usize))
            }
            Kind::Spread(source, layout) => {
                let layout = Detail::Layout(graph.layouts[layout as usize].clone());
                (kernel::spread(isa, def.repr), vec![self.stored(source, None, 0)], layout)
            }
            Kind::Gather(source, index) => {
                let inputs = vec![self.stored(source, None, 0), self.input(index)];
                (kernel::gather(def.repr), inputs, Detail::Count(graph[source].cells))
            }
            Kind::Reduce(reduction, repr, source) => return self.reduce(var, reduction, repr, source),
            kind => unreachable!("{kind:?} is not worked out in a pass"),
        };
        let out = self.streamed(var);
        self.emit(kernel, &footprints(graph, var), out, &inputs, detail);
    }

    /// Where a variable is written tile by tile.
    fn streamed(&mut self, var: Var) -> Operands {
        self.local.get(&var).copied().unwrap_or_else(|| {
            self.pass.streamed.push(self.linker.array(var).0);
            let out = self.output(var, Some((0, 0)));
            *self.local.entry(var).or_insert(out)
        })
    }

    /// Where a rotation reads: for BOOLs, from the start of the word.
    fn rotated(&mut self, var: Var) -> Operands {
        let def = &self.linker.graph[var];
        let Kind::Rotate(source, offset, _) = def.kind else { unreachable!("only for rotations") };
        let within_word = if def.repr == Repr::Bool { offset.rem_euclid(CHUNK as i64) } else { 0 };
        self.stored(source, Some(offset as isize), (offset - within_word) as isize)
    }

    fn reduce(&mut self, var: Var, reduction: Reduction, repr: Repr, source: Var) {
        let (isa, cells, tile) = (self.linker.tuning.isa, self.pass.cells, self.pass.tile);
        let Def { repr: result, cells: runs, .. } = self.linker.graph[var];
        let (fold, inputs) = (kernel::fold(isa, reduction, repr), self.inputs(&[source]));
        let out = if runs > 1 {
            self.pass.folded.push(self.linker.array(var).0);
            self.output(var, None)
        } else {
            let strip = self.linker.storage.arena.strip(result, 1, 0);
            self.pass.results.push((strip, self.linker.slot(var)));
            [Operand::tile_buffer(strip); 2]
        };
        if runs > 1 || cells <= tile || repr.is_float() || reduction == Reduction::First {
            self.pass.all_or_none = true;
            return self.emit(fold, &footprints(self.linker.graph, var), out, &inputs, Detail::Count(cells / runs));
        }
        // The order does not matter, so an idle tile can keep its part.
        let tiles = cells.div_ceil(tile);
        let parts = Operand::tile_buffer(self.linker.storage.arena.strip(result, tiles, 0));
        let touched = [Footprint::Cells(reduction.result(repr), tiles), Footprint::Tile(repr)];
        self.emit(fold, &touched, [parts; 2], &inputs, Detail::Count(tile));
        let kernel = if reduction == Reduction::Count { kernel::fold(isa, Reduction::Sum, result) } else { fold };
        self.pass.finish.push(Instruction { kernel, out: out[0], inputs: [parts; 3], detail: Detail::Count(tiles) });
    }

    fn emit(&mut self, kernel: Kernel, touched: &[Footprint], out: Operands, inputs: &[Operands], detail: Detail) {
        assert_eq!(touched.len(), 1 + inputs.len());
        touched.iter().zip([&out].into_iter().chain(inputs)).for_each(|(&footprint, at)| self.verify(footprint, at));
        for (parity, tasks) in self.pass.tasks.iter_mut().enumerate() {
            let inputs = [0, 1, 2].map(|nth| inputs.get(nth).unwrap_or(&out)[parity]);
            tasks.push(Task::Kernel(Instruction { kernel, out: out[parity], inputs, detail: detail.clone() }));
        }
    }

    fn verify(&self, footprint: Footprint, operands: &Operands) {
        let fits = |&operand| footprint.fits(&self.linker.storage.arena, operand, self.pass.cells, self.pass.span);
        assert!(operands.iter().all(fits), "an operation would overrun an operand");
    }

    /// An operand of a loop, which reads a scalar from its slot.
    fn source(&mut self, var: Var) -> Source {
        if self.linker.graph[var].cells > 1 {
            return Source::Array(self.input(var));
        }
        let slot = self.linker.slot(var);
        if self.linker.graph[var].varies && self.pass.splats.iter().all(|splat| splat.slot != slot) {
            self.pass.splats.push(Splat { slot, strip: None, held: 0 });
        }
        Source::Slot(slot)
    }

    fn inputs(&mut self, vars: &[Var]) -> Vec<Operands> {
        vars.iter().map(|&var| self.input(var)).collect()
    }

    fn input(&mut self, var: Var) -> Operands {
        match self.local.get(&var) {
            Some(&operands) => operands,
            None if self.linker.graph[var].cells > 1 => self.stored(var, Some(0), 0),
            None => {
                let operands = [Operand { at: self.splat(var).at, step: 0, lead: 0 }; 2];
                *self.local.entry(var).or_insert(operands)
            }
        }
    }

    fn splat(&mut self, var: Var) -> Strip {
        if let Some(&strip) = self.linker.constant_chunks.get(&var) {
            return strip;
        }
        let strip = self.linker.storage.arena.strip(self.linker.graph[var].repr, CHUNK, 0);
        let mut splat = Splat { slot: self.linker.slot(var), strip: Some(strip), held: 0 };
        match self.linker.graph.as_constant(var) {
            Some(bits) => {
                splat.fill(bits);
                self.linker.constant_chunks.insert(var, strip);
            }
            None => self.pass.splats.push(splat),
        }
        strip
    }

    /// A stored array from cell `first` on, of which each cell reads the one at `offset`, or any.
    fn stored(&mut self, var: Var, offset: Option<isize>, first: isize) -> Operands {
        let (array, lag) = self.linker.array(var);
        if self.linker.graph[var].varies {
            self.watch(array, lag, offset.map(|offset| (offset, offset)));
        }
        self.buffers(array, lag, first)
    }

    /// A stored array to write. What changed in it has yet to reach its other buffer.
    fn output(&mut self, var: Var, reach: Option<(isize, isize)>) -> Operands {
        let (array, _) = self.linker.array(var);
        self.watch(array, true, reach);
        self.buffers(array, false, 0)
    }

    fn watch(&mut self, array: usize, lag: bool, reach: Option<(isize, isize)>) {
        let known = self.watched.entry((array, lag)).or_insert(reach);
        *known = known.zip(reach).map(|(a, b)| (a.0.min(b.0), a.1.max(b.1)));
    }

    fn buffers(&self, array: usize, lag: bool, first: isize) -> Operands {
        let buffers = self.linker.storage.arrays[array].buffers;
        [0, 1].map(|parity| Operand::whole_array(buffers[parity ^ usize::from(lag)].moved(first)))
    }
}
