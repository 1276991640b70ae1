//! `help`: text for a person at a terminal. Each line begins with `|`, so that a client never takes one for a reply.

use super::{
    reply::joined,
    words::{expected, split_word},
};

/// Each command's usage, summary and details. The file has a paragraph for each, which begins with `USAGE: SUMMARY`.
fn commands() -> impl Iterator<Item = (&'static str, &'static str, &'static str)> {
    include_str!("help/commands.txt").split("\n\n").filter_map(|paragraph| {
        let (heading, details) = paragraph.split_once('\n')?;
        heading.split_once(": ").map(|(usage, summary)| (usage, summary, details))
    })
}

pub(super) fn about(topic: &str) -> Result<String, String> {
    let text = match topic {
        "" => joined(commands().map(|(usage, summary, _)| format!("{usage:<52}{summary}")), "\n"),
        "rules" => include_str!("help/rules.txt").to_owned(),
        "notation" => include_str!("help/notation.txt").to_owned(),
        _ => commands()
            .find(|(usage, ..)| usage.split(", ").any(|form| split_word(form).0 == topic))
            .map(|(usage, summary, details)| format!("{usage}\n{summary}\n{details}"))
            .ok_or_else(|| format!("help: {}", expected("rules, notation or a command", topic)))?,
    };
    Ok(joined(text.lines().map(|line| format!("| {line}").trim_end().to_owned()), "\n"))
}
