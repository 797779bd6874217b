// What the page and `src/playground/` say to each other.

declare const WORKER_SOURCE: string;
/** The WebAssembly module, as gzip in base64. `engine.js` sets it. */
declare const PACKED_ENGINE: string;

declare namespace WebAssembly {
  /** Not every browser has it. */
  const promising: ((exported: (work: number) => void) => (work: number) => Promise<void>) | undefined;
}

declare module "*.bt" {
  const text: string;
  export default text;
}

interface Project {
  files: { name: string; text: string }[];
  /** The name of the one to load. */
  main: string;
}

/** In UTF-16 units. */
interface Span {
  file: string;
  line: number;
  from: number;
  to: number;
}

interface Problem extends Span {
  severity: "error" | "warning";
  code: string;
  message: string;
  label: string;
  help: string | null;
  related: [place: Span, label: string][];
  fixes: [place: Span, title: string, text: string][];
}

interface Explanation {
  signature: string;
  /** What stands in backticks is code. */
  text: string;
}

interface Findings {
  problems: Problem[];
  omitted: number;
  colors: [from: number, to: number, color: string][];
  /** Every file that was read or looked for. */
  sought: string[];
}

interface Drawing {
  names: [name: string, kind: string][];
  name: string;
  /** Of a table: all its inputs, those that run across and up, and the others. */
  inputs: string[];
  over: string[];
  at: [name: string, value: string, choices: string[]][];
  svg?: string;
  why_not?: string;
}

/** A `prove` block that is decided. */
interface Block {
  name: string;
  place: Span;
  /** After an error, such as assumptions that nothing meets, it has no extent. */
  verdict: "holds" | "broken" | "unknown" | "error";
  extent: string | null;
  /** One, unless it holds. */
  problems: Problem[];
  /** The addition is for the end of the main file. There is none if the test cannot run there. */
  counterexample: { test: string; addition: string | null; is_added: boolean } | null;
}

/** Of a long proof. */
interface Progress {
  /** Since the last report. */
  decided: Block[];
  /** How many the file has. The rest is of the one under way. */
  blocks: number;
  name: string;
  /** Of its steps, from 0 to 1. */
  spent: number;
  states: number;
  ticks: number;
}

type Answer = "success" | "failure" | "running";

type Control = { key: string; label: string; is_question: boolean; is_list: boolean; values: string[] } & (
  | { kind: "bool" | "int" | "float" | "duration" | "string" }
  | { kind: "enum"; members: string[] }
  | { kind: "host"; name: string }
);

interface Action {
  name: string;
  ending: Answer;
  seconds: string;
  outputs: Control[];
  calls: { text: string; age: string; answer: Answer | null }[];
}

interface Panel {
  ticks: number;
  clock: string;
  answer: Answer | null;
  reload: string | null;
  inputs: Control[];
  events: { name: string; values: Control[] }[];
  sent: string[];
  actions: Action[];
  strings: string[];
}

type Gesture =
  | { load: { project: Project; node: string; seed: string } }
  | { set: { key: string; values: string[] } }
  | { rule: { action: string; ending: Answer; seconds: string } }
  | { send: { event: string } }
  | { answer: { action: string; rank: number; answer: Answer } }
  | { tick: { seconds: string } }
  | { back: { to: number | null } }
  | { restart: object };

/** Each kind of request, and its answer. */
interface Requests {
  check: [{ project: Project }, Findings];
  complete: [{ project: Project; at: number }, { label: string; sort: string; blanks: string[]; explanation: Explanation | null }[]];
  hover: [{ project: Project; at: number }, { place: Span; explanation: Explanation } | null];
  format: [{ project: Project }, string];
  test: [{ project: Project }, { passed: number; failed: number; problems: Problem[]; page: string | null }];
  prove: [{ project: Project }, { blocks: Block[]; page: string | null }];
  draw: [{ project: Project; name: string; over: string[]; at: string[] }, Drawing];
  soldiers: [object, string[]];
  battle: [{ project: Project; opponent: string; seed: string; battles: string }, { report: string; page: string }];
  drop: [{ files: { name: string; bytes: string }[] }, { project: Project; problems: Problem[]; is_import: boolean }];
  sandbox: [Gesture, { panel: Panel; news: SandboxNews; loaded: { node: string; trees: string[] } | null }];
  record: [{ project: Project; name: string }, { addition: string; differs_at: number | null }];
  debugger: [object, string];
}

/** What a worker sends back. After a crash it is of no more use. */
interface Reply {
  answer?: unknown;
  refusal?: { message: string; problems: Problem[] };
  crash?: string;
  /** The answer is still to come. */
  progress?: Progress;
}

/** One of the tabs. */
interface Tab {
  /** It is in view, and the program may have changed. */
  refresh(): Promise<void>;
  /** Another program is open. */
  clear(): void;
  hide?(): void;
}
