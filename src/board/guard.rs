//! Who may reach the server, and the secrets that say who they are.

use std::net::{IpAddr, SocketAddr};

use axum::http::{
    HeaderMap,
    header::{AUTHORIZATION, HOST, ORIGIN},
    uri::Authority,
};
use serde::{Deserialize, Serialize};
use subtle::ConstantTimeEq;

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

pub(super) struct Guard {
    address: SocketAddr,
    /// Where it can be reached from other machines.
    outside_addresses: Vec<IpAddr>,
    host_names: Vec<String>,
    host_token: Token,
}

impl Guard {
    pub fn new(address: SocketAddr, host_names: &[String], host_token: Token) -> Guard {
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

    /// How an invitation to another machine begins; `None` if the server listens only on this one.
    pub fn outside_origin(&self) -> Option<String> {
        self.outside_addresses.first().map(|&ip| format!("http://{}", SocketAddr::new(ip, self.address.port())))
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
                .map(String::as_str)
                .chain(["localhost"])
                .any(|name| name.eq_ignore_ascii_case(host)),
        }
    }

    pub fn is_host(&self, headers: &HeaderMap) -> bool {
        let offered = headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok()?.strip_prefix("Bearer "));
        offered.is_some_and(|offered| self.host_token.matches(offered))
    }
}
