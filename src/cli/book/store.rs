//! Saving and merging books.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};

use crate::{
    book::{Book, Origin},
    cli::files::{FileKind, cannot_write, check_output, open_book},
    engine::options,
    platform::atomic_file,
};

/// Joins books that were searched in the same way, such as the shards of one round.
///
/// If OUT is a book already, its positions are kept too.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sumito book merge part-1.book part-2.book --out whole.book")]
pub(super) struct Merge {
    /// Book files, or `built-in`
    #[arg(required = true, value_name = "BOOK")]
    books: Vec<String>,
    /// The book to write
    #[arg(long, short, value_name = "FILE")]
    out: PathBuf,
}

impl Merge {
    pub fn run(self) -> Result<()> {
        let mut book = existing_book(&self.out)?;
        for name in &self.books {
            absorb(&mut book, name)?;
        }
        let mut book = book.context("expected a book")?;
        save(&mut book, &self.out).with_context(|| cannot_write(&self.out))?;
        report_size(&book, &self.out)
    }
}

/// The book that an output already holds, if any.
pub(super) fn existing_book(out: &Path) -> Result<Option<Book>> {
    check_output(out, FileKind::Book, &[] as &[&Path])?;
    let has_content = out.metadata().is_ok_and(|metadata| metadata.len() > 0);
    has_content.then(|| Book::read(out).with_context(|| format!("cannot add to {}", out.display()))).transpose()
}

/// Adds the positions of the book with this name.
pub(super) fn absorb(book: &mut Option<Book>, name: &str) -> Result<()> {
    let other = open_book(name)?;
    let book = book.get_or_insert_with(|| other.clone());
    ensure_same_origin(&book.origin, &other.origin).with_context(|| format!("cannot add {name}"))?;
    book.absorb(&other);
    Ok(())
}

pub(super) fn ensure_same_origin(book: &Origin, new: &Origin) -> Result<()> {
    let rules = options::for_rules(&book.rules).into_iter().zip(options::for_rules(&new.rules));
    let mut settings = vec![
        ("the network", book.network.clone(), new.network.clone()),
        ("--nodes", book.nodes.to_string(), new.nodes.to_string()),
    ];
    settings.extend(rules.map(|((name, old), (_, new))| (name, old, new)));
    match settings.into_iter().find(|(_, old, new)| old != new) {
        Some((name, old, new)) => {
            bail!(
                "the book was searched with {name} {old}, and scores from {name} {new} cannot be compared with its own"
            )
        }
        None => Ok(()),
    }
}

/// Backs the book's values up, and writes it. Positions that another process has added to the file meanwhile are kept.
pub(super) fn save(book: &mut Book, path: &Path) -> io::Result<()> {
    if let Some(stored) = Book::read(path).ok().filter(|stored| stored.origin == book.origin) {
        book.absorb(&stored);
    }
    book.back_up();
    atomic_file::write(path, &book.to_bytes())
}

pub(super) fn report_size(book: &Book, path: &Path) -> Result<()> {
    Ok(writeln!(io::stdout(), "{} holds {} positions", path.display(), book.len())?)
}
