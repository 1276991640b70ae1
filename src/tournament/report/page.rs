//! A report as one web page that needs no other file.

use std::{
    collections::{BTreeMap, BTreeSet},
    io::{self, Write},
};

use askama::Template;

use super::{
    replay::{Replay, cells},
    sources::Sources,
    wording::{interval, signed},
};
use crate::{
    engine::ENGINE_NAME,
    rules::{AtMaxPlies, Layout, NoMoves, Repetition},
    tournament::{
        openings::OpeningSource,
        plan::Plan,
        played::PlayedGame,
        summary::{CrossRow, EngineSummary, Summary},
    },
};

const STYLE: &str = include_str!("../../../web/report/report.css");
const SCRIPT: &str = include_str!("../../../web/report/report.js");
/// A larger crosstable could not be read.
const MAX_IN_CROSSTABLE: usize = 60;
/// The most games that are linked for one cause of forfeits.
const MAX_LINKS: usize = 8;
/// A list of events or time controls is cut off here.
const MAX_LISTED: usize = 5;

/// Gathers games for the page.
#[derive(Default)]
pub(crate) struct Page {
    replays: Vec<Replay>,
    events: BTreeSet<String>,
    dates: BTreeSet<String>,
    time_controls: BTreeSet<String>,
    layouts: BTreeSet<String>,
}

struct ForfeitRow<'a> {
    name: &'a str,
    cause: &'a str,
    count: usize,
    /// The first few games: each one's place on the page, from 1, and its number.
    games: Vec<(usize, u64)>,
}

#[derive(Template)]
#[template(path = "report.html", config = "web/report/askama.toml")]
struct PageTemplate<'a> {
    title: String,
    facts: Vec<(&'static str, String)>,
    summary: &'a Summary,
    rows: Vec<CrossRow<'a>>,
    forfeits: Vec<ForfeitRow<'a>>,
    replays: &'a [Replay],
    /// The rating in the middle of the chart.
    chart_centre: f64,
    /// How far each end of the chart is from its middle, in Elo.
    chart_limit: f64,
}

impl Page {
    pub fn add(&mut self, game: &PlayedGame) {
        let known = |tag| game.record.tag(tag).filter(|&value| value != "?").map(str::to_owned);
        self.events.extend(known("Event"));
        self.time_controls.extend(known("TimeControl").iter().flat_map(|both| both.split(" against ")).map(Into::into));
        self.dates.extend(game.date());
        let start = game.record.game().start();
        let layout = Layout::ALL.iter().find(|layout| game.has_known_start() && layout.position() == *start);
        self.layouts.extend(layout.map(|layout| layout.name().to_owned()));
        self.replays.push(Replay::new(game));
    }

    pub fn write(mut self, sources: &Sources, summary: &Summary, out: &mut dyn Write) -> io::Result<()> {
        // Shards interleave, and different matches follow one another.
        let numbers: BTreeSet<_> = self.replays.iter().map(|replay| replay.number).collect();
        let are_shards = numbers.len() == self.replays.len();
        self.replays.sort_by_key(|replay| (if are_shards { 0 } else { replay.source }, replay.number));
        let chart_centre = summary.anchor.as_ref().map_or(0.0, |anchor| anchor.rating);
        let ends = summary.engines.iter().flat_map(|engine| engine.rating_interval.into_iter().chain([engine.rating]));
        let chart_limit = ends
            .filter(|end| end.is_finite())
            .fold(10.0, |chart_limit: f64, end| chart_limit.max((end - chart_centre).abs()))
            * 1.1;
        let template = PageTemplate {
            title: listed(&self.events).unwrap_or_else(|| "Results".to_owned()),
            facts: self.facts(sources),
            summary,
            rows: summary.crosstable(),
            forfeits: self.forfeits(),
            replays: &self.replays,
            chart_centre,
            chart_limit,
        };
        template.write_into(out)
    }

    fn facts(&self, sources: &Sources) -> Vec<(&'static str, String)> {
        let of_plans =
            |describe: fn(&Plan) -> String| listed(&sources.plans().map(|(_, plan)| describe(plan)).collect());
        let dates = self.dates.first().zip(self.dates.last());
        let facts = [
            (
                "Played",
                dates.map(|(first, last)| if first == last { first.clone() } else { format!("{first} to {last}") }),
            ),
            ("Limit", listed(&self.time_controls)),
            ("Layout", listed(&self.layouts)),
            ("Openings", of_plans(openings_in_words)),
            ("Rules", of_plans(rules_in_words)),
        ];
        facts.into_iter().filter_map(|(label, fact)| Some((label, fact?))).collect()
    }

    fn forfeits(&self) -> Vec<ForfeitRow<'_>> {
        let mut rows = BTreeMap::new();
        for (replay, place) in self.replays.iter().zip(1..) {
            if let Some((name, cause)) = &replay.forfeit {
                let row = rows.entry((name, cause)).or_insert(ForfeitRow { name, cause, count: 0, games: Vec::new() });
                row.count += 1;
                row.games.extend((row.count <= MAX_LINKS).then_some((place, replay.number)));
            }
        }
        rows.into_values().collect()
    }
}

impl PageTemplate<'_> {
    /// Where an engine's rating and the ends of its interval lie on the chart, in percent.
    fn on_chart(&self, engine: &EngineSummary) -> (f64, f64, f64) {
        let [low, high] = engine.rating_interval;
        [low, engine.rating, high]
            .map(|rating| (50.0 + 50.0 * (rating - self.chart_centre) / self.chart_limit).clamp(0.0, 100.0).round())
            .into()
    }
}

fn listed(items: &BTreeSet<String>) -> Option<String> {
    let shown = items.iter().take(MAX_LISTED).map(String::as_str).chain((items.len() > MAX_LISTED).then_some("…"));
    (!items.is_empty()).then(|| shown.collect::<Vec<_>>().join("; "))
}

fn openings_in_words(plan: &Plan) -> String {
    let kind = match &plan.openings {
        OpeningSource::Book(book) => format!("From a book of {}", book.len()),
        OpeningSource::Random { imbalance: None, .. } => "Random and even".to_owned(),
        OpeningSource::Random { imbalance: Some(lead), .. } => format!("Random, with a lead of {lead}"),
    };
    format!("{kind}, each played with both colours")
}

fn rules_in_words(plan: &Plan) -> String {
    let (rules, adjudication) = (plan.rules, plan.adjudication);
    let ending = |lead_wins| if lead_wins { "the leader wins" } else { "a draw" };
    let parts = [
        Some("Six ejections win".to_owned()),
        (rules.max_plies > 0)
            .then(|| format!("{} at {} plies", ending(rules.at_max_plies == AtMaxPlies::Lead), rules.max_plies)),
        (rules.repetition == Repetition::Draw).then(|| "a draw by threefold repetition".to_owned()),
        (rules.no_moves == NoMoves::Draw).then(|| "a draw with no legal move".to_owned()),
        (adjudication.standoff).map(|plies| {
            format!("{} after {plies} plies with no ejection", ending(adjudication.lead_wins_at_standoff))
        }),
        adjudication.resign.or(adjudication.draw).map(|_| "adjudication by the engines' scores".to_owned()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}
