//! What the fuzz targets share.

use scanloop::internals::{Code, Document, EngineKind, ImportOptions, Netlist, Options, Runtime, decode_text};

/// A little of everything, for expressions, tables and commands to name.
pub const RIG: &str = include_str!("../rig.yaml");

/// Larger diagrams are only checked, to keep the fuzzer quick.
const MAX_CELLS: usize = 20_000;

pub fn rig() -> (Document, Netlist) {
    thread_local! {
        static LOADED: (Document, Netlist) = {
            let document = Document::from_text("rig.yaml", RIG).unwrap();
            let netlist = document.netlist(&Options::default()).unwrap().0;
            (document, netlist)
        };
    }
    LOADED.with(Clone::clone)
}

/// Gives nothing after an error, which must be one that can be shown.
pub fn shown<T, E: ToString>(result: Result<T, E>) -> Option<T> {
    result.map_err(|errors| assert!(!errors.to_string().is_empty())).ok()
}

/// Checks a diagram and, if it is small, wants the same outputs from the reference and the fast engine.
pub fn check_and_scan(document: &Document) -> Option<Runtime> {
    let (netlist, _) = shown(document.netlist(&Options::default()))?;
    let histories = netlist.delays.iter().map(|delay| netlist.cells(delay.node) * delay.scans as usize);
    if netlist.nodes.ids().map(|node| netlist.cells(node)).chain(histories).sum::<usize>() > MAX_CELLS {
        return None;
    }
    let outputs = netlist.outputs();
    let mut runtimes = [EngineKind::Reference, EngineKind::Auto].map(|kind| Runtime::new(netlist.clone(), 1, kind));
    outputs.iter().for_each(|output| runtimes[1].observe(output.node));
    for _ in 0..3 {
        let [expected, found] = runtimes.each_mut().map(|runtime| {
            runtime.scan();
            outputs.iter().flat_map(|output| runtime.values(output)).map(|value| value.to_string()).collect::<Vec<_>>()
        });
        assert_eq!(found, expected);
    }
    runtimes.into_iter().next()
}

/// What is imported must pass `check`, unless it is beyond a limit.
pub fn import(bytes: &[u8]) {
    let xml = decode_text("fuzz.xml", bytes);
    let import =
        |xml| scanloop::internals::import("fuzz.xml".as_ref(), Some(&xml), &Default::default(), &mut Vec::new());
    shown(xml.and_then(import)).into_iter().for_each(|imported| check_imported(&imported.yaml));
}

/// The same for one `file` of a small project of OpenPLC Editor 4, of which the path `opened` is opened.
pub fn import_file(file: &str, bytes: &[u8], opened: &str) {
    let folder = std::env::temp_dir().join(format!("scanloop-fuzz-{}", std::process::id()));
    std::fs::create_dir_all(folder.join("pous")).unwrap();
    std::fs::write(folder.join("project.json"), "{}").unwrap();
    std::fs::write(folder.join("pous/main.ld"), "PROGRAM main VAR_EXTERNAL feed : BOOL; END_VAR {}").unwrap();
    std::fs::write(folder.join(file), bytes).unwrap();
    for all_programs in [false, true] {
        let options = ImportOptions { all_programs, ..Default::default() };
        let imported = scanloop::internals::import(&folder.join(opened), None, &options, &mut Vec::new());
        shown(imported).into_iter().for_each(|imported| check_imported(&imported.yaml));
    }
    std::fs::remove_dir_all(folder).unwrap();
}

fn check_imported(yaml: &str) {
    match Document::from_text("fuzz.yaml", yaml).and_then(|it| it.netlist(&Options::default()).map(|_| it)) {
        Ok(document) => drop(check_and_scan(&document)),
        Err(errors) => assert!(errors.0.iter().any(|error| error.code == Code::Limit), "{errors}{yaml}"),
    }
}
