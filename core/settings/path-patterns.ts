import picomatch from 'picomatch';

export function globExpression(glob: string, flags: string): RegExp {
  // picomatch would read the parentheses of `app/(admin)` as a group.
  return picomatch.makeRe(glob.replace(/[()|]/g, '\\$&'), { dot: true, nonegate: true, flags });
}

function toGlob(given: string): string {
  // A backslash is Windows' separator, unless it escapes a bracket.
  const pattern = given
    .normalize()
    .replace(/\\([()])/g, '$1')
    .replace(/\\(?![[\]{}])/g, '/')
    .replace(/\/+$/, '');
  if (pattern === '' || pattern === '.') return '**';
  return pattern.includes('/') ? pattern.replace(/^\.?\/+/, '') : `**/${pattern}`;
}

/** Reads patterns as `.gitignore` does, in any case: a bare name at any depth, a folder with all below it. */
export function pathMatcher(patterns: readonly string[]): (path: string) => boolean {
  const expressions = patterns
    .map(toGlob)
    // A folder may really be called `{{name}}` or `[id]`, and a rule that missed it would leave it unprotected.
    .flatMap((glob) => [...new Set([glob, glob.replace(/(?<!\\)[[\]{}"]/g, '\\$&')])])
    .flatMap((glob) => [glob, `${glob}/**`])
    .map((glob) => globExpression(glob, 'is'));
  return (path) => expressions.some((expression) => expression.test(path.normalize()));
}
