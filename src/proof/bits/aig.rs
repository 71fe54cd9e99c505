//! An and-inverter graph with structural hashing.

use std::ops::Not;

use rustc_hash::FxHashMap;

/// A node, or its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Lit(u32);

impl Lit {
    pub const FALSE: Lit = Lit(0);
    pub const TRUE: Lit = Lit(1);

    pub fn node(self) -> usize {
        self.0 as usize >> 1
    }

    pub fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    /// The literal that is true when this one has that value.
    pub fn is(self, value: bool) -> Lit {
        Lit(self.0 ^ u32::from(!value))
    }

    /// Its value, given that of every node.
    pub fn value(self, nodes: &[bool]) -> bool {
        nodes[self.node()] != self.is_negated()
    }
}

impl Not for Lit {
    type Output = Lit;

    fn not(self) -> Lit {
        Lit(self.0 ^ 1)
    }
}

/// Node 0 is FALSE. Any other is a leaf, or the AND of two earlier ones.
#[derive(Clone)]
pub struct Aig {
    nodes: Vec<[Lit; 2]>,
    known: FxHashMap<[Lit; 2], Lit>,
}

const LEAF: [Lit; 2] = [Lit::FALSE; 2];

impl Default for Aig {
    fn default() -> Aig {
        Aig { nodes: vec![LEAF], known: FxHashMap::default() }
    }
}

impl Aig {
    pub fn count(&self) -> usize {
        self.nodes.len()
    }

    pub fn bytes(&self) -> usize {
        self.nodes.capacity() * 8 + self.known.capacity() * 14
    }

    /// The operands of a node that is a gate.
    pub fn gate(&self, node: usize) -> Option<[Lit; 2]> {
        Some(self.nodes[node]).filter(|&operands| operands != LEAF)
    }

    pub fn leaf(&mut self) -> Lit {
        self.nodes.push(LEAF);
        Lit((self.nodes.len() as u32 - 1) << 1)
    }

    pub fn leaves(&mut self, count: usize) -> Vec<Lit> {
        (0..count).map(|_| self.leaf()).collect()
    }

    pub fn and(&mut self, a: Lit, b: Lit) -> Lit {
        match [a.min(b), a.max(b)] {
            [Lit::FALSE, _] => Lit::FALSE,
            [Lit::TRUE, other] => other,
            _ if a == b => a,
            _ if a == !b => Lit::FALSE,
            operands => *self.known.entry(operands).or_insert_with(|| {
                self.nodes.push(operands);
                Lit((self.nodes.len() as u32 - 1) << 1)
            }),
        }
    }

    pub fn or(&mut self, a: Lit, b: Lit) -> Lit {
        !self.and(!a, !b)
    }

    pub fn all(&mut self, lits: impl IntoIterator<Item = Lit>) -> Lit {
        lits.into_iter().fold(Lit::TRUE, |so_far, lit| self.and(so_far, lit))
    }

    pub fn any(&mut self, lits: impl IntoIterator<Item = Lit>) -> Lit {
        !self.all(lits.into_iter().map(Lit::not))
    }

    pub fn mux(&mut self, condition: Lit, if_true: Lit, if_false: Lit) -> Lit {
        match (if_true, if_false) {
            _ if if_true == if_false => if_true,
            (Lit::TRUE, other) => self.or(condition, other),
            (other, Lit::TRUE) => self.or(!condition, other),
            _ => {
                let (a, b) = (self.and(condition, if_true), self.and(!condition, if_false));
                self.or(a, b)
            }
        }
    }

    pub fn xor(&mut self, a: Lit, b: Lit) -> Lit {
        // One gate serves whichever way round, and however negated, the operands come.
        let (first, second) = (Lit(a.min(b).0 & !1), Lit(a.max(b).0 & !1));
        self.mux(first, !second, second).is(a.is_negated() == b.is_negated())
    }

    /// The value of every node, given those of the leaves.
    pub fn evaluate(&self, mut leaf: impl FnMut(Lit) -> bool) -> Vec<bool> {
        let mut values = vec![false];
        for node in 1..self.nodes.len() {
            values.push(match self.gate(node) {
                Some([a, b]) => a.value(&values) && b.value(&values),
                None => leaf(Lit((node as u32) << 1)),
            });
        }
        values
    }
}

/// Copies parts of one graph into another on demand, with other literals for some of its leaves.
/// The rest become new leaves.
pub struct Copier {
    images: Vec<Option<Lit>>,
}

impl Copier {
    pub fn new(from: &Aig, leaves: &[Lit], images: &[Lit]) -> Copier {
        let mut copier = Copier { images: vec![None; from.count()] };
        copier.images[0] = Some(Lit::FALSE);
        for (leaf, &image) in leaves.iter().zip(images) {
            copier.images[leaf.node()] = Some(image);
        }
        copier
    }

    fn image(&self, lit: Lit) -> Option<Lit> {
        self.images[lit.node()].map(|image| image.is(!lit.is_negated()))
    }

    pub fn copy(&mut self, from: &Aig, to: &mut Aig, lit: Lit) -> Lit {
        let mut pending = Vec::new();
        loop {
            let wanted = pending.last().copied().unwrap_or(lit);
            if let Some(image) = self.image(wanted) {
                if pending.pop().is_none() {
                    return image;
                }
                continue;
            }
            let Some([a, b]) = from.gate(wanted.node()) else {
                self.images[wanted.node()] = Some(to.leaf());
                continue;
            };
            match (self.image(a), self.image(b)) {
                (Some(Lit::FALSE), _) | (_, Some(Lit::FALSE)) => self.images[wanted.node()] = Some(Lit::FALSE),
                (Some(a), Some(b)) => self.images[wanted.node()] = Some(to.and(a, b)),
                (None, _) => pending.push(a),
                (_, None) => pending.push(b),
            }
        }
    }

    pub fn copy_all(&mut self, from: &Aig, to: &mut Aig, lits: &[Lit]) -> Vec<Lit> {
        lits.iter().map(|&lit| self.copy(from, to, lit)).collect()
    }
}
