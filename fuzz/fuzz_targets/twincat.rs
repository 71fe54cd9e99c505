//! Any bytes as one of TwinCAT's files: they are refused, or give a diagram that passes `check`.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| scanloop_fuzz::import_file("MAIN.TcPOU", bytes, "MAIN.TcPOU"));
