//! The grids that a path goes through: those of signals, params and tables, and what lies outside them.

use super::{Reached, Resolver};
use crate::diagnostic::Code;
use crate::elaborate::expr::{Base, Level, Mode, Outcome, does_not_fit};
use crate::netlist::{AxisId, Border, Outside, ParamTable, SignalId};
use crate::syntax::Word;
use crate::value::{Constant, Shape, Type, fold_case};

impl<'r> Resolver<'r, '_> {
    pub(super) fn enter(&mut self, shape: Option<Shape>, axis: Option<AxisId>, border: Option<&'r Border>) {
        if let Some(shape) = shape {
            self.levels.push(Level {
                axis,
                shape,
                indices: Vec::new(),
                subscripts: None,
                outside: Outside::Value(0),
                stencil: None,
            });
            self.borders.push((border, None));
        }
    }

    pub(super) fn constant(&mut self, constant: Constant) -> Reached {
        self.enter_param(constant.shape());
        Reached::End(Base::Constant(constant))
    }

    /// A param is the same in every cell of the grids on the way to it.
    pub(super) fn enter_param(&mut self, shape: Option<Shape>) {
        self.levels.clear();
        self.borders.clear();
        self.enter(shape, None, None);
    }

    /// The column of that `key`, or the only one.
    pub(super) fn column(&mut self, table: &ParamTable, word: &Word, key: Option<&str>) -> Outcome<Base> {
        let found =
            table.columns.iter().find(|column| key.map_or(table.columns.len() == 1, |key| *column.name.key == *key));
        let Some(column) = found else {
            let (written, names) = (self.written(word), table.columns.iter().map(|column| &*column.name.text));
            let error = match key {
                Some(_) => self.error(word, Code::UnknownPin, format!("this table has no column `{written}`")),
                None => {
                    self.error(word, Code::AmbiguousOutput, format!("`{written}` is a table: name one of its columns"))
                }
            };
            let listed = format!("its columns are: {}", names.clone().take(12).collect::<Vec<_>>().join(", "));
            return Err(Some(error.help(listed).maybe_help(self.workspace.suggest(
                written,
                names,
                table.columns.len(),
            ))));
        };
        if key.is_some() {
            self.spell(word, &column.name.text);
        }
        self.enter(column.shape, None, None);
        Ok(Base::Constant(column.cells.clone()))
    }

    pub(super) fn signal(&mut self, id: SignalId) -> Base {
        let signal = &self.netlist.signals[id];
        let guessed = || self.workspace.guesses.get(&id)?.shape;
        let shape = signal.axis.map(|axis| self.netlist.spaces.shape(axis)).or_else(guessed);
        self.enter(shape, signal.axis, signal.border.as_deref());
        Base::Signal(id)
    }

    pub(super) fn fit_borders(&mut self, ty: Type, reads_neighbours: bool) -> Outcome<()> {
        for (level, &(border, output)) in self.levels.iter_mut().zip(&self.borders) {
            let fill = match border {
                None => continue,
                Some(Border::Wrap) => {
                    level.outside = Outside::Wrap;
                    continue;
                }
                Some(Border::Value(fill)) => fill,
                Some(Border::PerOutput(values)) => {
                    let key = output.map(|output| fold_case(&self.netlist.signals[output].name));
                    let Some((_, fill)) = values.iter().find(|(name, _)| Some(&*name.key) == key.as_deref()) else {
                        continue;
                    };
                    fill
                }
            };
            let may_stray = (reads_neighbours && level.indices.is_empty())
                || level.indices.iter().any(|&index| self.checked.facts[index].constant().is_none());
            match fill.fit(ty) {
                Some(value) => level.outside = Outside::Value(value.bits()),
                None if may_stray && matches!(self.checked.site.mode, Mode::Wiring | Mode::Rule) => {
                    let help = "a grid with several outputs can have a value for each: outside: {value: -1}";
                    return Err(Some(
                        does_not_fit(fill.values[0], ty).at(&fill.span).maybe_help(output.map(|_| help.into())),
                    ));
                }
                None => {}
            }
        }
        Ok(())
    }
}
