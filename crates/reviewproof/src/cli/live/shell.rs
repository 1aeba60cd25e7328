//! Runs the user's command on one prompt, within a time and a size, and leaves nothing of it running.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use crate::limits::MODEL_OUTPUT_BYTES;

/// So much of the end of what a command complains of is told, if it fails.
const COMPLAINT_BYTES: usize = 180;
const POLL: Duration = Duration::from_millis(5);
/// What it has left running may hold its stderr open.
const COMPLAINT_WAIT: Duration = Duration::from_millis(200);

pub(super) struct Shell<'a> {
    pub(super) folder: &'a Path,
    pub(super) timeout: Duration,
    /// The variables that it does not get.
    pub(super) withheld: Vec<OsString>,
}

impl Shell<'_> {
    /// What `line` prints when it has `prompt` on its stdin, or why that does not count.
    pub(super) fn run(&self, line: &str, prompt: String) -> Result<String, String> {
        let mut command = Command::new(if cfg!(windows) { "cmd" } else { "sh" });
        with_line(&mut command, line).current_dir(self.folder);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        for name in &self.withheld {
            command.env_remove(name);
        }
        let mut running =
            Running::start(command).map_err(|error| format!("it could not be started: {error}"))?;

        // It need not read all of the prompt, or any.
        let stdin = running.child.stdin.take();
        thread::spawn(move || stdin.map(|mut it| it.write_all(prompt.as_bytes())));
        let stdout = in_background(running.child.stdout.take(), start_of);
        let stderr = in_background(running.child.stderr.take(), end_of);

        let (start, late) =
            (Instant::now(), || format!("it took more than {} s", self.timeout.as_secs()));
        let printed = stdout.recv_timeout(self.timeout).map_err(|_| late())?;
        let printed = printed.map_err(|error| format!("its output could not be read: {error}"))?;
        if printed.len() > MODEL_OUTPUT_BYTES {
            return Err(format!("it printed more than {MODEL_OUTPUT_BYTES} bytes"));
        }
        let status = loop {
            match running.status().map_err(|error| error.to_string())? {
                Some(status) => break status,
                None if start.elapsed() > self.timeout => return Err(late()),
                None => thread::sleep(POLL),
            }
        };
        if status.success() {
            return Ok(String::from_utf8_lossy(&printed).into());
        }
        let complaint = stderr
            .recv_timeout(COMPLAINT_WAIT)
            .ok()
            .and_then(Result::ok)
            .filter(|it| !it.is_empty());
        let said = complaint.map_or_else(|| end_of(&mut &*printed), Ok).unwrap_or_default();
        Err(format!("its command ended with {status}: {}", String::from_utf8_lossy(&said).trim())
            .trim_end_matches([':', ' '])
            .into())
    }
}

#[cfg(not(windows))]
fn with_line<'c>(shell: &'c mut Command, line: &str) -> &'c mut Command {
    shell.args(["-c", line])
}

#[cfg(windows)]
fn with_line<'c>(shell: &'c mut Command, line: &str) -> &'c mut Command {
    std::os::windows::process::CommandExt::raw_arg(shell, format!("/S /C \"{line}\""))
}

fn in_background(
    stream: Option<impl Read + Send + 'static>,
    read: fn(&mut dyn Read) -> io::Result<Vec<u8>>,
) -> Receiver<io::Result<Vec<u8>>> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || stream.map(|mut stream| sender.send(read(&mut stream))));
    receiver
}

/// One byte more than is allowed, at most.
fn start_of(stream: &mut dyn Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    stream.take(MODEL_OUTPUT_BYTES as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
}

/// The last words. One that is cut could be a part of a secret, and is left out.
fn end_of(stream: &mut dyn Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    while stream.take(1 << 16).read_to_end(&mut bytes)? > 0 {
        if let Some(excess @ 1..) = bytes.len().checked_sub(COMPLAINT_BYTES) {
            let cut =
                bytes[excess..].iter().position(u8::is_ascii_whitespace).unwrap_or(COMPLAINT_BYTES);
            bytes.drain(..excess + cut);
        }
    }
    Ok(bytes)
}

/// A command, which is ended with all that it has started unless it has exited by itself.
struct Running {
    child: Child,
    /// It leads the command's process group, and ends that when its stdin closes with nothing said. The system
    /// closes that when we die, so Ctrl-C and even a kill need no handler here.
    watchdog: Option<Child>,
}

impl Running {
    #[cfg(unix)]
    fn start(mut command: Command) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;

        const WATCH: &str = "trap '' TERM; read -r _ && exit; kill -TERM 0; sleep 1; kill -KILL 0";
        let mut watch = Command::new("sh");
        watch.args(["-c", WATCH]).env_clear().envs(std::env::var_os("PATH").map(|it| ("PATH", it)));
        let watchdog = watch
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        let group = watchdog.id().try_into().map_err(io::Error::other)?;
        Ok(Self { child: command.process_group(group).spawn()?, watchdog: Some(watchdog) })
    }

    /// Ctrl-C reaches every process of a console.
    #[cfg(not(unix))]
    fn start(mut command: Command) -> io::Result<Self> {
        Ok(Self { child: command.spawn()?, watchdog: None })
    }

    fn status(&mut self) -> io::Result<Option<ExitStatus>> {
        let status = self.child.try_wait()?;
        if let (Some(_), Some(stdin)) =
            (status, self.watchdog.as_mut().and_then(|it| it.stdin.as_mut()))
        {
            let _ = stdin.write_all(b"\n");
        }
        Ok(status)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // Waiting closes its stdin.
        let _ = self.watchdog.as_mut().map(Child::wait);
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
