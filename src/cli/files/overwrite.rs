//! Which existing files an output may replace. Every subcommand asks here before it starts to work.

use std::{fs::File, io::Read, path::Path};

use anyhow::{Result, ensure};
use same_file::Handle;

use super::input::SELF_PLAY_MAGIC;
use crate::{
    analysis::rows::HEADER_END,
    book,
    notation::files::{InputFormat, ReadOptions, Reader},
};

/// How much of an existing file is read to tell its kind.
const SAMPLE_BYTES: u64 = 1 << 20;

/// What a file holds.
#[derive(Clone, Copy, PartialEq, Eq, strum::Display)]
pub(crate) enum FileKind {
    #[strum(to_string = "self-play games")]
    SelfPlay,
    #[strum(to_string = "a network")]
    Network,
    #[strum(to_string = "an opening book")]
    Book,
    /// APGN, or games in another form that the reader takes.
    #[strum(to_string = "game records")]
    Games,
    #[strum(to_string = "positions")]
    Positions,
    /// Anything else, such as a picture, a page or a log. Any output may replace such a file, unless it is an input.
    Other,
}

/// Fails if writing a file of this `kind` to `path` would replace one of the `inputs`, by any path or link, or would
/// replace games, positions, a book or a network with a file of another kind. The input `-` is the file behind stdin, if any.
pub(crate) fn check_output(path: &Path, kind: FileKind, inputs: &[impl AsRef<Path>]) -> Result<()> {
    let name = path.display();
    ensure!(!is_among(path, inputs), "cannot write {name}: it is also an input, so choose another name for the output");
    let existing = kind_of(path);
    ensure!(
        existing == kind || existing == FileKind::Other,
        "cannot write {name}: it holds {existing}, and the output is of another kind; choose another name, or remove the \
         file first"
    );
    Ok(())
}

/// Whether `path` is the same regular file as one of the `inputs`.
pub(super) fn is_among(path: &Path, inputs: &[impl AsRef<Path>]) -> bool {
    // Only regular files are opened, because opening a named pipe would wait for its writer.
    let handle = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let input_handle = |input: &Path| if input == Path::new("-") { Handle::stdin().ok() } else { handle(input) };
    handle(path).is_some_and(|output| inputs.iter().filter_map(|it| input_handle(it.as_ref())).any(|it| it == output))
}

pub(super) fn kind_of(path: &Path) -> FileKind {
    let mut sample = Vec::new();
    if !path.is_file() || File::open(path).and_then(|file| file.take(SAMPLE_BYTES).read_to_end(&mut sample)).is_err() {
        return FileKind::Other;
    }
    match sample.first_chunk() {
        Some(SELF_PLAY_MAGIC) => FileKind::SelfPlay,
        Some(b"SUMITONN") => FileKind::Network,
        Some(book::MAGIC) => FileKind::Book,
        // A table of `analyze` has positions too, but a later run must be able to replace it.
        _ if sample.split(|&byte| byte == b'\n').next().is_some_and(|it| it.ends_with(HEADER_END.as_bytes())) => {
            FileKind::Other
        }
        _ => kind_of_text(&sample).unwrap_or(FileKind::Other),
    }
}

fn kind_of_text(text: &[u8]) -> Option<FileKind> {
    let mut reader = Reader::new(text, ReadOptions::default()).ok()?;
    let first_good = reader.by_ref().take(20).flatten().next();
    if reader.format() == Some(InputFormat::Apgn) {
        return Some(FileKind::Games);
    }
    // One move is not enough, because a table of moves, such as that of `explore`, can be read as a game of one ply.
    first_good.and_then(|record| match (record.number, record.game().moves().len()) {
        (None, _) => Some(FileKind::Positions),
        (Some(_), 0 | 1) => None,
        (Some(_), _) => Some(FileKind::Games),
    })
}
