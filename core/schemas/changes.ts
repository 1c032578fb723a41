import { z } from 'zod';
import { type ChangeKind, objectIdSchema, type Status, type StatusFile } from './git';
import { foldersOf } from './paths';

export const changeGroups = ['conflicted', 'unstaged', 'staged'] as const;
export type ChangeGroup = (typeof changeGroups)[number];

/**
 * Returns a file's change in a group, or `null` if it is not in that group. A file can be both staged and unstaged.
 */
export function changeIn(group: ChangeGroup, { staged, unstaged }: StatusFile): ChangeKind | null {
  if (group === 'staged') return staged;
  return (unstaged === 'conflicted') === (group === 'conflicted') ? unstaged : null;
}

/** The files whose path holds every word of the filter, in any order and any case. */
export function filterFiles(files: StatusFile[], filter: string): StatusFile[] {
  const words = filter.toLowerCase().normalize().split(/\s+/).filter(Boolean);
  if (words.length === 0) return files;
  return files.filter(({ path }) => {
    const name = path.toLowerCase().normalize();
    return words.every((word) => name.includes(word));
  });
}

export const filesPerPage = 5000;

/** A status whose `files` may be only the first of each group. */
export interface ChangeList extends Status {
  /** How many files each group has, listed or not; and how many have changed at all. */
  totals: Record<ChangeGroup | 'files', number>;
}

/** Keeps the first `limit` files of each group that match the filter. Every conflicted file is kept. */
export function narrowChanges(status: Status, filter: string, limit: number): ChangeList {
  const matching = filterFiles(status.files, filter);
  const totals = { conflicted: 0, staged: 0, unstaged: 0, files: matching.length };
  const files = matching.filter((file) => {
    const groups = changeGroups.filter((group) => changeIn(group, file));
    for (const group of groups) totals[group]++;
    return groups.some((group) => group === 'conflicted' || totals[group] <= limit);
  });
  return { ...status, files, totals };
}

/** Files in one group, whether or not the window has listed them. With neither field, all of them. */
export const filePickSchema = z.object({
  /** Files, and folders with a closing slash. */
  paths: z.array(z.string().min(1)).optional(),
  filter: z.string().optional(),
});
export type FilePick = z.infer<typeof filePickSchema>;

/** The folders that hold a file or folder, outermost first, each with its closing slash. */
export function foldersAbove(path: string): string[] {
  return foldersOf(path.slice(0, -1)).map((folder) => `${folder}/`);
}

/** Whether a path is one of these, or lies in a folder that is. */
export function isAmong(paths: ReadonlySet<string>, path: string): boolean {
  return paths.has(path) || foldersAbove(path).some((folder) => paths.has(folder));
}

export const ignoreRequestSchema = z.object({
  /** Files, and folders with a closing slash; or an extension without its dot. */
  what: z.union([
    z.object({ paths: z.array(z.string().min(1)).min(1) }),
    z.object({ extension: z.string().min(1) }),
  ]),
  /** In `info/exclude`, which no other clone sees, and not in `.gitignore`. */
  privately: z.boolean().optional(),
});
export type IgnoreRequest = z.infer<typeof ignoreRequestSchema>;

export const untrackRequestSchema = z.object({
  paths: z.array(z.string().min(1)).min(1),
  /** Adds a rule for each to `.gitignore`, unless one covers it already. */
  ignore: z.boolean(),
});
export type UntrackRequest = z.infer<typeof untrackRequestSchema>;

/** A new text for one line of a working file. Neither text has a line end. */
export const lineEditSchema = z.object({
  path: z.string().min(1),
  /** The `version` of the unstaged patch that showed the line. Any other is refused as stale. */
  version: z.string(),
  line: z.int().positive(),
  before: z.string(),
  after: z.string(),
});
export type LineEdit = z.infer<typeof lineEditSchema>;

const identityPart = z
  .string()
  .trim()
  .regex(/^[^<>\p{Cc}]+$/u);
export const identitySchema = z.object({ name: identityPart, email: identityPart });
export type Identity = z.infer<typeof identitySchema>;

export function formatIdentity({ name, email }: Identity): string {
  return `${name} <${email}>`;
}

/** Reads `Name <address>` from the start of a text. */
export function parseIdentity(text: string): Identity | null {
  const [, name, email] = /^([^<]*)<([^>]*)>/.exec(text) ?? [];
  return identitySchema.safeParse({ name, email }).data ?? null;
}

const commitOptions = {
  /** The commit to replace. It must still be `HEAD`. */
  amend: objectIdSchema.nullable(),
  signOff: z.boolean(),
  coAuthors: z.array(identitySchema),
};

export const commitRequestSchema = z
  .object({ ...commitOptions, skipHooks: z.boolean() })
  .partial()
  .extend({ message: z.string() });
export type CommitRequest = z.infer<typeof commitRequestSchema>;

export const commitDraftSchema = z.object({
  /** `null` until the person types, so that the box can show the message that Git would start from. */
  typed: z.object({ summary: z.string(), description: z.string() }).nullable(),
  /** The journal entry of an undone commit whose message the person has edited or turned down. */
  undoneSeen: z.string().optional(),
  ...commitOptions,
});
export type CommitDraft = z.infer<typeof commitDraftSchema>;

export function joinMessage({ summary, description }: NonNullable<CommitDraft['typed']>): string {
  return `${summary.trim()}\n\n${description}`;
}

export const emptyDraft: CommitDraft = { typed: null, amend: null, signOff: false, coAuthors: [] };

export interface StartingMessage {
  source: 'amended' | 'prepared' | 'template' | 'undone';
  text: string;
  /** A template's comment lines, which guide the writer and are never committed. */
  guidance: string;
}

/** The message of a commit that has been undone. */
export interface UndoneMessage {
  entry: string;
  text: string;
  isMerge: boolean;
}

/** What the next commit starts from, besides the index. */
export interface CommitContext {
  /** `null` when Git does not know who is committing. */
  identity: Identity | null;
  /** This repository's own configuration sets the name or the address. */
  hasOwnIdentity: boolean;
  signs: boolean;
  start: StartingMessage | null;
  /** The commit being amended is on a remote already. */
  amendsPushed: boolean;
}
