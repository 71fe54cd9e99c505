//! A param that is a list of maps.

use crate::syntax::Name;
use crate::value::{Constant, Shape};

#[derive(Debug)]
pub struct ParamTable {
    pub rows: u32,
    pub columns: Vec<ParamColumn>,
}

#[derive(Debug)]
pub struct ParamColumn {
    pub name: Name,
    /// Set if each row has a list here.
    pub shape: Option<Shape>,
    /// One flat list, row after row.
    pub cells: Constant,
}
