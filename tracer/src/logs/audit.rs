//! The audit log of a Kubernetes API server.
//!
//! <https://kubernetes.io/docs/reference/config-api/apiserver-audit.v1/>

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
    time::Duration,
};

use jiff::Timestamp;
use model::{
    Action, Bias, LoggedOperation, Operation, Slug, Time, TimeRange, TraceId, Warning, some_of,
};
use serde::Deserialize;

use super::{LogError, Logs, each_line};

/// What the webhook backend posts.
#[derive(Deserialize)]
struct EventList {
    items: Vec<Event>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Event {
    #[serde(rename = "auditID")]
    audit_id: String,
    request_received_timestamp: Timestamp,
    verb: String,
    #[serde(default)]
    user: User,
    /// Absent for discovery, health checks and metrics.
    object_ref: Option<Object>,
    response_status: Option<Status>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct User {
    username: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Object {
    resource: String,
    api_group: String,
    subresource: String,
}

#[derive(Deserialize)]
struct Status {
    code: Option<u16>,
}

impl Logs {
    /// Adds one operation for each request, whichever of the files hold its stages. `is_service`
    /// tells the names and aliases of the system's services.
    pub fn read_audit(
        &mut self,
        paths: &[PathBuf],
        is_service: &dyn Fn(&str) -> bool,
    ) -> Result<(), LogError> {
        // A client may choose the id, and use it again.
        let mut requests = BTreeMap::<(Time, TraceId), LoggedOperation>::new();
        let mut components = BTreeSet::new();
        for path in paths {
            let (name, mut read) = (path.display().to_string(), 0);
            each_line(path, |line, text| {
                let events = match parse(text) {
                    Ok(events) => events,
                    Err(error) if error.is_eof() && read > 0 && !text.ends_with(['\r', '\n']) => {
                        let message = format!("{name}:{line}: the last event is cut off");
                        let help = "the server was still writing it; it does not count";
                        self.notices.push(Warning::new(Slug::CutOffLog, message, help));
                        return Ok(());
                    }
                    Err(_) => return Err(LogError::NotAudit { name: name.clone(), line }),
                };
                read += events.len();
                for event in &events {
                    let Some(action) = event.action() else { continue };
                    let Some(service) = service_of(&event.user.username, is_service) else {
                        components.insert(event.user.username.clone());
                        continue;
                    };
                    let start = Time::from(event.request_received_timestamp);
                    let key = (start, TraceId::parse(&event.audit_id));
                    let request = requests.entry(key).or_insert_with(|| LoggedOperation {
                        operation: self.shared(Operation::new(service, &action)),
                        begins: TimeRange { start, end: start.plus(Duration::from_micros(1)) },
                        status: None,
                    });
                    let status = event.response_status.as_ref().and_then(|status| status.code);
                    request.status = request.status.max(status);
                }
                Ok(())
            })?;
        }
        if !paths.is_empty() && requests.is_empty() {
            let message = "the audit log holds no request of a service to a resource";
            let help = "let the audit policy log your service accounts, at level Metadata";
            self.warnings.push(Warning::new(Slug::EmptyLog, message, help).with_bias(Bias::Low));
        }
        if !components.is_empty() {
            let users = some_of(&Vec::from_iter(components));
            let message = format!("the audit log's requests of these users do not count: {users}");
            let help = "they are the cluster's own; to count one, make it an alias of a service";
            self.notices.push(Warning::new(Slug::ClusterComponents, message, help));
        }
        self.operations.extend(requests.into_values());
        Ok(())
    }
}

fn parse(line: &str) -> serde_json::Result<Vec<Event>> {
    let list =
        |error| serde_json::from_str(line).map(|EventList { items }| items).map_err(|_| error);
    serde_json::from_str(line).map(|event| vec![event]).or_else(list)
}

impl Event {
    fn action(&self) -> Option<Action<'_>> {
        let Object { resource, api_group: group, subresource } = self.object_ref.as_ref()?;
        Some(Action { system: Action::KUBERNETES, verb: &self.verb, resource, group, subresource })
    }
}

/// None for a part of the cluster itself.
fn service_of<'u>(user: &'u str, is_service: &dyn Fn(&str) -> bool) -> Option<&'u str> {
    let account = user.strip_prefix("system:serviceaccount:").and_then(|rest| rest.split_once(':'));
    match account {
        _ if is_service(user) => Some(user),
        // Its controllers have names such as `job-controller`, which may be a service's too.
        Some(("kube-system", _)) => None,
        Some((_, name)) if is_service(name) => Some(name),
        Some(_) => Some(user),
        None => Some(user).filter(|user| !user.starts_with("system:") && !user.is_empty()),
    }
}
