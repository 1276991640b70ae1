//! What is checked before a match begins or goes on, so that a mistake shows before anything is written.

use super::{
    error::MatchError,
    folder::Folder,
    names::{name_all, warn_of_case},
    openings::{OpeningSource, Openings},
    plan::Plan,
    player::{Failure, Player, RunContext},
    schedule::Stage,
    time_control::Limit,
};
use crate::{
    client::{Protocol, codingame, fenline},
    notation::Quoted,
    rules::{AtMaxPlies, Position},
    shard::Shard,
};

fn require(holds: bool, cause: impl FnOnce() -> String) -> Result<(), MatchError> {
    if holds { Ok(()) } else { Err(MatchError::Settings(cause())) }
}

/// The plan of the match that the folder has, if it has one and may be resumed.
pub(crate) fn earlier_plan(folder: &Folder, resume: bool) -> Result<Option<Plan>, MatchError> {
    if folder.is_empty()? {
        return Ok(None);
    }
    require(resume, || format!("{} is not empty: name another folder, or continue with --resume", folder.0.display()))?;
    Ok(Some(folder.plan()?))
}

/// Checks a plan, also against the one that it continues, and names its engines.
pub(crate) fn prepare(
    mut plan: Plan,
    earlier: Option<Plan>,
    folder: &Folder,
    accept_changes: bool,
    context: &RunContext,
) -> Result<Plan, MatchError> {
    require(plan.engines.len() >= 2, || "a match needs at least two engines: give --engine for each".to_owned())?;
    require(plan.sprt.is_none() || plan.engines.len() == 2, || "--sprt needs exactly two engines".to_owned())?;
    let is_book = matches!(plan.openings, OpeningSource::Book(_));
    require(is_book || !plan.shuffle, || "--shuffle needs a --book".to_owned())?;
    let lines = plan.openings.lines()?;
    let starts: Vec<_> = lines.iter().map(|line| *line.position()).collect();
    (0..plan.engines.len()).try_for_each(|engine| check_protocol(&plan, engine, &starts))?;
    if let Some(over) = lines.iter().find(|line| line.outcome(&plan.rules).is_some()) {
        log::warn!("under these rules the game is over before its first move in {}", over.position());
    }
    match &earlier {
        Some(earlier) => {
            check_continues(&plan, earlier, folder)?;
            if plan.engines.len() > earlier.engines.len() {
                require(plan.shard == Shard::WHOLE, || {
                    "no engine can join a shard: merge the shards with `sumito report --out` first".to_owned()
                })?;
                let openings = folder
                    .games(earlier)?
                    .1
                    .try_fold(0, |begun: u64, game| game.map(|(fixture, _)| begun.max(fixture.opening + 1)))?;
                plan.stages.push(Stage { engines: earlier.engines.len(), openings });
            }
            if !accept_changes && folder.has_games() {
                check_files(&plan, earlier, folder)?;
            }
        }
        None => Openings::new(&plan.openings, plan.seed(), false, context.cancelled.clone())?
            .check_imbalance_is_reachable()?,
    }
    for spec in &mut plan.engines {
        spec.checksums = Some(spec.read_checksums());
    }
    plan.names = start_each(&plan, context)?;
    for spec in &mut plan.engines {
        // A file that an engine writes as it starts, such as its log, is no part of it.
        let now = spec.read_checksums();
        spec.checksums.iter_mut().for_each(|before| before.retain(|name, old| now.get(name) == Some(old)));
    }

    warn_of_case(&plan.names);
    Ok(plan)
}

fn check_continues(plan: &Plan, earlier: &Plan, folder: &Folder) -> Result<(), MatchError> {
    // Bounds that are chosen after a look at the games would void the test's error rates.
    let bounds_differ = earlier.sprt.is_some() && plan.sprt != earlier.sprt;
    // Engines after those that the match has are late entrants.
    let mut without_entrants = plan.clone();
    without_entrants.engines.truncate(earlier.engines.len());
    let conflict = without_entrants.conflict_with(earlier).or((plan.shard != earlier.shard).then_some("shard"));
    if let Some(setting) = conflict.or(bounds_differ.then_some("SPRT bounds or error rates")) {
        let path = folder.0.display();
        let advice = format!("continue it with just `--resume {path}`, or name another folder");
        let joining = if setting == "engines" { ". A late entrant is added with --join" } else { "" };
        return Err(MatchError::Settings(format!("the match in {path} differs in its {setting}: {advice}{joining}")));
    }
    if plan.sprt != earlier.sprt {
        log::warn!("the match had no SPRT, and the new one counts the games that are already played");
    }
    Ok(())
}

/// Refuses to mix the games of two programs or networks under one name.
fn check_files(plan: &Plan, earlier: &Plan, folder: &Folder) -> Result<(), MatchError> {
    if earlier.engines.iter().any(|spec| spec.checksums.is_none()) {
        log::warn!("an older Sumito began this match, so there is no way to check that its engines are still the same");
    }
    for ((spec, before), name) in plan.engines.iter().zip(&earlier.engines).zip(&earlier.names) {
        if let Some(file) = spec.changed_file(before.checksums.iter().flatten()) {
            return Err(MatchError::Settings(format!(
                "{}. Put the old file back, or start a match in another folder, or, if it plays as before, go on with \
                 `--resume {} --accept-changes`",
                Failure::Changed { engine: name.clone(), file: file.clone() },
                folder.0.display()
            )));
        }
    }
    Ok(())
}

fn check_protocol(plan: &Plan, engine: usize, starts: &[Position]) -> Result<(), MatchError> {
    let (spec, limit, rules) = (&plan.engines[engine], plan.limit_of(engine), &plan.rules);
    let speaks =
        |lack: &str| format!("{} speaks {}, which {lack}", Quoted(spec.name.as_ref().unwrap_or(&spec.cmd)), spec.proto);
    if spec.proto.dialect().is_some() {
        return require(!spec.ponder || limit.is_timed(), || speaks("ponders only with --tc or --movetime"));
    }
    require(spec.options.is_empty(), || speaks("has no options"))?;
    require(!spec.ponder, || speaks("has no pondering"))?;
    require(!matches!(limit, Limit::Nodes(_)), || speaks("has no limit by nodes"))?;
    if spec.proto == Protocol::Steinbeisser {
        let plies = fenline::STEINBEISSER_PLIES;
        let ends = || speaks(&format!("ends a game at {plies} plies: give --max-plies {plies} --at-max-plies lead"));
        require((1..=plies).contains(&rules.max_plies), ends)?;
        if let Some(start) = starts.iter().find(|start| !fenline::suits_steinbeisser(start)) {
            let lack = format!("takes a score to be 14 less the foe's marbles, so it cannot play from {start}");
            return Err(MatchError::Settings(speaks(&lack)));
        }
        if (rules.max_plies, rules.at_max_plies) == (plies, AtMaxPlies::Draw) {
            log::warn!("{}", ends());
        }
    } else if spec.proto == Protocol::CodinGame {
        require(limit.is_timed(), || speaks("has no limit by depth"))?;
        if !codingame::has_its_rules(rules) {
            let flags = format!("--max-plies {} --at-max-plies lead --repetition none", codingame::PLIES);
            log::warn!("{}", speaks(&format!("does not tell a bot the rules, and the bot expects {flags}")));
        }
    }
    Ok(())
}

/// Starts each engine once, so that a wrong path or option shows. Returns their names.
fn start_each(plan: &Plan, context: &RunContext) -> Result<Vec<String>, Failure> {
    let mut engines = Vec::new();
    for spec in &plan.engines {
        let label = spec.name.as_ref().unwrap_or(&spec.cmd);
        let own_name = match Player::start(spec, label, plan.rules, context) {
            Ok(mut player) => {
                for option in player.unlisted_options(spec) {
                    log::warn!("{} lists no option {}", Quoted(label), Quoted(option));
                }
                let name = player.identity.name.take();
                player.quit();
                name
            }
            Err(Failure::Forfeit(cause)) => {
                log::warn!("{} {cause}, and will forfeit each game in which it does so", Quoted(label));
                None
            }
            Err(failure) => return Err(failure),
        };
        engines.push((spec, own_name));
    }
    Ok(name_all(&engines, &plan.names))
}
