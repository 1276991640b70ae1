/// UCI, or UGI, which names some things otherwise. It displays as its handshake's word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Dialect {
    #[default]
    Uci,
    Ugi,
}
