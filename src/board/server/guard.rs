//! Who may reach the server, and the secrets that say who they are.

use std::{
    net::{IpAddr, SocketAddr},
    str::FromStr,
};

use axum::http::{
    HeaderMap, Uri,
    header::{AUTHORIZATION, HOST, ORIGIN},
    uri::Authority,
};
use serde::{Deserialize, Serialize};
use subtle::ConstantTimeEq;

use crate::board::game::{Mode, Refusal, Role};

/// 128 random bits, in hexadecimal.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Token(String);

impl Token {
    pub fn new() -> Token {
        Token(format!("{:032x}", rand::random::<u128>()))
    }

    pub fn matches(&self, offered: &str) -> bool {
        self.0.as_bytes().ct_eq(offered.as_bytes()).into()
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// Only text of this shape becomes a token, so one is safe in a file's name.
impl TryFrom<String> for Token {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Token, Self::Error> {
        let is_token = text.len() == 32 && text.bytes().all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f'));
        if is_token { Ok(Token(text)) } else { Err("expected 32 hexadecimal digits") }
    }
}

/// The secrets of a game's seats.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Seats {
    pub host_token: Token,
    pub guest_token: Token,
}

impl Seats {
    pub fn new() -> Seats {
        Seats { host_token: Token::new(), guest_token: Token::new() }
    }

    pub fn role_of(&self, token: Option<&str>, mode: Mode) -> Result<Role, Refusal> {
        match token {
            None => Ok(Role::Watcher),
            Some(token) if self.host_token.matches(token) => Ok(Role::Host),
            Some(token) if mode == Mode::Remote && self.guest_token.matches(token) => Ok(Role::Guest),
            Some(_) => Err("This link does not give a seat in this game.".into()),
        }
    }
}

/// A name that the server is reached by, perhaps with the scheme and the port that go with it.
#[derive(Clone, Debug)]
pub(crate) struct HostName {
    scheme: Option<String>,
    authority: Authority,
}

impl FromStr for HostName {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<HostName, Self::Err> {
        let expected = "expected a name such as board.example, or an address such as https://board.example:8443";
        let uri: Uri = text.parse().map_err(|_| expected)?;
        Ok(HostName {
            scheme: uri.scheme_str().map(str::to_owned),
            authority: uri.authority().ok_or(expected)?.clone(),
        })
    }
}

pub(super) struct Guard {
    address: SocketAddr,
    /// The addresses by which other machines can reach the server.
    outside_addresses: Vec<IpAddr>,
    host_names: Vec<HostName>,
    host_token: Token,
}

impl Guard {
    pub fn new(address: SocketAddr, host_names: &[HostName], host_token: Token) -> Guard {
        let mut outside_addresses = vec![address.ip()];
        if address.ip().is_unspecified() {
            outside_addresses =
                if_addrs::get_if_addrs().unwrap_or_default().iter().map(if_addrs::Interface::ip).collect();
            outside_addresses.retain(|ip| ip.is_ipv4() || address.is_ipv6());
            outside_addresses.sort_by_key(IpAddr::is_ipv6);
        }
        outside_addresses.retain(|ip| !ip.is_loopback());
        Guard { address, outside_addresses, host_names: host_names.to_vec(), host_token }
    }

    /// The secret is in the fragment, which browsers never send or pass on.
    pub fn host_link(&self) -> String {
        let ip = if self.address.ip().is_unspecified() { IpAddr::from([127, 0, 0, 1]) } else { self.address.ip() };
        format!("http://{}/#host={}", SocketAddr::new(ip, self.address.port()), self.host_token.as_str())
    }

    /// The origin for an invitation's link; `None` if no other machine can reach this one.
    pub fn outside_origin(&self) -> Option<String> {
        let port = self.address.port();
        let Some(HostName { scheme, authority }) = self.host_names.first() else {
            return self.outside_addresses.first().map(|&ip| format!("http://{}", SocketAddr::new(ip, port)));
        };
        Some(match scheme {
            Some(scheme) => format!("{scheme}://{authority}"),
            None if authority.port().is_some() => format!("http://{authority}"),
            // Only a tunnel or a proxy can lead to a server on loopback.
            None if self.address.ip().is_loopback() => format!("https://{authority}"),
            None => format!("http://{authority}:{port}"),
        })
    }

    /// A foreign `Host` is how DNS rebinding looks, and a foreign `Origin` is another site's script.
    pub fn check_source(&self, headers: &HeaderMap) -> Result<(), &'static str> {
        let host = headers.get(HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
        if !host.parse().is_ok_and(|authority: Authority| self.answers_to(authority.host())) {
            return Err("This server does not answer to that host name. Start it with --allow-host NAME to add one.");
        }
        let is_own = |origin: &[u8]| {
            ["http", "https"].iter().any(|scheme| origin.eq_ignore_ascii_case(format!("{scheme}://{host}").as_bytes()))
        };
        match headers.get_all(ORIGIN).iter().all(|origin| is_own(origin.as_bytes())) {
            true => Ok(()),
            false => Err("Pages from other sites may not use this server."),
        }
    }

    fn answers_to(&self, host: &str) -> bool {
        match host.trim_matches(['[', ']']).parse::<IpAddr>() {
            Ok(ip) if ip.is_loopback() || self.outside_addresses.contains(&ip) => true,
            _ => self
                .host_names
                .iter()
                .map(|name| name.authority.host())
                .chain(["localhost"])
                .any(|name| name.eq_ignore_ascii_case(host)),
        }
    }

    pub fn is_host(&self, headers: &HeaderMap) -> bool {
        let offered = headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok()?.strip_prefix("Bearer "));
        offered.is_some_and(|offered| self.host_token.matches(offered))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_invitation_names_the_first_allowed_host() {
        let origin = |address: &str, names: &[&str]| {
            let names: Vec<_> = names.iter().map(|name| name.parse().unwrap()).collect();
            Guard::new(address.parse().unwrap(), &names, Token::new()).outside_origin()
        };
        assert_eq!(origin("127.0.0.1:6161", &[]), None);
        for (address, names, wanted) in [
            ("192.0.2.1:6161", &[][..], "http://192.0.2.1:6161"),
            ("192.0.2.1:6161", &["den.example"], "http://den.example:6161"),
            ("127.0.0.1:6161", &["den.example", "other.example"], "https://den.example"),
            ("127.0.0.1:6161", &["den.example:81"], "http://den.example:81"),
            ("192.0.2.1:6161", &["https://den.example:8443/"], "https://den.example:8443"),
        ] {
            assert_eq!(origin(address, names).as_deref(), Some(wanted));
        }
    }
}
