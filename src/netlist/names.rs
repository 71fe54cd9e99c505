//! The tree of names: scopes, the blocks placed in them, and signals.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::{AxisId, BlockId, DelayId, MachineId, NodeId, ParamTable, ScopeId, SignalId, SpaceId};
use crate::diagnostic::Span;
use crate::syntax::{Expr, InputDecl, Macro, Name, PlacedDecl, WireDecl};
use crate::value::{Address, Constant, EnumType, Function, Scalar, Subscripts, Type, Value, fold_case};

/// The diagram, or the inside of one placed macro (for all its cells, if it is a grid).
#[derive(Clone)]
pub struct Scope {
    pub definition: Arc<Definition>,
    /// The block whose inside this is.
    pub block: Option<BlockId>,
    /// The axes of the enclosing grids.
    pub space: SpaceId,
    /// Its params, inputs, blocks and outputs, in that order and each as declared.
    pub members: Vec<Member>,
}

/// What all placings of a macro share.
pub struct Definition {
    pub decl: Arc<Macro>,
    /// Places in [`Scope::members`], by folded name.
    pub names: FxHashMap<Arc<str>, usize>,
    /// Places among the outputs, by folded name. An output may show a block under the same name.
    pub outputs: FxHashMap<Arc<str>, usize>,
    /// In any one of its names.
    pub max_dots: usize,
    pub vocabulary: Arc<Vocabulary>,
    pub in_library: bool,
}

/// The types that a file can name, by folded name.
#[derive(Default)]
pub struct Vocabulary {
    pub enums: FxHashMap<Arc<str>, EnumType>,
    /// Each macro's number among all those loaded.
    pub macros: FxHashMap<Arc<str>, usize>,
    /// The file that declares each enum and macro of the project, whether this one uses it or not.
    pub declared_in: Arc<FxHashMap<Arc<str>, String>>,
    /// The enums that have each value, once one has been looked for.
    pub owners: OnceLock<FxHashMap<String, Vec<EnumType>>>,
}

impl Vocabulary {
    /// The enums that have a value of this folded name, in the order of their names.
    pub fn enums_with(&self, value: &str) -> &[EnumType] {
        let index = || {
            let mut enums: Vec<EnumType> = self.enums.values().copied().collect();
            enums.sort_unstable_by_key(|declared| declared.name());
            let mut owners = FxHashMap::<String, Vec<EnumType>>::default();
            for declared in enums {
                declared.values().iter().for_each(|value| owners.entry(fold_case(value)).or_default().push(declared));
            }
            owners
        };
        self.owners.get_or_init(index).get(value).map_or(&[], Vec::as_slice)
    }

    /// Advice for a name that is unknown here, if another file of the project declares it.
    pub fn missing_use(&self, key: &str) -> Option<String> {
        let file = self.declared_in.get(key)?;
        Some(format!("it is declared in {file}: add that file to `use`, which is not passed on from file to file"))
    }
}

#[derive(Clone, Debug)]
pub enum Member {
    Param(Constant),
    /// A param that names a type.
    Type(Type),
    Table(Arc<ParamTable>),
    Signal(SignalId),
    Block(BlockId),
    /// Only while elaborating: not made yet, or its error has been reported.
    Missing,
}

#[derive(Clone)]
pub struct Block {
    pub decl: Arc<PlacedDecl>,
    /// The scope that it is placed in.
    pub scope: ScopeId,
    pub kind: BlockKind,
    pub axis: Option<AxisId>,
    pub border: Option<Arc<Border>>,
    /// Its pins but `EN`. A macro's are the inputs of the scope inside.
    pub inputs: Vec<SignalId>,
    /// Its outputs but `ENO`. A macro's are signals apart from those inside, so that forcing one
    /// pins the wire and leaves the block running.
    pub outputs: Vec<SignalId>,
    /// `EN` and `ENO`, if `EN` is wired.
    pub enable: Option<[SignalId; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BlockKind {
    Function(Function),
    Delay(DelayId),
    Macro(ScopeId),
    States(MachineId),
}

#[derive(Clone)]
pub struct Signal {
    pub name: Arc<str>,
    pub owner: Owner,
    pub role: Role,
    /// Its wire, which ranges over the enclosing grids and then `axis`.
    pub node: NodeId,
    /// Its own grid, apart from that of the block whose pin it is.
    pub axis: Option<AxisId>,
    pub border: Option<Arc<Border>>,
    /// What drives it, as written.
    pub expr: Option<Arc<Expr>>,
    pub decl: SignalDecl,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Owner {
    Scope(ScopeId),
    Block(BlockId),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Input,
    Wire,
    Output,
}

#[derive(Clone)]
pub enum SignalDecl {
    Input(Arc<InputDecl>),
    Wire(Arc<WireDecl>),
    /// A pin that the language provides.
    BuiltIn,
}

/// A grid's `outside`. A value is fitted to the type of whichever output is read.
#[derive(Debug)]
pub enum Border {
    Wrap,
    Value(Fill),
    PerOutput(Vec<(Name, Fill)>),
}

#[derive(Debug)]
pub struct Fill {
    /// One constant; or for a value that several enums have, that of each.
    pub values: Vec<Scalar>,
    pub span: Span,
}

impl Fill {
    pub fn fit(&self, ty: Type) -> Option<Value> {
        self.values.iter().find_map(|scalar| scalar.fit(ty))
    }
}

/// One entry of `always`, in one scope.
#[derive(Clone)]
pub struct Rule {
    pub label: Name,
    pub scope: ScopeId,
    pub expr: Arc<Expr>,
    /// TRUE in the cells where it is judged and does not hold.
    pub broken: NodeId,
}

impl Scope {
    pub fn member(&self, key: &str) -> Option<&Member> {
        self.definition.names.get(key).map(|&place| &self.members[place])
    }

    pub fn inputs(&self) -> impl Iterator<Item = SignalId> + '_ {
        let decl = &self.definition.decl;
        signals(&self.members[decl.params.len()..][..decl.inputs.len()])
    }

    /// The entries under `blocks`: placed blocks and named wires.
    pub fn body(&self) -> &[Member] {
        let decl = &self.definition.decl;
        &self.members[decl.params.len() + decl.inputs.len()..][..decl.blocks.len()]
    }

    pub fn outputs(&self) -> impl Iterator<Item = SignalId> + '_ {
        signals(&self.members[self.members.len() - self.definition.decl.outputs.len()..])
    }
}

fn signals(members: &[Member]) -> impl Iterator<Item = SignalId> + '_ {
    members.iter().filter_map(|member| match member {
        Member::Signal(signal) => Some(*signal),
        _ => None,
    })
}

impl Signal {
    pub fn about(&self) -> Option<&str> {
        match &self.decl {
            SignalDecl::Input(decl) => decl.about.as_deref(),
            SignalDecl::Wire(decl) => decl.about.as_deref(),
            SignalDecl::BuiltIn => None,
        }
    }

    pub fn subscripts(&self) -> Option<&Arc<Subscripts>> {
        match &self.decl {
            SignalDecl::Input(decl) => decl.grid.subscripts.as_ref(),
            SignalDecl::Wire(decl) => decl.grid.subscripts.as_ref(),
            SignalDecl::BuiltIn => None,
        }
    }

    pub fn at(&self) -> Option<&(Address, Span)> {
        match &self.decl {
            SignalDecl::Input(decl) => decl.at.as_ref(),
            SignalDecl::Wire(decl) => decl.at.as_ref(),
            SignalDecl::BuiltIn => None,
        }
    }

    pub fn unit(&self) -> Option<&str> {
        match &self.decl {
            SignalDecl::Input(decl) => decl.unit.as_deref(),
            SignalDecl::Wire(decl) => decl.unit.as_deref(),
            SignalDecl::BuiltIn => None,
        }
    }
}
