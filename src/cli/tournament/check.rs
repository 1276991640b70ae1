use std::{
    io::{self, Write},
    path::PathBuf,
};

use anyhow::{Result, ensure};

use super::context;
use crate::tournament::{
    compliance::{Finding, Grade, check_engine},
    spec::{EngineSpec, Keys},
};

/// The most lines shown for one finding. A CodinGame request would otherwise add its long list of moves.
const MAX_DETAILS: usize = 16;

/// Tries an engine as a match would, and says what it gets wrong.
///
/// It fails if the engine would forfeit games. A warning is for something that only some matches need.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sumito check ./my-engine\n  sumito check cmd=python3,arg=bot.py,proto=codingame")]
pub(crate) struct Arguments {
    /// The program, or its keys as for --engine in `sumito match`
    #[arg(value_name = "ENGINE")]
    engine: Keys,
    /// Add every line to and from the engine to this file
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let spec = EngineSpec::new(&self.engine, &[], &std::env::current_dir()?)?;
        let logs = self.log.clone().into_iter().chain(spec.stderr_path());
        context::check_logs(logs, std::slice::from_ref(&spec), Vec::new())?;
        let (mut grades, mut printed) = (Vec::new(), Ok(()));
        check_engine(&spec, &context::open(self.log.as_deref())?, |finding| {
            grades.push(finding.grade);
            printed = print(finding);
        })?;
        printed?;
        let count = |grade| grades.iter().filter(|&&given| given == grade).count();
        let [passed, warned, failed] = [Grade::Ok, Grade::Warning, Grade::Failed].map(count);
        writeln!(io::stdout(), "\n{passed} passed, {warned} with a warning, {failed} failed.")?;
        ensure!(failed == 0, "the engine would forfeit games");
        Ok(())
    }
}

fn print(Finding { grade, requirement, mut details }: Finding) -> io::Result<()> {
    if details.len() > MAX_DETAILS {
        details.splice(MAX_DETAILS - 1..details.len() - 1, ["> ...".to_owned()]);
    }
    let mut out = io::stdout().lock();
    writeln!(out, "{grade:8} {requirement}")?;
    details.iter().try_for_each(|detail| writeln!(out, "{:10} {detail}", ""))
}
