import { notifyFailure } from '../app/notices';
import { currentApi } from '../app/window-state';
import { runPlan } from '../plans/propose';
import { openDialog } from '../ui/Dialog';
import { CreateBranchDialog, SwitchDialog } from './BranchDialogs';
import { CreateTagDialog } from './CreateTagDialog';
import { StashDialog } from './StashDialog';

/** Asks for a name, and creates a branch at a commit. */
export function createBranchAt(rev: string, name = ''): void {
  openDialog((close) => <CreateBranchDialog rev={rev} name={name} onClose={close} />);
}

/** Asks for a name and a message, and tags a commit. */
export function createTagAt(rev: string): void {
  openDialog((close) => <CreateTagDialog rev={rev} onClose={close} />);
}

/** Asks for a message, and stashes these paths, or everything. */
export function stashChanges(paths?: string[]): void {
  openDialog((close) => <StashDialog paths={paths} onClose={close} />);
}

/**
 * Switches to a local or remote branch. If there is uncommitted work, first asks whether to keep or stash it.
 */
export function switchTo(branch: string): void {
  currentApi()('repository.status', undefined).then(({ totals: { files } }) => {
    if (files === 0) runPlan({ kind: 'switch', branch });
    else openDialog((close) => <SwitchDialog branch={branch} changed={files} onClose={close} />);
  }, notifyFailure);
}
