//! The one place where bytes become text: UTF-8, UTF-16 or Windows-1252, with any line ends.

use std::fs::File;
use std::io::{self, BufRead, ErrorKind, Read};
use std::path::Path;
use std::sync::Arc;

use encoding_rs::{Decoder, Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::diagnostic::{Code, Diagnostic, Result, Source};
use crate::syntax::MAX_FILE_BYTES;

const CHUNK: usize = 64 << 10;

/// Reads a whole file, within the limit on size.
pub fn read_source(path: &Path) -> Result<Arc<Source>> {
    let name = path.display().to_string();
    let mut bytes = Vec::new();
    // A pipe or a device states no size, so read one byte too many instead.
    let read = File::open(path).and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes));
    read.map_err(|error| unreadable(&name, &error))?;
    source(&name, &bytes)
}

/// Decodes a whole file, within the limit on size. Messages call it `name`.
pub fn source(name: &str, bytes: &[u8]) -> Result<Arc<Source>> {
    if bytes.len() > MAX_FILE_BYTES {
        let message = format!("`{name}` is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20);
        return Err(Diagnostic::new(Code::Limit, message).into());
    }
    let mut text = String::with_capacity(bytes.len());
    TextReader::new(bytes).read_to_string(&mut text).map_err(|error| unreadable(name, &error))?;
    // Some tools add a byte order mark to a file that has one.
    text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
    Ok(Source::new(name, text))
}

pub fn unreadable(name: &str, error: &io::Error) -> Diagnostic {
    let cause = match error.kind() {
        ErrorKind::NotFound => "there is no such file".into(),
        ErrorKind::IsADirectory => "it is a folder".into(),
        _ => error.to_string(),
    };
    Diagnostic::new(Code::Io, format!("cannot read `{name}`: {cause}"))
}

/// Turns a stream into UTF-8 with no byte order mark, whose lines end in `\n`.
///
/// A stream cannot be judged as a whole, so each byte that is not UTF-8 is taken as Windows-1252.
pub struct TextReader<R> {
    bytes: R,
    /// Read, but not yet decoded.
    raw: Vec<u8>,
    /// Decoded; the first `consumed` bytes have been handed on.
    text: String,
    consumed: usize,
    form: TextForm,
    after_return: bool,
    ended: bool,
}

enum TextForm {
    Unknown,
    Bytes,
    Utf16(Decoder),
}

impl<R: Read> TextReader<R> {
    pub fn new(bytes: R) -> TextReader<R> {
        let (raw, text) = (Vec::new(), String::new());
        TextReader { bytes, raw, text, consumed: 0, form: TextForm::Unknown, after_return: false, ended: false }
    }

    /// The text that has been decoded and not yet consumed, for a reader that consumes whole characters.
    pub fn pending(&self) -> &str {
        &self.text[self.consumed..]
    }

    /// Leaves no text pending only at the end.
    pub fn fill(&mut self) -> io::Result<()> {
        while self.consumed == self.text.len() && !self.ended {
            self.text.clear();
            self.consumed = 0;
            self.read_more()?;
            self.decode()?;
            self.mend_line_ends();
        }
        Ok(())
    }

    fn read_more(&mut self) -> io::Result<()> {
        let kept = self.raw.len();
        self.raw.resize(kept + CHUNK, 0);
        let read = self.bytes.read(&mut self.raw[kept..]);
        self.raw.truncate(kept + read.as_ref().unwrap_or(&0));
        self.ended = read? == 0;
        Ok(())
    }

    fn decode(&mut self) -> io::Result<()> {
        if matches!(self.form, TextForm::Unknown) && (self.raw.len() >= 4 || self.ended) {
            let (encoding, mark) = sniff(&self.raw)?;
            self.raw.drain(..mark);
            self.form = if encoding == UTF_8 {
                TextForm::Bytes
            } else {
                TextForm::Utf16(encoding.new_decoder_without_bom_handling())
            };
        }
        let used = match &mut self.form {
            TextForm::Unknown => 0,
            TextForm::Bytes => decode_bytes(&self.raw, &mut self.text, self.ended),
            TextForm::Utf16(decoder) => {
                self.text.reserve(2 * self.raw.len() + 8);
                decoder.decode_to_string(&self.raw, &mut self.text, self.ended).1
            }
        };
        self.raw.drain(..used);
        Ok(())
    }

    fn mend_line_ends(&mut self) {
        if self.text.is_empty() {
            return;
        }
        if std::mem::replace(&mut self.after_return, self.text.ends_with('\r')) && self.text.starts_with('\n') {
            self.consumed = 1;
        }
        if self.text.contains('\r') {
            self.text = self.text.replace("\r\n", "\n").replace('\r', "\n");
        }
    }
}

impl<R: Read> BufRead for TextReader<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.fill().map(|()| &self.text.as_bytes()[self.consumed..])
    }

    fn consume(&mut self, amount: usize) {
        self.consumed += amount;
    }
}

impl<R: Read> Read for TextReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let amount = self.fill_buf()?.read(buffer)?;
        self.consume(amount);
        Ok(amount)
    }
}

/// The encoding that a file's first bytes show, and the length of its byte order mark.
fn sniff(start: &[u8]) -> io::Result<(&'static Encoding, usize)> {
    let refusal = match start {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => Some("it is in UTF-32; save it as UTF-8"),
        [b'P', b'K', 3, 4, ..] | [0xD0, 0xCF, 0x11, 0xE0, ..] => Some("it is a workbook or an archive, not text"),
        [0x1F, 0x8B, ..] => Some("it is compressed with gzip; unpack it first"),
        _ => None,
    };
    if let Some(cause) = refusal {
        return Err(io::Error::new(ErrorKind::InvalidData, cause));
    }
    // In any script, spaces, digits and line ends give UTF-16 many zero bytes, all on one side.
    let start = &start[..start.len().min(1024)];
    let zeros = |side: usize| start.iter().skip(side).step_by(2).filter(|&&byte| byte == 0).count();
    Ok(Encoding::for_bom(start).unwrap_or(match (zeros(0), zeros(1)) {
        (even, odd) if even.abs_diff(odd) * 16 <= start.len() => (UTF_8, 0),
        (even, odd) if even > odd => (UTF_16BE, 0),
        _ => (UTF_16LE, 0),
    }))
}

/// Gives how many bytes it used: all but a character that the next read may complete.
fn decode_bytes(raw: &[u8], text: &mut String, ended: bool) -> usize {
    if let Ok(whole) = str::from_utf8(raw) {
        text.push_str(whole);
        return raw.len();
    }
    let mut used = 0;
    for chunk in raw.utf8_chunks() {
        text.push_str(chunk.valid());
        used += chunk.valid().len();
        if ended || used + chunk.invalid().len() < raw.len() {
            text.push_str(&WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0);
            used += chunk.invalid().len();
        }
    }
    used
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Gives one byte a read, as a slow pipe may.
    struct Trickle<'a>(&'a [u8]);

    impl Read for Trickle<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.read(&mut buffer[..1])
        }
    }

    #[track_caller]
    fn assert_reads_as(bytes: &[u8], expected: &str) {
        assert_eq!(source("test", bytes).unwrap().text, expected);
        assert_eq!(io::read_to_string(TextReader::new(Trickle(bytes))).unwrap(), expected);
    }

    #[test]
    fn every_unicode_form_and_line_end_gives_the_same_text() {
        let clean = "a: Größe\n\nb: 泵 🙂\n";
        for (mark, line_end) in
            ["", "\u{feff}"].into_iter().flat_map(|mark| ["\n", "\r\n", "\r"].map(|end| (mark, end)))
        {
            let text = mark.to_owned() + &clean.replace('\n', line_end);
            assert_reads_as(text.as_bytes(), clean);
            assert_reads_as(&text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>(), clean);
            assert_reads_as(&text.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<u8>>(), clean);
        }
    }

    #[test]
    fn bytes_that_are_not_utf8_are_windows_1252() {
        assert_reads_as(b"Gr\xf6\xdfe: 20 \xb0C \x80 caf\xe9", "Größe: 20 °C € café");
        assert_reads_as(b"\xe9", "é");
        assert_reads_as(b"", "");
    }

    #[test]
    fn a_second_byte_order_mark_is_dropped_too() {
        assert_eq!(source("test", "\u{feff}\u{feff}a".as_bytes()).unwrap().text, "a");
    }

    #[test]
    fn what_is_not_text_is_named() {
        for (bytes, cause) in [(&b"PK\x03\x04"[..], "workbook"), (b"\xff\xfe\0\0a\0\0\0", "UTF-32")] {
            assert!(source("test", bytes).err().unwrap().to_string().contains(cause));
        }
    }
}
