/// Why something was not done, in words for the person who asked.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Refusal(pub String);

impl Refusal {
    pub fn of(error: impl std::fmt::Display) -> Refusal {
        Refusal(error.to_string())
    }
}

impl From<String> for Refusal {
    fn from(words: String) -> Refusal {
        Refusal(words)
    }
}

impl From<&str> for Refusal {
    fn from(words: &str) -> Refusal {
        Refusal::of(words)
    }
}

pub(crate) fn require(condition: bool, otherwise: impl Into<Refusal>) -> Result<(), Refusal> {
    if condition { Ok(()) } else { Err(otherwise.into()) }
}
