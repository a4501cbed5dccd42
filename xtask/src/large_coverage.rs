//! Makes up the coverage file of a large system, for benchmarks of the commands that read one.
//!
//! Services stand in layers, and each calls three in the next two. Every fourth endpoint is
//! uncovered. A test reaches 100 to 200 others, scattered over a dozen services.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

const LAYERS: usize = 6;
const METHODS: [&str; 5] = ["GET", "POST", "GET", "PUT", "DELETE"];

#[derive(Clone, Copy)]
pub(crate) struct Size {
    pub(crate) services: usize,
    pub(crate) endpoints_each: usize,
    pub(crate) tests: usize,
}

impl Size {
    /// The size that the documented goals are for.
    pub(crate) const LARGE: Self = Self { services: 500, endpoints_each: 40, tests: 5000 };

    /// The seed decides which tests reach which endpoints. The inventory is the same for all.
    pub(crate) fn coverage(self, seed: u64) -> Value {
        let reached = self.reached(seed);
        let total = reached.len();
        let mut endpoints: Vec<_> =
            (reached.iter().enumerate()).map(|(at, tests)| self.endpoint(at, tests)).collect();
        let mut edges = BTreeMap::<_, BTreeSet<usize>>::new();
        let mut calls = Vec::new();
        for (source, target) in self.calls() {
            let [from, to] = [source, target].map(|at| service(at / self.endpoints_each));
            let (method, path) = self.signature(target);
            let (source_method, source_path) = self.signature(source);
            calls.push(json!({
                "from": from, "to": to, "method": method, "path": path,
                "file": format!("{from}/src/main/java/com/example/Clients.java"), "line": 10 + source % 400,
                "reached_from": [{ "service": from, "method": source_method, "path": source_path }],
            }));
            let tests = &reached[target];
            if !reached[source].is_empty() && !tests.is_empty() {
                endpoints[target]["callers"][&from] =
                    json!({ "hits": tests.len(), "tests": tests });
                edges.entry((from, to)).or_default().extend(tests);
            }
        }
        let mut of_tests = vec![0; self.tests];
        for &test in reached.iter().flatten() {
            of_tests[test] += 1;
        }
        let covered = |some: &[Vec<usize>]| some.iter().filter(|tests| !tests.is_empty()).count();
        let services = reached.chunks(self.endpoints_each).enumerate().map(|(at, own)| {
            json!({ "name": service(at), "covered": covered(own), "total": own.len(), "spans": 1000 })
        });
        let tests = of_tests.iter().enumerate().map(|(at, covered)| json!({
            "id": format!("com.example.journeys.Journey{:03}Test.scenario{at:04}", at / 20),
            "covered": covered, "total": total, "spans": 3 * covered, "duration_ms": 200 + at * 37 % 9000,
            "status": if at % 50 == 0 { "failed" } else { "passed" }, "trace": trace(at),
        }));
        let edges = edges.iter().map(|((from, to), tests)| json!({ "from": from, "to": to, "hits": tests.len(), "tests": tests }));
        let hits: usize = of_tests.iter().sum();
        let mut coverage = json!({
            "schema": 1,
            "suite": { "covered": covered(&reached), "total": total },
            "runs": [{ "digest": format!("{seed:032x}") }],
            "spans": { "read": 3 * hits, "hits": hits, "set_aside": { "not-a-request": 2 * hits } },
        });
        coverage["services"] = services.collect();
        coverage["tests"] = tests.collect();
        coverage["endpoints"] = endpoints.into();
        coverage["edges"] = edges.collect();
        coverage["calls"] = calls.into();
        coverage
    }

    /// For each endpoint, the tests that reach it.
    fn reached(self, seed: u64) -> Vec<Vec<usize>> {
        let mut random = Random(seed);
        let mut reached = vec![Vec::new(); self.services * self.endpoints_each];
        for test in 0..self.tests {
            let services: Vec<_> = (0..12).map(|_| random.below(self.services)).collect();
            let open = services.iter().flat_map(|service| {
                service * self.endpoints_each..(service + 1) * self.endpoints_each
            });
            let mut open: Vec<_> =
                open.filter(|at| at % 4 != 3).collect::<BTreeSet<_>>().into_iter().collect();
            for _ in 0..open.len().min(100 + random.below(101)) {
                reached[open.swap_remove(random.below(open.len()))].push(test);
            }
        }
        reached
    }

    /// Pairs of a calling and a called endpoint.
    fn calls(self) -> Vec<(usize, usize)> {
        let mut random = Random(0);
        let layer = self.services.div_ceil(LAYERS);
        let mut calls = Vec::new();
        for from in 0..self.services.min(layer * (LAYERS - 1)) {
            let first = (from / layer + 1) * layer;
            for _ in 0..if first < self.services { 3 } else { 0 } {
                let to = first + random.below((2 * layer).min(self.services - first));
                for _ in 0..3 {
                    let mut one_of =
                        |service| service * self.endpoints_each + random.below(self.endpoints_each);
                    calls.push((one_of(from), one_of(to)));
                }
            }
        }
        calls
    }

    fn signature(self, at: usize) -> (&'static str, String) {
        let (service, own) = (at / self.endpoints_each, at % self.endpoints_each);
        (
            METHODS[own % METHODS.len()],
            format!("/api/v1/domain{service:03}/resource{own:03}/{{id}}"),
        )
    }

    fn endpoint(self, at: usize, tests: &[usize]) -> Value {
        let (name, own) = (service(at / self.endpoints_each), at % self.endpoints_each);
        let (method, path) = self.signature(at);
        let class = format!("Resource{}Controller", own / 8);
        let mut endpoint = json!({
            "service": name, "method": method, "path": path,
            "file": format!("{name}/src/main/java/com/example/web/{class}.java"), "line": 20 + own % 8 * 12,
            "handler": format!("{class}.handleResource{own}"),
            "covered": !tests.is_empty(), "hits": tests.len(), "tests": tests,
        });
        if let Some(&test) = tests.first() {
            endpoint["statuses"] = json!({ "200": tests.len() });
            endpoint["traces"] = json!([trace(test)]);
        }
        endpoint
    }
}

pub(crate) fn service(at: usize) -> String {
    format!("domain{at:03}-service")
}

fn trace(test: usize) -> String {
    format!("{:032x}", (test as u128 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835))
}

/// Knuth's linear congruential generator: the same numbers on every machine.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % bound
    }
}
