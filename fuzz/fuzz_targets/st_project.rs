//! Any bytes as a `.st` file: they are refused, or give a diagram that passes `check`.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| scanloop_fuzz::import_file("main.st", bytes, "main.st"));
