use super::quote::Quoted;

/// A name that no notation or format has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown {kind} {}: expected {expected}", Quoted(name))]
pub struct ParseNameError {
    kind: &'static str,
    name: String,
    expected: String,
}

/// The choice with this name. Case, spaces, hyphens and underscores do not matter.
pub(super) fn find_named<T: Copy>(
    kind: &'static str,
    name: &str,
    choices: &[T],
    name_of: fn(T) -> &'static str,
) -> Result<T, ParseNameError> {
    let letters = |name: &str| name.trim().replace(['-', '_', ' '], "").to_ascii_lowercase();
    choices.iter().copied().find(|&choice| letters(name_of(choice)) == letters(name)).ok_or_else(|| {
        let mut names: Vec<_> = choices.iter().copied().map(name_of).collect();
        let last = names.pop().unwrap_or_default();
        ParseNameError { kind, name: name.to_owned(), expected: format!("{} or {last}", names.join(", ")) }
    })
}
