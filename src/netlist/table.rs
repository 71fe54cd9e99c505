//! Typed indices, and the lists that they index.

use std::marker::PhantomData;
use std::ops::{Deref, Index, IndexMut};

pub trait Id: Copy {
    fn new(index: usize) -> Self;
    fn index(self) -> usize;
}

macro_rules! ids {
    ($($name:ident),*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(u32);

        impl Id for $name {
            fn new(index: usize) -> Self {
                $name(index as u32)
            }

            fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids!(NodeId, AxisId, SpaceId, DelayId, InputId, SignalId, BlockId, ScopeId, MachineId);

impl ScopeId {
    /// The diagram itself.
    pub const ROOT: ScopeId = ScopeId(0);
}

impl SpaceId {
    /// No axes: one value.
    pub const SINGLE: SpaceId = SpaceId(0);
}

#[derive(Clone, Debug, PartialEq)]
pub struct Table<I, T>(Vec<T>, PhantomData<I>);

impl<I: Id, T> Table<I, T> {
    pub fn push(&mut self, item: T) -> I {
        self.0.push(item);
        I::new(self.0.len() - 1)
    }

    /// The id that the next `push` gives.
    pub fn next_id(&self) -> I {
        I::new(self.0.len())
    }

    /// Drops `first` and all that came after it.
    pub fn truncate(&mut self, first: I) {
        self.0.truncate(first.index());
    }

    pub fn shrink_to_fit(&mut self) {
        self.0.shrink_to_fit();
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = I> + use<I, T> {
        (0..self.0.len()).map(I::new)
    }

    pub fn entries(&self) -> impl Iterator<Item = (I, &T)> {
        self.ids().zip(&self.0)
    }
}

impl<I, T> Default for Table<I, T> {
    fn default() -> Self {
        Table(Vec::new(), PhantomData)
    }
}

impl<I, T> FromIterator<T> for Table<I, T> {
    fn from_iter<It: IntoIterator<Item = T>>(items: It) -> Self {
        Table(items.into_iter().collect(), PhantomData)
    }
}

impl<I, T> Deref for Table<I, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<I: Id, T> Index<I> for Table<I, T> {
    type Output = T;

    fn index(&self, id: I) -> &T {
        &self.0[id.index()]
    }
}

impl<I: Id, T> IndexMut<I> for Table<I, T> {
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.0[id.index()]
    }
}
