// The page's data, as `data.rs` writes it and `data.js` links it up.

type Columns<Row> = { [Field in keyof Row]: Row[Field][] };
/** Ascending positions in a list, as `unpack` reads them. */
type Packed = string;
/** A position in `testLists`. */
type TestList = number;
type Group = "Overview" | "Gaps" | "Tests" | "Calls" | "Depth" | "Trust";
type State = "covered" | "error-only" | "turned-away" | "uncovered";

interface Ratio {
  covered: number;
  total: number;
}
/** How many endpoints a test reaches for certain, and how many more it may. */
interface Reach {
  covered: number;
  ambiguous: number;
}
interface Spread {
  min: number;
  mean: number;
  median: number;
  max: number;
  mode: number;
}
interface Place {
  file: string | null;
  line: number | null;
}

interface Stored {
  suite: Ratio;
  suites: (Ratio & { label: string; only: number })[];
  kinds: { name: string; title: string; ratio: Ratio }[];
  /** The coverage of what the front end can reach, where one was scanned. */
  frontEnd: Ratio | null;
  frontEndCalls: Columns<{ endpoint: number; file: number; line: number }>;
  statistics: { services: Spread | null; tests: Spread | null };
  sourceUrl: string | null;
  sourceRoot: string | null;
  traceUrl: string | null;
  files: string[];
  testLists: Packed[];
  services: Columns<StoredService>;
  endpoints: Columns<StoredEndpoint>;
  tests: Columns<StoredTest>;
  edges: Columns<StoredEdge>;
  dependencies: Columns<{
    from: number;
    endpoint: number;
    covered: boolean;
    hits: number;
    errors: number;
    sites: [file: number, line: number, reachedFrom: number[]][];
  }>;
  depth: Depth;
  brokenCalls: Columns<OpenCall>;
  unknownCalls: Columns<OpenCall>;
  removalCandidates: number[];
  lines: {
    ratio: Ratio;
    reset: boolean;
    services: ServiceLines[];
    endpoints: EndpointLines[];
    tests: { id: string; lines: Record<string, number> }[];
  } | null;
  next: { endpoint: number; reaches: number[] }[];
  nextLeftOut: number;
  cheapGains: { endpoint: number; behind: number; test: number | null }[];
  excluded: Columns<Place & { service: string; method: string; path: string; reason: string }>;
  unresolved: Unresolved[];
  excludedUnresolved: { item: Unresolved; reason: string; rule: string }[];
  unmatched: Columns<{
    service: string;
    method: string;
    path: string;
    reason: string;
    hits: number;
  }>;
  unmatchedTruncated: string[];
  warnings: Finding[];
  notices: Finding[];
  spans: { read: number; hits: number };
  setAside: Columns<{ reason: string; count: number }>;
  reasons: Record<
    string,
    { meaning: string; title: string | null; advice: string | null } | undefined
  >;
}

interface Unresolved extends Place {
  code: string;
  reason: string;
}

/** One of several handlers that share an endpoint. */
interface Handler extends Place {
  name: string;
  conditions: string[];
  verdict: "ran" | "did not run" | "unknown";
}

interface OpenCall extends Place {
  from: string;
  method: string | null;
  url: string;
  reason: string;
}

interface ServiceLines {
  name: string;
  ratio: Ratio;
  extent: "whole" | "partial" | "unknown";
  before: number | null;
  gained: number | null;
  dependencies: number;
}

interface EndpointLines {
  endpoint: number;
  handler: Ratio;
  callees: Ratio | null;
  /** Ranges of lines, by file. */
  missed: Record<string, string>;
}

/** A service, and an endpoint that its code calls. */
interface Dependency {
  from: Service;
  endpoint: Endpoint;
  covered: boolean;
  hits: number;
  errors: number;
  sites: (Place & { reachedFrom: Endpoint[] })[];
}

interface Finding {
  code: string;
  message: string;
  help: string;
  /** What a warning says of the figure, such as "may be too high". */
  direction?: string;
}

interface StoredService extends Ratio {
  name: string;
  basePath: string;
  /** False for a service that only the traces know. */
  listed: boolean;
  /** It has endpoints and sent no span. */
  silent: boolean;
  /** Its agent reports, and no test called it. */
  idle: boolean;
  notes: string[];
}

interface Service extends StoredService {
  index: number;
  endpoints: Endpoint[];
}

interface StoredEndpoint {
  service: number;
  kind: string;
  method: string;
  path: string;
  file: number | null;
  line: number | null;
  handler: string | null;
  labels: string[];
  covered: boolean;
  flag: "turned-away" | "error-only" | "denied-only" | null;
  hits: number;
  tests: TestList;
  turnedAway: { statuses: Record<string, number>; tests: TestList } | null;
  fromUi: boolean;
  /** The endpoint that the front end requests on its way to this one, which may be this one. */
  uiEntry: number | null;
  /** The route that takes all of its requests. */
  shadowedBy: string | null;
  handlers: Handler[];
  /** It is uncovered, and requests that were left out for lack of a tag reached it. */
  untaggedOnly: boolean;
  /** Its agent makes no span for it. */
  untraceable: boolean;
  possibleTests: TestList;
  ambiguousHits: number;
  inferredHits: number;
  outsideTests: number;
  statuses: Record<string, number>;
  declaredStatuses: Record<string, Seen>;
  parameters: Record<string, Seen>;
  callers: [service: number, hits: number, errors: number][];
  suites: string[];
  trace: string | null;
}

interface Endpoint extends Omit<StoredEndpoint, "service" | "file" | "tests" | "possibleTests"> {
  service: Service;
  file: string | null;
  tests: Test[];
  possibleTests: Test[];
  state: State;
  /** Its name in the URL. */
  key: string;
}

interface StoredTest extends Ratio {
  /** Its id, and its suite and module where it has them. */
  name: string;
  /** Whether its counts are a measurement. */
  measured: boolean;
  status: "passed" | "failed" | "skipped" | "unknown";
  notes: string[];
  ambiguous: number;
  millis: number | null;
  spans: number;
  trace: string | null;
}

interface Test extends StoredTest {
  index: number;
  endpoints: Endpoint[];
  /** The endpoints that no other test reached, or may have reached. */
  unique: Endpoint[];
}

interface StoredEdge {
  from: number;
  to: number;
  hits: number;
  errors: number;
  /** Its arrow in the picture: the data of an SVG path, and its class. */
  shape: string;
  look: string;
  noun: "request" | "message";
  failureSeen: Seen;
  tests: TestList;
  failedIn: TestList;
}

interface Edge extends Omit<StoredEdge, "from" | "to" | "tests" | "failedIn"> {
  from: Service;
  to: Service;
  tests: Test[];
  failedIn: Test[];
}

interface View {
  /** Its name in the URL. */
  id: string;
  group: Group;
  title: string;
  /** Whether it takes the whole width of the window. */
  wide?: boolean;
  /** False leaves it out, where the coverage has nothing for it. */
  available?: boolean;
  render(): import("./dom.js").Child;
}
