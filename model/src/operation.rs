//! What services do to the things that they control: clusters, databases and queues.

use std::{fmt, str::FromStr, sync::Arc};

use serde::Deserialize;

use crate::TimeRange;

/// A verb on a resource, as a span or a line of a log lends it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Action<'a> {
    /// What holds the resource, such as `postgresql` or `kafka`, in any letter case.
    pub system: &'a str,
    /// What was done, in any letter case.
    pub verb: &'a str,
    /// A table, a queue or a kind of object. Empty where the source names none.
    pub resource: &'a str,
    /// In Kubernetes, the API group. That of the core is empty.
    pub group: &'a str,
    /// In Kubernetes, a part such as `status`, if any.
    pub subresource: &'a str,
}

impl Action<'_> {
    /// The `system` of the Kubernetes API.
    pub const KUBERNETES: &'static str = "kubernetes";

    /// The resource as `kubectl auth can-i` spells it: `deployments.apps/scale`.
    fn full_resource(&self) -> String {
        let mut name =
            if self.resource.is_empty() { "(unnamed)" } else { self.resource }.to_owned();
        for (separator, part) in [('.', self.group), ('/', self.subresource)] {
            if !part.is_empty() {
                name.push(separator);
                name.push_str(part);
            }
        }
        name
    }
}

/// One cell of a service's matrix of verbs and resources.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Operation {
    /// The service that does it.
    pub service: String,
    /// What holds the resource, in lower case.
    pub system: String,
    /// A table, a queue or a kind of object.
    pub resource: String,
    /// What is done to it, in lower case.
    pub verb: String,
}

impl Operation {
    /// What `service` does in `action`.
    pub fn new(service: &str, action: &Action<'_>) -> Self {
        Self {
            service: service.into(),
            system: action.system.to_lowercase(),
            resource: action.full_resource(),
            // One word, so that a list of operations can name `create table`.
            verb: action.verb.trim().to_lowercase().replace(' ', "-"),
        }
    }
}

impl fmt::Display for Operation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {} {}", self.service, self.system, self.verb, self.resource)
    }
}

/// Operations as a user lists them: `SERVICE SYSTEM VERB[,VERB] RESOURCE[,RESOURCE]`.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct ListedOperations(pub Vec<Operation>);

impl FromStr for ListedOperations {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let tight = text.split(',').map(str::trim).collect::<Vec<_>>().join(",");
        let [service, system, verbs, resources] = tight.split_whitespace().collect::<Vec<_>>()[..]
        else {
            return Err(format!(
                "`{text}` is not SERVICE SYSTEM VERB RESOURCE, as in `orders mysql select,insert cart`"
            ));
        };
        let mut listed = Vec::new();
        for verb in verbs.split(',').filter(|verb| !verb.is_empty()) {
            listed.extend(resources.split(',').filter(|name| !name.is_empty()).map(|resource| {
                Operation::new(service, &Action { system, verb, resource, ..Action::default() })
            }));
        }
        Ok(Self(listed))
    }
}

impl TryFrom<String> for ListedOperations {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

/// One occurrence of an operation in a log.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LoggedOperation {
    /// What was done, with the service as the log names it.
    pub operation: Arc<Operation>,
    /// When it began, as exactly as the log tells.
    pub begins: TimeRange,
    /// The HTTP status of the answer.
    pub status: Option<u16>,
}
