//! Reading lines from a pipe without trusting their length or their bytes.

use std::io::{self, BufRead, Read};

pub(crate) const MAX_LINE_BYTES: usize = 1 << 20;

pub(crate) fn too_long() -> String {
    format!("the line is too long: expected at most {MAX_LINE_BYTES} bytes (1 MiB)")
}

pub(crate) enum WireLine {
    /// A line, without its line end or a byte-order mark. Bytes that are not UTF-8 are replaced.
    Text(String),
    /// The start of a line that is over the limit. The rest of it has not been read.
    TooLong(String),
}

/// Returns `None` at the end of the input.
pub(crate) fn read_line(input: &mut impl BufRead) -> io::Result<Option<WireLine>> {
    let mut bytes = Vec::new();
    // Two more bytes leave room for CR LF.
    if input.take(MAX_LINE_BYTES as u64 + 2).read_until(b'\n', &mut bytes)? == 0 {
        return Ok(None);
    }
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}').trim().to_owned();
    if bytes.len() > MAX_LINE_BYTES + 1 && !bytes.ends_with(b"\n") {
        return Ok(Some(WireLine::TooLong(text(&bytes[..100]))));
    }
    Ok(Some(WireLine::Text(text(&bytes))))
}
