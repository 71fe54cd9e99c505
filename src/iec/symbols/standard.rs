//! The standard blocks: their pins, and what one call does.
//!
//! An instance that is called from one place becomes the library's block. One that is called from
//! several cannot, since a block runs once a scan, so each call is worked out from the text here.

use super::definition::{Definer, Definition, Holds, Symbol};
use crate::iec::model::{Dialect, Passage, Role, SourcePlace, TypeSpec, Variable};
use crate::value::Type;

/// A name, then inputs, outputs and locals, then the body. A pin's other names follow it after `/`.
type Standard = (&'static str, [&'static str; 3], &'static str);

const TIMER: [&str; 3] = ["IN PT", "Q ET", "was_on start"];

const BLOCKS: [Standard; 10] = [
    ("SR", ["S1/SET1 R/RESET", "Q1", ""], "Q1 := S1 OR (Q1 AND NOT R);"),
    ("RS", ["S/SET R1/RESET1", "Q1", ""], "Q1 := (S OR Q1) AND NOT R1;"),
    ("R_TRIG", ["CLK", "Q", "was_high"], "Q := CLK AND NOT was_high; was_high := CLK;"),
    ("F_TRIG", ["CLK", "Q", "was_low"], "Q := NOT CLK AND NOT was_low; was_low := NOT CLK;"),
    (
        "CTU",
        ["CU R/RESET PV", "Q CV", "was_up"],
        "IF R THEN CV := 0; ELSIF CU AND NOT was_up THEN CV := MAX(CV, CV + 1); END_IF;
         Q := CV >= PV; was_up := CU;",
    ),
    (
        "CTD",
        ["CD LD/LOAD PV", "Q CV", "was_down"],
        "IF LD THEN CV := PV; ELSIF CD AND NOT was_down THEN CV := MIN(CV, CV - 1); END_IF;
         Q := CV <= 0; was_down := CD;",
    ),
    (
        "CTUD",
        ["CU CD R/RESET LD/LOAD PV", "QU QD CV", "was_up was_down up down"],
        "up := CU AND NOT was_up; down := CD AND NOT was_down;
         IF R THEN CV := 0; ELSIF LD THEN CV := PV;
         ELSIF up AND NOT down THEN CV := MAX(CV, CV + 1);
         ELSIF down AND NOT up THEN CV := MIN(CV, CV - 1); END_IF;
         QU := CV >= PV; QD := CV <= 0; was_up := CU; was_down := CD;",
    ),
    (
        "TON",
        TIMER,
        "IF IN AND NOT was_on THEN start := TIME(); END_IF;
         IF NOT IN THEN ET := T#0s; ELSIF NOT Q THEN ET := MIN(TIME() - start, MAX(PT, T#0s)); END_IF;
         Q := IN AND (Q OR ET >= PT); was_on := IN;",
    ),
    (
        "TOF",
        TIMER,
        "IF was_on AND NOT IN THEN start := TIME(); END_IF;
         IF IN THEN ET := T#0s; ELSIF Q THEN ET := MIN(TIME() - start, MAX(PT, T#0s)); END_IF;
         Q := IN OR (Q AND ET < PT); was_on := IN;",
    ),
    (
        "TP",
        TIMER,
        "IF IN AND NOT was_on AND NOT Q THEN Q := TRUE; start := TIME(); END_IF;
         IF Q THEN ET := MIN(TIME() - start, MAX(PT, T#0s)); Q := ET < PT; END_IF;
         IF NOT Q AND NOT IN THEN ET := T#0s; END_IF;
         was_on := IN;",
    ),
];

/// A standard block as some dialects have it: its name, that of its macro, and its body.
const DIALECT_BLOCKS: [(&str, &str, &str); 7] = [
    ("F_TRIG", "F_TRIG_QUIET", BLOCKS[3].2),
    (
        "CTU",
        "CTU_LIMITED",
        "IF R THEN CV := 0; ELSIF CU AND NOT was_up AND CV < PV THEN CV := CV + 1; END_IF;
         Q := CV >= PV; was_up := CU;",
    ),
    (
        "CTD",
        "CTD_LIMITED",
        "IF LD THEN CV := PV; ELSIF CD AND NOT was_down AND CV > 0 THEN CV := CV - 1; END_IF;
         Q := CV <= 0; was_down := CD;",
    ),
    (
        "CTUD",
        "CTUD_LIMITED",
        "up := CU AND NOT was_up; down := CD AND NOT was_down;
         IF R THEN CV := 0; ELSIF LD THEN CV := PV;
         ELSIF up AND NOT down AND CV < PV THEN CV := CV + 1;
         ELSIF down AND NOT up AND CV > 0 THEN CV := CV - 1; END_IF;
         QU := CV >= PV; QD := CV <= 0; was_up := CU; was_down := CD;",
    ),
    (
        "TON",
        "TON_LATE",
        "IF NOT IN THEN ET := T#0s; Q := FALSE; ELSIF NOT was_on THEN start := TIME();
         ELSIF NOT Q THEN ET := MIN(TIME() - start, PT); Q := ET >= PT; END_IF;
         was_on := IN;",
    ),
    (
        "TOF",
        "TOF_LATE",
        "IF IN THEN ET := T#0s; Q := TRUE; ELSIF was_on THEN start := TIME();
         ELSIF Q THEN ET := MIN(TIME() - start, PT); Q := ET < PT; END_IF;
         was_on := IN;",
    ),
    (
        "TP",
        "TP_LATE",
        "IF Q THEN ET := MIN(TIME() - start, PT); Q := ET < PT;
         ELSIF IN AND NOT was_on THEN Q := TRUE; start := TIME(); END_IF;
         IF NOT Q AND NOT IN THEN ET := T#0s; END_IF;
         was_on := IN;",
    ),
];

/// The macro that stands for a standard block, and its body, if the dialect's differs from the library's.
pub fn dialect_block(name: &str, dialect: Dialect) -> Option<(&'static str, &'static str)> {
    let is_it = |plain: &str| name.strip_prefix(plain).is_some_and(|rest| rest.is_empty() || rest.starts_with('_'));
    let &(plain, own, body) = DIALECT_BLOCKS.iter().find(|(plain, ..)| is_it(plain))?;
    (dialect != if plain == "F_TRIG" { Dialect::Beremiz } else { Dialect::Codesys }).then_some((own, body))
}

pub fn blocks<'p>(dialect: Dialect) -> Vec<Definition<'p>> {
    // CODESYS counts in a WORD, so its counters stop at 0.
    let plain = if dialect == Dialect::Codesys { Type::Uint } else { Type::Int };
    let mut pous = Vec::new();
    for standard in &BLOCKS {
        pous.push(block(standard.0, standard, plain, dialect));
        if standard.0.starts_with("CT") {
            let types = [Type::Int, Type::Dint, Type::Lint, Type::Udint, Type::Ulint];
            pous.extend(types.map(|ty| block(&format!("{}_{ty}", standard.0), standard, ty, dialect)));
        }
    }
    pous
}

fn block<'p>(name: &str, (_, sections, body): &Standard, counts: Type, dialect: Dialect) -> Definition<'p> {
    let own = dialect_block(name, dialect);
    let body = own.map_or(*body, |(_, body)| body);
    let mut pou = Definition::new(name, Definer::Standard(body), SourcePlace::default());
    for (role, section) in [Role::Input, Role::Output, Role::Local].into_iter().zip(sections) {
        for pin in section.split_whitespace() {
            let (name, alias) = pin.split_once('/').unwrap_or((pin, pin));
            let ty = match name {
                "PT" | "ET" | "start" => Type::Time,
                "PV" | "CV" => counts,
                _ => Type::Bool,
            };
            pou.alias(alias, pou.variables.len());
            let init = (name == "was_low" && own.is_some()).then(|| Passage::at("TRUE", SourcePlace::default()));
            let variable =
                Variable { init, ..Variable::new(name, role, TypeSpec::Named(ty.to_string()), SourcePlace::default()) };
            pou.declare(Symbol { variable, typed: Holds::Value(ty).into() });
        }
    }
    pou
}

/// The type to give a counter as its param `of`, where that is not what the name of its type implies.
pub fn counter_type(pou: &Definition, is_dialect_block: bool) -> Option<Type> {
    let Holds::Value(ty) = pou.variables[pou.member("CV")?].typed.holds else { return None };
    (ty == Type::Uint || (is_dialect_block && ty != Type::Int)).then_some(ty)
}
