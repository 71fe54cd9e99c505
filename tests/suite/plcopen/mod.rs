//! Importing PLCopen XML.

mod aggregates;
mod build;
mod dialects;
mod drawn;
mod interpreter;
mod property;
mod readable;
mod refusals;
mod structured;
mod text;

use crate::support::Scratch;

/// What a program did, scan by scan.
pub struct Trace {
    pub yaml: String,
    /// What `import` wrote to standard error.
    pub warnings: String,
    rows: Vec<Vec<String>>,
}

impl Trace {
    /// Runs the folder's `plc.xml`, both as it is and imported, and wants one trace from both.
    #[track_caller]
    pub fn of(scratch: &Scratch, import: &str, options: &str, inputs: &str) -> Trace {
        let imported = scratch.run(&format!("import plc.xml {import} -o plc.yaml"));
        let warnings = imported.stderr.clone();
        imported.success();
        scratch.write("inputs.csv", inputs);
        let options = format!("--format csv {options} {}", if inputs.is_empty() { "" } else { "--inputs inputs.csv" });
        scratch.run("check plc.yaml").success();
        let csv = scratch.run(&format!("run plc.yaml {options}")).success();
        assert_eq!(scratch.run(&format!("run plc.xml {import} {options}")).success(), csv);
        let rows = csv.lines().map(|line| line.split(',').map(String::from).collect()).collect();
        Trace { yaml: scratch.read("plc.yaml"), warnings, rows }
    }

    #[track_caller]
    pub fn of_xml(xml: &str, options: &str, inputs: &str) -> Trace {
        Trace::of(&Scratch::with("plc.xml", xml), "", options, inputs)
    }

    #[track_caller]
    pub fn at(&self, name: &str, scan: usize) -> &str {
        let column = self.rows[0].iter().position(|header| header == name);
        &self.rows[scan][column.unwrap_or_else(|| panic!("no `{name}` in {:?}\n{}", self.rows[0], self.yaml))]
    }

    /// A value for each scan, with spaces between.
    #[track_caller]
    pub fn column(&self, name: &str) -> String {
        (1..self.rows.len()).map(|scan| self.at(name, scan)).collect::<Vec<_>>().join(" ")
    }

    /// `scan:value` for the first scan and for each change.
    pub fn changes(&self, name: &str) -> String {
        let changes = (1..self.rows.len()).filter(|&scan| scan == 1 || self.at(name, scan) != self.at(name, scan - 1));
        changes.map(|scan| format!("{scan}:{}", self.at(name, scan))).collect::<Vec<_>>().join(" ")
    }
}
