//! Names for the cells of a grid, as a PLC's arrays have them: `a[1]`, `m[1, 0]`, `recipe[2].dose`.

use super::fold_case;

/// The cells are in reading order, with the last subscript fastest.
#[derive(Clone, Debug, PartialEq)]
pub struct Subscripts(pub Vec<Dimension>);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dimension {
    pub low: i64,
    pub high: i64,
    pub position: Position,
    /// It starts a pair of brackets.
    opens: bool,
}

/// Where a subscript stands in a path: how many names follow it.
pub type Position = usize;

/// A path with what it has in brackets taken out.
pub struct SplitPath<'a> {
    pub name: String,
    /// Each with whether it starts a pair of brackets.
    subscripts: Vec<(Position, &'a str, bool)>,
}

impl<'a> SplitPath<'a> {
    /// `None` if its brackets do not pair.
    pub fn new(mut path: &'a str) -> Option<SplitPath<'a>> {
        let (mut name, mut subscripts, mut dots) = (String::new(), Vec::new(), 0);
        while let Some((before, rest)) = path.split_once('[') {
            let (inside, after) = rest.split_once(']')?;
            (dots, path) = (dots + before.matches('.').count(), after);
            name += before.trim();
            subscripts.extend(inside.split(',').enumerate().map(|(place, text)| (dots, text.trim(), place == 0)));
            if !after.trim_start().is_empty() && !after.trim_start().starts_with(['.', '[']) {
                return None;
            }
        }
        let all = dots + path.matches('.').count();
        subscripts.iter_mut().for_each(|(position, ..)| *position = all - *position);
        Some(SplitPath { name: name + path.trim(), subscripts })
    }

    /// The folded name of whatever a path leads to.
    pub fn key(path: &str) -> String {
        fold_case(&SplitPath::new(path).map_or_else(|| path.split('[').take(1).collect(), |split| split.name))
    }

    /// `None` unless each is a whole number.
    pub fn indices(&self) -> Option<Vec<(Position, i128)>> {
        self.subscripts.iter().map(|&(position, text, _)| Some((position, text.parse().ok()?))).collect()
    }

    /// `None` unless each is a range of DINTs that goes up, and there is one.
    pub fn ranges(&self) -> Option<Subscripts> {
        let dimension = |&(position, text, opens): &(Position, &str, bool)| {
            let (low, high) = text.split_once("..")?;
            let (low, high) = (low.trim().parse::<i32>().ok()?.into(), high.trim().parse::<i32>().ok()?.into());
            (low <= high).then_some(Dimension { low, high, position, opens })
        };
        self.subscripts.iter().map(dimension).collect::<Option<Vec<_>>>().filter(|all| !all.is_empty()).map(Subscripts)
    }
}

impl Dimension {
    pub fn len(self) -> u64 {
        self.high.abs_diff(self.low) + 1
    }
}

impl Subscripts {
    pub fn cells(&self) -> u64 {
        self.0.iter().fold(1, |cells, dimension| cells.saturating_mul(dimension.len()))
    }

    /// Whether a path has its subscripts in these positions.
    pub fn fit(&self, positions: impl Iterator<Item = Position>) -> bool {
        self.0.iter().map(|dimension| dimension.position).eq(positions)
    }

    /// The cell that an index for each dimension names; `None` if one is out of bounds.
    pub fn locate(&self, indices: impl IntoIterator<Item = i128>) -> Option<usize> {
        self.0.iter().zip(indices).try_fold(0, |cell, (dimension, index)| {
            let offset = u64::try_from(index - i128::from(dimension.low)).ok().filter(|&it| it < dimension.len())?;
            Some(cell * dimension.len() as usize + offset as usize)
        })
    }

    pub fn indices(&self, cell: usize) -> Vec<i64> {
        let mut rest = cell as u64;
        let index = |dimension: &Dimension| {
            let offset = rest % dimension.len();
            rest /= dimension.len();
            dimension.low + offset as i64
        };
        let mut indices: Vec<i64> = self.0.iter().rev().map(index).collect();
        indices.reverse();
        indices
    }

    /// A path with a cell's subscripts put in. `comma` goes between those in one pair of brackets.
    pub fn label(&self, path: &str, cell: usize, comma: &str) -> String {
        self.put_in(path, self.indices(cell).iter().map(i64::to_string).collect(), comma)
    }

    /// As it is declared: `recipe[1..5].dose`.
    pub fn declaration(&self, path: &str) -> String {
        self.put_in(path, self.0.iter().map(|it| format!("{}..{}", it.low, it.high)).collect(), ", ")
    }

    fn put_in(&self, path: &str, texts: Vec<String>, comma: &str) -> String {
        let ends: Vec<usize> = [path.len()].into_iter().chain(path.rmatch_indices('.').map(|(at, _)| at)).collect();
        let (mut label, mut copied) = (String::new(), 0);
        for (dimension, text) in self.0.iter().zip(texts) {
            let end = ends.get(dimension.position).map_or(copied, |&end| end.max(copied));
            label += &path[std::mem::replace(&mut copied, end)..end];
            label = if dimension.opens {
                format!("{label}[{text}]")
            } else {
                format!("{}{comma}{text}]", &label[..label.len() - 1])
            };
        }
        label + &path[copied..]
    }
}
