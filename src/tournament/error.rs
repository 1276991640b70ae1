use super::{folder::FolderError, openings::OpeningError, player::Failure};

/// Why a match did not begin, or did not go on.
#[derive(Debug, thiserror::Error)]
pub(crate) enum MatchError {
    #[error("{0}")]
    Settings(String),
    #[error(transparent)]
    Folder(#[from] FolderError),
    #[error(transparent)]
    Openings(#[from] OpeningError),
    #[error(transparent)]
    Engine(#[from] Failure),
}
