//! The words that the grammar knows, for the code that works beside it.

pub const RESERVED: [&str; 10] =
    ["and", "else", "false", "if", "match", "none", "not", "or", "true", "while"];

pub const DECLARATION_WORDS: [&str; 13] = [
    "tree",
    "action",
    "input",
    "condition",
    "import",
    "type",
    "enum",
    "const",
    "let",
    "var",
    "scale",
    "rules",
    "test",
];

/// These begin nodes, so they cannot name a tree, an action or a condition.
pub const NODE_WORDS: [&str; 18] = [
    "sequence", "selector", "priority", "reactive", "random", "parallel", "race", "utility", "repeat",
    "retry", "wait", "timeout", "cooldown", "invert", "optional", "do", "succeed", "fail",
];

pub const STEP_WORDS: [&str; 7] = ["run", "seed", "given", "tick", "halt", "reset", "expect"];

pub const ANSWER_WORDS: [&str; 3] = ["success", "failure", "running"];
