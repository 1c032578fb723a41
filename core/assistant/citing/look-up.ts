import { fromMarkdown } from 'mdast-util-from-markdown';
import { type Citation, parseCitation } from '../../schemas/citation';
import type { Commit } from '../../schemas/git';
import type { ReadFileResult } from '../../schemas/reading';
import { isToolRefusal } from '../../schemas/tool';
import type { AnswerWriter } from '../answer';
import { type CheckedCitation, distinctCitations } from '../citations';
import type { AssistantHost } from '../host';
import type { FileVersion, Ledger } from '../ledger';
import { rowsOf } from '../results/code-rows';
import { findCommitIds } from './commit-ids';
import { replaceSpans } from './markdown-tree';

/** Returns a tool's result, `null` if what it asks for does not exist, or `undefined` if that is not known. */
type Read = <Result>(tool: string, args: object) => Promise<Result | null | undefined>;

const limits = { citations: 60, commits: 60, pages: 25, linesAbove: 150 };

/** Reads lines that the model was not given. They are of use only if the file still has the same bytes. */
async function lookUpLines(citation: Citation, version: FileVersion, read: Read): Promise<void> {
  const { path, rev, startLine, endLine, sha256 } = citation;
  const file = await read<ReadFileResult>('read_file', { path, rev, startLine, endLine });
  if (file?.sha256 === sha256) version.addLookedUp(startLine, rowsOf(file.text));
}

function withoutIndents(lines: readonly string[]): string {
  return `\n${lines.map((line) => line.trim()).join('\n')}\n`;
}

/** Reads a version's file as it is on disk. Returns `undefined` if it is the same, or cannot be read whole. */
async function differingText({ source }: FileVersion, read: Read): Promise<string | undefined> {
  let [text, position] = ['', {}];
  for (let pages = 0; pages < limits.pages; pages++) {
    const page = await read<ReadFileResult>('read_file', { path: source.path, ...position });
    if (page === null) return '';
    if (!page || page.sha256 === source.sha256) return undefined;
    text += page.text;
    if (page.nextLine === null) return withoutIndents(rowsOf(text));
    position = { startLine: page.nextLine, startColumn: page.nextColumn ?? undefined };
  }
  return undefined;
}

async function lookUpCitations(
  citations: readonly CheckedCitation[],
  ledger: Ledger,
  read: Read,
): Promise<void> {
  const onDisk = new Map<FileVersion, string | undefined>();
  for (const { uri, notFound } of citations) {
    const citation = parseCitation(uri);
    const version = citation && ledger.find(citation);
    if (!citation || !version?.covers(citation)) continue;
    if (!version.knownTextOf(citation)) await lookUpLines(citation, version, read);
    // A name that seems to be missing may be that of the function which the lines are in.
    const above = {
      startLine: Math.max(1, citation.startLine - limits.linesAbove),
      endLine: citation.startLine,
    };
    if (notFound && !version.knownTextOf(above)) await lookUpLines({ ...citation, ...above }, version, read);
    const lines = version.knownTextOf(citation);
    if (!lines || !citation.rev || version.isOldSide) continue;
    if (!onDisk.has(version)) onDisk.set(version, await differingText(version, read));
    if (onDisk.get(version)?.includes(withoutIndents(lines)) === false) ledger.notOnDisk.add(uri);
    else ledger.notOnDisk.delete(uri);
  }
}

async function lookUpCommit(written: string, ledger: Ledger, read: Read): Promise<void> {
  const history = await read<{ commits: Commit[] }>('get_history', { rev: written, limit: 1 });
  const id = history?.commits[0]?.id;
  if (id?.startsWith(written)) ledger.commits.set(written, id);
  // A number, or a hash or plan id that a tool gave, is no invented commit.
  else if (history === null && /[a-f]/.test(written) && !ledger.hasGiven(` ${written}`))
    ledger.commits.set(written, null);
}

/**
 * Reads what is needed to check a finished answer: its commits, the lines that were only named, and whether
 * lines from a commit are still on disk. None of it is sent to the model, or counts as read.
 */
export async function lookUpReferences(writer: AnswerWriter, host: AssistantHost, signal: AbortSignal) {
  const read: Read = async <Result>(tool: string, args: object) => {
    const outcome = signal.aborted
      ? undefined
      : await host.callTool(tool, args, signal).catch(() => undefined);
    if (!outcome || !isToolRefusal(outcome)) return outcome as Result | undefined;
    return outcome.error.code === 'not_found' ? null : undefined;
  };
  const { markdown, spans } = writer.cited();
  const prose = replaceSpans(markdown, spans, () => ' ');
  const ids = new Set(findCommitIds(prose, fromMarkdown(prose)).map(({ written }) => written));
  for (const written of [...ids].slice(0, limits.commits)) await lookUpCommit(written, writer.ledger, read);
  const citations = writer.withoutModel ? [] : distinctCitations({ markdown, spans });
  await lookUpCitations(citations.slice(0, limits.citations), writer.ledger, read);
}
