//! Links one pass: shares out tile buffers, sizes the tile, and picks a kernel for each variable.

use rustc_hash::{FxHashMap, FxHashSet};

use super::link::Linker;
use super::pass::{Pass, Splat, Watch};
use super::verify::{Footprint, footprints};
use crate::engine::graph::{Def, Kind, Var};
use crate::engine::kernel::{self, BLOCK, CHUNK, Detail, Instruction, Kernel, Operand, Strip};
use crate::engine::schedule::is_alias;
use crate::value::{Reduction, Repr};

/// The tile buffers of a pass take about half of a first-level cache.
const SCRATCH_BYTES: usize = 16 << 10;
/// Changes are noted from the first to the last in a span, so a longer one keeps more tiles awake.
const MOST_TILES_AT_ONCE: usize = 4;

/// An operand, by parity.
type Operands = [Operand; 2];

struct PassLinker<'a, 'b> {
    linker: &'b mut Linker<'a>,
    pass: Pass,
    /// What the pass makes itself, repeated single values included.
    local: FxHashMap<Var, Operands>,
    watched: FxHashMap<(usize, bool), Option<(isize, isize)>>,
}

impl Linker<'_> {
    pub fn pass(&mut self, cells: usize, vars: &[Var]) -> Pass {
        #[cfg(all(feature = "jit", target_arch = "x86_64"))]
        if cells >= self.tuning.fuse_from
            && vars.iter().any(|&var| self.graph[var].varies)
            && let Some(pass) = super::fuse::pass(self, cells, vars)
        {
            return pass;
        }
        self.pass_of_kernels(cells, vars, &FxHashSet::default())
    }

    /// The variables `in_registers` get no buffer, so their instructions must be replaced.
    pub fn pass_of_kernels(&mut self, cells: usize, vars: &[Var], in_registers: &FxHashSet<Var>) -> Pass {
        let (buffers, bits_per_cell) = self.share_buffers(vars, in_registers);
        let room = (SCRATCH_BYTES * 8 / bits_per_cell.max(1) / BLOCK * BLOCK).max(BLOCK);
        let tile = room.min(self.tuning.largest_tile);
        let span = tile * (room / tile).min(MOST_TILES_AT_ONCE);
        let local = buffers.into_iter().map(|(var, nth)| {
            let (repr, len) = (self.graph[var].repr, span.min(cells.next_multiple_of(CHUNK)));
            let strips = self.scratch.entry((repr, len)).or_default();
            while strips.len() <= nth {
                strips.push(self.storage.arena.strip(repr, len, 0));
            }
            (var, [tile_buffer(strips[nth]); 2])
        });
        let nowhere = Operand { at: std::ptr::null_mut(), step: 0, lead: 0 };
        let (local, pass) = (
            local.chain(in_registers.iter().map(|&var| (var, [nowhere; 2]))).collect(),
            Pass { cells, tile, span, ..Pass::default() },
        );
        let mut linker = PassLinker { linker: self, pass, local, watched: FxHashMap::default() };
        vars.iter().for_each(|&var| linker.link(var));
        let watched = linker.watched.into_iter().map(|((array, lag), reach)| Watch { array, lag, reach }).collect();
        Pass { watched, all_or_none: linker.pass.all_or_none || cells <= tile, ..linker.pass }
    }

    /// Numbers the buffer, among those of its representation, of each variable that needs one.
    /// Also gives the bits that they take together for a cell.
    fn share_buffers(&self, vars: &[Var], in_registers: &FxHashSet<Var>) -> (FxHashMap<Var, usize>, usize) {
        let graph = self.graph;
        let mut last_reader = FxHashMap::default();
        for &var in vars {
            graph.operands(graph[var].kind, |operand, _| _ = last_reader.insert(operand, var));
        }
        let (mut buffers, mut bits) = (FxHashMap::default(), 0);
        let mut pools: FxHashMap<Repr, (usize, Vec<usize>)> = FxHashMap::default();
        for &var in vars {
            let def = &graph[var];
            if self.places[var].is_none() && !is_alias(def) && !in_registers.contains(&var) {
                let (made, free) = pools.entry(def.repr).or_default();
                let nth = free.pop().unwrap_or_else(|| {
                    (*made, bits) = (*made + 1, bits + def.repr.width() as usize);
                    *made - 1
                });
                buffers.insert(var, nth);
            }
            graph.operands(def.kind, |operand, _| {
                if last_reader.get(&operand) == Some(&var) {
                    last_reader.remove(&operand);
                    pools.entry(graph[operand].repr).or_default().1.extend(buffers.get(&operand));
                }
            });
        }
        (buffers, bits)
    }
}

impl PassLinker<'_, '_> {
    fn link(&mut self, var: Var) {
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
            Kind::Rotate(source, offset) if is_alias(def) => {
                let moved = self.stored(source, Some(offset as isize), offset as isize);
                if self.linker.places[var].is_none() {
                    self.local.insert(var, moved);
                    return;
                }
                (kernel::copy(isa, def.repr), vec![moved], Detail::None)
            }
            Kind::Rotate(source, offset) => {
                let (offset, shift) = (offset as isize, offset.rem_euclid(CHUNK as i64) as usize);
                let words = self.stored(source, Some(offset), offset - shift as isize);
                (kernel::funnel(isa), vec![words], Detail::Count(shift))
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
        let out = self.local.get(&var).copied().unwrap_or_else(|| {
            self.pass.streamed.push(self.linker.array(var).0);
            let out = self.output(var, Some((0, 0)));
            *self.local.entry(var).or_insert(out)
        });
        self.emit(kernel, &footprints(graph, var), out, &inputs, detail);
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
            [tile_buffer(strip); 2]
        };
        if runs > 1 || cells <= tile || repr.is_float() || reduction == Reduction::First {
            self.pass.all_or_none = true;
            return self.emit(fold, &footprints(self.linker.graph, var), out, &inputs, Detail::Count(cells / runs));
        }
        // The order does not matter, so an idle tile can keep its part.
        let tiles = cells.div_ceil(tile);
        let parts = tile_buffer(self.linker.storage.arena.strip(result, tiles, 0));
        let touched = [Footprint::Cells(reduction.result(repr), tiles), Footprint::Tile(repr)];
        self.emit(fold, &touched, [parts; 2], &inputs, Detail::Count(tile));
        let kernel = if reduction == Reduction::Count { kernel::fold(isa, Reduction::Sum, result) } else { fold };
        self.pass.finish.push(Instruction { kernel, out: out[0], inputs: [parts; 3], detail: Detail::Count(tiles) });
    }

    fn emit(&mut self, kernel: Kernel, touched: &[Footprint], out: Operands, inputs: &[Operands], detail: Detail) {
        assert_eq!(touched.len(), 1 + inputs.len());
        for (footprint, operands) in touched.iter().zip([&out].into_iter().chain(inputs)) {
            // What has no address stays in the registers of a fused loop.
            for &operand in operands.iter().filter(|operand| !operand.at.is_null()) {
                let fits = footprint.fits(&self.linker.storage.arena, operand, self.pass.cells, self.pass.span);
                assert!(fits, "a kernel would overrun an operand");
            }
        }
        for (parity, code) in self.pass.code.iter_mut().enumerate() {
            let inputs = [0, 1, 2].map(|nth| inputs.get(nth).unwrap_or(&out)[parity]);
            code.push(Instruction { kernel, out: out[parity], inputs, detail: detail.clone() });
        }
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
        let mut splat = Splat { slot: self.linker.slot(var), strip, held: 0 };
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
        [0, 1].map(|parity| whole_array(buffers[parity ^ usize::from(lag)].moved(first)))
    }
}

pub fn whole_array(strip: Strip) -> Operand {
    let buffer = tile_buffer(strip);
    Operand { lead: buffer.step, ..buffer }
}

fn tile_buffer(strip: Strip) -> Operand {
    Operand { at: strip.at, step: strip.repr.width() * CHUNK as u32 / 8, lead: 0 }
}
