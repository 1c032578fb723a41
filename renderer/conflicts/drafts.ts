import { useTranslation } from 'react-i18next';
import type { FileConflict, TextConflict } from '../../core/schemas/conflict';
import { findConflicts } from '../../core/schemas/conflict-markers';
import type { ConflictDraft } from '../../core/schemas/drafts';
import type { DraftStep } from '../app/draft-steps';
import { show } from '../app/navigation';
import { useRead, useStatus } from '../app/queries';
import { keepForRecovery } from '../app/recovery';
import { createRepositoryStore } from '../app/window-state';

/** Drafts by the `sidesVersion` of their conflict. */
type Drafts = Record<string, ConflictDraft>;

/** Edits that are not saved to their files yet. */
const useDrafts = createRepositoryStore<Drafts>(() => ({}));
keepForRecovery('conflicts', useDrafts);

/** Drafts that have gone into their files. If that is undone, the draft is there again. */
const useRetiredDrafts = createRepositoryStore<Drafts>(() => ({}));

/** One choice of a side, or a run of typing. */
interface Step {
  path: string;
  sidesVersion: string;
  name: 'choice' | 'typing' | 'startOver';
  before: ConflictDraft | undefined;
  after: ConflictDraft | undefined;
  at: number;
}

const mostSteps = 100;
/** The steps that Undo and Redo can take, each with the next one last. */
const useSteps = createRepositoryStore<Record<DraftStep['kind'], Step[]>>(() => ({ undo: [], redo: [] }));

function chooseDraft({ version }: FileConflict, own?: ConflictDraft, retired?: ConflictDraft) {
  return own ?? (retired?.version === version ? retired : undefined);
}

export function useConflictDraft(conflict: FileConflict): ConflictDraft | undefined {
  const find = (drafts: Drafts) => drafts[conflict.sidesVersion];
  return chooseDraft(conflict, useDrafts(find), useRetiredDrafts(find));
}

export function currentDraft(conflict: FileConflict): ConflictDraft | undefined {
  const { sidesVersion } = conflict;
  return chooseDraft(conflict, useDrafts.getState()[sidesVersion], useRetiredDrafts.getState()[sidesVersion]);
}

function setDraft(sidesVersion: string, draft: ConflictDraft | undefined): void {
  const without = ({ [sidesVersion]: _dropped, ...others }: Drafts) => others;
  useRetiredDrafts.setState(without, true);
  useDrafts.setState((drafts) => (draft ? { ...drafts, [sidesVersion]: draft } : without(drafts)), true);
}

function takeStep(conflict: FileConflict, name: Step['name'], after: ConflictDraft | undefined): void {
  const { path, sidesVersion } = conflict;
  const step = { path, sidesVersion, name, before: currentDraft(conflict), after, at: Date.now() };
  useSteps.setState(({ undo }) => {
    const last = undo.at(-1);
    const goesOn = name === 'typing' && last?.name === name && last.after === step.before;
    const steps = goesOn ? undo.with(-1, { ...step, before: last.before }) : [...undo, step];
    return { undo: steps.slice(-mostSteps), redo: [] };
  });
  setDraft(sidesVersion, after);
}

/** `version` is that of the file on disk that the text began from. */
export function keepDraft(conflict: TextConflict, version: string, text: string): void {
  const count = (whole: string) => findConflicts(whole.split(/\r\n|\r|\n/), conflict.markerSize).length;
  const isChoice = count(text) < count(currentDraft(conflict)?.text ?? conflict.result);
  takeStep(conflict, isChoice ? 'choice' : 'typing', { version, text, savedAt: Date.now() });
}

export function dropDraft(conflict: FileConflict): void {
  takeStep(conflict, 'startOver', undefined);
}

/** Puts away a draft whose file has been saved or resolved. */
export function retireDraft(conflict: FileConflict): void {
  const draft = currentDraft(conflict);
  setDraft(conflict.sidesVersion, undefined);
  if (draft) useRetiredDrafts.setState({ [conflict.sidesVersion]: draft });
}

function useNextStep(kind: DraftStep['kind']): DraftStep[] {
  const { t } = useTranslation('conflicts');
  const files = useStatus().data?.files;
  const step = useSteps((steps) => steps[kind]).findLast((candidate) =>
    files?.some(({ path, unstaged }) => path === candidate.path && unstaged === 'conflicted'),
  );
  const conflict = useRead(
    'conflicts.read',
    { path: step?.path ?? '' },
    { enabled: step !== undefined },
  ).data;
  // The same file may be in another conflict by now, at a later commit of a rebase.
  if (!step || conflict?.sidesVersion !== step.sidesVersion) return [];
  const { path, sidesVersion, name, before, after, at } = step;
  const run = () => {
    const other = kind === 'undo' ? 'redo' : 'undo';
    useSteps.setState((steps) => ({
      [kind]: steps[kind].filter((kept) => kept !== step),
      [other]: [...steps[other], { ...step, at: Date.now() }],
    }));
    setDraft(sidesVersion, kind === 'undo' ? before : after);
    show({ kind: 'conflict', path });
  };
  return [{ kind, summary: t(`steps.${name}`, { path }), at, run }];
}

export function useConflictSteps(): DraftStep[] {
  return [...useNextStep('undo'), ...useNextStep('redo')];
}
