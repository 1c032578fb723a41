/** The standard macros whose arguments are plain expressions, and those that are when they start with a format string. */
const expressionMacro =
  /\b((?:debug_)?assert(?:_eq|_ne)?|e?print(?:ln)?|format|write(?:ln)?|panic|unreachable|ensure|dbg)!(?=\()|\b(anyhow|bail|trace|debug|info|warn|error)!(?=\(\s*")/g;

/**
 * Makes common macros read as ordinary code, since the grammar leaves a macro's arguments as tokens. `assert!(…)`
 * becomes the call `assert (…)`, and `vec![…]` the sum `vec+[…]`.
 */
export const preprocess = (source: string) =>
  source.replace(expressionMacro, '$1$2 ').replace(/\bvec!(?=\[)/g, 'vec+');
