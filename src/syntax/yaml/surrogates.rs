//! JSON writes a character beyond U+FFFF as a pair of `\u` escapes, which libyaml refuses.

/// Rewrites each pair in a double-quoted scalar as one `\U` escape. Spaces after the scalar keep its length.
pub fn join_surrogates(quoted: &mut [u8]) {
    let (mut from, mut to) = (0, 0);
    while from < quoted.len() {
        if let Some(joined) = pair(&quoted[from..]) {
            let escape = format!("\\U{:08X}", u32::from(joined));
            quoted[to..to + escape.len()].copy_from_slice(escape.as_bytes());
            (from, to) = (from + r"\ud83d\udca7".len(), to + escape.len());
        } else {
            let end = (from + 1 + usize::from(quoted[from] == b'\\')).min(quoted.len());
            quoted.copy_within(from..end, to);
            (from, to) = (end, to + end - from);
        }
    }
    quoted[to..].fill(b' ');
}

fn pair(text: &[u8]) -> Option<char> {
    let unit =
        |at: usize| u16::from_str_radix(str::from_utf8(text.get(at..at + 6)?.strip_prefix(b"\\u")?).ok()?, 16).ok();
    char::decode_utf16([unit(0)?, unit(6)?]).next()?.ok().filter(|joined| joined.len_utf16() == 2)
}
