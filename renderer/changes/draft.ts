import { useEffect } from 'react';
import { type CommitDraft, emptyDraft, joinMessage, type StartingMessage } from '../../core/schemas/changes';
import type { Api } from '../app/api';
import { notifyFailure } from '../app/notices';
import { useRead, useStatus } from '../app/queries';
import { createRepositoryStore, currentApi, useApi } from '../app/window-state';

export type MessageParts = NonNullable<CommitDraft['typed']>;

export const useCommitDraft = createRepositoryStore<CommitDraft>(() => emptyDraft);

export function changeDraft(change: Partial<CommitDraft>): void {
  useCommitDraft.setState(change);
  currentApi()('changes.saveDraft', useCommitDraft.getState()).catch(notifyFailure);
}

/**
 * Continuing a stopped operation commits the message that was typed for it. This then clears it from the box.
 */
export async function dropUsedMessage(api: Api): Promise<void> {
  const { typed } = useCommitDraft.getState();
  const saved = typed && (await api('changes.draft', undefined).catch(() => null));
  if (saved && !saved.typed && useCommitDraft.getState().typed === typed)
    useCommitDraft.setState({ typed: null });
}

export function splitMessage(message: string): MessageParts {
  const [summary = '', ...rest] = message.split(/\r?\n/);
  return { summary, description: rest.join('\n').replace(/^\n+/, '') };
}

export function isBlank({ summary, description }: MessageParts): boolean {
  return (summary + description).trim() === '';
}

export type NextCommit = ReturnType<typeof useNextCommit>;

/**
 * The commit that the commit box would make now. Its message is what was typed, or else the one Git prepared.
 */
export function useNextCommit() {
  const api = useApi();
  const draft = useCommitDraft();
  const status = useStatus().data;
  const canAmend =
    Boolean(status?.head) && status?.operation !== 'merge' && status?.operation !== 'cherry-pick';
  const amend = canAmend && draft.amend === status?.head ? draft.amend : null;
  const query = useRead('changes.commitContext', { amend }, { keepPrevious: true });
  const prepared = query.data?.start ?? null;
  const found = useRead('changes.undoneMessage', undefined).data;
  // The message of a merge or pick that has stopped since is the one that Git would use.
  const undone = found && !amend && (prepared?.source !== 'prepared' || found.isMerge) ? found : null;
  const start: StartingMessage | null = undone
    ? { source: 'undone', text: undone.text, guidance: '' }
    : prepared;
  const isUndoneSeen = undone !== null && draft.undoneSeen === undone.entry;

  useEffect(() => {
    const left = new AbortController();
    api('changes.draft', undefined).then((saved) => {
      if (!left.signal.aborted && useCommitDraft.getState() === emptyDraft) useCommitDraft.setState(saved);
    }, notifyFailure);
    return () => left.abort();
  }, [api]);

  // A box that was emptied by hand takes the next message that Git prepares.
  useEffect(() => {
    const { typed } = useCommitDraft.getState();
    if (start?.text && !isUndoneSeen && typed && isBlank(typed)) changeDraft({ typed: null });
  }, [start?.text]);

  const { typed } = draft;
  const parts = typed ?? splitMessage(start?.text ?? '');
  return {
    ...draft,
    amend,
    canAmend,
    status,
    context: query.data && { ...query.data, start },
    undone,
    contextFailure: query.error,
    parts,
    message: typed ? joinMessage(typed) : (start?.text ?? ''),
    /** As in Git, a template is not a message until it has been edited. */
    hasMessage:
      parts.summary.trim() !== '' &&
      (typed !== null || (start?.source !== 'template' && !query.isPlaceholderData)),
  };
}
