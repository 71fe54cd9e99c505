//! The inputs of a search's run, with long stretches held as a turn and a count.

use crate::value::Bits;

/// A value for each input of a system, in one scan.
pub type Row = Vec<Bits>;

/// The rows of one scan, or of two, repeated.
#[derive(Clone, Debug, PartialEq)]
pub struct Stretch {
    pub turn: Vec<Row>,
    pub times: u64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trace {
    pub stretches: Vec<Stretch>,
}

impl Trace {
    pub fn scans(&self) -> u64 {
        self.stretches.iter().map(|stretch| stretch.turn.len() as u64 * stretch.times).sum()
    }

    /// Adds to the last stretch if it can.
    pub fn push(&mut self, turn: &[Row], times: u64) {
        let (turn, times) = match turn {
            [first, second] if first == second => (&turn[..1], 2 * times),
            _ => (turn, times),
        };
        match &mut self.stretches[..] {
            _ if times == 0 || turn.is_empty() => {}
            [.., last] if last.turn == turn => last.times += times,
            // Two single scans that have just come twice in turn.
            [.., a, b, c]
                if [&a, &b, &c].iter().all(|single| single.is_single()) && a == c && b.turn == turn && times == 1 =>
            {
                let pair = [a.turn[0].clone(), b.turn[0].clone()];
                self.stretches.truncate(self.stretches.len() - 3);
                self.push(&pair, 2);
            }
            [.., pairs, last] if last.is_single() && times == 1 && pairs.turn == [&last.turn, turn].concat() => {
                pairs.times += 1;
                self.stretches.pop();
            }
            _ => self.stretches.push(Stretch { turn: turn.to_vec(), times }),
        }
    }
}

impl Stretch {
    fn is_single(&self) -> bool {
        self.turn.len() == 1 && self.times == 1
    }
}

impl FromIterator<Row> for Trace {
    fn from_iter<Rows: IntoIterator<Item = Row>>(rows: Rows) -> Trace {
        let mut trace = Trace::default();
        rows.into_iter().for_each(|row| trace.push(&[row], 1));
        trace
    }
}
