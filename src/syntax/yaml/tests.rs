//! What people write in YAML, and what they get.

use std::fmt::Write;

use super::*;
use crate::diagnostic::{Code, Diagnostics, Source};

fn read(text: &str) -> (Option<Yaml>, Diagnostics) {
    let mut found = Diagnostics::default();
    (read_yaml(&Source::new("test.yaml", text), &mut found), found)
}

fn outline(yaml: &Yaml, scalar: fn(&Text) -> String) -> String {
    match yaml {
        Yaml::Empty(_) => "()".into(),
        Yaml::Scalar(text) => scalar(text),
        Yaml::List(items, _) => {
            format!("[{}]", items.iter().map(|item| outline(item, scalar)).collect::<Vec<_>>().join("|"))
        }
        Yaml::Map(entries, _) => {
            let entries = entries.iter().map(|(key, value)| format!("{}={}", key.span.text(), outline(value, scalar)));
            format!("{{{}}}", entries.collect::<Vec<_>>().join("|"))
        }
    }
}

fn clean(text: &str) -> Yaml {
    let (yaml, found) = read(text);
    assert!(found.0.is_empty(), "{found}");
    yaml.unwrap()
}

fn values(text: &str) -> String {
    outline(&clean(text), |text| text.value.to_string())
}

/// Each error's code, and the text that it marks.
#[track_caller]
fn assert_errors(text: &str, expected: &[(Code, &str)]) -> String {
    let (_, found) = read(text);
    let marked: Vec<_> = found.0.iter().map(|error| (error.code, error.span.as_ref().unwrap().text())).collect();
    assert_eq!(marked, expected, "{found}");
    found.to_string()
}

#[test]
fn no_type_is_guessed() {
    let typed = "1e3|010|on|15|0x1F|1.50|+1|True|.inf|null|~|1_000|340282366920938463463374607431768211455";
    assert_eq!(values(&format!("[{}]", typed.replace('|', ", "))), format!("[{typed}]"));
    assert_eq!(values("a:\nnull: 1.0\n010: !!str 15"), "{a=()|null=1.0|010=15}");
}

#[test]
fn every_kind_of_scalar_has_its_place() {
    let text = "a: 'it''s' # [\nb: \"\\u00e9 ]\"\nc: >\n  x[1] +\n\n  # y\nd: one\n  two\ne:\n- |2\n    z\n- 5\n? f\n: [g: 1]\n";
    assert_eq!(values(text), "{a=it's|b=é ]|c=x[1] +\n# y\n|d=one two|e=[  z\n|5]|f=[{g=1}]}");
    assert_eq!(
        outline(&clean(text), |text| text.span.text().into()),
        "{a='it''s'|b=\"\\u00e9 ]\"|c=x[1] +\n\n  # y|d=one\n  two|e=[z|5]|f=[{g=1}]}"
    );
}

#[test]
fn no_break_spaces_may_stand_in_text() {
    assert_eq!(values("a: 5\u{a0}m\nb: |\n  \u{a0}x"), "{a=5\u{a0}m|b=\u{a0}x}");
}

#[test]
fn json_is_yaml() {
    assert_eq!(values("{\"a\":[1,true],\n\t\"b\":{\"c\":\"x, y\"}}"), "{\"a\"=[1|true]|\"b\"={\"c\"=x, y}}");
}

#[test]
fn a_repeated_key_is_an_error_at_the_second() {
    let shown =
        assert_errors("pump: 1\nb: {x: 1, x: 2}\nPump: 3", &[(Code::DuplicateKey, "x"), (Code::DuplicateKey, "Pump")]);
    insta::assert_snapshot!(shown);
}

#[test]
fn an_expression_cut_by_a_comma_or_bracket_needs_quotes() {
    let text =
        "a: {type: MOVE, IN: MAX(a, b)}\nb: {IN: a[1] , N: 2}\nc: [g[r, c].x + LIMIT(MN := 0, IN := y, MX := 1), 2]";
    let cut = ["MAX(a, b)", "a[1]", "g[r, c].x + LIMIT(MN := 0, IN := y, MX := 1)"];
    let shown = assert_errors(text, &cut.map(|expression| (Code::NeedsQuotes, expression)));
    assert!(shown.contains("quote the expression: \"MAX(a, b)\""), "{shown}");
    assert_errors("a: {IN: MAX(a,\n  b), N: 2}", &[(Code::NeedsQuotes, "MAX(a,\n  b)")]);
    assert_eq!(values("a: MAX(a, b[1])\nb: {IN: (x, N: y)}"), "{a=MAX(a, b[1])|b={IN=(x|N=y)}}");
}

#[test]
fn an_exclamation_mark_is_not_a_tag() {
    assert_eq!(values("a: !running\nb: {IN: !x AND y}\nc: ! z"), "{a=!running|b={IN=!x AND y}|c=! z}");
}

#[test]
fn a_space_in_a_literal_is_not_a_comment() {
    let text = "PT: T #5s\na: {PT: T #1m, IN: x}\nb: x AND 16 #FF\nc: {INIT: INT #0}";
    assert_errors(text, &["T #5s", "T #1m", "16 #FF", "INT #0"].map(|literal| (Code::SplitLiteral, literal)));
    assert_eq!(values("a: t #time\nb: 16 #dead band\nc: INT #1 of 2\nd: 2 # 1"), "{a=t|b=16|c=INT|d=2}");
}

#[test]
fn a_key_may_lack_its_value() {
    assert_eq!(values("a:\nb: {c:, d: , e, f:}\ng:\n-\n- 1"), "{a=()|b={c=()|d=()|e=()|f=()}|g=[()|1]}");
}

#[test]
fn markers_round_one_document_are_passed_over() {
    assert_eq!(values("%YAML 1.2\n---\na: 1\n...\n---\n# the end\n"), "{a=1}");
    assert_errors("a: 1\n---\nb: 2", &[(Code::Yaml, "---")]);
}

#[test]
fn anchors_and_merges_work() {
    let text = "a: &x {p: 1, q: 2}\nb: &y\n  q: 3\n  r: &x 4\nc: {P: 0, <<: [*y, {r: 5, p: 6, s: 7}], t: *x}\n";
    assert_eq!(values(text), "{a={p=1|q=2}|b={q=3|r=4}|c={P=0|q=3|r=4|s=7|t=4}}");
    assert_eq!(values("- &é\n  - &b 1\n- &c k: *b\n- [*é, *c]"), "[[1]|{k=1}|[[1]|k]]");
    assert_errors("a: &x [*x]", &[(Code::Yaml, "*x")]);
    assert_eq!(read("&a: 1").1.0[0].message, "a key must be text");
    assert_errors("<<: 1", &[(Code::Yaml, "1")]);
}

#[test]
fn deep_nesting_is_refused() {
    let nested = |open: &str, close: &str, depth| format!("{}1{}", open.repeat(depth), close.repeat(depth));
    for (open, close, marked) in [("{a: ", "}", "{"), ("[", "]", "["), ("- ", "", "-")] {
        clean(&nested(open, close, 128));
        assert_errors(&nested(open, close, 129), &[(Code::Limit, marked)]);
        assert_errors(&nested(open, close, 40_000), &[(Code::Limit, marked)]);
    }
    let mut chain = String::from("- &a0 1\n");
    (1..200).for_each(|n| writeln!(chain, "- &a{n} [*a{}]", n - 1).unwrap());
    assert_errors(&chain, &[(Code::Limit, "*a127")]);
}

#[test]
fn brackets_in_text_are_not_nesting() {
    let brackets = "[{".repeat(200);
    clean(&format!(
        "# {brackets}\na: '{brackets}'\nb: \"\\\"{brackets}\"\nc: |\n  {brackets}\nd: x{brackets}\n  {brackets}\n"
    ));
}

#[test]
fn aliases_that_multiply_are_refused() {
    assert_errors(&format!("a: &a [{}]\nb: [{}]", "1,".repeat(3000), "*a,".repeat(3000)), &[(Code::Limit, "*a")]);
    assert_errors(&format!("a: &a {}\nb: [{}]", "x".repeat(20_000), "*a,".repeat(3000)), &[(Code::Limit, "*a")]);
    let mut doubling = String::from("- &a [1, 1]\n");
    doubling += &"- &a [*a, *a]\n".repeat(60);
    assert_errors(&doubling, &[(Code::Limit, "*a")]);
    clean(&format!("row: &a [{}]\nboard: [{}]", "1,".repeat(1000), "*a,".repeat(1000)));
}

#[test]
fn malformed_yaml_gets_a_place_and_advice() {
    let texts = [
        "a:\n\tb: 1",
        "a: {b: 1\nc: 2",
        "a: 'open\nb: 2\n",
        "about: note: this",
        "a:\n\u{a0} b: 1",
        "a: \x1b",
        "```yaml\na: 1\n```",
        "a:\u{a0}1\nb: 2",
        "a: 1\n泵：2\nb: 3",
        "a: 1\nb\nc: 2",
    ];
    insta::assert_snapshot!(texts.map(|text| read(text).1.to_string()).join("\n"));
}

#[test]
fn a_surrogate_pair_is_one_character() {
    let text = r#"{"a\ud83d\udca7": "\\ud83d \uD83D\uDCA7\u00e9\ud83d\udca7", "b": '\ud83d\udca7'}"#;
    assert_eq!(values(text), r#"{"a\ud83d\udca7"=\ud83d 💧é💧|"b"=\ud83d\udca7}"#);
    assert!(read(r#"a: "\ud83d alone""#).1.has_errors());
}

#[test]
fn a_tag_before_a_key_keeps_its_indent() {
    assert_eq!(values("!!str a: !!int 1\nb:\n- !!str c: 2\n  d: !!map\n    e: 3"), "{a=1|b=[{c=2|d={e=3}}]}");
    for merge in ["!!merge <<", "!!merge '<<'"] {
        assert_eq!(values(&format!("a: &a {{x: 1}}\nb:\n  {merge}: *a\n  y: 2")), "{a={x=1}|b={x=1|y=2}}");
    }
}
