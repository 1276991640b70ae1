use std::{
    io::{self, Write},
    path::PathBuf,
    sync::atomic::Ordering,
};

use anyhow::{Context, Result, ensure};

use super::{
    context, event_file,
    settings::{self, Layer, Settings},
};
use crate::{
    cli::shared::progress_bar,
    tournament::{folder::Folder, preflight, runner::Match, spec::EngineSpec},
};

/// Referees a match between two engines, or a tournament among more.
///
/// Every move is checked. An engine that crashes, hangs or plays an illegal move forfeits the game, and the match goes on.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  sumito match --engine cmd=self,name=net --engine cmd=self,name=classic,option.EvalFile=classic \\\n    \
                  --tc 1+0.01 --games 100 --concurrency 2 --out net-vs-classic\n  sumito match --config spring.toml\n  \
                  sumito match --resume net-vs-classic --games 200"
)]
pub(crate) struct Arguments {
    /// A TOML file with any of these flags as its keys, and an [[engine]] table for each engine; flags override it
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Continue the match in DIR, or in the folder of --out; it needs no other flags, and --games may be raised
    #[arg(long, value_name = "DIR", num_args = 0..=1)]
    resume: Option<Option<PathBuf>>,
    /// Resume even though an engine's program, or a file that its arguments or options name, has changed
    #[arg(long, requires = "resume")]
    accept_changes: bool,
    #[command(flatten)]
    settings: Settings,
}

impl Arguments {
    pub fn run(mut self) -> Result<()> {
        if let Some(Some(folder)) = &self.resume {
            let out = self.settings.out.get_or_insert_with(|| folder.clone());
            ensure!(out == folder, "--resume and --out name different folders");
        }
        let mut layers = Vec::from_iter(self.config.as_deref().map(event_file::read).transpose()?);
        layers.push(Layer { settings: self.settings, home: std::env::current_dir()? });
        let latest =
            |path: fn(&Settings) -> &Option<PathBuf>| layers.iter().rev().find_map(|it| path(&it.settings).clone());
        let folder = Folder(latest(|it| &it.out).context("name the folder for the games with --out DIR")?);

        let earlier = preflight::earlier_plan(&folder, self.resume.is_some())?;
        let plan = settings::plan(&layers, earlier.as_ref())?;
        ensure!(
            self.resume.is_none() || !plan.engines.is_empty(),
            "there is no match to resume in {}",
            folder.0.display()
        );
        let log = latest(|it| &it.log);
        // A file that the match already adds an engine's stderr to may by now look like positions or games.
        let in_use: Vec<_> =
            earlier.iter().flat_map(|plan| &plan.engines).filter_map(EngineSpec::stderr_path).collect();
        let stderr_files =
            plan.engines.iter().filter_map(EngineSpec::stderr_path).filter(|path| !in_use.contains(path));
        let inputs = [self.config, latest(|it| &it.openings.book)].into_iter().flatten().chain(folder.files());
        context::check_logs(stderr_files.chain(log.clone()), &plan.engines, inputs.collect())?;
        let context = context::open(log.as_deref())?;
        let plan = preflight::prepare(plan, earlier, &folder, self.accept_changes, &context)?;

        let bar = progress_bar(Some(plan.fixtures().count() as u64), "games");
        let summary = Match::open(&plan, &folder, &context)?.run(|summary| {
            bar.set_position(summary.games);
            bar.set_message(summary.headline());
        });
        bar.finish_and_clear();
        let advice =
            format!("the finished games are kept, and `sumito match --resume {}` continues", folder.0.display());
        writeln!(io::stdout(), "{}", summary.with_context(|| format!("the match stopped; {advice}"))?)?;
        ensure!(!context.cancelled.load(Ordering::Relaxed), "interrupted: {advice}");
        Ok(())
    }
}
