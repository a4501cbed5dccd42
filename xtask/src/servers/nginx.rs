//! A proxy as companies put one before a store: TLS of a private authority, and a path prefix.

use std::fs;
use std::net::TcpStream;
use std::process::Command;

use anyhow::Result;

use crate::loopback::{Http, free_address};
use crate::process::{self, Process};
use crate::scratch::Scratch;
use crate::tools;

const PACKAGES: &[&str] = &["nginx=1.31.1"];

pub(crate) struct Nginx {
    /// The address of the server behind it.
    pub(crate) url: String,
    /// The file with its authority's certificate.
    pub(crate) authority: String,
    /// A client's certificate from that authority, and its key.
    pub(crate) client: [String; 2],
    _process: Process,
}

impl Nginx {
    /// Serves `upstream` below `/behind`, with further `rules` for its `server` block. They may
    /// name the authority's certificate as `ca.pem`.
    pub(crate) fn start(scratch: &Scratch, upstream: Http, rules: &str) -> Result<Self> {
        let (prefix, address) = (tools::install(PACKAGES)?, free_address()?);
        let folder = scratch.path(format!("nginx-{}", address.port()));
        fs::create_dir(&folder)?;
        let certify = |arguments: &str| {
            let common = "req -x509 -noenc -days 1 -newkey ec -pkeyopt ec_paramgen_curve:P-256";
            let mut openssl = Command::new(prefix.join("bin/openssl"));
            openssl.args(common.split(' ')).arg("-quiet").args(arguments.split(' '));
            process::run(openssl.current_dir(&folder))
        };
        certify("-subj /CN=authority -keyout ca.key -out ca.pem")?;
        certify(
            "-subj /CN=store -keyout key.pem -out cert.pem -CA ca.pem -CAkey ca.key \
             -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE",
        )?;
        certify(
            "-subj /CN=client -keyout client.key -out client.pem -CA ca.pem -CAkey ca.key \
             -addext basicConstraints=CA:FALSE",
        )?;
        let temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
        let temporary = temporary.map(|kind| format!("{kind}_temp_path {kind};")).concat();
        // One process never changes its user, but the default one's group is missing on Debian.
        let config = format!(
            "user root root; daemon off; master_process off; pid nginx.pid; events {{}}
             http {{ access_log off; gzip on; {temporary}
               server {{ listen {address} ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem;
                 {rules}
                 location /behind/ {{ proxy_pass {}/; proxy_buffering off; }} }} }}",
            upstream.url()
        );
        fs::write(folder.join("nginx.conf"), config)?;
        let mut command = Command::new(prefix.join("sbin/nginx"));
        command.arg("-p").arg(&folder).args(["-c", "nginx.conf", "-e", "stderr"]);
        let process = Process::spawn(&mut command, &scratch.log("nginx"))?;
        process.wait_until(|| Ok(TcpStream::connect(address)?))?;
        let authority = folder.join("ca.pem").display().to_string();
        let client =
            ["client.pem", "client.key"].map(|name| folder.join(name).display().to_string());
        Ok(Self { url: format!("https://{address}/behind"), authority, client, _process: process })
    }
}
