//! From bytes to numbered lines of text, whatever the encoding and the line ends.

use std::{
    collections::VecDeque,
    io::{self, BufRead, BufReader, Cursor, Read},
};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::record::ReadError;

/// The longest game, written on one line, takes about a quarter of this.
const MAX_LINE_BYTES: usize = 4 << 20;
const BUFFER_BYTES: usize = 1 << 16;

pub(super) struct TextLine {
    pub number: u64,
    /// Without the white space around it.
    pub text: String,
}

pub(super) struct Lines<'a> {
    input: BufReader<Box<dyn Read + Send + 'a>>,
    /// Lines that were looked at and put back.
    ahead: VecDeque<Result<TextLine, ReadError>>,
    count: u64,
    after_carriage_return: bool,
    ended: bool,
}

impl<'a> Lines<'a> {
    pub fn new(mut input: impl Read + Send + 'a) -> io::Result<Lines<'a>> {
        let mut start = Vec::new();
        input.by_ref().take(4).read_to_end(&mut start)?;
        let utf16: Option<&'static Encoding> = match start[..] {
            [0xFF, 0xFE, ..] | [1..=255, 0, 1..=255, 0] => Some(UTF_16LE),
            [0xFE, 0xFF, ..] | [0, 1..=255, 0, 1..=255] => Some(UTF_16BE),
            _ => None,
        };
        let whole = Cursor::new(start).chain(input);
        let input: Box<dyn Read + Send> = match utf16 {
            Some(_) => Box::new(DecodeReaderBytesBuilder::new().encoding(utf16).build(whole)),
            None => Box::new(whole),
        };
        let input = BufReader::with_capacity(BUFFER_BYTES, input);
        Ok(Lines { input, ahead: VecDeque::new(), count: 0, after_carriage_return: false, ended: false })
    }

    /// Whether another line can be had without waiting for the input.
    pub fn is_ready(&self) -> bool {
        let buffer = self.input.buffer();
        let unread = buffer.strip_prefix(b"\n").filter(|_| self.after_carriage_return).unwrap_or(buffer);
        !self.ahead.is_empty() || unread.iter().any(|&byte| byte == b'\n' || byte == b'\r')
    }

    /// Makes these the next lines again.
    pub fn put_back(
        &mut self,
        lines: impl IntoIterator<Item = Result<TextLine, ReadError>, IntoIter: DoubleEndedIterator>,
    ) {
        lines.into_iter().rev().for_each(|line| self.ahead.push_front(line));
    }

    /// Makes the input seem to end here.
    pub fn abandon(&mut self) {
        self.ahead.clear();
        self.ended = true;
    }

    fn read_bytes(&mut self) -> Result<Option<Vec<u8>>, String> {
        let mut bytes = Vec::new();
        loop {
            let buffer = match self.input.fill_buf() {
                Ok([]) => return Ok(Some(bytes).filter(|bytes| !bytes.is_empty())),
                Ok(buffer) => buffer,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Err(error) => return Err(error.to_string()),
            };
            if std::mem::take(&mut self.after_carriage_return) && buffer[0] == b'\n' {
                self.input.consume(1);
                continue;
            }
            let end = buffer.iter().position(|&byte| byte == b'\n' || byte == b'\r');
            let length = end.unwrap_or(buffer.len());
            bytes.extend_from_slice(&buffer[..length]);
            self.after_carriage_return = buffer.get(length) == Some(&b'\r');
            self.input.consume(length + usize::from(end.is_some()));
            if bytes.len() > MAX_LINE_BYTES {
                return Err(format!("the line is longer than the limit of {} MiB", MAX_LINE_BYTES >> 20));
            } else if end.is_some() {
                return Ok(Some(bytes));
            }
        }
    }
}

/// An error is the last item: what follows it is not text, or cannot be reached.
impl Iterator for Lines<'_> {
    type Item = Result<TextLine, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        if !self.ahead.is_empty() || self.ended {
            return self.ahead.pop_front();
        }
        self.count += 1;
        let line = self.read_bytes().transpose().map(|bytes| bytes.and_then(decode));
        self.ended = !matches!(line, Some(Ok(_)));
        Some(line?.map(|text| TextLine { number: self.count, text }).map_err(|cause| ReadError::at(self.count, cause)))
    }
}

/// Each line is judged alone, since files get joined and edited in more than one encoding.
fn decode(bytes: Vec<u8>) -> Result<String, String> {
    let mut text = String::from_utf8(bytes)
        .unwrap_or_else(|error| WINDOWS_1252.decode_without_bom_handling(error.as_bytes()).0.into_owned());
    // DOS editors end a file with Ctrl-Z, and a crash can pad one with zeros.
    let is_padding = |symbol: char| symbol.is_whitespace() || matches!(symbol, '\u{feff}' | '\u{200b}' | '\x1a');
    text.truncate(text.trim_end_matches(|symbol| is_padding(symbol) || symbol == '\0').len());
    text.drain(..text.len() - text.trim_start_matches(is_padding).len());
    // These say how to show the text, and are no part of it: Markdown's fences, and Excel's note of its separator.
    if text.starts_with("```") || (text.starts_with("sep=") && text.len() <= 5) {
        text.clear();
    }
    if text.contains('\0') { Err("this is not a text file".to_owned()) } else { Ok(text) }
}
