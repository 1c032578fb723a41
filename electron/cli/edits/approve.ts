import type { Command } from 'commander';
import { applyIfAutomatic, approveEdit, type EditApproval } from '../../../core/edits/approve';
import { goBackToCheckpoint, previewCheckpoint } from '../../../core/edits/checkpoints';
import { getEdit } from '../../../core/edits/queue';
import type { Repository } from '../../../core/git/repository';
import { getPlan } from '../../../core/plans/queue';
import type { Edit } from '../../../core/schemas/edit';
import type { Plan } from '../../../core/schemas/plan';
import { hasCode, Refusal } from '../../../core/schemas/refusal';
import { whyRefused } from '../../../core/settings/guard';
import { invocation } from '../invocation';
import { printNote } from '../terminal';
import { editCardText, editOutcomeText, fileText, goingBackText } from './edit-text';
import { createCheckPrinter } from './print-checks';

interface Flags {
  yes?: boolean;
  file?: string[];
  commit?: boolean;
}

function falseIfDeclined(error: unknown): false {
  if (hasCode(error, 'cancelled')) return false;
  throw error;
}

/** Asks as the approval mode says, and gives the files that were approved. */
async function askWhichFiles(plan: Plan, edit: Edit, command: Command): Promise<EditApproval['files']> {
  const { file: named, commit = edit.commit } = command.opts<Flags>();
  // The `--yes` of `ask` agrees to sending content. It is given before there is an edit to agree to.
  const yes = command.name() === 'approve' && Boolean(command.opts<Flags>().yes);
  const { confirm } = invocation(command, { yes });
  const files = edit.files.filter(({ path }) => !named || named.includes(path));
  const shown = { ...edit, files, commit };
  if (edit.approval !== 'file' || yes) {
    await confirm(editCardText(plan, shown), 'Check this edit, and apply it if it passes?');
    return named ?? files.map(({ path }) => path);
  }
  printNote(editCardText(plan, shown, { diffs: false }));
  const approved = named?.filter((path) => !files.some((file) => file.path === path)) ?? [];
  for (const file of files) {
    if (await confirm(`\n${fileText(file)}`, 'Approve this file?').then(() => true, falseIfDeclined))
      approved.push(file.path);
  }
  return approved;
}

async function askAndRun(repository: Repository, plan: Plan, command: Command, signal: () => AbortSignal) {
  const edit = await getEdit(repository, plan.id);
  const files = plan.state === 'pending' ? await askWhichFiles(plan, edit, command) : undefined;
  const { commit } = command.opts<Flags>();
  const approval = {
    version: edit.version,
    files,
    commit,
    signal: signal(),
    onProgress: createCheckPrinter(),
  };
  return approveEdit(repository, plan.id, approval);
}

export async function approveAtTerminal(
  repository: Repository,
  shown: Plan,
  command: Command,
): Promise<void> {
  const { print, fail, cancelOnSignal } = invocation(command);
  const plan = await askAndRun(repository, shown, command, cancelOnSignal);
  const edit = await getEdit(repository, plan.id);
  if (plan.state === 'failed' && plan.failure) fail(Refusal.revive(plan.failure), { ...plan, edit });
  else print({ ...plan, edit }, () => editOutcomeText(plan, edit));
}

/** For `gitmanager ask`: runs the assistant's edit if that is automatic, and otherwise asks whoever is at the terminal. */
export async function approveAssistantEdit(
  repository: Repository,
  id: string,
  command: Command,
  signal: AbortSignal,
) {
  if (whyRefused('approve', 'command', repository)) return;
  await applyIfAutomatic(repository, id, { signal, onProgress: createCheckPrinter() });
  let plan = await getPlan(repository, id, signal);
  if (plan.state === 'pending' && process.stdin.isTTY) {
    process.stderr.write('\n');
    plan = (await askAndRun(repository, plan, command, () => signal).catch(falseIfDeclined)) || plan;
  }
  if (plan.state === 'done') printNote(`\n${editOutcomeText(plan, await getEdit(repository, id))}`);
}

export async function showEdit(repository: Repository, plan: Plan, command: Command): Promise<void> {
  const edit = await getEdit(repository, plan.id);
  invocation(command).print({ ...plan, edit }, () => editCardText(plan, edit));
}

export async function goBack(id: string, checkpoint: number, command: Command): Promise<void> {
  const cli = invocation(command);
  const repository = await cli.repository();
  const preview = await previewCheckpoint(repository, { id, checkpoint });
  await cli.confirm(goingBackText(preview), 'Go ahead?');
  const done = await goBackToCheckpoint(repository, { id, checkpoint, version: preview.version });
  cli.print(done, () => goingBackText(done));
}
