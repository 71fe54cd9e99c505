//! Any bytes as the `project.json` of OpenPLC Editor 4: they are refused, or give a diagram that passes `check`.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| scanloop_fuzz::import_file("project.json", bytes, ""));
