//! Counts an input's good and bad records, and turns the counts into the exit status.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use anyhow::{Context, Error, Result, anyhow, bail, ensure};
use indicatif::ProgressBar;

use super::{
    input::{Input, MAX_MESSAGES, warn},
    output::Output,
};
use crate::{
    cli::shared::{complain, progress_bar},
    notation::files::{Cause, Dropped, Hint, ReadError, Record, Writer},
};

/// Counts an input's records, and reports the bad ones as they come.
pub(crate) struct ReadProgress {
    name: String,
    advice: fn(Hint) -> &'static str,
    bar: ProgressBar,
    has_lost_text: Arc<AtomicBool>,
    unit: &'static str,
    /// What the output has been reported to drop.
    dropped: Vec<Dropped>,
    pub good: u64,
    bad: u64,
    /// The error that left the rest of the input unread.
    stop: Option<ReadError>,
    /// A bad record gets a row of its own in the output, so the output is complete in spite of it.
    pub errors_are_output: bool,
}

impl ReadProgress {
    /// `unit` names what is counted, in the plural.
    pub fn new(input: &mut Input, unit: &'static str) -> ReadProgress {
        input.bar = progress_bar(None, unit);
        let (name, advice, bar) = (input.name.clone(), input.advice, input.bar.clone());
        let has_lost_text = input.has_lost_text.clone();
        ReadProgress {
            name,
            advice,
            bar,
            has_lost_text,
            unit,
            dropped: Vec::new(),
            good: 0,
            bad: 0,
            stop: None,
            errors_are_output: false,
        }
    }

    pub fn count<T>(&mut self, record: Result<T, ReadError>) -> Option<T> {
        self.bar.inc(1);
        *if record.is_ok() { &mut self.good } else { &mut self.bad } += 1;
        record.map_err(|error| self.report(error)).ok()
    }

    fn report(&mut self, error: ReadError) {
        let name = &self.name;
        if error.stops_reading() {
            self.stop = Some(error);
        } else if self.bad <= MAX_MESSAGES {
            self.bar.suspend(|| complain(&format_args!("{name}: {}", error.message(self.advice))));
        } else if self.bad == MAX_MESSAGES + 1 {
            self.bar.suspend(|| complain(&format_args!("{name}: further errors are not shown")));
        }
    }

    /// The record's text. Each kind of loss is reported once, with the first record that suffers it.
    pub fn text_of(&mut self, record: &Record, writer: &Writer) -> Result<String> {
        let place = || format!("{}: line {}", self.name, record.line);
        let (text, dropped) =
            writer.checked_text(record).with_context(|| format!("{}: the output could not be read back", place()))?;
        for part in dropped {
            let effect = match part {
                // Nobody expects a position to keep these.
                Dropped::Moves | Dropped::Notes => continue,
                _ if self.dropped.contains(&part) => continue,
                Dropped::SideToMove => ": when it is read, Black will be to move, unless --side w is given",
                Dropped::Score => {
                    ": when it is read, each side will have ejected the marbles that the other lacks of 14"
                }
                _ => "",
            };
            self.bar.suspend(|| warn(&format_args!("{}: {} drops {part}{effect}", place(), writer.format)));
            self.has_lost_text.store(true, Ordering::Relaxed);
            self.dropped.push(part);
        }
        Ok(text)
    }

    /// Fails if the input had nothing at all.
    pub fn ensure_any(&self) -> Result<()> {
        ensure!(self.good + self.bad > 0, "{}: {}", self.name, Cause::Empty);
        Ok(())
    }

    /// Completes the output, and fails if any record was bad. An existing file is replaced only by a whole one.
    pub fn finish(self, output: Output) -> Result<()> {
        self.finish_then(output, |_| Ok(()))
    }

    /// The same, but before it fails for bad records, it tells `then` whether the output has been written.
    pub fn finish_then(self, output: Output, then: impl FnOnce(bool) -> Result<()>) -> Result<()> {
        self.bar.finish_and_clear();
        if self.good + self.bad == 0 {
            warn(&format_args!("{} has no game or position", self.name));
        }
        let is_whole = (self.bad == 0 || self.errors_are_output) && self.stop.is_none() && self.good > 0;
        if let Output::File { path, replaces_input: true, .. } = &output {
            ensure!(
                !is_whole || !self.has_lost_text.load(Ordering::Relaxed),
                "{} is left as it was, because writing it back would lose what the warnings name: choose another name \
                 for the output",
                path.display()
            );
        }
        let kept = output.finish(is_whole)?.map(|path| format!(", so {} is left as it was", path.display()));
        then(kept.is_none())?;
        self.status(kept.as_deref().unwrap_or_default())?;
        kept.map_or(Ok(()), |kept| bail!("there is nothing to write{kept}"))
    }

    /// Fails if any record was bad. `suffix` is added to the message.
    pub fn status(&self, suffix: &str) -> Result<()> {
        self.bar.finish_and_clear();
        let (name, total) = (&self.name, self.good + self.bad);
        match &self.stop {
            Some(error) if total == 1 => bail!("{name}: {}{suffix}", error.message(self.advice)),
            Some(error) => {
                let (message, before) = (error.message(self.advice), total - 1);
                let unit = if before == 1 { self.unit.trim_end_matches('s') } else { self.unit };
                bail!("{name}: {message}; reading stopped there, after {before} {unit}{suffix}")
            }
            None if self.bad > 0 => bail!("{name}: {} of {total} could not be read{suffix}", self.bad),
            None => Ok(()),
        }
    }
}

/// Completes an output that was made from several inputs, and fails if any of them did.
pub(crate) fn finish_all(output: Output, has_result: bool, mut failures: Vec<Error>) -> Result<()> {
    if let Some(path) = output.finish(has_result && failures.is_empty())? {
        // A script must not take the old file for this run's answer.
        failures.push(anyhow!("{} is left as it was", path.display()));
    }
    let last = failures.pop();
    failures.iter().for_each(|failure| complain(failure));
    last.map_or(Ok(()), Err)
}
