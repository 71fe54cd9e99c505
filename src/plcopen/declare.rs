//! Variables and their types, as the file declares them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::project::{Dialect, Enums, PouId, without_library};
use super::write::Names;
use super::xml::{self, Node, Passage, Place, attribute, child, children, descendants, flag, tag};
use crate::value::{EnumType, Type, fold_case, literal};

/// How many aliases may stand between a name and its type. Only a circle of them has more.
const MOST_ALIASES: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Input,
    Output,
    InOut,
    Local,
    Temporary,
    External,
    /// What a function returns.
    Result,
}

#[derive(Clone)]
pub enum Holds {
    Value(Type),
    Instance(PouId),
    /// With what it would need. That is an error only where the variable is used.
    Unsupported(String),
}

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub role: Role,
    pub holds: Holds,
    pub constant: bool,
    pub retain: bool,
    pub init: Option<Passage>,
    /// The initial values that an instance gives its members.
    pub member_inits: Vec<(String, Passage)>,
    pub address: Option<String>,
    pub about: Option<String>,
    pub place: Place,
}

impl Variable {
    pub fn new(name: &str, role: Role, holds: Holds) -> Variable {
        let (constant, retain, init, member_inits, address, about, place) = Default::default();
        Variable { name: name.into(), role, holds, constant, retain, init, member_inits, address, about, place }
    }
}

pub struct Enumeration {
    /// The number that each value stands for.
    pub numbers: Vec<i128>,
    /// The place of each value, by its folded name in the file.
    pub places: FxHashMap<String, usize>,
}

pub struct Declarer<'a, 'x> {
    pous: &'a FxHashMap<String, PouId>,
    dialect: Dialect,
    data_types: FxHashMap<String, Node<'x>>,
    /// What each `enum` element was made into.
    made: FxHashMap<roxmltree::NodeId, Holds>,
    enum_names: Names,
    enums: Enums,
}

impl<'a, 'x> Declarer<'a, 'x> {
    pub fn new(root: Node<'x>, pous: &'a FxHashMap<String, PouId>, dialect: Dialect) -> Declarer<'a, 'x> {
        let declared = || descendants(root, "dataType").map(|node| (fold_case(attribute(node, "name")), node));
        let (made, enums) = Default::default();
        let enum_names = Names::of_types();
        let mut declarer = Declarer { pous, dialect, data_types: declared().collect(), made, enum_names, enums };
        for (key, node) in declared() {
            if let (Holds::Value(Type::Enum(ty)), _) = declarer.resolve(node, "baseType") {
                declarer.enums.named.insert(key, ty);
            }
        }
        declarer
    }

    pub fn finish(self) -> Enums {
        self.enums
    }

    pub fn interface(&mut self, pou: Node<'x>) -> Vec<Variable> {
        let Some(interface) = child(pou, "interface") else { return Vec::new() };
        let mut variables = Vec::new();
        for section in xml::elements(interface) {
            let role = match tag(section) {
                "inputVars" => Role::Input,
                "outputVars" => Role::Output,
                "inOutVars" => Role::InOut,
                "localVars" => Role::Local,
                "tempVars" => Role::Temporary,
                "externalVars" | "globalVars" => Role::External,
                "returnType" => {
                    let (holds, _) = self.resolve(interface, "returnType");
                    let result = Variable::new(attribute(pou, "name"), Role::Result, holds);
                    variables.push(Variable { place: Place::of(section), ..result });
                    continue;
                }
                _ => continue,
            };
            variables.extend(self.section(section, role));
        }
        variables
    }

    pub fn section(&mut self, section: Node<'x>, role: Role) -> Vec<Variable> {
        let variable = |node| {
            let (holds, init) = self.resolve(node, "type");
            let members = init.into_iter().flat_map(|init| children(init, "structValue")).flat_map(xml::elements);
            let member_init = |member| Some((attribute(member, "member").to_owned(), simple_value(member)?));
            Variable {
                constant: flag(section, "constant") && !matches!(role, Role::Input | Role::InOut),
                retain: flag(section, "retain") || flag(section, "persistent"),
                init: init.and_then(simple_value),
                member_inits: members.filter_map(member_init).collect(),
                address: Some(attribute(node, "address").to_uppercase()).filter(|address| !address.is_empty()),
                about: xml::prose(node, "documentation"),
                place: Place::of(node),
                ..Variable::new(attribute(node, "name"), role, holds)
            }
        };
        children(section, "variable").map(variable).collect()
    }

    /// Follows aliases and subranges to a type, and gives the first initial value on the way.
    fn resolve(&mut self, mut owner: Node<'x>, mut part: &'static str) -> (Holds, Option<Node<'x>>) {
        let mut init = None;
        let needs = |what: &str| Holds::Unsupported(what.into());
        for _ in 0..MOST_ALIASES {
            init = init.or(child(owner, "initialValue"));
            let Some(ty) = child(owner, part).and_then(|holder| xml::elements(holder).next()) else {
                return (needs("a type for each of its variables"), None);
            };
            let name = if tag(ty) == "derived" { attribute(ty, "name") } else { tag(ty) };
            let key = fold_case(without_library(name));
            let holds = match tag(ty) {
                "subrangeSigned" | "subrangeUnsigned" => {
                    (owner, part) = (ty, "baseType");
                    continue;
                }
                "derived" if let Some(&alias) = self.data_types.get(&key) => {
                    (owner, part) = (alias, "baseType");
                    continue;
                }
                "derived" if let Some(&pou) = self.pous.get(&key) => Holds::Instance(pou),
                "enum" => self.enumeration(owner, ty),
                _ if let Some(ty) = elementary(name) => Holds::Value(ty),
                _ => needs(&need_of_type(name)),
            };
            return (holds, init);
        }
        (needs("a type that is defined in terms of itself"), None)
    }

    fn enumeration(&mut self, owner: Node, node: Node) -> Holds {
        if let Some(known) = self.made.get(&node.id()) {
            return known.clone();
        }
        let suffix = if tag(owner) == "dataType" { "" } else { "_type" };
        let name = format!("{}{suffix}", attribute(owner, "name"));
        let holds = match self.new_enumeration(&name, node) {
            Some(ty) => Holds::Value(Type::Enum(ty)),
            None => Holds::Unsupported(format!("the enumeration `{name}`, whose values are not distinct numbers")),
        };
        self.made.insert(node.id(), holds.clone());
        holds
    }

    fn new_enumeration(&mut self, name: &str, node: Node) -> Option<EnumType> {
        let (mut names, mut taken) = (Names::of_values(), FxHashSet::default());
        let (mut values, mut numbers, mut places) = (Vec::new(), Vec::new(), FxHashMap::default());
        for value in children(node, "values").flat_map(|values| children(values, "value")) {
            let number = match attribute(value, "value") {
                written if written.is_empty() || self.dialect == Dialect::Beremiz => {
                    numbers.last().map_or(0, |last| last + 1)
                }
                written => i64::try_from(literal::parse_integer(written).ok()?).ok()?.into(),
            };
            taken.insert(number).then_some(())?;
            places.insert(fold_case(attribute(value, "name")), values.len());
            values.push(names.claim(attribute(value, "name")));
            numbers.push(number);
        }
        values.first()?;
        let ty = EnumType::new(self.enum_names.claim(name), values);
        places.keys().for_each(|key| self.enums.with_value.entry(key.clone()).or_default().push(ty));
        self.enums.declared.insert(ty, Enumeration { numbers, places });
        Some(ty)
    }
}

fn simple_value(holder: Node) -> Option<Passage> {
    let node = child(holder, "simpleValue")?;
    let value = node.attribute_node("value").filter(|value| !value.value().trim().is_empty())?;
    let range = value.range_value();
    Some(Passage::at(value.value(), Place { start: range.start, end: range.end }))
}

pub fn elementary(name: &str) -> Option<Type> {
    match &*fold_case(name) {
        "ltime" => Some(Type::Time),
        "bit" => Some(Type::Bool),
        _ => Type::named(name),
    }
}

/// What a type is called among the things that cannot be imported, if it is one of the standard's.
pub fn need_of_standard_type(name: &str) -> Option<&'static str> {
    Some(match &*fold_case(name) {
        "string" | "wstring" | "char" | "wchar" => "strings",
        "array" => "arrays",
        "struct" => "structures",
        "pointer" => "pointers",
        "date" | "d" | "dt" | "date_and_time" | "tod" | "time_of_day" | "ldate" | "ldt" | "ltod" => {
            "dates and times of day"
        }
        key if key.starts_with("reference to") || key.starts_with("pointer to") => "pointers",
        _ => return None,
    })
}

fn need_of_type(name: &str) -> String {
    let undefined = || format!("the block or type `{name}`, which the file does not define");
    need_of_standard_type(name).map_or_else(undefined, String::from)
}
