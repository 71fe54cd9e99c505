//! Any bytes as PLCopen XML: they are refused, or give a diagram that passes `check`.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| scanloop_fuzz::import(bytes));
