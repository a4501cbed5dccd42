//! What the evaluation of one front end keeps.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

use foldhash::{HashMap, HashSet};
use model::{GatewayRoute, Method};

use crate::{
    code::{FileId, Function, Site},
    eval::{Eval, Text, Value},
};

pub(super) type Page<'a> = Eval<'a, Session>;

/// What the evaluation of a front end has found so far.
#[derive(Default)]
pub(super) struct Session {
    pub(super) requests: Requests,
    pub(super) components: Components,
    pub(super) proxies: Vec<GatewayRoute>,
    /// The function that was called with unknown arguments to start the running code.
    pub(super) root: Option<*const Function>,
    /// The functions that other code has called.
    pub(super) called: HashSet<*const Function>,
    /// Whether the next call is made by the session itself, which has looked at it already.
    pub(super) passes_next_call: bool,
    pub(super) environment: BTreeMap<String, String>,
}

impl Session {
    /// Whether code has called a function that was also run with unknown arguments.
    pub(super) fn is_called(&self, root: Option<*const Function>) -> bool {
        root.is_some_and(|root| self.called.contains(&root))
    }
}

#[derive(Default)]
pub(super) struct Requests {
    pub(super) noted: Vec<Noted>,
    /// The places of the requests that a limit kept from being noted.
    pub(super) unread: BTreeSet<Site>,
    /// What each effect of the evaluation was, by its number.
    pub(super) effects: Vec<Effect>,
    /// The base URLs with which clients were made.
    pub(super) bases: Vec<Value>,
    /// What an interceptor of Angular's client puts before each URL.
    pub(super) intercepted_base: Option<Text>,
}

/// What goes before a request's URL. A client's may be set after the code that uses it was read.
#[derive(Clone)]
pub(super) enum Base {
    None,
    Given(Value),
    /// The base of this client.
    Of(Value),
    /// The base that the front end's clients have, for a client that could not be followed.
    Usual,
    /// None, or the usual one.
    Either,
}

/// How a request is sent.
#[derive(Clone)]
pub(super) struct Sent {
    pub(super) base: Base,
    pub(super) is_link: bool,
    pub(super) site: Site,
}

pub(super) struct Noted {
    pub(super) url: Text,
    pub(super) method: Option<Method>,
    pub(super) sent: Sent,
    /// The calls that led to it, outermost first.
    pub(super) callers: Vec<Site>,
    pub(super) root: Option<*const Function>,
    /// The number of its effect, which a link lacks.
    pub(super) effect: Option<usize>,
}

/// A request, or a call that was skipped because it would only send earlier ones again.
pub(super) struct Effect {
    pub(super) root: Option<*const Function>,
    /// The numbers of the earlier effects that it repeats.
    pub(super) repeats: Range<usize>,
}

impl Requests {
    pub(super) fn len(&self) -> usize {
        self.noted.len()
    }
}

#[derive(Default)]
pub(super) struct Components {
    /// Each method of an object literal, bound to its object or its component.
    pub(super) methods: HashMap<*const Function, Value>,
    /// The members that every Vue component is given, such as `$http`.
    pub(super) shared_members: HashMap<String, Value>,
    /// What AngularJS injects under each name, by file, since pages may use one name differently.
    pub(super) providers: HashMap<String, BTreeMap<FileId, Provider>>,
}

#[derive(Clone)]
pub(super) enum Provider {
    Value(Value),
    /// A function that gives the value, or that fills its `this`.
    Factory(Value),
}
