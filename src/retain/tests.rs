//! Properties of retain files, on seeded random values.

use std::time::Duration;

use super::RetainFile;
use crate::engine::EngineKind;
use crate::input_table::tests::{every_type, random_row};
use crate::runtime::Runtime;

#[test]
fn every_value_comes_back_from_a_retain_file() {
    let (netlist, mut random) = (every_type(), fastrand::Rng::with_seed(3));
    let folder = tempfile::tempdir().unwrap();
    let mut saved = None;
    for _ in 0..20 {
        let mut runtime = Runtime::new(netlist.clone(), 0, EngineKind::Reference);
        let mut file = RetainFile::open(&folder.path().join("kept"), Duration::ZERO).unwrap();
        assert!(file.restore(&mut runtime).unwrap().0.is_empty());
        assert!(saved.is_none_or(|saved| saved == runtime.checkpoint().drive.inputs));
        for (_, input, cell, value) in random_row(&netlist, 1, &mut random) {
            runtime.set_input(input, cell, value);
        }
        runtime.scan();
        file.save_if_changed(&runtime).unwrap();
        saved = Some(runtime.checkpoint().drive.inputs);
    }
}

#[test]
fn only_the_first_user_of_a_retain_file_saves_and_only_after_a_change() {
    let (folder, mut runtime) = (tempfile::tempdir().unwrap(), Runtime::new(every_type(), 0, EngineKind::Reference));
    let path = folder.path().join("kept");
    let [mut first, mut second] = [(); 2].map(|()| RetainFile::open(&path, Duration::ZERO).unwrap());
    first.restore(&mut runtime).unwrap();
    runtime.scan();
    first.save_if_changed(&runtime).unwrap();
    assert!(second.save(&runtime).is_err() && !path.exists());

    first.set_setting("player", "\"Zoë\"");
    first.save_if_changed(&runtime).unwrap();
    drop(first);
    let third = RetainFile::open(&path, Duration::ZERO).unwrap();
    assert!(third.require_ownership().is_ok());
    assert_eq!(third.settings()["player"], "\"Zoë\"");
}
