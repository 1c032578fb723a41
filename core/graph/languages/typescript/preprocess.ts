import { blank } from '../../parse/blank';

/**
 * Matches the indentation before a line that starts with type parameters and a parameter list. The grammar reads
 * them as the type arguments of the line above, unless a semicolon comes between.
 */
const genericSignature = /^([ \t]*)[ \t](?=<(?:\r?\n|(?:const )?\w+(?: extends | =|,|>\()))/gm;
const tagTypeArguments = /<(?<=\w<)[\w{][^<>`\n]*(?:<[^<>`\n]*>[^<>`\n]*)?>(?=`)/g;
/** `import('a').Type` becomes a qualified name. The extractor reads names from the original text. */
const importedType = /\bimport\(['"][^'"\n]+['"]\)(?=\.[A-Z]|>)/g;
/** A parameter named `using` or `any`, and a property such as `in2`, which the grammar takes for keywords. */
const keywordAsName =
  /\busing(?=\??[:,).]|\s*\})|\bin(?=\d\w*\??:)|\b(?:any|string|number|boolean)(?=\) =>)(?<=\(\w+)/g;
/** `accessor` after `static`, and the attributes of a re-export. */
const unknownClause =
  /\baccessor(?= +[\w#])(?<=static accessor)|\bwith \{ type: ['"]\w+['"] \}(?<=^export .*)/gm;
/** In a JSX attribute, the grammar takes `&name` for the start of an entity. */
const ampersandInUrl = /&(?=\w+=)(?<=="[^"\s]*&)/g;
const maxCommentLength = 4000;

/** A backtick at the end of a template closes it, so an odd number of them before it on its line gives that away. */
const isInTemplate = (source: string, at: number) =>
  source.slice(source.lastIndexOf('\n', at) + 1, at).split('`').length % 2 === 0;

/** Checks whether the code above a line ends a member of the same type, with no semicolon. */
function followsMember(source: string, lineStart: number, indent: number): boolean {
  const above = source
    .slice(Math.max(0, lineStart - maxCommentLength), lineStart)
    .split('\n')
    .findLast((line) => !/^\s*(?:\/\/|\/?\*|$)/.test(line));
  return (
    above !== undefined &&
    above.search(/\S/) >= indent &&
    /(?:[\w\])}'"]|[^=]>)\s*(?:\/\/.*|\/\*.*)?\s*$/.test(above)
  );
}

/** Rewrites the valid TypeScript that the grammar fails on. Besides the above, that is `export type *` and variance. */
export function preprocess(source: string): string {
  return source
    .replace(genericSignature, (space, rest, at) =>
      followsMember(source, at, space.length) ? `${rest};` : space,
    )
    .replace(tagTypeArguments, (list, at) => (isInTemplate(source, at) ? list : blank(list)))
    .replace(importedType, (call) => '_'.repeat(call.length))
    .replace(unknownClause, blank)
    .replace(ampersandInUrl, '_')
    .replace(keywordAsName, (word) => word.toUpperCase())
    .replace(/\bexport type(?= +\*)/g, 'export     ')
    .replace(/\b(?:in out|in|out)(?= +[A-Z]\w*(?: extends | =|\s*[,>]))/g, (word, at) =>
      /(?:[<,]|\*\/|\/\/.*\n)\s*$/.test(source.slice(Math.max(0, at - 200), at)) ? blank(word) : word,
    );
}
