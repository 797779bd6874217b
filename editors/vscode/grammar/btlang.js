// The TextMate grammar of `.bt`. Most words are keywords only where they stand, so it follows the
// structure of grammar/bt.pest: a rule spans each declaration, node and step, and knows its first word.

/**
 * @typedef {Record<number, { name: string }>} Captures
 * @typedef {{ include?: string, name?: string, match?: string, captures?: Captures, begin?: string,
 *   beginCaptures?: Captures, end?: string, endCaptures?: Captures, patterns?: Rule[] }} Rule
 */

const r = String.raw;

/** @type {(list: string) => string} */
const words = (list) => r`\b(?:${list.trim().split(/\s+/).join("|")})\b`;

const NAME = r`[_\p{XID_Start}]\p{XID_Continue}*+`;
const STRING = r`"(?:[^"\\]|\\.)*+"`;
const DECLARATION = words("tree action input condition import type enum const let scale rules test prove setting set event override");
const NODE = words(`sequence selector priority reactive random parallel race utility repeat retry wait timeout
  cooldown invert optional do succeed fail`);
const SHAPE = words(`triangle trapezoid rising falling smooth_rising smooth_falling smooth_trapezoid gaussian bell
  sigmoid points gaussian_trapezoid sigmoid_product sigmoid_difference`);
const BUILT_IN = words("abs min max clamp sqrt floor round pow exp ln sin cos atan2 lerp count degree strength");
const QUESTION = words("running started succeeded failed halted");
const ANSWER = words("success failure running");

/** Ends whatever is open, so that a missing bracket spoils one declaration. `var` may be a local. */
const NEXT_DECLARATION = r`(?=^${DECLARATION}\s+(?!${words("and or then else")})(?:"|${NAME}))`;
const LINE_END = r`(?=[;}]|$)`;
const ITEM_END = r`(?=[,;}]|$)`;
/** Keywords swallow the space after them, so that this does not take one for an operand. */
const AFTER_OPERAND = r`(?<=[\p{XID_Continue})\]"])\s*`;
/** A name never follows a name, so the word before one is a keyword. */
const BEFORE_NAME = r`(?=\s+(?!${words("and or")})${NAME})`;
const BEFORE_BINDING = r`(?=\s+${NAME}\s+in\b)`;

// The server marks all keywords alike, and so do these scopes, lest colors change when it answers.
const KEYWORD = "keyword.control";
const OPERATOR = "keyword.operator";
const FUNCTION = "entity.name.function";
const TYPE = "entity.name.type";
const MEMBER = "variable.other.enummember";
const PARAMETER = "variable.parameter";
const VARIABLE = "variable.other";

/** @type {(scopes: string[]) => Captures} */
const captures = (scopes) => Object.fromEntries(scopes.map((scope, index) => [index + 1, { name: `${scope}.btlang` }]));

/** @type {(rules: (Rule | string)[]) => Rule[]} */
const patterns = (rules) => rules.map((rule) => (typeof rule === "string" ? { include: `#${rule}` } : rule));

/**
 * Gives each group of the pattern a scope.
 * @type {(match: string, ...scopes: string[]) => Rule}
 */
const token = (match, ...scopes) => ({ match, captures: captures(scopes) });

/** @type {(word: string, before?: string, after?: string) => Rule} */
const keyword = (word, before = "", after = "") => token(r`${before}(${word})${after}[ \t]*`, KEYWORD);

/**
 * The scopes are for the groups of `begin`, and the rules for what lies between it and `end`.
 * @type {(begin: string, scopes: string[], end: string, ...rules: (Rule | string)[]) => Rule}
 */
const span = (begin, scopes, end, ...rules) => ({
  begin,
  beginCaptures: captures(scopes),
  end: `${end}|${NEXT_DECLARATION}`,
  patterns: patterns(["comment", ...rules]),
});

/** @type {(...rules: (Rule | string)[]) => Rule} */
const braces = (...rules) => span(r`\{`, [], r`\}`, ...rules);

/** @type {(...rules: (Rule | string)[]) => Rule} */
const parentheses = (...rules) => span(r`\(`, [], r`\)|(?=\})`, ...rules);

/**
 * Holds its line open until the operand comes.
 * @type {(begin: string, scope: string) => Rule}
 */
const continuing = (begin, scope) => span(begin, [scope], r`(?=[^\s/])`);

/** @type {(list: string, scope: string, end: string, ...rules: (Rule | string)[]) => Rule} */
const declaration = (list, scope, end, ...rules) =>
  span(r`(${words(list)})[ \t]*(${NAME})?`, [KEYWORD, scope], end, ...rules);

/** A body's `{` may stand on a later line. */
const BODY_END = r`(?<=\})`;

/** @type {(list: string, ...rules: (Rule | string)[]) => Rule} */
const step = (list, ...rules) => span(r`(${words(list)})[ \t]*`, [KEYWORD], LINE_END, ...rules);

/**
 * A node that begins with one word of each list.
 * @type {(first: string, second: string) => Rule}
 */
const twoWords = (first, second) =>
  span(r`(${words(first)})\s+(${words(second)})[ \t]*`, [KEYWORD, KEYWORD], ITEM_END, "expression");

/** @type {Record<string, (Rule | string)[]>} */
const repository = {
  comment: [
    { name: "comment.line.documentation.btlang", match: "///(?!/).*" },
    { name: "comment.line.double-slash.btlang", match: "//.*" },
    { name: "comment.block.btlang", begin: r`/\*`, end: r`\*/` },
  ],

  declaration: [
    step("import", "literal", token(`(${NAME})`, "entity.name.namespace")),
    declaration("type", TYPE, LINE_END),
    declaration("action", FUNCTION, LINE_END, "parameters"),
    declaration("input condition", `${VARIABLE}.property`, LINE_END, "parameters", "annotation"),
    declaration("event", FUNCTION, LINE_END, "parameters", "expression"),
    keyword(words("override")),
    declaration("const let var setting set", VARIABLE, LINE_END, "parameters", "annotation", "value"),
    declaration("tree", FUNCTION, BODY_END, "parameters", braces("node")),
    declaration("enum", TYPE, BODY_END, braces(token(`(${NAME})`, MEMBER))),
    declaration("scale", TYPE, BODY_END, braces("term"), "expression"),
    declaration("rules", FUNCTION, BODY_END, "parameters", "result", "options", braces("rule")),
    span(r`(\btest\b)`, [KEYWORD], BODY_END, "literal", braces("step")),
    span(r`(\bprove\b)`, [KEYWORD], BODY_END, "literal", braces("line")),
    // What goes on from the line above.
    "clause",
    span(r`(?=\S)(?![;}])`, [], LINE_END, "expression"),
  ],
  // The parts of a `best` can begin lines.
  clause: [
    span(
      r`^\s*(${words("where by")})(?=\s+(?!${words("and or")})[\p{XID_Continue}(\[]|\s+-\S)[ \t]*`,
      [KEYWORD],
      r`(?=[,;})\]]|$)`,
      "expression",
    ),
  ],
  value: [span(r`(?==)`, [], LINE_END, "expression")],
  parameters: [
    parentheses(
      keyword(words("live out"), "", r`(?=\s+${NAME})`),
      token(r`(${NAME})(?=\s*:)`, PARAMETER),
      "annotation",
      "expression",
    ),
  ],
  annotation: [span(":", [], r`(?<=\p{XID_Continue})|(?=[^\s/_\p{XID_Start}])|$`, "list", "type")],
  list: [keyword(words("list"), "", BEFORE_NAME)],
  type: [token(`(${words("bool int float duration string tree")})`, "support.type"), token(`(${NAME})`, TYPE)],

  node: [
    "clause",
    // An arm's pattern or score, in which a node's word is a name.
    span(
      r`(?=[^\s,;}])(?=(?:[^{};,()\[\]"/=]|/(?![/*])|=(?!>)|${STRING}|([(\[](?:[^()\[\]]|\g<1>)*+[)\]]))*+=>)`,
      [],
      r`(?<==>)|${LINE_END}`,
      token("(=>)", OPERATOR),
      "expression",
    ),
    token(r`^\s*(finally)\s*$`, KEYWORD),
    twoWords("finally", "within"),
    span(r`(\bvar)\s+(?!${words("and or")})(${NAME})`, [KEYWORD, VARIABLE], LINE_END, "annotation", "value"),
    keyword(words("keep"), "", r`(?=\s+var\b)`),
    twoWords("wait", "until"),
    twoWords("reactive random", "sequence selector"),
    twoWords("utility", "margin"),
    twoWords("memory", "sequence for"),
    twoWords("pipeline", "sequence"),
    twoWords("eager", "repeat retry"),
    twoWords("restart", "when"),
    span(r`(\bfor\b)${BEFORE_BINDING}[ \t]*`, [KEYWORD], ITEM_END, "expression"),
    span(r`(${words("on send")})${BEFORE_NAME}\s+(${NAME})`, [KEYWORD, FUNCTION], ITEM_END, "expression"),
    span(r`(${NODE})(?!\s*[-+]?=)[ \t]*`, [KEYWORD], ITEM_END, "expression"),
    span(r`(?=[^\s,;}])`, [], ITEM_END, "expression"),
  ],

  expression: [
    "clause",
    "literal",
    keyword(words("margin within weight is in where by keep for times after"), AFTER_OPERAND),
    keyword(words("best"), "", BEFORE_BINDING),
    continuing(r`${AFTER_OPERAND}(\bthen\b)`, KEYWORD),
    keyword(r`\bthen\b`, r`(?<=^|\s)`, r`(?=\s+(?!${words("and or then else is")})[\p{XID_Continue}"(\[]|\s+-\S)`),
    token(r`(?<=\})\s*(finally)\s+(within)\b[ \t]*`, KEYWORD, KEYWORD),
    keyword(words("finally recover"), r`(?<=\})\s*`),
    keyword(r`\bfinally\b`, "", r`(?=\s*\{)`),
    continuing(`(${words("and or")})`, KEYWORD),
    keyword(words("if else while match not")),
    token(r`(${BUILT_IN}(?=\s*\()|${words("now pi")})`, "support.function"),
    token(r`(${NAME})\.(${NAME})`, TYPE, MEMBER),
    token(r`(?<=\))\.(${NAME})`, MEMBER),
    token(r`(${NAME})(?=\s*\()`, FUNCTION),
    token(`(${NAME})`, VARIABLE),
    continuing(r`([-+=!<>]=|[-=]>|\.\.|[-+*/%<>=])`, OPERATOR),
    parentheses(token(r`(${NAME})(?=\s*:)`, PARAMETER), "expression"),
    span(r`\[`, [], r`\]|(?=\})`, "expression"),
    braces("node"),
  ],
  literal: [
    token(`(${words("true false none _")})`, "constant.language"),
    token(r`\b([0-9][0-9_]*(?:\.[0-9][0-9_]*)?(?:[eE][-+]?[0-9][0-9_]*)?(?:ms|s|min)?)\b(?!\.[0-9])`, "constant.numeric"),
    token(r`\b([0-9](?:\.?\p{XID_Continue})*)`, "invalid.illegal"),
    {
      name: "string.quoted.double.btlang",
      begin: '"',
      end: '"|$',
      patterns: [token(r`(\\["\\nt])`, "constant.character.escape"), token(r`(\\.)`, "invalid.illegal")],
    },
  ],

  term: [
    token(r`(${SHAPE})(?=\s*\()`, "support.function"),
    token(`(${NAME})`, MEMBER),
    token("(=)", OPERATOR),
    parentheses("expression"),
  ],
  result: [
    span("(->)", [OPERATOR], r`(?<=[\p{XID_Continue})])|(?=\{)`, parentheses(token(r`(${NAME})(?=\s*:)`, MEMBER), "annotation"), "type"),
  ],
  options: [
    span(r`(\bwith\b)`, [KEYWORD], r`(?=\{)`, token(r`(${NAME})(?=\s*:)`, PARAMETER), "expression"),
  ],
  rule: [
    span(r`(?=\|)`, [], LINE_END, "cell", "condition"),
    span(r`(?=[^\s;}])`, [], LINE_END, "condition"),
  ],
  cell: [
    token(r`(?<=\|)\s*(then)\s*(?:\|\s*(weight)\s*)?(?=\|)`, KEYWORD, KEYWORD),
    token(r`(?<=\|)\s*(then)\s+(${NAME})\s*(?:\|\s*(weight)\s*)?(?=\|)`, KEYWORD, MEMBER, KEYWORD),
    token(r`(?<=\|)\s*(:?-+:?)\s*(?=\|)`, "punctuation.separator.table"),
    token(r`([|\\])`, "punctuation.separator.table"),
  ],
  condition: [
    keyword(words("very somewhat"), "", r`(?=\s+(?!${words("and or then is weight")})${NAME})`),
    parentheses("condition"),
    "expression",
  ],

  step: [
    "clause",
    step("run", "node"),
    step("given", span("(=)", [OPERATOR], LINE_END, "answer", "expression"), "expression"),
    step("tick stop halt reset", keyword(words("times"), "", r`(?=\s+[0-9])`), "answer", "events", "expression"),
    span(r`(\bsend\b)[ \t]*(${NAME})?`, [KEYWORD, FUNCTION], LINE_END, "expression"),
    step("seed", "expression"),
    step("expect", "claim"),
    span(r`(?=[^\s;}])`, [], LINE_END, "expression"),
  ],
  line: [
    "clause",
    step("run", "node"),
    step("tick", "expression"),
    step("assume always possibly whenever", "claim"),
    // No line begins with a name, so this goes on from the line above.
    span(r`(?=\bthen\b)`, [], LINE_END, continuing(r`\G(then)`, KEYWORD), "claim"),
    span(r`(?=[^\s;}])`, [], LINE_END, "claim"),
  ],
  // An expression that can ask about actions.
  claim: [
    token(r`(${QUESTION})\s*\(\s*(${NAME})\s*\)`, "support.function", FUNCTION),
    parentheses(token(r`(${NAME})(?=\s*:)`, PARAMETER), "claim"),
    "expression",
  ],
  answer: [token(`(${ANSWER})`, `${KEYWORD}.answer`)],
  events: [
    span(
      r`\[`,
      [],
      r`\]|(?=\})`,
      keyword(words("start resume halt"), "", r`(?=\s+${NAME})`),
      token(`(${NAME})`, FUNCTION),
      "expression",
    ),
  ],
};

export default {
  name: "btlang",
  scopeName: "source.btlang",
  patterns: patterns(["comment", "declaration"]),
  repository: Object.fromEntries(Object.entries(repository).map(([name, rules]) => [name, { patterns: patterns(rules) }])),
};
