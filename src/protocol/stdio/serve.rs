use std::{io, sync::Arc};

use parking_lot::Mutex;

use super::{
    job::Job,
    queue::{CommandQueue, Queued},
    stdout::Stdout,
};
use crate::{
    platform::wait_for_stdout_to_close,
    protocol::{
        command::Command,
        link::{Hold, Link},
        session::Session,
    },
};

struct Server {
    session: Mutex<Session>,
    queue: CommandQueue,
    stdout: Stdout,
}

/// Speaks the protocol until `quit`, the end of the input, or stdout closes.
pub(crate) fn serve() -> io::Result<()> {
    let server =
        Arc::new(Server { session: Session::new().into(), queue: CommandQueue::default(), stdout: Stdout::default() });
    let reader = server.clone();
    // The reader is not joined: it may be blocked on stdin for ever.
    std::thread::Builder::new().name("input".into()).spawn(move || reader.read())?;
    while !server.stdout.is_closed()
        && let Some(queued) = server.queue.next()
    {
        server.run(&queued);
    }
    Ok(())
}

impl Server {
    fn read(&self) {
        self.queue.read_from(io::stdin().lock(), &self.stdout, |queued| self.run(&queued));
        // A long job may write nothing until it ends, and so would never learn that its caller has gone.
        if wait_for_stdout_to_close() {
            self.stdout.mark_closed();
            self.queue.stop_all();
        }
    }

    fn run(&self, Queued { request, job, .. }: &Queued) {
        if job.is_some() {
            let query_options = self.session.lock().query_options();
            self.queue.begin_job(matches!(request.command, Command::Go(_)), query_options, &self.stdout);
        }
        let link = StdioLink { stdout: &self.stdout, job: &job.clone().unwrap_or_default() };
        let last_lines = self.session.lock().run(request, &link);
        // End the job before writing its last line, so that the client's next command finds the engine idle.
        if job.is_some() {
            self.queue.end_job();
        }
        last_lines.into_iter().for_each(|lines| self.stdout.send(lines));
    }
}

struct StdioLink<'a> {
    stdout: &'a Stdout,
    job: &'a Job,
}

impl Link for StdioLink<'_> {
    fn send(&self, lines: String) {
        self.stdout.send(lines);
        if self.stdout.is_closed() {
            self.job.stop();
        }
    }

    fn is_stopped(&self) -> bool {
        self.job.is_stopped()
    }

    fn is_pondering(&self) -> bool {
        self.job.is_pondering()
    }

    fn hold(&self, hold: Hold) {
        self.job.hold(hold);
    }
}
