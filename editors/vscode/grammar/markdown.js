// Highlights Markdown's `bt` fences.

const r = String.raw;
const fence = { name: "punctuation.definition.markdown" };

export default {
  scopeName: "markdown.btlang.fence",
  // Not in another fence, where these lines are only text.
  injectionSelector: "L:text.html.markdown -markup.fenced_code -markup.raw",
  patterns: [
    {
      name: "markup.fenced_code.block.markdown",
      begin: r`(?:^|\G)\s*(\x60{3,}|~{3,})\s*(bt|btlang)(?:\s[^\x60]*)?$`,
      beginCaptures: { 1: fence, 2: { name: "fenced_code.block.language.markdown" } },
      end: r`(?:^|\G)\s*(\1[\x60~]*)\s*$`,
      endCaptures: { 1: fence },
      patterns: [
        {
          // Unlike `end`, `while` closes whatever the example has left open.
          begin: r`(?:^|\G)(?=.)`,
          while: r`(?:^|\G)(?!\s*(?:\x60{3,}|~{3,})\s*$)`,
          contentName: "meta.embedded.block.btlang",
          patterns: [{ include: "source.btlang" }],
        },
      ],
    },
  ],
};
