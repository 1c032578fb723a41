import type { Repository } from '../../git/repository';
import type { Message } from '../../schemas/message';
import { isInThisWorktree, isOpen, isRecordRow, readChange, readSnapshot, selectEntries } from '../entries';

/** What GitManager's own writes changed between two records. */
export interface OwnChanges {
  files: Set<string>;
  staged: Set<string>;
  /** Where they left each ref. One that is still running or paused gives `undefined`. */
  refs: Map<string, string | null | undefined>;
  /** Where they left HEAD, as a `RefMove` names it. */
  heads: Set<string | null>;
  stashes: Set<string>;
  /** One of them has not ended, and so HEAD may be anywhere. */
  isUnderWay: boolean;
  /** The summary of the last one in this working tree. */
  last?: Message;
}

export function readOwnChanges(repository: Repository, after: number): OwnChanges {
  const own: OwnChanges = {
    ...{ files: new Set(), staged: new Set(), refs: new Map() },
    ...{ heads: new Set(), stashes: new Set(), isUnderWay: false },
  };
  const ended = selectEntries(repository, `sequence > ? AND NOT ${isRecordRow} ORDER BY sequence`, after);
  for (const entry of [...ended, ...selectEntries(repository, 'is_active = 1')]) {
    const [change, snapshot] = isOpen(entry)
      ? [null, readSnapshot(repository, entry.id)]
      : [readChange(repository, entry.id)];
    for (const [name, id] of change?.after.refs ?? []) own.refs.set(name, id);
    for (const name of snapshot?.refs.keys() ?? []) own.refs.set(name, undefined);
    const [had, left] = [change?.before, change?.after].map(
      (side) => new Set(side?.stashes?.map(({ id }) => id)),
    );
    for (const id of had?.symmetricDifference(left ?? had) ?? []) own.stashes.add(id);
    if (!isInThisWorktree(repository, entry)) continue;
    if (!own.last || !isOpen(entry)) own.last = entry.summary;
    for (const path of (change?.before ?? snapshot)?.files.keys() ?? []) own.files.add(path);
    for (const path of change?.before.index.keys() ?? snapshot?.declared.staged ?? []) own.staged.add(path);
    if (change?.after.head) own.heads.add(change.after.head.ref ?? change.after.head.commit);
    // A write that was paused at the last record may have been rolled back since, which leaves no change to read.
    own.isUnderWay ||= isOpen(entry) || entry.state === 'aborted';
  }
  return own;
}
