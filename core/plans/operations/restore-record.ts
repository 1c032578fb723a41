import { buildTrees } from '../../git/commands/build-trees';
import { readTreeEntries } from '../../git/commands/diff-tree';
import { normalizePaths } from '../../git/files/work-paths';
import { largeFileBytes } from '../../journal/content';
import { Disk } from '../../journal/disk';
import { type Entry, readEntry } from '../../journal/entries';
import { createPrivateTest, recordAsCommit, treeWithFiles } from '../../journal/record/as-commit';
import { readLink } from '../../journal/record/chain';
import { createSkippedTest } from '../../journal/record/choose-files';
import { answerOffers } from '../../journal/record/offer';
import { findRecord } from '../../journal/record/read';
import type { RecordedState } from '../../journal/record/state';
import { findRecordTarget, type RecordPart } from '../../journal/record/target';
import { type RepositoryContext, readRepositoryState } from '../../journal/repository-state';
import { restore, scopeOfRestoring } from '../../journal/restore';
import { changesNothing, type PartialState } from '../../journal/stored-state';
import { refLabel, shortName } from '../../schemas/git';
import { type Message, msg } from '../../schemas/message';
import { isWithin, withinAny } from '../../schemas/paths';
import type { OutlineEntry } from '../../schemas/plan';
import { Refusal } from '../../schemas/refusal';
import type { OperationOf, Rehearsal } from '../rehearsal';
import type { OperationDeclaration } from './declaration';
import { asCommits, asOnDisk, rehearseRestore } from './restore';

/** The card has no diff if more files than this are written. */
const mostFilesInDiff = 2000;

type Operation = OperationOf<'restore-record'>;

/** The refusal for a restore that would change nothing. */
export class AlreadyRestored extends Refusal {}

function timeOf({ createdAt }: Entry): string {
  return new Date(createdAt).toLocaleString('sv');
}

/** Finds the record to take from, and the part of it. Lost work is in the record before the one that tells of it. */
function findSource(
  { repository }: RepositoryContext,
  { record, paths, staged = false, lost }: Operation,
): [Entry, RecordPart] {
  const entry = findRecord(repository, record);
  if (!lost)
    return [entry, paths ? { kind: 'paths', paths: normalizePaths(paths), staged } : { kind: 'whole' }];
  const [loss, source] = [
    readLink(repository, entry.id)?.loss,
    readEntry(repository, entry.record?.loss?.keptIn ?? null),
  ];
  if (!loss || !source) {
    throw new Refusal(
      'not_found',
      loss
        ? msg`The record that held this work has been removed.`
        : msg`No work was lost at that record: ${entry.summary}`,
      msg`Choose another entry in the journal.`,
    );
  }
  const isChosen = paths ? withinAny(normalizePaths(paths)) : undefined;
  return [
    source,
    isChosen
      ? { kind: 'lost', files: loss.files.filter(isChosen), stashes: [], branches: [] }
      : { kind: 'lost', ...loss },
  ];
}

/** Refuses a path that the record knows nothing of, so that a mistyped or unrecorded one is never just deleted. */
async function requireRecorded(
  { repository, signal }: RepositoryContext,
  recorded: RecordedState,
  target: PartialState,
  paths: readonly string[],
) {
  const committed = await readTreeEntries(
    repository,
    recorded.head.commit,
    paths.filter((path) => path !== '.'),
    signal,
  );
  const wasSkipped = createSkippedTest(recorded.skipped);
  const known = [
    ...recorded.files.keys(),
    ...[...target.files].flatMap(([path, { kind }]) => (kind === 'absent' ? [] : path)),
  ];
  const disk = new Disk(repository.root);
  for (const path of paths) {
    if (path === '.' || known.some((each) => isWithin(each, path))) continue;
    if (wasSkipped(path, committed.has(path)) || !(committed.has(path) || disk.stat(path)?.isDirectory())) {
      throw new Refusal(
        'not_found',
        msg`That record has no file at ${path}.`,
        msg`Give the path from the repository's root. "gitmanager journal files" lists a record's uncommitted files.`,
      );
    }
  }
}

/** Shows the change to the working files as two commits. Ignored, private and large files are left out. */
async function diffOf(
  context: RepositoryContext,
  entry: Entry,
  recorded: RecordedState,
  target: PartialState,
) {
  const { repository, state, signal } = context;
  const [disk, largest] = [new Disk(repository.root), largeFileBytes(repository)];
  const isPrivate = await createPrivateTest(repository, recorded, signal);
  const isIgnored = withinAny([...state.ignored, ...state.unlistedFolders]);
  const shown = new Map(
    [...target.files].filter(
      ([path]) => !isIgnored(path) && !isPrivate(path) && (disk.file(path)?.size ?? 0) <= largest,
    ),
  );
  if (shown.size === 0 || shown.size > mostFilesInDiff) return undefined;
  const [onDisk = ''] = await buildTrees(
    repository,
    state.head.commit,
    [asOnDisk(disk, shown.keys())],
    signal,
  );
  return asCommits(context, onDisk, await treeWithFiles(repository, onDisk, shown, signal), timeOf(entry));
}

function outlineOf(
  { state }: RepositoryContext,
  { files, index, refs, config, head, stashes }: PartialState,
): OutlineEntry[] {
  const { written = [], deleted = [] } = Object.groupBy([...files.keys()].sort(), (path) =>
    files.get(path)?.kind === 'absent' ? 'deleted' : 'written',
  );
  const {
    made = [],
    removed = [],
    moved = [],
  } = Object.groupBy(refs.keys(), (name) =>
    !state.refs.has(name) ? 'made' : refs.get(name) ? 'moved' : 'removed',
  );
  const tracking = new Set(config.keys().map((key) => key.slice('branch.'.length, key.lastIndexOf('.'))));
  const retracked = [...tracking].filter(
    (name) => state.refs.has(`refs/heads/${name}`) && refs.get(`refs/heads/${name}`) !== null,
  );
  const onlyIn = (some: typeof state.stashes, others: typeof state.stashes) =>
    some.filter(({ id }) => !others.some((other) => other.id === id)).map(({ message }) => message);
  const place =
    head && (head.ref !== state.head.ref || !head.ref) ? [shortName(head.ref ?? head.commit ?? '')] : [];
  return [
    { text: msg`Write these files as they were`, items: written },
    { text: msg`Delete these files, which were not there`, items: deleted },
    { text: msg`Stage or unstage these files as they were`, items: [...index.keys()].sort() },
    { text: msg`Put HEAD back on`, items: place },
    { text: msg`Move these branches and tags back`, items: moved.map(refLabel) },
    { text: msg`Make these branches and tags again`, items: made.map(refLabel) },
    { text: msg`Give these branches the upstreams that they had`, items: retracked },
    { text: msg`Delete these branches and tags, which were not there`, items: removed.map(refLabel) },
    { text: msg`Bring back these stashes`, items: stashes ? onlyIn(stashes, state.stashes) : [] },
    {
      text: msg`Drop these stashes, which were not there`,
      items: stashes ? onlyIn(state.stashes, stashes) : [],
    },
  ].filter(({ items }) => items.length > 0);
}

function summaryOf(entry: Entry, part: RecordPart, { files, refs }: PartialState): Message {
  if (part.kind === 'whole') return msg`Restore the state of ${timeOf(entry)}`;
  const [only] = files.keys();
  if (part.kind === 'lost') {
    if (part.reset && refs.size > 0 && part.files.length + part.stashes.length + part.branches.length === 0)
      return msg`Bring back the commits of ${refLabel(part.reset.name)}`;
    if (!only && part.stashes.length === 0)
      return msg`Bring back ${[...refs.keys()].map(refLabel).join(', ')}`;
    if (!only || part.stashes.length + refs.size > 0)
      return msg`Bring back the work that was lost after ${timeOf(entry)}`;
    return files.size === 1 ? msg`Bring back ${only}` : msg`Bring back ${files.size} lost files`;
  }
  return only && files.size === 1
    ? msg`Restore ${only} from ${timeOf(entry)}`
    : msg`Restore ${files.size} files from ${timeOf(entry)}`;
}

async function rehearseLines(
  context: RepositoryContext,
  { record, paths = [], startLine, endLine }: Operation,
) {
  const { repository, signal } = context;
  const { commit } = await recordAsCommit(repository, record, { only: normalizePaths(paths), signal });
  const label = timeOf(findRecord(repository, record));
  const rehearsal = await rehearseRestore(
    context,
    { kind: 'restore', rev: commit, paths, startLine, endLine },
    label,
  );
  return { ...rehearsal, commands: [] };
}

async function rehearseRecord(given: RepositoryContext, operation: Operation): Promise<Rehearsal> {
  if (operation.startLine !== undefined || operation.endLine !== undefined)
    return rehearseLines(given, operation);
  const { repository, signal } = given;
  const state =
    given.state.depth === 'all' ? given.state : await readRepositoryState(repository, signal, 'all');
  const context = { ...given, state };
  const [entry, part] = findSource(context, operation);
  const { recorded, target, warnings } = await findRecordTarget(context, entry, part);
  if (part.kind === 'paths') await requireRecorded(context, recorded, target, part.paths);
  if (changesNothing(target))
    throw new AlreadyRestored(
      'invalid_state',
      msg`That is already as it was at ${timeOf(entry)}.`,
      msg`Choose another entry in the journal.`,
    );
  const { staged, stashes } = scopeOfRestoring(target, state);
  const diff = await diffOf(context, entry, recorded, target);
  return {
    summary: summaryOf(entry, part, target),
    outline: outlineOf(context, target),
    commands: [],
    warnings,
    refs: target.refs,
    ...(target.head && { head: target.head }),
    ...(diff && { diff }),
    writes: [...target.files.keys()],
    unstages: staged,
    dropsStashes: [...state.stashes, ...(target.stashes ?? [])].filter(({ id }) => stashes.includes(id)),
    dependsOn: [entry.id, [...target.files.keys()], target.index, target.flags, stashes],
    async run(transaction) {
      await restore(transaction, target, state);
      if (!operation.paths) answerOffers(repository, (keptIn) => keptIn === entry.id);
    },
  };
}

export const restoreRecordOperation: OperationDeclaration<'restore-record'> = {
  rehearse: rehearseRecord,
  traits: ({ paths, lost }) => ({
    runsDuringPause: paths !== undefined || lost === true,
    dependsOnUntrackedFiles: true,
    previewsWorkingFiles: true,
    alwaysNeedsCard: paths === undefined && !lost,
  }),
};
