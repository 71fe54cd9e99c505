//! What a file holds: its POUs, global variables and enumerations, and the editor that saved it.

use rustc_hash::FxHashMap;

use super::declare::{Declarer, Enumeration, Role, Variable};
use super::standard;
use super::xml::{self, Node, Place, attribute, child, children, descendants, tag};
use crate::value::{EnumType, fold_case};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// And its relatives, such as the OpenPLC Editor.
    Beremiz,
    /// And what is built on it, such as TwinCAT.
    Codesys,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PouKind {
    Program,
    Block,
    Function,
    /// A list of global variables, which has members as a POU does.
    Globals,
}

#[derive(Clone, Copy)]
pub enum Definition<'x> {
    Element(Node<'x>),
    /// A standard block, with what one call of it does in Structured Text.
    Standard(&'static str),
}

/// A place in [`Project::pous`].
pub type PouId = usize;

pub struct Pou<'x> {
    pub name: String,
    pub kind: PouKind,
    pub definition: Definition<'x>,
    pub variables: Vec<Variable>,
    /// Places in `variables`, by folded name and by address.
    members: FxHashMap<String, usize>,
}

impl<'x> Pou<'x> {
    pub fn new(name: &str, kind: PouKind, definition: Definition<'x>) -> Pou<'x> {
        Pou { name: name.into(), kind, definition, variables: Vec::new(), members: FxHashMap::default() }
    }

    pub fn declare(&mut self, variable: Variable) {
        for key in variable.address.iter().chain([&variable.name]) {
            self.alias(key, self.variables.len());
        }
        self.variables.push(variable);
    }

    pub fn alias(&mut self, name: &str, variable: usize) {
        self.members.entry(fold_case(name)).or_insert(variable);
    }

    pub fn member(&self, name: &str) -> Option<usize> {
        self.members.get(&fold_case(name)).copied()
    }

    pub fn element(&self) -> Option<Node<'x>> {
        if let Definition::Element(node) = self.definition { Some(node) } else { None }
    }

    /// Whether it is a program, function block or function that the file defines.
    pub fn is_own(&self) -> bool {
        self.kind != PouKind::Globals && self.element().is_some()
    }

    pub fn place(&self) -> Place {
        self.element().map(Place::of).unwrap_or_default()
    }

    /// Its variables of these roles, with their places.
    pub fn with_roles<'a>(&'a self, roles: &'a [Role]) -> impl Iterator<Item = (usize, &'a Variable)> {
        self.variables.iter().enumerate().filter(|(_, variable)| roles.contains(&variable.role))
    }

    /// The action or method of that name.
    pub fn part(&self, kind: &'static str, name: &str) -> Option<Node<'x>> {
        let holders = xml::elements(self.element()?).filter(|&holder| matches!(tag(holder), "actions" | "addData"));
        let mut parts = holders.flat_map(|holder| descendants(holder, kind));
        parts.find(|&part| attribute(part, "name").eq_ignore_ascii_case(name))
    }
}

pub struct Project<'x> {
    pub root: Node<'x>,
    pub dialect: Dialect,
    pub pous: Vec<Pou<'x>>,
    /// POUs and lists of globals, by folded name.
    pub named: FxHashMap<String, PouId>,
    /// A list and a place in it, by folded name and by address.
    pub globals: FxHashMap<String, (PouId, usize)>,
    pub enums: Enums,
}

#[derive(Default)]
pub struct Enums {
    pub declared: FxHashMap<EnumType, Enumeration>,
    /// By the folded name of the type, or of an alias of it.
    pub named: FxHashMap<String, EnumType>,
    /// Those that have a value of each folded name.
    pub with_value: FxHashMap<String, Vec<EnumType>>,
}

impl<'x> Project<'x> {
    pub fn read(root: Node<'x>) -> Project<'x> {
        let dialect = dialect(root);
        let elements: Vec<Node> = descendants(root, "pou").collect();
        let shell = |&node: &Node<'x>| Pou::new(attribute(node, "name"), pou_kind(node), Definition::Element(node));
        let mut pous: Vec<Pou> = elements.iter().map(shell).collect();
        pous.extend(standard::blocks(dialect));
        let mut named = FxHashMap::default();
        for (id, pou) in pous.iter().enumerate() {
            named.entry(fold_case(&pou.name)).or_insert(id);
        }
        let mut declarer = Declarer::new(root, &named, dialect);
        for (pou, &node) in pous.iter_mut().zip(&elements) {
            declarer.interface(node).into_iter().for_each(|variable| pou.declare(variable));
        }
        for node in descendants(root, "globalVars") {
            let holder = node.ancestors().find(|&outer| !attribute(outer, "name").is_empty() && tag(outer) != "data");
            let name = holder.map_or("", |holder| attribute(holder, "name"));
            let mut list = Pou::new(name, PouKind::Globals, Definition::Element(node));
            // CODESYS repeats a list whose variables differ in their attributes, in parts that have them right.
            if descendants(node, "MixedAttrsVarList").next().is_none() {
                declarer.section(node, Role::Local).into_iter().for_each(|variable| list.declare(variable));
                pous.push(list);
            }
        }
        let enums = declarer.finish();
        let mut project = Project { root, dialect, pous, named, globals: FxHashMap::default(), enums };
        project.index_globals();
        project
    }

    fn index_globals(&mut self) {
        let mut implied = Pou::new("", PouKind::Globals, Definition::Element(self.root));
        let lists = self.pous.iter().enumerate().filter(|(_, pou)| pou.kind == PouKind::Globals);
        for (id, list) in lists {
            let list_key = fold_case(&list.name);
            self.named.entry(list_key.clone()).or_insert(id);
            for (key, &place) in &list.members {
                self.globals.entry(key.clone()).or_insert((id, place));
                self.globals.entry(format!("{list_key}.{key}")).or_insert((id, place));
            }
        }
        // An editor's extensions declare globals outside the file; an external says all that is needed.
        for (_, external) in self.pous.iter().flat_map(|pou| pou.with_roles(&[Role::External])) {
            self.globals.entry(fold_case(&external.name)).or_insert_with(|| {
                let constant = external.constant && external.init.is_some();
                implied.declare(Variable { role: Role::Local, constant, ..external.clone() });
                (self.pous.len(), implied.variables.len() - 1)
            });
        }
        self.pous.push(implied);
    }

    pub fn pou_named(&self, name: &str) -> Option<PouId> {
        self.named.get(&fold_case(without_library(name))).copied()
    }

    pub fn own_pous(&self) -> impl Iterator<Item = (PouId, &Pou<'x>)> {
        self.pous.iter().enumerate().filter(|(_, pou)| pou.is_own())
    }
}

/// `TON` for `Standard.TON`.
pub fn without_library(name: &str) -> &str {
    match name.split_once('.') {
        Some((library, rest)) if ["standard", "tc2_standard"].contains(&&*fold_case(library)) => rest,
        _ => name,
    }
}

fn pou_kind(node: Node) -> PouKind {
    match &*fold_case(attribute(node, "pouType")) {
        "function" => PouKind::Function,
        "functionblock" => PouKind::Block,
        _ => PouKind::Program,
    }
}

fn dialect(root: Node) -> Dialect {
    let product = child(root, "fileHeader").map(|header| fold_case(attribute(header, "productName")));
    let product = product.unwrap_or_default();
    let signed = descendants(root, "data").any(|data| attribute(data, "name").contains("3s-software.com"));
    // Failing a signature, CODESYS shows by its namespace and by placing everything at 0,0.
    let placed = |position: Node| attribute(position, "x") != "0" || attribute(position, "y") != "0";
    let drawn = || descendants(root, "body").flat_map(xml::elements).flat_map(xml::elements);
    let looks_like_it = root.tag_name().namespace().is_some_and(|uri| uri.ends_with("tc6_0200"))
        && !["beremiz", "openplc"].iter().any(|name| product.contains(name))
        && !drawn().flat_map(|element| children(element, "position")).any(placed);
    if signed || looks_like_it || ["codesys", "twincat"].iter().any(|name| product.contains(name)) {
        Dialect::Codesys
    } else {
        Dialect::Beremiz
    }
}
