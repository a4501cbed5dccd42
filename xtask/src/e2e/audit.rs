//! The matrix of operations from the audit log of a real Kubernetes API server.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use serde_json::Value;

use super::step;
use crate::loopback::{Http, free_address};
use crate::process::{self, Process};
use crate::scratch::Scratch;
use crate::spancov::{Spancov, same_lines};
use crate::{in_repository, tools};

const PACKAGES: &[&str] = &["kubernetes-server=1.34.3", "kubernetes-client=1.34.3", "etcd=3.4.16"];
/// Each token is its user's last name.
const USERS: &str = "admin,admin,1\n\
    loans,system:serviceaccount:default:loans,2\n\
    kube-scheduler,system:kube-scheduler,3\n";
const POLICY: &str = "apiVersion: audit.k8s.io/v1\nkind: Policy\nrules: [{level: Metadata}]\n";
const MAPS: &str = "/api/v1/namespaces/default/configmaps";

pub(super) fn run(spancov: &Spancov, scratch: &Scratch) -> Result<()> {
    let bin = tools::install(PACKAGES)?.join("bin");
    let (_etcd, etcd) = step("start etcd", || start_etcd(&bin, scratch))?;
    let cluster = step("start the API server", || Cluster::start(&bin, etcd, scratch))?;

    let map = scratch.write("map.json", r#"{"metadata":{"name":"a"}}"#)?;
    let send = |user, line: String| process::run(&mut cluster.kubectl(user, &line));
    let mut tests = String::from("test,start,end\n");
    let mut test = |name: &str, work: &dyn Fn() -> Result<String>| {
        let start = Timestamp::now();
        step(name, work)?;
        tests = format!("{tests}{name},{start},{}\n", Timestamp::now());
        anyhow::Ok(())
    };
    test("first", &|| {
        send("loans", format!("create --raw {MAPS} -f {map}"))?;
        send("loans", format!("get --raw {MAPS}/a"))?;
        send("loans", format!("get --raw {MAPS}?watch=false"))?;
        send("kube-scheduler", "get --raw /api/v1/pods".into())?;
        // A watch is logged in three stages, and any other request in two.
        send("loans", format!("get --raw {MAPS}?watch=true&timeoutSeconds=1"))
    })?;
    send("loans", format!("replace --raw {MAPS}/a -f {map}"))?;
    test("second", &|| {
        let absent = "get --raw /apis/apps/v1/namespaces/default/deployments/absent/scale";
        let answer = cluster.kubectl("loans", absent).stderr(Stdio::null()).status()?;
        ensure!(!answer.success(), "the deployment exists");
        send("loans", format!("get --raw {MAPS}/a"))?;
        send("loans", format!("delete --raw {MAPS}"))
    })?;

    step("the matrix holds each request of the tests once", || {
        let example = in_repository("testdata/worked-example");
        let theirs = fs::read_to_string(example.join("tests.csv"))?;
        let theirs = scratch.write("traced.csv", &theirs)?;
        let (config, log) = (example.join("spancov.toml"), scratch.path("audit.log"));
        let report = spancov.report(&[
            "--config",
            &config.display().to_string(),
            "--tests",
            &theirs,
            &scratch.write("audited.csv", &tests)?,
            "--audit-log",
            &log.display().to_string(),
        ])?;
        let expected = [
            "loans create configmaps 1 0 first",
            "loans get configmaps 2 0 first second",
            "loans list configmaps 1 0 first",
            "loans watch configmaps 1 0 first",
            "loans get deployments.apps/scale 1 1 second",
            "loans deletecollection configmaps 1 0 second",
        ];
        same_lines(&expected.map(String::from).into(), &cells(&report.0)?)
    })
}

/// `SERVICE VERB RESOURCE HITS ERRORS TEST…`.
fn cells(report: &Value) -> Result<BTreeSet<String>> {
    let cell = |operation: &Value| {
        let tests = operation["tests"].as_array()?.iter();
        let ids =
            tests.map(|at| report["tests"][usize::try_from(at.as_u64()?).ok()?]["id"].as_str());
        let [service, verb, resource] =
            ["service", "verb", "resource"].map(|key| operation[key].as_str());
        let (hits, errors) = (&operation["hits"], operation["errors"].as_u64().unwrap_or(0));
        let ids = ids.collect::<Option<Vec<_>>>()?.join(" ");
        Some(format!("{} {} {} {hits} {errors} {ids}", service?, verb?, resource?))
    };
    let all = report["operations"].as_array().and_then(|all| all.iter().map(cell).collect());
    all.context("the report lists no operations")
}

fn start_etcd(bin: &Path, scratch: &Scratch) -> Result<(Process, Http)> {
    let (clients, peers) = (Http(free_address()?), Http(free_address()?).url());
    let mut command = Command::new(bin.join("etcd"));
    command.arg("--data-dir").arg(scratch.path("etcd")).args([
        format!("--listen-client-urls={}", clients.url()),
        format!("--advertise-client-urls={}", clients.url()),
        format!("--listen-peer-urls={peers}"),
        format!("--initial-advertise-peer-urls={peers}"),
        format!("--initial-cluster=default={peers}"),
    ]);
    let process = Process::spawn(&mut command, &scratch.log("etcd"))?;
    process.wait_until(|| clients.get("/health"))?;
    Ok((process, clients))
}

struct Cluster<'a> {
    bin: &'a Path,
    scratch: &'a Scratch,
    url: String,
    process: Process,
}

impl<'a> Cluster<'a> {
    fn start(bin: &'a Path, etcd: Http, scratch: &'a Scratch) -> Result<Self> {
        let address = free_address()?;
        scratch.write("users.csv", USERS)?;
        scratch.write("policy.yaml", POLICY)?;
        scratch.write("kubeconfig", "")?;
        // The server makes its own key first, which then signs service accounts' tokens too.
        let flags = format!(
            "--etcd-servers={} --bind-address={ip} --advertise-address={ip} --secure-port={} \
             --endpoint-reconciler-type=none --service-cluster-ip-range=10.96.0.0/24 --cert-dir=. \
             --service-account-key-file=apiserver.key --service-account-signing-key-file=apiserver.key \
             --service-account-issuer=spancov --token-auth-file=users.csv \
             --audit-policy-file=policy.yaml --audit-log-path=audit.log",
            etcd.url(),
            address.port(),
            ip = address.ip(),
        );
        let mut command = Command::new(bin.join("kube-apiserver"));
        command.args(flags.split(' ')).current_dir(scratch.path(""));
        let process = Process::spawn(&mut command, &scratch.log("kube-apiserver"))?;
        let cluster = Self { bin, scratch, url: format!("https://{address}"), process };
        cluster.process.wait_until(|| {
            let mut ask = cluster.kubectl("admin", "get --raw /api/v1/namespaces/default");
            ensure!(ask.output()?.status.success(), "it has no namespace yet");
            Ok(())
        })?;
        Ok(cluster)
    }

    fn kubectl(&self, token: &str, line: &str) -> Command {
        let mut command = Command::new(self.bin.join("kubectl"));
        command.args(["--server", &self.url, "--token", token, "--kubeconfig=kubeconfig"]);
        command.args(["--certificate-authority=apiserver.crt", "--cache-dir=cache"]);
        command.args(line.split(' ')).current_dir(self.scratch.path(""));
        command
    }
}
