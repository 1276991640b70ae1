//! From bytes to numbered lines of text, whatever the encoding and the line ends.

use std::{
    collections::VecDeque,
    io::{self, BufRead, BufReader, Cursor, Read},
};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{
    error::{Cause, ReadError},
    limit::Limit,
};

const BUFFER_BYTES: usize = 1 << 16;

/// The error by which an input says that nothing more has arrived for now. Its next read waits.
///
/// A reader looks ahead to tell the format and to find a game's last comments. At a pause it makes do with what it has,
/// so that a program at the other end of a pipe gets each answer in turn.
#[derive(Debug, thiserror::Error)]
#[error("the input has paused")]
pub(crate) struct Pause;

pub(super) struct TextLine {
    pub number: u64,
    /// The whole line, without the white space around it.
    whole: String,
    /// How many of its bytes have been read. A line may hold many games, and copying its rest after each would take
    /// quadratic time.
    skipped: usize,
    /// The tabs before the text, which in a table are empty cells.
    pub indent: usize,
}

impl TextLine {
    /// The part of the line that has not been skipped.
    pub fn text(&self) -> &str {
        &self.whole[self.skipped..]
    }

    pub fn skip(&mut self, bytes: usize) {
        self.skipped += bytes;
    }
}

pub(super) type LineOrError = Result<TextLine, ReadError>;

pub(super) struct Lines<'a> {
    input: BufReader<Box<dyn Read + Send + 'a>>,
    /// Lines that were looked at and put back.
    ahead: VecDeque<LineOrError>,
    /// The bytes of a line that has not ended yet.
    partial: Vec<u8>,
    count: u64,
    after_carriage_return: bool,
    is_paused: bool,
    ended: bool,
}

impl<'a> Lines<'a> {
    pub fn new(mut input: impl Read + Send + 'a) -> io::Result<Lines<'a>> {
        // Two bytes tell the encoding, and even the shortest line has them.
        let mut start = Vec::new();
        while let Err(error) = input.by_ref().take(2 - start.len() as u64).read_to_end(&mut start) {
            if !is_pause(&error) {
                return Err(error);
            }
        }
        let utf16: Option<&'static Encoding> = match start[..] {
            [0xFF, 0xFE] | [1..=127, 0] => Some(UTF_16LE),
            [0xFE, 0xFF] | [0, 1..=127] => Some(UTF_16BE),
            _ => None,
        };
        let whole = Cursor::new(start).chain(input);
        let input: Box<dyn Read + Send> = match utf16 {
            Some(_) => Box::new(DecodeReaderBytesBuilder::new().encoding(utf16).bom_sniffing(false).build(whole)),
            None => Box::new(whole),
        };
        Ok(Lines {
            input: BufReader::with_capacity(BUFFER_BYTES, input),
            ahead: VecDeque::new(),
            partial: Vec::new(),
            count: 0,
            after_carriage_return: false,
            is_paused: false,
            ended: false,
        })
    }

    /// The next line, unless the input has ended or made a [`Pause`].
    pub fn next_if_ready(&mut self) -> Option<LineOrError> {
        if !self.ahead.is_empty() || self.ended || self.is_paused {
            return self.ahead.pop_front();
        }
        let line = self.read_bytes().transpose()?.and_then(|bytes| decode(bytes, self.count + 1));
        self.count += 1;
        self.ended |= line.is_err();
        Some(line.map_err(|cause| ReadError::at(self.count, cause)))
    }

    /// Whether more may come, though none has yet.
    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    /// Makes these the next lines again.
    pub fn put_back(&mut self, lines: impl IntoIterator<Item = LineOrError, IntoIter: DoubleEndedIterator>) {
        lines.into_iter().rev().for_each(|line| self.ahead.push_front(line));
    }

    /// Makes the input seem to end here.
    pub fn abandon(&mut self) {
        self.ahead.clear();
        self.ended = true;
    }

    fn read_bytes(&mut self) -> Result<Option<Vec<u8>>, Cause> {
        loop {
            let buffer = match self.input.fill_buf() {
                Ok([]) => {
                    self.ended = true;
                    return Ok(Some(std::mem::take(&mut self.partial)).filter(|bytes| !bytes.is_empty()));
                }
                Ok(buffer) => buffer,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Err(error) if is_pause(&error) => {
                    self.is_paused = true;
                    return Ok(None);
                }
                Err(error) => return Err(Cause::Io(error.to_string())),
            };
            if std::mem::take(&mut self.after_carriage_return) && buffer[0] == b'\n' {
                self.input.consume(1);
                continue;
            }
            let end = buffer.iter().position(|&byte| byte == b'\n' || byte == b'\r');
            let length = end.unwrap_or(buffer.len());
            self.partial.extend_from_slice(&buffer[..length]);
            self.after_carriage_return = buffer.get(length) == Some(&b'\r');
            self.input.consume(length + usize::from(end.is_some()));
            if self.partial.len() > Limit::LineBytes.most() {
                return Err(Cause::Limit(Limit::LineBytes));
            } else if end.is_some() {
                return Ok(Some(std::mem::take(&mut self.partial)));
            }
        }
    }
}

fn is_pause(error: &io::Error) -> bool {
    error.get_ref().is_some_and(|inner| inner.is::<Pause>())
}

/// Iterating waits through a [`Pause`]. An error is always the last item, since nothing after it can be read as text.
impl Iterator for Lines<'_> {
    type Item = LineOrError;

    fn next(&mut self) -> Option<LineOrError> {
        loop {
            self.is_paused &= !self.ahead.is_empty();
            let line = self.next_if_ready();
            if line.is_some() || self.ended {
                return line;
            }
        }
    }
}

/// Each line is decoded by itself, since files get joined and edited in more than one encoding.
fn decode(bytes: Vec<u8>, number: u64) -> Result<TextLine, Cause> {
    let mut text = String::from_utf8(bytes)
        .unwrap_or_else(|error| WINDOWS_1252.decode_without_bom_handling(error.as_bytes()).0.into_owned());
    // DOS editors end a file with Ctrl-Z, and a crash can pad one with zeros.
    let is_padding = |symbol: char| symbol.is_whitespace() || matches!(symbol, '\u{feff}' | '\u{200b}' | '\x1a');
    text.truncate(text.trim_end_matches(|symbol| is_padding(symbol) || symbol == '\0').len());
    let padding = text.drain(..text.len() - text.trim_start_matches(is_padding).len());
    let indent = padding.filter(|&symbol| symbol == '\t').count();
    // These say how to show the text, and are no part of it: Markdown's fences, and Excel's note of its separator.
    if text.starts_with("```") || (text.starts_with("sep=") && text.len() <= 5) {
        text.clear();
    }
    if text.contains('\0') { Err(Cause::NotText) } else { Ok(TextLine { number, whole: text, skipped: 0, indent }) }
}
