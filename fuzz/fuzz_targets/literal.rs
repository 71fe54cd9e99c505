//! A number or duration that can be read can be written and read again.

#![no_main]

use scanloop::internals::literal::{format_time, parse_integer, parse_time};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(time) = parse_time(text) {
        assert_eq!(parse_time(&format_time(time)), Ok(time));
    }
    if let Ok(integer) = parse_integer(text) {
        assert_eq!(parse_integer(&integer.to_string()), Ok(integer));
    }
});
