//! Follows a path such as `cell[row, col].value` to what it names.

mod blocks;
mod levels;

use std::sync::Arc;

use super::subscripts::{Head, fields};
use super::{Access, Base, Checked, Level, Mode, Outcome, TypeKind};
use crate::diagnostic::{Code, Diagnostic};
use crate::elaborate::workspace::Workspace;
use crate::netlist::{BlockId, BlockKind, Border, Coordinate, Member, Netlist, ParamTable, Scope, SignalId};
use crate::syntax::{Step, TermId, TermKind, Word};
use crate::value::{Constant, Scalar, Shape, Type, Value};

pub struct Resolver<'r, 'a> {
    netlist: &'r Netlist,
    workspace: &'r mut Workspace,
    checked: &'r mut Checked<'a>,
    levels: Vec<Level>,
    /// Each level's `outside`, and for a block's, the output that is read through it.
    borders: Vec<(Option<&'r Border>, Option<SignalId>)>,
}

enum Reached {
    Block(BlockId),
    Table(Arc<ParamTable>),
    End(Base),
}

impl<'r, 'a> Resolver<'r, 'a> {
    pub fn new(netlist: &'r Netlist, workspace: &'r mut Workspace, checked: &'r mut Checked<'a>) -> Self {
        Resolver { netlist, workspace, checked, levels: Vec::new(), borders: Vec::new() }
    }

    pub fn path(mut self, name: &Word, steps: &[Step], reads_neighbours: bool) -> Outcome<(Access, TypeKind)> {
        let head = Head::new(Some(&self.netlist.scopes[self.checked.site.scope].definition), name, steps);
        let (mut place, mut rest) = self.follow(name, head, |resolver, name| resolver.start(name))?;
        let mut last = name;
        while let Some((step, after)) = rest.split_first() {
            rest = after;
            place = match (step, place) {
                (Step::Index(indices), place) => self.index(place, last, indices)?,
                (Step::Field(field), Reached::Block(block)) => {
                    let inside = match self.netlist.blocks[block].kind {
                        BlockKind::Macro(scope) => Some(&*self.netlist.scopes[scope].definition),
                        _ => None,
                    };
                    let head = Head::new(inside, field, after);
                    let goes_on = fields(head.rest).next().is_some();
                    let (place, after) =
                        self.follow(field, head, |resolver, name| resolver.field(block, name, goes_on))?;
                    (last, rest) = (field, after);
                    place
                }
                (Step::Field(field), Reached::Table(table)) => {
                    last = field;
                    Reached::End(self.column(&table, field, Some(&field.key))?)
                }
                (Step::Field(field), Reached::End(_)) => {
                    let message =
                        format!("`{}` is not a block, so it has no `{}`", self.written(last), self.written(field));
                    return Err(Some(self.error(field, Code::UnknownPin, message)));
                }
            };
        }
        let base = match place {
            Reached::Block(block) => self.only_output(block, last)?,
            Reached::Table(table) => self.column(&table, last, None)?,
            Reached::End(base) => base,
        };
        let kind = self.kind(&base);
        if let TypeKind::Typed(ty) = kind {
            self.fit_borders(ty, reads_neighbours)?;
        }
        Ok((Access { base, levels: self.levels }, kind))
    }

    /// Finds a name, and gives it the indices that its ranges take. Also gives the steps that are left.
    fn follow<'s>(
        &mut self,
        first: &Word,
        mut head: Head<'s>,
        find: impl FnOnce(&mut Self, &Word) -> Outcome<Reached>,
    ) -> Outcome<(Reached, &'s [Step])> {
        let (joined, spelt, levels) = (head.joined.take(), self.checked.spellings.len(), self.levels.len());
        let name = joined.as_ref().unwrap_or(first);
        let place = find(self, name)?;
        if joined.is_some()
            && let Some((_, declared)) = self.checked.spellings.split_off(spelt).pop()
        {
            let words = [first].into_iter().chain(fields(head.steps)).zip(declared.split('.'));
            self.checked.spellings.extend(words.map(|(word, declared)| (word.range.clone(), declared.into())));
        }
        let subscripts = match place {
            Reached::Block(block) => self.netlist.blocks[block].decl.grid.subscripts.as_ref(),
            Reached::End(Base::Signal(signal)) => self.netlist.signals[signal].subscripts(),
            _ => None,
        };
        let indices = head.take_indices(subscripts.is_some());
        let is_star = |&(_, index): &(usize, TermId)| matches!(self.checked.expr.terms[index].kind, TermKind::Star);
        let fits = subscripts.is_some_and(|it| it.fit(indices.iter().map(|&(position, _)| position)));
        if !indices.is_empty() && (!fits || indices.iter().any(is_star)) {
            let declared = subscripts.map_or(name.key.to_string(), |subscripts| subscripts.declaration(&name.key));
            let error = self.error(name, Code::GridShape, format!("these indices do not fit `{declared}`"));
            return Err(Some(error.help("give an index for each of its ranges, or none for the whole grid")));
        }
        if let Some(subscripts) = subscripts {
            // It has no level if its size was refused.
            let level = self.levels.get_mut(levels).ok_or(None)?;
            (level.subscripts, level.indices) =
                (Some(Arc::clone(subscripts)), indices.into_iter().map(|(_, it)| it).collect());
        }
        Ok((place, head.rest))
    }

    fn written(&self, word: &Word) -> &'a str {
        self.checked.expr.source(&word.range)
    }

    fn error(&self, word: &Word, code: Code, message: String) -> Diagnostic {
        Diagnostic::new(code, message).at(&self.checked.expr.span(&word.range))
    }

    fn spell(&mut self, word: &Word, declared: &Arc<str>) {
        if self.checked.site.mode == Mode::Probe {
            self.checked.spellings.push((word.range.clone(), Arc::clone(declared)));
        }
    }

    fn start(&mut self, name: &Word) -> Outcome<Reached> {
        let site = self.checked.site;
        let scope = &self.netlist.scopes[site.scope];
        let coordinate = match &*name.key {
            "row" => Some(Coordinate::Row),
            "col" => Some(Coordinate::Col),
            "index" => Some(Coordinate::Index),
            _ => None,
        };
        if let Some(coordinate) = coordinate.filter(|_| site.grid.is_some()) {
            return Ok(Reached::End(Base::Position(coordinate)));
        }
        if let Some((_, probe)) = site.bindings.iter().find(|(key, _)| *key == &*name.key) {
            return Ok(Reached::End(Base::Node(probe.node)));
        }
        let declared = scope.definition.names.get(&*name.key).copied();
        let varies =
            declared.map_or(matches!(&*name.key, "now" | "seed"), |place| place >= scope.definition.decl.params.len());
        if varies && site.mode == Mode::Constant {
            let error = self.error(name, Code::NotConstant, format!("`{}` is not a constant", self.written(name)));
            return Err(Some(error.help("only literals, params and CYCLE can stand here")));
        }
        match (declared, &*name.key) {
            (Some(place), _) => self.member(scope, place, name),
            (None, "cycle") => Ok(self.constant(Constant::One(Scalar::Typed(Value::time(self.netlist.cycle))))),
            (None, "now") => Ok(Reached::End(Base::Now)),
            (None, "seed") => Ok(Reached::End(Base::Seed)),
            (None, _) if site.mode == Mode::Trial => Err(None),
            (None, _) => Err(Some(self.unknown_name(scope, name, coordinate.is_some()))),
        }
    }

    fn unknown_name(&mut self, scope: &Scope, name: &Word, is_coordinate: bool) -> Diagnostic {
        let written = self.written(name);
        let error = self.error(name, Code::UnknownName, format!("there is nothing called `{written}` here"));
        if is_coordinate {
            error.help("row, col and index belong to the pins of a block that has a `grid`")
        } else if scope.block.is_some() && self.netlist.root().member(&name.key).is_some() {
            error.help("a macro sees its own names only: pass it in as an input or a param")
        } else {
            let names = scope.definition.decl.names().map(|name| &*name.text).chain(["CYCLE", "NOW", "SEED"]);
            let mut enums: Vec<_> = scope.definition.vocabulary.enums.values().collect();
            enums.sort_unstable_by_key(|declared| declared.name());
            let values = enums.iter().flat_map(|declared| declared.values()).map(String::as_str);
            let count = scope.members.len() + enums.iter().map(|declared| declared.values().len()).sum::<usize>();
            error.maybe_help(self.workspace.suggest(written, names.chain(values), count))
        }
    }

    fn member(&mut self, scope: &Scope, place: usize, name: &Word) -> Outcome<Reached> {
        self.spell(name, &scope.definition.decl.name_at(place).text);
        match &scope.members[place] {
            Member::Missing => Err(None),
            Member::Type(ty) => {
                let message = format!("`{}` is the type {ty}, not a value", self.written(name));
                Err(Some(self.error(name, Code::TypeMismatch, message)))
            }
            Member::Param(constant) => Ok(self.constant(constant.clone())),
            Member::Table(table) => {
                self.enter_param(Some(Shape::line(table.rows)));
                Ok(Reached::Table(Arc::clone(table)))
            }
            &Member::Signal(signal) => Ok(Reached::End(self.signal(signal))),
            &Member::Block(id) => {
                let block = &self.netlist.blocks[id];
                self.enter(block.axis.map(|axis| self.netlist.spaces.shape(axis)), block.axis, block.border.as_deref());
                Ok(Reached::Block(id))
            }
        }
    }

    fn index(&mut self, mut place: Reached, name: &Word, indices: &[TermId]) -> Outcome<Reached> {
        let open = |levels: &[Level]| levels.last().is_some_and(|level| level.indices.is_empty());
        if let (&Reached::Block(block), false) = (&place, open(&self.levels)) {
            place = Reached::End(self.only_output(block, name)?);
        }
        let indexed = !self.levels.is_empty();
        let unknown = matches!(&place, Reached::End(base) if self.kind(base) == TypeKind::Unknown);
        match self.levels.last_mut() {
            Some(level) if level.indices.is_empty() && level.subscripts.is_none() && indices.len() <= 2 => {
                level.indices = indices.to_vec()
            }
            _ if unknown => return Err(None),
            _ if indices.len() > 2 => {
                return Err(Some(self.error(name, Code::GridShape, "a grid has one or two dimensions".into())));
            }
            _ => {
                let error = self.error(
                    name,
                    Code::GridShape,
                    format!("`{}` has no grid to take this index", self.written(name)),
                );
                return Err(Some(
                    error.maybe_help(indexed.then(|| "a row and a column share one pair of brackets: g[r, c]".into())),
                ));
            }
        }
        Ok(place)
    }

    fn kind(&self, base: &Base) -> TypeKind {
        let of_node = |node| TypeKind::Typed(self.netlist.nodes[node].ty);
        match *base {
            Base::Constant(ref constant) => TypeKind::of(constant.cell(0)),
            Base::Position(_) => TypeKind::Integer,
            Base::Now => TypeKind::TIME,
            Base::Seed => TypeKind::Typed(Type::Ulint),
            Base::Node(node) => of_node(node),
            Base::Signal(signal) => match self.workspace.guesses.get(&signal) {
                Some(guess) => guess.kind,
                None => of_node(self.netlist.signals[signal].node),
            },
        }
    }
}
