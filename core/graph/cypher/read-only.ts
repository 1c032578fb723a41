import { type Message, msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';

const tokenPattern = new RegExp(
  [
    /(?<gap>\s+|\/\/[^\r\n]*|\/\*.*?\*\/)/,
    /(?<quoted>'(?:[^'\\\0]|\\.)*'|"(?:[^"\\\0]|\\.)*"|`[^`\0]*`)/,
    /(?<word>[\p{L}\p{N}_]+)/u,
    /(?<sign>(?!\/\*)[-+*/%^=<>!~&|.,:;()[\]{}])/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gsuy',
);

/**
 * The keywords that can start a read query. Every other statement (COPY, INSTALL, ATTACH, EXPORT, DROP and so
 * on) starts with a different one.
 */
const firstWords = new Set(['MATCH', 'OPTIONAL', 'WITH', 'UNWIND', 'RETURN']);
/** The clauses that can appear inside a query and that write, read a file or run a procedure. */
const refusedWords = new Set(
  'CREATE INSERT MERGE SET REMOVE DELETE DETACH FOREACH LOAD CALL COPY'.split(' '),
);

function unreadable(rest: string): Refusal {
  return new Refusal(
    'invalid_argument',
    msg`The query cannot be read from here on: ${rest.slice(0, 40)}`,
    msg`Close every quote and comment, and write values into the query in place of parameters.`,
  );
}

function notReadOnly(cause: Message): Refusal {
  return new Refusal(
    'invalid_argument',
    cause,
    msg`Send one query of MATCH, WHERE, WITH, UNWIND and RETURN. Put a name that is also a keyword in backticks.`,
  );
}

/**
 * Throws unless the text is a single read-only query. Returns the query with comments removed and whitespace
 * normalized, so that the engine tokenizes it exactly as this function did.
 */
export function requireReadOnlyQuery(cypher: string): string {
  const matches = Array.from(cypher.matchAll(tokenPattern));
  const length = matches.reduce((sum, [text]) => sum + text.length, 0);
  if (length < cypher.length) throw unreadable(cypher.slice(length));
  const tokens = matches.map(({ 0: text, groups }) => (groups?.gap ? ' ' : text));
  const written = tokens.slice(0, tokens.findLastIndex((text) => text !== ' ' && text !== ';') + 1);

  const first = written.find((text) => text !== ' ');
  if (first === undefined) throw notReadOnly(msg`The query is empty.`);
  if (written.includes(';')) throw notReadOnly(msg`Only one statement can be run at a time.`);
  // The engine would read `1e0LOAD` as a number and then a keyword.
  const glued = written.find((text) => /^\d/.test(text) && !/^\d+(?:e\d*)?$/i.test(text));
  if (glued) throw unreadable(glued);
  const refused = firstWords.has(first.toUpperCase())
    ? written.find((text) => refusedWords.has(text.toUpperCase()))
    : first;
  if (refused) throw notReadOnly(msg`Only read queries are run, and ${refused} is not part of one.`);
  return written.join('').trim();
}
