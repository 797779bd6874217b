// The recording, as `page/mod.rs`, `page/annotated.rs`, `page/track.rs` and `replay.rs` write it.

interface Recording {
  title: string;
  warning: string | null;
  programs: Program[];
  /** For each agent, its packed `StoredTick[]`. */
  tracks: string[];
  battle: Battle | null;
}

/** A file, and a range of UTF-8 bytes in it. */
type Place = [file: number, start: number, end: number];

interface Program {
  sources: [name: string, text: string][];
  /** For each source, where its comments, strings and keywords are. */
  colors: [start: number, end: number, kind: string][][];
  /** The `///` lines above a node, by its index. */
  captions: Record<number, string | undefined>;
  nodes: { parent: number; kind: string; label: string; head: Place }[];
  tables: { name: string; parameters: Parameter[]; rules: Place[] }[];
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
  | { Sigmoid: number[] };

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

/** A number is five times a node, plus what became of it. */
type Step = number | { Changed: Variable } | { Inferred: Inference } | { Waiting: { at_end: boolean; queue: Queue } };

/** The clock alone stands for a tick like the one before it. */
type StoredTick = number | [seconds: number, program: number, variables: Variable[], steps: Step[]];

interface Tick {
  seconds: number;
  program: Program;
  variables: Variable[];
  steps: Step[];
}

type Status = "succeeded" | "failed" | "running" | "halted" | "stopping" | "held back" | "unfinished";

/** A frame is the state that an update begins with, and what is done in it. One more frame shows the end. */
interface Battle {
  teams: [string, string];
  seed: string;
  winner: number | null;
  updates: number;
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
