//! What is to hold in every scan: a rule, or that two diagrams give the same outputs.

use super::question::Question;
use super::words::{Lowering, Term, TooLarge};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result, did_you_mean};
use crate::elaborate::{self, ProbeOptions};
use crate::netlist::{NodeId, Probe};
use crate::syntax::Expr;
use crate::value::literal::format_time;
use crate::value::{Bits, Op, Repr, Scalar, Type, Value, fold_case};

pub struct Claim {
    /// A rule in a macro is named with the block that it is in.
    pub label: String,
    /// Its place in `Netlist::rules`, if it is one of those.
    pub rule: Option<usize>,
    pub(super) failure: Failure,
}

pub(super) enum Failure {
    /// This one BOOL is TRUE.
    Node(NodeId),
    /// One of these pairs differs.
    Difference(Vec<[Probe; 2]>),
}

impl Question {
    /// The diagram's rules, or these conditions in their place. With `filters`, only those whose labels hold one.
    pub fn rules(&mut self, always: &[impl AsRef<Expr>], filters: &[impl AsRef<str>]) -> Result<Vec<Claim>> {
        let (side, mut claims) = (&mut self.sides[0], Vec::new());
        for condition in always {
            let (label, node) = side.failure(condition.as_ref())?;
            claims.push(Claim { label, rule: None, failure: Failure::Node(node) });
        }
        for (number, rule) in side.netlist.rules.clone().iter().enumerate().filter(|_| always.is_empty()) {
            let path = side.netlist.scope_path(rule.scope, None);
            let label = path.map_or_else(|| rule.label.to_string(), |path| format!("{} (in {path})", rule.label));
            claims.push(Claim { label, rule: Some(number), failure: Failure::Node(side.in_any_cell(rule.broken)) });
        }
        if claims.is_empty() {
            let error = Diagnostic::new(Code::Usage, "the diagram has no rules to prove");
            return Err(error.help("write some under `always`, or give one with `--always EXPR`").into());
        }
        let matches = |claim: &Claim, filter: &str| fold_case(&claim.label).contains(&fold_case(filter));
        if let Some(filter) =
            filters.iter().map(AsRef::as_ref).find(|text| !claims.iter().any(|claim| matches(claim, text)))
        {
            let labels: Vec<&str> = claims.iter().map(|claim| &*claim.label).take(20).collect();
            let help = did_you_mean(filter, &labels).unwrap_or_else(|| format!("its rules are: {}", labels.join("; ")));
            return Err(Diagnostic::new(Code::Usage, format!("no rule has \"{filter}\" in its label"))
                .help(help)
                .into());
        }
        claims.retain(|claim| filters.is_empty() || filters.iter().any(|filter| matches(claim, filter.as_ref())));
        Ok(claims)
    }

    /// That the two diagrams agree in what is `watched`, or without that in their outputs. `names` are for messages.
    pub fn agreement(&mut self, watched: &[impl AsRef<Expr>], names: [&str; 2]) -> Result<Claim> {
        let cycles = [0, 1].map(|side| format_time(self.sides[side].netlist.cycle));
        if cycles[0] != cycles[1] {
            let message = format!("the `cycle` is {} in {}, and {} in {}", cycles[0], names[0], cycles[1], names[1]);
            return Err(Diagnostic::new(Code::Usage, message).help("scans can only be compared at one cycle").into());
        }
        for input in self.sides[0].netlist.inputs.ids() {
            let pair: Vec<Probe> =
                self.namesakes(0, input).map(|(side, input)| self.sides[side].input(input)).collect();
            if let [old, new] = &pair[..] {
                let renumbers =
                    |from, to| renumbering(from, to).is_some_and(|numbers| numbers.iter().all(Option::is_some));
                let fits = old.ty == new.ty || (renumbers(old.ty, new.ty) && renumbers(new.ty, old.ty));
                check_pair("input", [old, new], fits, names)?;
            }
        }
        let mut pairs = Vec::new();
        for expr in watched {
            let mut probe =
                |side: usize| elaborate::probe(&mut self.sides[side].netlist, expr.as_ref(), &ProbeOptions::default());
            pairs.push([probe(0)?, probe(1)?]);
        }
        if watched.is_empty() {
            pairs = pair_outputs([0, 1].map(|side| self.sides[side].netlist.outputs()), names)?;
        }
        for [old, new] in &pairs {
            check_pair(
                "output",
                [old, new],
                old.ty.join(new.ty).is_some() || renumbering(old.ty, new.ty).is_some(),
                names,
            )?;
        }
        Ok(Claim { label: format!("{} and {}", names[0], names[1]), rule: None, failure: Failure::Difference(pairs) })
    }
}

fn pair_outputs(outputs: [Vec<Probe>; 2], names: [&str; 2]) -> Result<Vec<[Probe; 2]>> {
    let twin =
        |side: usize, of: &Probe| outputs[side].iter().find(|other| fold_case(&other.label) == fold_case(&of.label));
    let mut errors = Diagnostics::default();
    for side in 0..2 {
        for lone in outputs[side].iter().filter(|output| twin(1 - side, output).is_none()) {
            let error = Diagnostic::new(Code::Usage, format!("only {} has the output `{}`", names[side], lone.label));
            errors.0.push(error.help("say which to compare, with `scanloop diff --watch NAME`"));
        }
    }
    if outputs.iter().all(Vec::is_empty) {
        let error = Diagnostic::new(Code::Usage, "the diagrams have no outputs to compare");
        errors.0.push(error.help("say what to compare, with `scanloop diff --watch NAME`"));
    }
    let pair = |old: &Probe| Some([old.clone(), twin(1, old)?.clone()]);
    if errors.has_errors() { Err(errors) } else { Ok(outputs[0].iter().filter_map(pair).collect()) }
}

fn check_pair(noun: &str, pair: [&Probe; 2], types_fit: bool, names: [&str; 2]) -> Result<()> {
    if types_fit && pair[0].shape == pair[1].shape {
        return Ok(());
    }
    let [old, new] = pair.map(|probe| {
        let ty = match probe.ty {
            Type::Enum(declared) => format!("one of {}", declared.values().join(", ")),
            ty => ty.to_string(),
        };
        probe.shape.map_or_else(|| ty.clone(), |shape| format!("a grid of {shape} {ty}"))
    });
    let message = format!("the {noun} `{}` is {old} in {}, and {new} in {}", pair[0].label, names[0], names[1]);
    Err(Diagnostic::new(Code::Usage, message).into())
}

/// For each value of one enum, the number of the value of that name in another.
pub fn renumbering(from: Type, to: Type) -> Option<Vec<Option<Bits>>> {
    let (Type::Enum(from), Type::Enum(to)) = (from, to) else { return None };
    Some(from.values().iter().map(|name| to.position(name).map(|place| place as Bits)).collect())
}

/// Reals by their bits, enums by name, and numbers of two types in the wider.
pub fn agree(old: Value, new: Value) -> bool {
    match old.ty().join(new.ty()) {
        Some(ty) => Scalar::Typed(old).fit(ty) == Scalar::Typed(new).fit(ty),
        None => fold_case(&old.to_string()) == fold_case(&new.to_string()),
    }
}

impl Claim {
    /// The BOOL that is TRUE in a scan that breaks it.
    pub(super) fn lower(&self, lowering: &mut Lowering) -> std::result::Result<Term, TooLarge> {
        let pairs = match &self.failure {
            Failure::Node(node) => return lowering.cell(0, *node, 0),
            Failure::Difference(pairs) => pairs,
        };
        let mut all_agree = Term::TRUE;
        for [old, new] in pairs {
            for cell in 0..old.cells() {
                let (a, b) = (lowering.cell(0, old.node, cell)?, lowering.cell(1, new.node, cell)?);
                let terms = &mut lowering.terms;
                let [a, b] = match old.ty.join(new.ty) {
                    Some(ty) => [a, b].map(|value| terms.unary(Op::Convert(ty.repr()), value)),
                    None => {
                        let numbers = renumbering(old.ty, new.ty).into_iter().flatten();
                        let numbers: Vec<Bits> = numbers.map(|number| number.unwrap_or(u32::MAX.into())).collect();
                        [terms.look_up(a, &numbers, Repr::U32), terms.unary(Op::Convert(Repr::U32), b)]
                    }
                };
                let agrees = terms.same(a, b);
                all_agree = terms.and(all_agree, agrees);
            }
        }
        Ok(lowering.terms.not(all_agree))
    }
}
