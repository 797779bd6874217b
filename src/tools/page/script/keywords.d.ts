// `page/mod.rs` writes this module from the compiler's own lists.

export const KEYWORDS: string[];
