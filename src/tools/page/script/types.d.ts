// The recording, as `tools/page`, `tools/why`, `tools/sandbox`, `arena/replay.rs` and `cli/view/history.rs` write it.

interface Recording {
  title: string;
  warning: string | null;
  library: Library;
  /** For each agent or test, its packed `StoredTrack`. */
  tracks: string[];
  /** The number of their first tick. */
  first: number;
  battle: Battle | null;
  tests: { name: string; file: string; failure: string | null }[];
  /** Where more ticks come from. */
  follows: "game" | "sandbox" | null;
}

/** What a page that follows a game is sent. */
interface News {
  run: number;
  revision: number;
  status: string;
  /** The numbers of the oldest tick that is kept, and of the track's first. */
  oldest: number;
  first: number;
  library: Library;
  track: string;
}

/** What the sandbox sends. The track follows so many of the ticks that the page has. */
interface SandboxNews {
  kept: number;
  library: Library;
  track: string;
}

interface Library {
  texts: { files: SourceText[]; tables: Table[] }[];
  programs: Record<number, { text: number; nodes: TreeNode[] }>;
}

/** A file, and a range of UTF-8 bytes in it. */
type Place = [file: number, start: number, end: number];

interface SourceText {
  name: string;
  text: string;
  /** Where its comments, strings and keywords are. */
  colors: [start: number, end: number, kind: string][];
}

interface Program {
  number: number;
  files: SourceText[];
  tables: Table[];
  nodes: TreeNode[];
  children: number[][];
}

interface TreeNode {
  parent: number;
  kind: string;
  label: string;
  head: Place;
  /** The `///` lines above it. */
  caption?: string;
  /** It is inside a tree of `std`, which is shown as one node. */
  hidden?: true;
}

interface Table {
  name: string;
  parameters: Parameter[];
  rules: [place: Place, condition: string][];
}

interface Parameter {
  name: string;
  range: [number, number] | null;
  terms: [name: string, curve: Curve][];
}

type Curve =
  | { Straight: number[] }
  | { Smooth: number[] }
  | { Gaussian: number[] }
  | { Bell: number[] }
  | { Sigmoid: number[] }
  | { Points: [number, number][] }
  | { GaussianTrapezoid: number[] }
  | { SigmoidProduct: number[] }
  | { SigmoidDifference: number[] };

interface Variable {
  owner: number | null;
  name: string;
  value: string;
}

interface Inference {
  table: number;
  arguments: string[];
  fired: [rule: number, strength: number, outcome: string][];
  result: string;
  reason: string;
}

interface Queue {
  name: string;
  count: number;
  oldest: string[];
}

/** Source text, whether the comparison before it holds, or the value of what stands before it. */
type Piece = string | boolean | [mark: "read" | "result", short: string, whole?: string];

interface Line {
  node: number;
  pieces: Piece[];
  /** The tick in which it was worked out, if that is an earlier one. */
  since: number | null;
  details: [kind: "argument" | "meaning" | "candidate" | "chosen" | "omitted", pieces: Piece[]][];
}

type Topic = "halted" | "failed" | "failed-by-condition" | "failed-by-body" | "absent" | "progress";

interface Remark {
  topic: Topic;
  /** The nodes from the first to before the second. Of the remarks on one topic, the narrowest counts. */
  about: [number, number];
  text: string;
  cause: number | null;
  /** Of a halt that begins in this tick: the node that does it. */
  by?: number;
  /** Of a halt: the values that led to it, which may have changed since. */
  evidence?: Line;
}

/** An item has one of these. */
interface Items {
  /** A step is seven times a node, plus what became of it. */
  Nodes: [program: number, steps: number[]];
  Variable: Variable;
  Changed: Variable;
  Inferred: Inference;
  Waiting: { at_end: boolean; queue: Queue };
  Line: Line;
  Remark: Remark;
  Interrupts: "Halt" | "Stop" | "Reload";
  Step: [text: string, place: Place];
}

/** A frame is its clock in nanoseconds and its items' places, `Nodes` first. The clock alone stands for one like the last. */
type StoredTrack = [items: Partial<Items>[], frames: (number | number[])[]];

interface Tick {
  now: number;
  course: Course;
  items: Partial<Items>[];
}

/** What became of the nodes. Ticks that went the same way share one. */
interface Course {
  program: Program;
  /** With the latest node last. A node may have several, as when it is halted and starts again. */
  statuses: Map<number, Status[]>;
  /** How often each node was entered. */
  entries: Map<number, number>;
  /** What the agent is at. */
  focus: number[];
  /** That in words. */
  activity: string;
  halted: Set<number>;
}

type Status = "succeeded" | "failed" | "running" | "halted" | "stopping" | "held back" | "unfinished";

/** A node of one version of a program. */
interface Choice {
  program: Program;
  node: number;
}

/** A frame is the state that an update begins with, and what is done in it. One more frame shows the end. */
interface Battle {
  teams: [string, string];
  seed: string;
  winner: number | null;
  updates: number;
  length: string;
  rate: number;
  field: [number, number];
  behaviors: string[];
  soldiers: Soldier[];
}

interface Soldier {
  team: number;
  class: number;
  reach: number;
  most: [health: number, stamina: number];
  /** In hundredths. */
  states: [x: number, y: number, health: number, stamina: number][];
  deeds: [behavior: number, other: number | null, isHit: boolean][];
}

/** A name for each frame of an agent's life. `order` lists every name, if they are known beforehand. */
interface Timeline {
  title: string;
  names: string[];
  order?: string[];
}
