// The data of the further measures, as `depth.rs` writes it.

type Seen = "yes" | "no" | "unknown";

interface Depth {
  measures: { name: string; counts: string; ratio: Ratio | null; unknown: number }[];
  operations: Operation[];
  /** The services that ran in several versions. */
  versions: { name: string; versions: (Ratio & { version: string })[] }[];
  versionPairs: VersionMatrix[];
  upgrade: Ratio | null;
  /** The endpoints that were covered before the upgrade and not after it. */
  unchecked: number[];
  reference: Reference | null;
}

interface Operation {
  service: string;
  system: string;
  resource: string;
  verb: string;
  covered: boolean;
  referenceHits: number;
  hits: number;
  errors: number;
  tests: TestList;
}

interface VersionMatrix {
  from: string;
  to: string;
  pairs: { from: string; to: string; hits: number }[];
}

interface Reference {
  bound: Ratio;
  reached: Ratio;
  traffic: Ratio;
  gaps: [endpoint: number, hits: number][];
  runs: { name: string; reached: number; so_far: number }[];
}
