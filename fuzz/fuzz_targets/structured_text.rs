//! Any text as the body of a program in Structured Text.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let escaped = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    scanloop_fuzz::import(include_str!("../rig.xml").replace("BODY", &escaped).as_bytes());
});
