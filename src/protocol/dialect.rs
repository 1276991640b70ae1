/// UCI, or UGI, which has other names for some commands and for the clocks. It displays as `uci` or `ugi`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Dialect {
    #[default]
    Uci,
    Ugi,
}
