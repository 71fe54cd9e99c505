//! Names with dots and ranges.

use super::*;

const RECIPES: &str = "
inputs:
  i: {type: SINT, init: -1}
  'Slots[5..6].dose': {type: INT, init: [50, 60]}
  'a[-2..2]': {type: INT, init: [1, 2, 3, 4, 5]}
  'cube[0..1, 1..2, 0..2]': {type: INT, init: index}
  tank.level: {type: INT, init: 7}
blocks:
  t: {type: TON, IN: TRUE}
outputs:
  'Slots[5..6].used': slots.dose > 55
  'r[1..2].steps[0..1].kg': 10 * index
  tank.full: tank.level > 5
  tank.level: tank.level
  t.Q: t.Q
";

fn watched(text: &str) -> Result<String, Vec<Code>> {
    let mut runtime = start(RECIPES);
    runtime.scan();
    let probe = runtime.probe(&parse(text), &Default::default());
    let probe = probe.map_err(|errors| errors.0.iter().map(|error| error.code).collect::<Vec<_>>())?;
    Ok(format!("{}: {}", probe.cell_path(probe.cells() - 1), shown(&runtime, &probe)))
}

#[test]
fn a_path_takes_the_declared_bounds() {
    let paths = ["a[-2]", "a[i]", "a[i + 4]", "SLOTS[6].Dose", "slots.used", "cube[1, 2, 1]", "r[2].steps[1 + i].kg"];
    let expected = ["a[-2]: 1", "a[i]: 2", "a[i + 4]: 0", "Slots[6].dose: 60", "Slots[6].used: FALSE TRUE"];
    assert_eq!(paths.map(|path| watched(path).unwrap())[..5], expected);
    assert_eq!(watched(paths[5]).unwrap(), "cube[1, 2, 1]: 10");
    assert_eq!(watched(paths[6]).unwrap(), "r[2].steps[1 + i].kg: 20");
    assert_eq!(watched("r[2].steps[i].kg").unwrap(), "r[2].steps[i].kg: 0");
    assert_eq!(watched("t.Q AND tank.full").unwrap(), "t.Q AND tank.full: TRUE");
}

#[test]
fn indices_must_fit_the_ranges() {
    assert_eq!(watched("a[3]"), Err(vec![Code::OffGrid]));
    for misfit in ["cube[1]", "slots.dose[5]", "r[1].steps.kg", "tank[0].level", "cube[0, *, 1]", "i[1, 2, 3]"] {
        assert_eq!(watched(misfit), Err(vec![Code::GridShape]), "{misfit}");
    }
    assert_eq!(errors("inputs: {'a[2..1]': INT, 'b[1]': INT, 'c.': INT}"), [Code::ReservedName; 3]);
    assert_eq!(errors("inputs: {'a[1..2]': {type: INT, grid: 2}}"), [Code::BadSetting]);
    assert_eq!(errors("inputs: {'a[0..99999, 0..99999]': INT}\noutputs: {y: 'a[0, 0]'}"), [Code::Limit]);
}

#[test]
fn a_structure_is_its_parts_in_order() {
    let runtime = start(RECIPES);
    let parts = |path| runtime.netlist().parts(path).map(|parts| parts.join(" "));
    assert_eq!(parts("slots").unwrap(), "Slots[5].dose Slots[5].used Slots[6].dose Slots[6].used");
    assert_eq!(parts("r[2]").unwrap(), "r[2].steps[0].kg r[2].steps[1].kg");
    assert_eq!(parts("tank").unwrap(), "tank.full tank.level");
    assert_eq!(["a", "a[1]", "slots[7]", "slots.dose", "i + 1"].map(parts), [const { None }; 5]);
}

#[test]
fn a_macro_has_such_pins() {
    let yaml = "macros: {M: {inputs: {'x.v[1..2]': INT}, outputs: {'y[3..4].z': 2 * x.v}}}
blocks: {m: {type: M, x.v: [4, 5]}}\noutputs: {out: 'm.y[4].z'}";
    assert_eq!(first(yaml), "INT 10");
}
