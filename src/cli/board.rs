use std::{
    net::{IpAddr, SocketAddr},
    path::PathBuf,
};

use anyhow::{Context, Result};

use crate::{
    board::{self, Config, HostName},
    client::Launch,
    platform::atomic_file,
};

const DEFAULT_PORT: u16 = 6161;

/// Serves a board to play and analyse on in a browser, alone or with a friend.
///
/// Open the link that it prints. Games are saved as they are played.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sumito board --listen 0.0.0.0   # so that a friend on your network can join")]
pub(super) struct Arguments {
    /// The port; 0 takes any that is free [default: 6161]
    #[arg(long, value_name = "P")]
    port: Option<u16>,
    /// The address to listen on, with or without a port
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1", value_parser = address)]
    listen: (IpAddr, Option<u16>),
    /// A further host name that browsers may reach it by, as through a tunnel; may be repeated. Invitations name
    /// the first, which may be given whole, as https://NAME:PORT
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<HostName>,
    /// Run this build of Sumito as the engine, and not this program
    #[arg(long, value_name = "PATH")]
    engine: Option<PathBuf>,
    /// Keep the games here [default: `sumito` in your data folder]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// For tests: divide the connections' timeouts by this
    #[arg(long, hide = true, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    timeout_divisor: u32,
}

fn address(text: &str) -> Result<(IpAddr, Option<u16>), &'static str> {
    let text = text.replace("localhost", "127.0.0.1");
    let with_port = text.parse().map(|address: SocketAddr| (address.ip(), Some(address.port())));
    with_port.or_else(|_| text.parse().map(|ip| (ip, None))).map_err(|_| "expected an IP address, such as 0.0.0.0")
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let program = self.engine.map_or_else(std::env::current_exe, Ok).context("cannot find this program")?;
        let data = self.data.or_else(|| Some(dirs::data_dir()?.join("sumito")));
        let config = Config {
            address: SocketAddr::new(self.listen.0, self.port.or(self.listen.1).unwrap_or(DEFAULT_PORT)),
            host_names: self.allow_host,
            engine: Launch::new(program),
            data: data.context("you have no data folder: name one with --data")?,
            timeout_divisor: self.timeout_divisor,
        };
        atomic_file::remove_drafts_on_signals();
        Ok(board::serve(config, |link| println!("Open {link}"))?)
    }
}
