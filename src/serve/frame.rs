//! Modbus TCP's framing: a header of transaction, protocol, length and unit before each request and reply.

use std::io::{self, ErrorKind, Read};
use std::ops::RangeInclusive;

use super::image::Image;
use super::request;

/// Up to the length, which counts all that follows.
const PREFIX: usize = 6;
const LENGTHS: RangeInclusive<usize> = 2..=254;

/// Reads one frame, and gives the one that answers it. After an error the stream is of no more use.
pub fn answer_next(stream: &mut impl Read, image: &Image) -> io::Result<Vec<u8>> {
    let mut prefix = [0; PREFIX];
    stream.read_exact(&mut prefix)?;
    let length = usize::from(u16::from_be_bytes([prefix[4], prefix[5]]));
    if prefix[2..4] != [0, 0] || !LENGTHS.contains(&length) {
        return Err(ErrorKind::InvalidData.into());
    }
    let body = &mut [0; *LENGTHS.end()][..length];
    stream.read_exact(body)?;
    let (unit, reply) = (body[0], request::answer(&body[1..], image));
    Ok([&prefix[..4], &(1 + reply.len() as u16).to_be_bytes(), &[unit], &reply].concat())
}

/// The replies to all frames up to the first that is malformed.
#[cfg(any(test, feature = "internals"))]
pub fn answer_stream(mut stream: impl Read, image: &Image) -> Vec<Vec<u8>> {
    std::iter::from_fn(|| answer_next(&mut stream, image).ok()).collect()
}
