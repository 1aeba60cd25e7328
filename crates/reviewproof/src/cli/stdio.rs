//! Standard streams that a parent process, such as Node, has left non-blocking.

use std::io::{ErrorKind, Read, Result, Write};
use std::time::Duration;

/// Waits where the stream would block.
pub(super) struct Patient<T>(pub(super) T);

fn patiently<T>(mut attempt: impl FnMut() -> Result<T>) -> Result<T> {
    loop {
        match attempt() {
            Err(error) if error.kind() == ErrorKind::WouldBlock => {
                std::thread::sleep(Duration::from_millis(1))
            }
            done => return done,
        }
    }
}

impl<T: Read> Read for Patient<T> {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize> {
        patiently(|| self.0.read(buffer))
    }
}

impl<T: Write> Write for Patient<T> {
    fn write(&mut self, bytes: &[u8]) -> Result<usize> {
        patiently(|| self.0.write(bytes))
    }

    fn flush(&mut self) -> Result<()> {
        patiently(|| self.0.flush())
    }
}
