//! Runs gates on 256 states at once, one to a bit.

use crate::proof::bits::{Aig, Lit};

pub const LANES: usize = 256;

/// One bit of each lane.
pub type Plane = [u64; 4];

/// A value's place, times two, and 1 more if it is negated.
#[derive(Clone, Copy)]
pub struct Wire(u32);

pub struct Program {
    gates: Vec<[u32; 2]>,
    /// FALSE, then the bits of the state, then the gates.
    values: Vec<Plane>,
    bits: usize,
    /// By node of the graph.
    places: Vec<u32>,
}

impl Program {
    /// The gates that `roots` need. The graph's first leaves are the state, and the roots read no others.
    pub fn new(aig: &Aig, bits: usize, roots: impl IntoIterator<Item = Lit>) -> Program {
        let mut is_needed = vec![false; aig.count()];
        roots.into_iter().for_each(|root| is_needed[root.node()] = true);
        for node in (0..aig.count()).rev() {
            if let Some(operands) = aig.gate(node).filter(|_| is_needed[node]) {
                operands.iter().for_each(|operand| is_needed[operand.node()] = true);
            }
        }
        let mut program = Program { gates: Vec::new(), values: Vec::new(), bits, places: (0..=bits as u32).collect() };
        for (node, &is_needed) in is_needed.iter().enumerate().skip(bits + 1) {
            program.places.push((1 + bits + program.gates.len()) as u32);
            if is_needed {
                let operands = aig.gate(node).expect("the only leaves are those of the state");
                program.gates.push(operands.map(|operand| program.wire(operand).0));
            }
        }
        program.values = vec![[0; 4]; 1 + bits + program.gates.len()];
        program
    }

    /// For one of the roots.
    pub fn wire(&self, lit: Lit) -> Wire {
        Wire(self.places[lit.node()] << 1 | u32::from(lit.is_negated()))
    }

    pub fn get(&self, Wire(wire): Wire) -> Plane {
        let (value, flip) = (&self.values[wire as usize >> 1], u64::from(wire & 1).wrapping_neg());
        [value[0] ^ flip, value[1] ^ flip, value[2] ^ flip, value[3] ^ flip]
    }

    pub fn state(&self) -> &[Plane] {
        &self.values[1..=self.bits]
    }

    pub fn state_mut(&mut self) -> &mut [Plane] {
        &mut self.values[1..=self.bits]
    }

    /// Gives the work that it took. It calls nothing, so that a debug build is usable too.
    pub fn run(&mut self) -> u64 {
        let (gates, values, first) = (&self.gates[..], &mut self.values[..], self.bits + 1);
        let (mut gate, count) = (0, gates.len());
        while gate < count {
            let [a, b] = gates[gate];
            let (flip_a, flip_b) = (-((a & 1) as i64) as u64, -((b & 1) as i64) as u64);
            let ([a0, a1, a2, a3], [b0, b1, b2, b3]) = (values[a as usize >> 1], values[b as usize >> 1]);
            values[first + gate] = [
                (a0 ^ flip_a) & (b0 ^ flip_b),
                (a1 ^ flip_a) & (b1 ^ flip_b),
                (a2 ^ flip_a) & (b2 ^ flip_b),
                (a3 ^ flip_a) & (b3 ^ flip_b),
            ];
            gate += 1;
        }
        3 * count as u64 + 20
    }
}

pub const NONE: Plane = [0; 4];

pub fn and(a: Plane, b: Plane) -> Plane {
    [a[0] & b[0], a[1] & b[1], a[2] & b[2], a[3] & b[3]]
}

pub fn and_not(a: Plane, b: Plane) -> Plane {
    [a[0] & !b[0], a[1] & !b[1], a[2] & !b[2], a[3] & !b[3]]
}

pub fn or(a: Plane, b: Plane) -> Plane {
    [a[0] | b[0], a[1] | b[1], a[2] | b[2], a[3] | b[3]]
}

pub fn xor(a: Plane, b: Plane) -> Plane {
    [a[0] ^ b[0], a[1] ^ b[1], a[2] ^ b[2], a[3] ^ b[3]]
}

pub fn first_lanes(count: usize) -> Plane {
    [0, 64, 128, 192].map(|start| u64::MAX.unbounded_shr(64 - count.saturating_sub(start).min(64) as u32))
}

/// Visits the lanes that are set, in order.
pub fn each_lane(plane: Plane, mut visit: impl FnMut(usize)) {
    let mut part = 0;
    while part < 4 {
        let mut word = plane[part];
        while word != 0 {
            visit(part * 64 + word.trailing_zeros() as usize);
            word &= word - 1;
        }
        part += 1;
    }
}

/// Gives a lane to each row of `words` words.
pub fn to_planes(rows: &[u64], words: usize, planes: &mut [Plane]) {
    for (part, rows) in rows.chunks(64 * words).enumerate() {
        for (word, planes) in planes.chunks_mut(64).enumerate() {
            let mut block = [0; 64];
            block.iter_mut().zip(rows.chunks(words)).for_each(|(line, row)| *line = row[word]);
            transpose(&mut block);
            planes.iter_mut().zip(block).for_each(|(plane, line)| plane[part] = line);
        }
    }
}

pub fn to_rows(planes: &[Plane], words: usize, rows: &mut [u64]) {
    for (part, rows) in rows.chunks_mut(64 * words).enumerate() {
        for (word, planes) in planes.chunks(64).enumerate() {
            let mut block = [0; 64];
            block.iter_mut().zip(planes).for_each(|(line, plane)| *line = plane[part]);
            transpose(&mut block);
            rows.chunks_mut(words).zip(block).for_each(|(row, line)| row[word] = line);
        }
    }
}

/// Of a 64 x 64 matrix of bits, by swapping ever smaller blocks.
fn transpose(block: &mut [u64; 64]) {
    let (mut size, mut mask) = (32, u64::MAX >> 32);
    while size > 0 {
        let mut line = 0;
        while line < 64 {
            let differences = (block[line] >> size ^ block[line + size]) & mask;
            block[line] ^= differences << size;
            block[line + size] ^= differences;
            line = (line + size + 1) & !size;
        }
        size /= 2;
        mask ^= mask << size;
    }
}
