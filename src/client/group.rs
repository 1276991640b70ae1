//! A child process together with whatever it starts, as a wrapper script does. All of it dies with this program.

use std::{
    io,
    process::{ChildStdin, Command, ExitStatus},
};

use process_wrap::std::{ChildWrapper, CommandWrap};

/// A process group, or on Windows a job object. Ctrl-C at the terminal does not reach it, and dropping it kills it.
pub(super) struct Group {
    pub leader: Box<dyn ChildWrapper>,
    /// The pipe whose closing tells the watchdog that this program is gone.
    _lifeline: Option<ChildStdin>,
    is_killed: bool,
}

impl Group {
    #[cfg(unix)]
    pub fn spawn(command: Command) -> io::Result<Group> {
        let leader = CommandWrap::from(command).wrap(process_wrap::std::ProcessGroup::leader()).spawn()?;
        // This fails if the engine has already exited, or if there is no shell. Neither is a reason not to play.
        let watchdog = start_watchdog(leader.id()).inspect_err(|error| log::debug!("no watchdog was started: {error}"));
        Ok(Group { leader, _lifeline: watchdog.ok().flatten(), is_killed: false })
    }

    /// With `KillOnDrop`, Windows itself ends the job once this program's handle to it closes.
    #[cfg(windows)]
    pub fn spawn(command: Command) -> io::Result<Group> {
        use process_wrap::std::{CreationFlags, JobObject, KillOnDrop};

        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        let mut command = CommandWrap::from(command);
        let leader = command.wrap(CreationFlags(CREATE_NEW_PROCESS_GROUP)).wrap(JobObject).wrap(KillOnDrop).spawn()?;
        Ok(Group { leader, _lifeline: None, is_killed: false })
    }

    /// Kills the group, and returns the leader's exit status.
    pub fn kill(&mut self) -> io::Result<ExitStatus> {
        // Once the leader has been waited for, its id may belong to another process.
        if !std::mem::replace(&mut self.is_killed, true) {
            let _ = self.leader.start_kill();
            // The leader itself may have left its group.
            let _ = self.leader.inner_mut().start_kill();
        }
        self.leader.wait()
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        let _ = self.kill();
    }
}

/// Adds a shell to the group that waits for the end of its input, and then kills the group. The system closes that pipe
/// however this program ends, even by `kill -9`. Waiting for the leader also reaps the shell.
#[cfg(unix)]
fn start_watchdog(group: u32) -> io::Result<Option<ChildStdin>> {
    use std::{os::unix::process::CommandExt, process::Stdio};

    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", "trap '' HUP INT QUIT TERM; read _; kill -s KILL 0"]).process_group(group.cast_signed());
    Ok(shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?.stdin)
}
