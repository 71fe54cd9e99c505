//! Every operation on every representation, at the values where implementations tend to differ.

use std::fmt::Write;

use super::load;
use crate::engine::EngineKind;
use crate::runtime::Runtime;
use crate::value::{Type, Value};

use Type::*;

/// One for each representation.
const TYPES: [Type; 11] = [Bool, Sint, Int, Dint, Lint, Usint, Uint, Udint, Ulint, Real, Lreal];
const EDGES: usize = 8;

fn edges(ty: Type) -> [Value; EDGES] {
    let (least, most) = ty.range().into_inner();
    match ty.is_real() {
        true => [0.0, -0.0, 2.5, -1.5, 0.1, 1e19, f64::NEG_INFINITY, f64::NAN]
            .map(|real| Value::from_real(ty, real).unwrap()),
        false => [0, 1, 7, -1, -100, least, most, most / 2 + 1]
            .map(|n| Value::from_integer(ty, n.clamp(least, most)).unwrap()),
    }
}

fn expressions(ty: Type) -> Vec<String> {
    let mut operators = vec!["=", "<>", "<", "<=", ">", ">="];
    let mut others = vec!["MIN(a, b)", "MAX(a, b)", "SEL(a < b, a, b)"];
    if ty != Bool {
        operators.extend(["+", "-", "*", "/"]);
        others.extend(["ABS(a)", "a / 7", "a / 4", "a - 3 + 5", "a * 8", "a * 5", "a < 7", "7 < a"]);
        others.extend(["SEL(a = b, 0, b)", "SEL(n > 7, a, 0)", "SEL(n > 7, a, b)"]);
    }
    if ty.is_real() {
        others.extend(["-a", "a ** b", "SQRT(a)", "TRUNC(a)", "SIN(a)"]);
    } else {
        operators.extend(["AND", "OR", "XOR"]);
        others.extend(["NOT a", "SHL(a, n)", "SHR(a, n)", "ROL(a, n)", "ROR(a, n)", "SHR(a, 3)", "SHL(a, 8)"]);
        others.extend(["SHL(a, 5)", "ROL(a, 3)", "ROR(a, 13)", "ROL(a, 64)"]);
    }
    if ty.is_integer() {
        others.extend(["a MOD b", "a MOD 7", "a MOD 4", "a / 3", "a / 127", "a MOD 100", "a / 2", "a MOD 64"]);
    }
    if ty.repr().is_signed() {
        others.extend(["-a", "a / -1", "a MOD -1", "a / -7"]);
    }
    let binary = operators.iter().map(|operator| format!("a {operator} b"));
    binary.chain(TYPES.map(|to| format!("TO_{to}(a)"))).chain(others.into_iter().map(String::from)).collect()
}

/// Each expression's value for each pair of edges, which come as `cells` cells in as many scans as it takes.
fn results(ty: Type, cells: usize, kind: EngineKind) -> Vec<Vec<Value>> {
    let mut yaml = String::from("inputs:\n");
    for (name, ty) in [("a", ty), ("b", ty), ("n", Dint)] {
        writeln!(yaml, "  {name}: {{type: {ty}, grid: {cells}}}").unwrap();
    }
    yaml += "outputs:\n";
    expressions(ty).iter().enumerate().for_each(|(number, expr)| writeln!(yaml, "  y{number}: '{expr}'").unwrap());
    let mut runtime = Runtime::new(load(&yaml), 0, kind);
    let outputs = runtime.netlist().outputs();
    outputs.iter().for_each(|output| runtime.observe(output.node));

    let (edges, counts) = (edges(ty), [0, 1, 7, 8, 31, 32, 64, -1].map(Value::dint));
    let mut results = vec![Vec::new(); outputs.len()];
    for pair in 0..EDGES * EDGES {
        let values = [edges[pair % EDGES], edges[pair / EDGES], counts[pair / EDGES]];
        runtime
            .netlist()
            .inputs
            .ids()
            .zip(values)
            .for_each(|(input, value)| runtime.set_input(input, pair % cells, value));
        if (pair + 1) % cells == 0 {
            runtime.scan();
            results.iter_mut().zip(&outputs).for_each(|(results, output)| results.extend(runtime.values(output)));
        }
    }
    results
}

#[test]
fn engines_agree_on_every_operation() {
    let mut ways: Vec<_> = EngineKind::variants().into_iter().map(|kind| (EDGES * EDGES, kind)).collect();
    ways.push((1, EngineKind::Portable));
    #[cfg(feature = "jit")]
    ways.extend([1, 2, 16, 32].map(|cells| (cells, EngineKind::Jit)));
    for ty in TYPES {
        let expected = results(ty, EDGES * EDGES, EngineKind::Reference);
        for &(cells, kind) in &ways {
            for ((expr, found), expected) in expressions(ty).iter().zip(results(ty, cells, kind)).zip(&expected) {
                assert_eq!(&found, expected, "{expr} on {cells} {ty} with {kind:?}");
            }
        }
    }
}

#[test]
fn engines_agree_on_every_fold() {
    for (seed, cells) in (0..).zip([2, 5, 8, 13, 32, 47, 64, 130]) {
        let mut yaml = String::from("inputs:\n");
        let mut outputs = String::from("outputs:\n");
        for ty in TYPES {
            writeln!(yaml, "  a_{ty}: {{type: {ty}, grid: {cells}, init: 'TO_{ty}(index * 37 MOD 23 / 20 * 90 - 1)'}}")
                .unwrap();
            let (folds, of): (&[&str], _) = match ty {
                Bool => (&["COUNT", "FIRST", "ALL", "ANY"], "a_SINT > 0".to_string()),
                _ => (&["SUM", "LEAST", "GREATEST"], format!("a_{ty} + 1")),
            };
            folds.iter().for_each(|fold| writeln!(outputs, "  {fold}_{ty}: {fold}({of})").unwrap());
        }
        super::assert_engines_agree(&(yaml + &outputs), seed, 4);
    }
}
