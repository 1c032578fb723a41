/** An import that takes one line, or one line of a list of imports. */
export interface ImportLine {
  /** The text around `names`. Two lines that have it in common import from the same place. */
  head: string;
  tail: string;
  /** The entries of the line's list, if it has one. */
  names: string[];
  /** The names that the line brings into the file. */
  bound: string[];
  /** What tools usually sort it by. */
  order: string;
}

interface Syntax {
  files: RegExp;
  /** Its groups are the head, the list and the tail. */
  withList?: RegExp;
  /** Its first group, if it matched, is the name that is bound. */
  plain: RegExp[];
  /** The first line of a list that has an entry on each line, and such an entry. */
  block?: { opener: RegExp; entry: RegExp };
}

const nameEntry = /^\s+(?:type )?(?:[\w$]+ as )?([\w$]+),$/;
const goImport = String.raw`(?:([\w.]+) )?"[^"]+"$`;

const syntaxes: Syntax[] = [
  {
    files: /\.(?:[cm]?[jt]sx?|vue|svelte|astro)$/,
    withList: /^(\s*(?:import|export) (?:type |[\w$]+, )?\{ ?)([\w$, ]+?)( ?\} from ['"][^'"]+['"];?)$/,
    plain: [
      /^\s*import (?:(?:type )?(?:\* as )?([\w$]+) from )?['"][^'"]+['"];?$/,
      /^export \* (?:as ([\w$]+) )?from ['"][^'"]+['"];?$/,
      /^(?:const|let|var) ([\w$]+) = require\(['"][^'"]+['"]\);?$/,
    ],
    block: { opener: /^\s*import (?:type |[\w$]+, )?\{$/, entry: nameEntry },
  },
  {
    files: /\.pyi?$/,
    withList: /^(\s*from [\w.]+ import )([\w, ]+)()$/,
    plain: [/^\s*import (?:[\w.]+ as (\w+)|[\w.]+)$/],
    block: { opener: /^\s*from [\w.]+ import \($/, entry: nameEntry },
  },
  {
    files: /\.go$/,
    plain: [new RegExp(`^import ${goImport}`)],
    block: { opener: /^import \($/, entry: new RegExp(String.raw`^\s+${goImport}`) },
  },
  {
    files: /\.rs$/,
    withList: /^(\s*(?:pub(?:\(\w+\))? )?use [\w:]+::\{)([\w:, ]+)(\};)$/,
    plain: [
      /^\s*(?:pub(?:\(\w+\))? )?use (?:\w+::)*(?:\w+ as )?(\w+);$/,
      /^(?:pub(?:\(\w+\))? )?mod (\w+);$/,
    ],
  },
  {
    files: /\.(?:java|kts?|scala|groovy)$/,
    plain: [/^import (?:static )?(?:\w+\.)+(?:\w+ as )?(?:(\w+)|\*);?$/],
  },
  { files: /\.cs$/, plain: [/^\s*(?:global )?using (?:static |(\w+) = )?[\w.]+;$/] },
  { files: /\.php$/, plain: [/^use (?:function |const )?(?:\w+\\)*(?:\w+ as )?(\w+);$/] },
  { files: /\.(?:[ch](?:pp|xx)?|cc|hh|mm?)$/, plain: [/^#\s*(?:include|import) (?:<[^>]+>|"[^"]+")$/] },
  { files: /\.rb$/, plain: [/^require(?:_relative)? ['"][^'"]+['"]$/] },
  { files: /\.swift$/, plain: [/^(?:@testable )?import \w+$/] },
  { files: /\.dart$/, plain: [/^(?:import|export) ['"][^'"]+['"](?: as (\w+))?;$/] },
];

const lastWord = (text: string) => /([\w$]+)\W*$/.exec(text)?.[1] ?? text;

/**
 * Returns a function that reads a line of this file as an import, or gives `undefined` for any other line. `before` is
 * the lines above it, which say whether it is inside a list.
 */
export function importReader(path: string, before: readonly string[] = []) {
  const syntax = syntaxes.find(({ files }) => files.test(path));
  const block = syntax?.block;
  const isInBlock = block?.opener.test(
    before.findLast((line) => line !== '' && !block.entry.test(line)) ?? '',
  );
  const patterns = block && isInBlock ? [block.entry] : (syntax?.plain ?? []);
  return (line: string): ImportLine | undefined => {
    // Python's `import` lines come before its `from` lines.
    const order = (/['"<]([^'">]+)/.exec(line)?.[1] ?? line.trim().replace(/^from /, '~')).toLowerCase();
    const [, head = '', list, tail = ''] = (!isInBlock && syntax?.withList?.exec(line)) || [];
    if (list) {
      const names = list.split(',').flatMap((name) => name.trim() || []);
      return { head, tail, names, bound: names.map(lastWord), order };
    }
    const match = patterns.map((pattern) => pattern.exec(line)).find(Boolean);
    if (!match) return undefined;
    // Go binds the last part of the path, unless the import is named `_` or `.`.
    const name = match[1] ?? (path.endsWith('.go') ? lastWord(line.replace(/\/v\d+"$/, '')) : '_');
    return { head: line, tail: '', names: [], bound: /^[_.]$/.test(name) ? [] : [name], order };
  };
}
