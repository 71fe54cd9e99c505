//! Whole numbers as lists of literals, lowest bit first. Operands are of one length.

use super::aig::{Aig, Lit};

/// In two's complement.
pub fn constant(value: i128, width: usize) -> Vec<Lit> {
    (0..width).map(|bit| Lit::TRUE.is(value >> bit.min(127) & 1 == 1)).collect()
}

/// Cut short, or extended.
pub fn resize(word: &[Lit], width: usize, is_signed: bool) -> Vec<Lit> {
    let fill = word.last().copied().filter(|_| is_signed).unwrap_or(Lit::FALSE);
    word.iter().copied().chain(std::iter::repeat(fill)).take(width).collect()
}

/// Without the zeros at its top.
fn trim(word: &[Lit]) -> &[Lit] {
    &word[..word.iter().rposition(|&bit| bit != Lit::FALSE).map_or(0, |top| top + 1)]
}

impl Aig {
    pub fn choose(&mut self, condition: Lit, if_true: &[Lit], if_false: &[Lit]) -> Vec<Lit> {
        if_true.iter().zip(if_false).map(|(&a, &b)| self.mux(condition, a, b)).collect()
    }

    /// The word, or zero unless the condition holds.
    pub fn mask(&mut self, condition: Lit, word: &[Lit]) -> Vec<Lit> {
        word.iter().map(|&bit| self.and(condition, bit)).collect()
    }

    /// The sum, and the carry out of it.
    pub fn add_with_carry(&mut self, a: &[Lit], b: &[Lit], mut carry: Lit) -> (Vec<Lit>, Lit) {
        let mut sum = Vec::with_capacity(a.len());
        for (&a, &b) in a.iter().zip(b) {
            let differ = self.xor(a, b);
            sum.push(self.xor(differ, carry));
            carry = self.mux(differ, carry, a.min(b));
        }
        (sum, carry)
    }

    pub fn add(&mut self, a: &[Lit], b: &[Lit]) -> Vec<Lit> {
        self.add_with_carry(a, b, Lit::FALSE).0
    }

    /// The difference, and whether it needed no borrow.
    fn subtract_with_carry(&mut self, a: &[Lit], b: &[Lit]) -> (Vec<Lit>, Lit) {
        let inverse: Vec<Lit> = b.iter().map(|&bit| !bit).collect();
        self.add_with_carry(a, &inverse, Lit::TRUE)
    }

    pub fn subtract(&mut self, a: &[Lit], b: &[Lit]) -> Vec<Lit> {
        self.subtract_with_carry(a, b).0
    }

    pub fn negate_if(&mut self, condition: Lit, word: &[Lit]) -> Vec<Lit> {
        let flipped: Vec<Lit> = word.iter().map(|&bit| self.xor(bit, condition)).collect();
        self.add_with_carry(&flipped, &constant(0, word.len()), condition).0
    }

    pub fn multiply(&mut self, a: &[Lit], b: &[Lit]) -> Vec<Lit> {
        let mut product = constant(0, a.len());
        for (shift, &bit) in b.iter().enumerate().filter(|&(_, &bit)| bit != Lit::FALSE) {
            let row = self.mask(bit, &a[..a.len() - shift]);
            let sum = self.add(&product[shift..], &row);
            product[shift..].copy_from_slice(&sum);
        }
        product
    }

    /// The quotient and the remainder of unsigned numbers, by restoring division. Neither means anything if `b` is 0.
    pub fn divide(&mut self, a: &[Lit], b: &[Lit]) -> [Vec<Lit>; 2] {
        let width = trim(b).len() + 1;
        let divisor = resize(b, width, false);
        let (mut quotient, mut remainder) = (constant(0, a.len()), constant(0, width));
        for (place, &bit) in trim(a).iter().enumerate().rev() {
            remainder.pop();
            remainder.insert(0, bit);
            let (difference, fits) = self.subtract_with_carry(&remainder, &divisor);
            (quotient[place], remainder) = (fits, self.choose(fits, &difference, &remainder));
        }
        [quotient, resize(&remainder[..width - 1], a.len(), false)]
    }

    pub fn equal(&mut self, a: &[Lit], b: &[Lit]) -> Lit {
        let mut pairs: Vec<(Lit, Lit)> = a.iter().copied().zip(b.iter().copied()).collect();
        pairs.dedup();
        let agreements: Vec<Lit> = pairs.into_iter().map(|(a, b)| !self.xor(a, b)).collect();
        self.all(agreements)
    }

    pub fn less(&mut self, a: &[Lit], b: &[Lit], is_signed: bool) -> Lit {
        let mut pairs: Vec<(Lit, Lit)> = a.iter().copied().zip(b.iter().copied()).collect();
        // Repeated bits, such as those of a sign, add nothing.
        pairs.dedup();
        if let Some(top) = pairs.last_mut().filter(|_| is_signed) {
            *top = (top.1, top.0);
        }
        pairs.into_iter().fold(Lit::FALSE, |less, (a, b)| {
            let (wins, ties) = (self.and(!a, b), self.or(!a, b));
            let keeps = self.and(ties, less);
            self.or(wins, keeps)
        })
    }

    /// Whether a signed number is at least `low` and at most `high`. The word can hold both.
    pub fn within(&mut self, word: &[Lit], low: i128, high: i128) -> Lit {
        let below = self.less(word, &constant(low, word.len()), true);
        let above = self.less(&constant(high, word.len()), word, true);
        self.and(!below, !above)
    }

    /// Shifted toward the low end by an unsigned count, and whether any 1 fell out.
    pub fn shift_right(&mut self, word: &[Lit], count: &[Lit]) -> (Vec<Lit>, Lit) {
        let (mut word, mut lost) = (word.to_vec(), Lit::FALSE);
        let stages = (word.len().next_power_of_two().ilog2() as usize).min(count.len());
        let is_far = self.any(count[stages..].iter().copied());
        let distances = (0..stages).map(|stage| (1 << stage, count[stage])).chain([(word.len(), is_far)]);
        for (distance, is_taken) in distances {
            let falls = self.any(word[..distance].iter().copied());
            let falls = self.and(is_taken, falls);
            lost = self.or(lost, falls);
            word = self.choose(is_taken, &resize(&word[distance..], word.len(), false), &word);
        }
        (word, lost)
    }

    pub fn shift_left(&mut self, word: &[Lit], count: &[Lit]) -> Vec<Lit> {
        let mirrored: Vec<Lit> = word.iter().rev().copied().collect();
        self.shift_right(&mirrored, count).0.into_iter().rev().collect()
    }

    /// The word's length is a power of two.
    pub fn rotate(&mut self, word: &[Lit], count: &[Lit], to_left: bool) -> Vec<Lit> {
        (0..word.len().ilog2() as usize).fold(word.to_vec(), |word, stage| {
            let mut turned = word.clone();
            if to_left {
                turned.rotate_right(1 << stage)
            } else {
                turned.rotate_left(1 << stage)
            }
            self.choose(count[stage], &turned, &word)
        })
    }
}
