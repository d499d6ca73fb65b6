//! The bot's answers.

use std::fmt::Display;
use std::io::{ErrorKind, Write};

use crate::error::{Error, Result};

/// Writes a line and flushes it. `false` means that the judge has left, which is no error.
pub fn reply(out: &mut dyn Write, text: impl Display) -> Result<bool> {
    match out.write_all(format!("{text}\n").as_bytes()).and_then(|()| out.flush()) {
        Ok(()) => Ok(true),
        Err(cause) if cause.kind() == ErrorKind::BrokenPipe => Ok(false),
        Err(cause) => Err(Error::failure(format!("stdout: {cause}"))),
    }
}

/// Waits until nobody reads stdout any more, and then ends the process, whatever it is thinking about.
///
/// Where that cannot be watched for it returns at once, and the bot finds out when it next writes.
pub fn exit_on_hangup() {
    #[cfg(all(unix, feature = "hangup"))]
    {
        use rustix::event::{PollFd, PollFlags, poll};
        let stdout = std::io::stdout();
        // These two are reported unasked.
        let (mut watched, hangup) =
            ([PollFd::new(&stdout, PollFlags::empty())], PollFlags::ERR | PollFlags::HUP);
        if rustix::io::retry_on_intr(|| poll(&mut watched, None)).is_ok()
            && watched[0].revents().intersects(hangup)
        {
            std::process::exit(0);
        }
    }
}
