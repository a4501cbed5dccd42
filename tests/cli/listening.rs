//! A spancov in the background that listens for traces, on a free loopback port.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    process::{Child, ChildStderr, Command, Stdio},
};

use jiff::Timestamp;
use serde_json::json;

use crate::sandbox::Ran;

pub(crate) struct Listening {
    child: Child,
    stderr: BufReader<ChildStderr>,
    said: String,
    address: String,
}

impl Listening {
    pub(crate) fn start(command: &mut Command) -> Self {
        for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("OTEL_")) {
            command.env_remove(name);
        }
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let stderr = BufReader::new(child.stderr.take().unwrap());
        let mut this = Self { child, stderr, said: String::new(), address: String::new() };
        this.address = this.wait_for("Listening on ").split(' ').next().unwrap().into();
        this
    }

    /// Gives the rest of the next line of standard error that begins with `start`.
    pub(crate) fn wait_for(&mut self, start: &str) -> String {
        loop {
            let from = self.said.len();
            assert!(self.stderr.read_line(&mut self.said).unwrap() > 0, "{}", self.said);
            if let Some(rest) = self.said[from..].strip_prefix(start) {
                return rest.trim_end().into();
            }
        }
    }

    #[cfg(unix)]
    pub(crate) fn address(&self) -> &str {
        &self.address
    }

    /// Posts JSON, and gives the status of the answer.
    pub(crate) fn post(&self, path: &str, body: &str) -> u16 {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let headers = format!("Content-Type: application/json\r\nContent-Length: {}", body.len());
        write!(stream, "POST {path} HTTP/1.0\r\n{headers}\r\n\r\n{body}").unwrap();
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        answer[9..12].parse().unwrap()
    }

    /// Tells that the service named in `path` served a GET of it just now.
    pub(crate) fn serve(&self, path: &str, tags: &[(&str, &str)]) -> u16 {
        let now = Timestamp::now();
        let pair =
            |&(key, value): &(&str, &str)| json!({"key": key, "value": {"stringValue": value}});
        let request = [("http.request.method", "GET"), ("url.path", path)];
        let span = json!({
            "traceId": format!("{:032x}", now.as_nanosecond()), "spanId": "00000000000000a1",
            "kind": 2, "startTimeUnixNano": now.as_nanosecond().to_string(),
            "attributes": request.iter().chain(tags).map(pair).collect::<Vec<_>>(),
        });
        let resource =
            json!({"attributes": [pair(&("service.name", path.split('/').nth(1).unwrap()))]});
        let body =
            json!({"resourceSpans": [{"resource": resource, "scopeSpans": [{"spans": [span]}]}]});
        self.post("/v1/traces", &body.to_string())
    }

    pub(crate) fn signal(&self, name: &str) {
        let line = format!("kill -{name} {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &line]).status().unwrap().success());
    }

    pub(crate) fn type_line(&mut self, line: &str) {
        writeln!(self.child.stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    #[cfg(unix)]
    pub(crate) fn close_input(&mut self) {
        self.child.stdin.take();
    }

    /// Waits for its end. The status of a killed process is -1.
    pub(crate) fn finish(mut self) -> Ran {
        self.stderr.read_to_string(&mut self.said).unwrap();
        let mut stdout = String::new();
        self.child.stdout.take().unwrap().read_to_string(&mut stdout).unwrap();
        let status = self.child.wait().unwrap().code().unwrap_or(-1);
        Ran { status, stdout, stderr: std::mem::take(&mut self.said) }
    }
}

impl Drop for Listening {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
