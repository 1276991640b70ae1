/// Blocks until nobody reads stdout any more, and returns true; or returns false if the system cannot tell.
#[cfg(unix)]
pub(crate) fn wait_for_stdout_to_close() -> bool {
    // No pipe has priority data, but macOS reports a hang-up only to a caller who asks for some event.
    let mut stdout = libc::pollfd { fd: libc::STDOUT_FILENO, events: libc::POLLRDBAND, revents: 0 };
    // SAFETY: the pointer is to one `pollfd`, which outlives the call.
    while unsafe { libc::poll(&mut stdout, 1, -1) } < 0 {
        if std::io::Error::last_os_error().kind() != std::io::ErrorKind::Interrupted {
            return false;
        }
    }
    stdout.revents & (libc::POLLERR | libc::POLLHUP) != 0
}

/// Here only a failed write shows that nobody reads stdout.
#[cfg(not(unix))]
pub(crate) fn wait_for_stdout_to_close() -> bool {
    false
}
