import {
  type CallSite,
  type ChangedSymbol,
  fullName,
  type ReviewResult,
  type Risk,
} from '../../schemas/graph';
import { type Message, msg } from '../../schemas/message';
import type { DiffFile } from '../../schemas/reading';
import { links, quoted, type Translate } from './describe-file';
import { diffBlock, escapeMarkdown, inlineCode } from './markdown';
import { type ChangedSection, importsSection } from './sections';

interface OutlinedFile {
  file: DiffFile;
  sections: ChangedSection[];
}

const limits = { callers: 3, tests: 2, sites: 5, signatureCharacters: 200 };

export function describeSymbolChange(symbol: ChangedSymbol): Message {
  const { change, before } = symbol;
  const name = inlineCode(fullName(symbol));
  if (change === 'added') return msg`${name} is new`;
  if (change === 'removed') return msg`${name} was removed`;
  if (change === 'signature') return msg`${name} has a new signature`;
  if (change === 'renamed') return msg`${name} was renamed from ${inlineCode(before?.name ?? '')}`;
  if (change === 'moved') return msg`${name} was moved from ${inlineCode(before?.path ?? '')}`;
  return msg`Changed in ${name}`;
}

function listed(shown: readonly (string | undefined)[], count: number): string {
  return [...shown, ...(count > shown.length ? [`… (${count})`] : [])].join(', ');
}

function describeSite(
  { symbol, container, path, confidence, citation }: CallSite,
  translate: Translate,
): string {
  const doubt = confidence === 'possible' && `(${translate(msg`possibly`)})`;
  return [symbol !== path && inlineCode(fullName({ name: symbol, container })), citation, doubt]
    .filter(Boolean)
    .join(' ');
}

/** Returns a section's name as the graph has it, which for a test is its title alone. */
function bareName({ name }: ChangedSection): string {
  return name.replace(/^[\w.]+: /, '');
}

/** Returns the diff's section for a symbol, if the two match unambiguously. */
function sectionOf(symbol: ChangedSymbol, outlined: readonly OutlinedFile[]): ChangedSection | undefined {
  const { name, path, startLine, endLine, change } = symbol;
  const section = outlined
    .find(({ file }) => file.path === path)
    ?.sections.find((one) => bareName(one) === name);
  const [own, other] =
    change === 'removed' ? [section?.removed, section?.added] : [section?.added, section?.removed];
  const isInside =
    own?.lines.every(({ number }) => number <= endLine) &&
    (own.lines.at(-1)?.number ?? startLine) >= startLine;
  const isOneSided = change === 'added' || change === 'removed';
  return isInside && change !== 'moved' && !(isOneSided && other?.lines.length) ? section : undefined;
}

function evidence(
  symbol: ChangedSymbol,
  section: ChangedSection | undefined,
  translate: Translate,
): string[] {
  const { change, citation, signature = '', before } = symbol;
  const [added, removed] = section ? [links(section.added), links(section.removed)] : [];
  const now = (change === 'removed' ? removed : added) || citation;
  const previously = change !== 'removed' && (removed || (change !== 'body' && before?.citation));
  const signatures = [`- ${before?.signature}`, `+ ${signature}`];
  const showsSignatures =
    change === 'signature' &&
    signature !== before?.signature &&
    signatures.every((row) => row.length <= limits.signatureCharacters);
  return [
    [now, previously && `${translate(msg`previously`)} ${previously}`].filter(Boolean).join(' '),
    ...(showsSignatures ? diffBlock(signatures) : section && change === 'body' ? quoted(section) : []),
  ];
}

function describeSymbol(
  symbol: ChangedSymbol,
  outlined: readonly OutlinedFile[],
  translate: Translate,
): string {
  const { callers, callerCount, tests, testCount } = symbol;
  const users = callers.slice(0, limits.callers).map((site) => describeSite(site, translate));
  const reaching = tests.slice(0, limits.tests).map(({ citation }) => citation);
  const [cited, ...quote] = evidence(symbol, sectionOf(symbol, outlined), translate);
  return [
    `- ${translate(describeSymbolChange(symbol))} ${cited}`,
    ...quote,
    ...(callerCount > 0 ? [`- ${translate(msg`Used by ${listed(users, callerCount)}`)}`] : []),
    ...(testCount > 0
      ? [`- ${translate(msg`Test files that reach it: ${listed(reaching, testCount)}`)}`]
      : []),
  ].join('\n  ');
}

function describeRisk({ message, severity, citation, sites, siteCount }: Risk, translate: Translate): string {
  const said = escapeMarkdown(translate(message));
  const shown = sites.slice(0, limits.sites).map((site) => describeSite(site, translate));
  const lines = [`- ${severity === 'high' ? `**${said}**` : said} ${citation}`];
  return [...lines, ...(siteCount > 0 ? [`- ${listed(shown, siteCount)}`] : [])].join('\n  ');
}

export function describeReview(
  review: ReviewResult,
  outlined: readonly OutlinedFile[],
  translate: Translate,
) {
  const { symbols, risks, totalSymbols, totalRisks } = review;
  const section = (heading: Message, items: string[], left: number) =>
    items.length === 0
      ? []
      : [
          `#### ${translate(heading)}`,
          [...items, ...(left > 0 ? [`- ${translate(msg`Not listed here: ${left}`)}`] : [])].join('\n'),
        ];
  return [
    ...section(
      msg`Risks`,
      risks.map((risk) => describeRisk(risk, translate)),
      totalRisks - risks.length,
    ),
    ...section(
      msg`What changed`,
      symbols.map((symbol) => describeSymbol(symbol, outlined, translate)),
      totalSymbols - symbols.length,
    ),
  ];
}

/** Returns the files and sections that the graph's review does not describe. */
export function notCoveredByReview({ symbols, uncovered }: ReviewResult, outlined: readonly OutlinedFile[]) {
  return outlined.flatMap(({ file, sections }) => {
    const own = symbols.filter(({ path, before }) => path === file.path || before?.path === file.path);
    if (own.length === 0) return [{ file, sections }];
    const named = new Set([importsSection, ...own.flatMap(({ name, before }) => [name, before?.name])]);
    const isCovered = !uncovered.some(({ path }) => path === file.path);
    const rest = isCovered ? [] : sections.filter((section) => !named.has(bareName(section)));
    const isNews = rest.length > 0 || file.status === 'renamed' || file.note !== undefined;
    return isNews ? [{ file: { ...file, hunks: [] }, sections: rest }] : [];
  });
}
