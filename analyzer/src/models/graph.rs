//! The routers and routes of a project, and the ways from a root to each route.

use std::collections::BTreeSet;

use model::{Method, PathSyntax};

use super::format::{Join, Model};
use crate::{
    code::Site,
    eval::{Text, Value},
};

/// The most ways to one route that are followed, and the most routers on one way.
const MAX_WAYS: usize = 256;
const MAX_NESTING: usize = 64;

/// A position in [`Graph::nodes`], which is also the tag of the node's object.
pub(super) type NodeId = usize;

#[derive(Default)]
pub(super) struct Graph<'a> {
    pub(super) nodes: Vec<Node<'a>>,
    /// How many edges have been made, which gives each its place in the order of declaration.
    edges: usize,
}

/// A router, a group of routes, or a route. A route is a node with a handler.
#[expect(clippy::struct_excessive_bools, reason = "the facts are independent")]
pub(super) struct Node<'a> {
    pub(super) model: &'a Model,
    /// What the model's rules call it.
    pub(super) kind: &'a str,
    pub(super) site: Site,
    pub(super) path: Piece,
    pub(super) methods: Methods,
    pub(super) handler: Option<Value>,
    /// Whether it serves requests unless it is mounted.
    pub(super) is_root: bool,
    /// Whether the code hands it to a server.
    pub(super) is_served: bool,
    /// Whether it was made by code that no entry point was seen to reach.
    pub(super) is_swept: bool,
    /// Whether something that could not be followed was mounted on it.
    pub(super) has_lost_mount: bool,
    pub(super) is_subtree: bool,
    /// Whether it takes only requests with a certain host, header or query.
    pub(super) is_narrowed: bool,
    pub(super) parents: Vec<Edge>,
}

/// The tie of a node to the router that holds it.
pub(super) struct Edge {
    pub(super) parent: NodeId,
    pub(super) prefix: Piece,
    pub(super) replaces_prefix: bool,
    pub(super) is_conditional: bool,
    /// Whether a sweep added it to a router that was made before, so that its order is a guess.
    pub(super) is_late: bool,
    pub(super) order: usize,
}

/// A part of a path, as the code writes it.
#[derive(Clone, Default)]
pub(super) struct Piece {
    /// The texts, each of which is served. There is none if the node adds nothing to the path.
    pub(super) texts: Vec<Text>,
    pub(super) syntax: PathSyntax,
}

/// The HTTP methods to which a route or a router is limited.
#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) enum Methods {
    #[default]
    Any,
    Only(Vec<Method>),
    /// They are worked out at run time.
    Unknown,
}

/// One way from a route up to a router that nothing holds.
#[derive(Clone)]
pub(super) struct Way {
    pub(super) top: NodeId,
    /// The parts of the path, outermost first, each with how it is joined to what precedes it.
    pub(super) pieces: Vec<(Text, PathSyntax, Join)>,
    pub(super) methods: Methods,
    /// The place of each step in the order of declaration, outermost first.
    pub(super) order: Vec<usize>,
    /// Whether that order is the one of the real start-up, and alone decides who gets a request.
    pub(super) is_in_order: bool,
    pub(super) is_conditional: bool,
}

impl<'a> Node<'a> {
    pub(super) fn new(model: &'a Model, kind: &'a str, site: Site) -> Self {
        Self {
            model,
            kind,
            site,
            path: Piece::default(),
            methods: Methods::Any,
            handler: None,
            is_root: false,
            is_served: false,
            is_swept: false,
            has_lost_mount: false,
            is_subtree: false,
            is_narrowed: false,
            parents: Vec::new(),
        }
    }
}

impl Methods {
    fn within(&self, outer: &Self) -> Self {
        match (self, outer) {
            (Self::Only(own), Self::Only(outer)) => {
                Self::Only(own.iter().copied().filter(|method| outer.contains(method)).collect())
            }
            (Self::Any, other) | (other, _) => other.clone(),
        }
    }
}

impl Graph<'_> {
    pub(super) fn attach(&mut self, child: NodeId, edge: Edge) {
        self.edges += 1;
        self.nodes[child].parents.push(Edge { order: self.edges, ..edge });
    }

    /// Whether `outer` is `inner` or holds it, by the first edge of each node.
    pub(super) fn holds(&self, outer: NodeId, inner: NodeId) -> bool {
        let above = |node: &NodeId| self.nodes[*node].parents.first().map(|edge| edge.parent);
        std::iter::successors(Some(inner), above).take(MAX_NESTING).any(|node| node == outer)
    }

    /// The routes of routers that nothing holds or serves, where the same code also made a router
    /// that is mounted. A Go program builds such a second copy to call itself without the network.
    pub(super) fn unmounted_copies(&self) -> BTreeSet<NodeId> {
        let routes = self.nodes.iter().enumerate().filter_map(|(id, route)| {
            route.handler.as_ref().and(route.model.serves_by.as_ref())?;
            let above =
                |node: &&Node<'_>| node.parents.first().map(|edge| &self.nodes[edge.parent]);
            let mut above = std::iter::successors(Some(route), above).take(MAX_NESTING);
            let router = above.find(|node| node.is_root)?;
            let path: Vec<_> = route.path.texts.iter().map(ToString::to_string).collect();
            Some((id, (router.site, route.site, path), router))
        });
        let (mounted, others): (Vec<_>, Vec<_>) =
            routes.partition(|(.., router)| !router.parents.is_empty());
        let mounted: BTreeSet<_> = mounted.into_iter().map(|(_, code, _)| code).collect();
        let copies = others
            .into_iter()
            .filter(|(_, code, router)| !router.is_served && mounted.contains(code));
        copies.map(|(id, ..)| id).collect()
    }

    /// The ways to a route, or nothing if there are too many.
    pub(super) fn ways(&self, route: NodeId) -> Option<Vec<Way>> {
        let start = Way {
            top: route,
            pieces: Vec::new(),
            methods: Methods::Any,
            order: Vec::new(),
            is_in_order: true,
            is_conditional: false,
        };
        let (mut pending, mut ways, mut steps) = (vec![start], Vec::new(), 0);
        while let Some(mut way) = pending.pop() {
            steps += 1;
            if ways.len() + pending.len() > MAX_WAYS
                || way.order.len() > MAX_NESTING
                || steps > MAX_WAYS * 8
            {
                return None;
            }
            let node = &self.nodes[way.top];
            way.methods = way.methods.within(&node.methods);
            way.is_in_order &= !node.is_narrowed;
            if node.parents.is_empty() {
                ways.extend(way.after(&node.path, node.model.join));
            }
            for edge in &node.parents {
                let is_replaced = edge.replaces_prefix && !edge.prefix.texts.is_empty();
                let own = if is_replaced {
                    vec![way.clone()]
                } else {
                    way.after(&node.path, node.model.join)
                };
                for mut way in own.iter().flat_map(|way| way.after(&edge.prefix, node.model.join)) {
                    way.top = edge.parent;
                    way.order.insert(0, edge.order);
                    way.is_in_order &= !edge.is_late;
                    way.is_conditional |= edge.is_conditional;
                    pending.push(way);
                }
            }
        }
        Some(ways)
    }
}

impl Way {
    /// This way with each text of a piece in front of it.
    fn after(&self, piece: &Piece, join: Join) -> Vec<Self> {
        if piece.texts.is_empty() {
            return vec![self.clone()];
        }
        let extended = piece.texts.iter().take(MAX_WAYS + 2).map(|text| {
            let mut way = self.clone();
            way.pieces.insert(0, (text.clone(), piece.syntax, join));
            way
        });
        extended.collect()
    }
}
