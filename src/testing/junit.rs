//! Writes results as JUnit XML, which CI services display.

use std::fmt::Write;

use super::outcome::Verdict;
use super::suite::Case;
use crate::diagnostic::xml_text;

/// Cases of one file stand together.
pub fn junit(cases: &[Case]) -> String {
    let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    let _ = writeln!(xml, "<testsuites name=\"scanloop\" {}>", totals(cases));
    for file in cases.chunk_by(|a, b| a.file == b.file) {
        let _ = writeln!(xml, "  <testsuite name=\"{}\" {}>", xml_text(&file[0].file), totals(file));
        file.iter().for_each(|case| write_case(&mut xml, case));
        xml += "  </testsuite>\n";
    }
    xml + "</testsuites>\n"
}

fn totals(cases: &[Case]) -> String {
    let failures = cases.iter().filter(|case| matches!(case.outcome.verdict, Verdict::Failed(_))).count();
    let errors = cases.iter().filter(|case| matches!(case.outcome.verdict, Verdict::Error(_))).count();
    let time: f64 = cases.iter().map(|case| case.time.as_secs_f64()).sum();
    format!("tests=\"{}\" failures=\"{failures}\" errors=\"{errors}\" time=\"{time:.3}\"", cases.len())
}

fn write_case(xml: &mut String, case: &Case) {
    let file = xml_text(&case.file);
    let name = case.test.as_ref().map_or_else(|| file.clone(), |test| xml_text(&test.text));
    let line = case.test.as_ref().map_or(1, |test| test.span.line_column().0);
    let time = case.time.as_secs_f64();
    let _ = writeln!(
        xml,
        r#"    <testcase name="{name}" classname="{file}" file="{file}" line="{line}" time="{time:.3}">"#
    );
    let notes: String = case.outcome.notes.iter().map(|note| format!("{note}\n")).collect();
    match &case.outcome.verdict {
        Verdict::Passed if notes.is_empty() => {}
        Verdict::Passed => write_element(xml, "system-out", None, &notes),
        Verdict::Failed(failure) => {
            write_element(xml, "failure", Some(&failure.headline()), &format!("{failure}{notes}"))
        }
        Verdict::Error(errors) => {
            let first = errors.0.iter().find(|error| !error.code.is_warning());
            write_element(xml, "error", first.map(|error| &*error.message), &errors.to_string());
        }
    }
    *xml += "    </testcase>\n";
}

fn write_element(xml: &mut String, tag: &str, message: Option<&str>, body: &str) {
    let message = message.map(|message| format!(" message=\"{}\"", xml_text(message))).unwrap_or_default();
    let body: Vec<String> = body.lines().map(xml_text).collect();
    let _ = writeln!(xml, "      <{tag}{message}>{}</{tag}>", body.join("\n"));
}
