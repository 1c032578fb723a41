import type { Repository } from '../../git/repository';
import { refLabel, shortName } from '../../schemas/git';
import type { RecordFacts } from '../../schemas/journal';
import { type Message, msg } from '../../schemas/message';
import { firstFew } from '../../schemas/text';
import { type Entry, nextSequence, worktreeKey } from '../entries';
import { isSameFile, rawFiles } from '../stored-state';
import type { OpenRecord } from './chain';
import type { OutsideChange } from './outside';
import type { RecordedState } from './state';

const mostNamed = 2;

type Sides = Record<'before' | 'after', RecordedState>;

const listed = (names: readonly string[]) => firstFew(names, mostNamed).join(', ');

/** Names the Git command that one line of the reflog stands for. */
function nameAction(
  action: string,
  { moves, loss }: OutsideChange,
  { before, after }: Sides,
): Message | undefined {
  const [, command = '', detail = '', rest = ''] = /^([\w-]+)(.*?)(?:: (.*))?$/.exec(action) ?? [];
  if (detail.includes('(abort)')) return msg`Aborted rebase`;
  switch (command) {
    case 'commit':
      return detail.includes('amend') ? msg`Amend "${rest}"` : msg`Commit "${rest}"`;
    case 'reset': {
      // The reflog does not give the mode, but only a hard reset leaves no change to a tracked file.
      const isHard = !after.status.values().some((status) => status === 'edited' || status === 'staged');
      if (before.stop && !after.stop) return msg`Aborted ${before.stop.split(' ')[0] ?? ''}`;
      if (
        isHard ||
        loss.reset ||
        loss.files.some((path) => !isSameFile(before.files.get(path), after.files.get(path)))
      )
        return msg`Hard reset`;
      return moves.length > 0 ? msg`Reset` : undefined;
    }
    case 'checkout':
      return msg`Switch to ${shortName(after.head.ref ?? after.head.commit ?? '')}`;
    case 'rebase':
      return msg`Rebase`;
    case 'merge':
      return msg`Merge of ${detail.trim()}`;
    case 'pull':
      return msg`Pull`;
    case 'cherry-pick':
      return msg`Cherry-pick`;
    case 'revert':
      return msg`Revert`;
    case 'am':
      return msg`Patches applied`;
    default:
      return undefined;
  }
}

function nameMoves({ moves }: OutsideChange): Message | undefined {
  const {
    deleted = [],
    created = [],
    moved = [],
  } = Object.groupBy(
    moves.filter(({ name }) => name !== 'HEAD'),
    ({ from, to }) => (to === null ? 'deleted' : from === null ? 'created' : 'moved'),
  );
  const [gone, added, others] = [deleted, created, moved].map((some) =>
    listed(some.map(({ name }) => refLabel(name))),
  );
  if (gone && added && deleted[0]?.from === created[0]?.to) return msg`${gone} renamed to ${added}`;
  if (gone) return msg`${gone} deleted`;
  if (others) return msg`${others} moved`;
  if (added) return msg`${added} created`;
  return moves.length > 0 ? msg`HEAD moved` : undefined;
}

/** Names what was done, from the reflog where that has a line for it, and otherwise from what changed. */
function nameCommand(change: OutsideChange, sides: Sides): Message | undefined {
  const { actions, moves, loss, addedStashes, removedStashes } = change;
  const { before, after } = sides;
  const lostTracked = loss.files.some(
    (path) => !['untracked', 'ignored'].includes(before.status.get(path) ?? ''),
  );
  if (loss.files.length === 0 && loss.stashes.length > 0) return msg`Stash dropped`;
  if (loss.files.length === 0 && loss.branches.length > 0) return nameMoves(change);
  // `git stash` resets too, and writes that in the reflog.
  if (addedStashes > 0 && moves.length === 0 && loss.files.length === 0) return msg`Stash`;
  const reset = actions.findLast((action) => action.startsWith('reset: '));
  const hasMovedHead = moves.some(({ name }) => name === 'HEAD' || name === after.head.ref);
  const action = lostTracked ? (reset ?? actions.at(-1)) : hasMovedHead ? actions.at(-1) : undefined;
  const named = action && nameAction(action, change, sides);
  if (named) return named;
  if (loss.files.length > 0) return lostTracked ? msg`Changes discarded` : msg`Files deleted`;
  return nameMoves(change) ?? (removedStashes > 0 ? msg`Stash applied` : undefined);
}

function nameLoss({ loss: { files, stashes }, leftCommits }: OutsideChange): Message | undefined {
  const [first, ...others] = [
    files.length === 1 && msg`1 file's edits were lost`,
    files.length > 1 && msg`${files.length} files' edits were lost`,
    stashes.length === 1 && msg`1 stash was lost`,
    stashes.length > 1 && msg`${stashes.length} stashes were lost`,
    leftCommits && msg`commits were left on no branch`,
  ].filter((part) => part !== false);
  return first && others.reduce((all, part) => msg`${all}, and ${part}`, first);
}

/** Gives a record its summary, and says what caused it. */
function nameRecord(change: OutsideChange, sides: Sides): { summary: Message; cause: RecordFacts['cause'] } {
  const [command, loss] = [nameCommand(change, sides), nameLoss(change)];
  if (command) {
    const summary = loss ? msg`${command}, outside GitManager: ${loss}` : msg`${command}, outside GitManager`;
    return { summary, cause: 'outside' };
  }
  const { edited, restaged, lastOwn } = change;
  if (edited.length > mostNamed) return { summary: msg`Edits to ${edited.length} files`, cause: 'edit' };
  if (edited.length > 0) return { summary: msg`Edits to ${listed(edited)}`, cause: 'edit' };
  if (restaged.length > 0) return { summary: msg`Staging of ${listed(restaged)}`, cause: 'edit' };
  return { summary: lastOwn ? msg`After: ${lastOwn}` : msg`Recorded state`, cause: 'own' };
}

/** Makes the journal entry of a record. `change` is what happened since `previous`. */
export function describeRecord(
  repository: Repository,
  id: string,
  recorded: RecordedState,
  previous: OpenRecord | null,
  change: OutsideChange | null,
): Entry {
  const { summary, cause } =
    previous && change
      ? nameRecord(change, { before: previous.state, after: recorded })
      : ({ summary: msg`First record`, cause: 'edit' } as const);
  const { files = [], stashes = [], branches: deleted = [], reset } = change?.loss ?? {};
  const branches = reset ? [...deleted, reset.name] : deleted;
  const loss = previous &&
    files.length + stashes.length + branches.length > 0 && {
      loss: { keptIn: previous.id, files: files.length, stashes: stashes.length, branches: branches.length },
    };
  return {
    ...{ id, kind: 'record', state: 'done', summary, plan: null, undoes: [], undoable: false },
    ...{ worktree: repository.root, worktreeKey: worktreeKey(repository), isWorktreeLocal: true },
    sequence: nextSequence(repository),
    createdAt: new Date().toISOString(),
    duringStop: recorded.stop,
    refs: change?.moves ?? [],
    fileCount: rawFiles(recorded.files).length,
    headAfter: recorded.head.commit,
    record: { cause, ...loss },
  };
}

/** Marks a record as one that was asked for. Without a label it returns the entry as it is. */
export function withLabel(entry: Entry, label: string | undefined): Entry {
  if (label === undefined || !entry.record) return entry;
  const isOutside = entry.record.cause === 'outside';
  const summary = isOutside ? msg`${entry.summary} (saved as "${label}")` : msg`Saved as "${label}"`;
  return { ...entry, summary: label ? summary : entry.summary, record: { ...entry.record, label } };
}
