import { failedChecks } from '../../../core/edits/check-batches';
import type { CheckpointPreview, Edit, EditFlag, EditRun, FileCard } from '../../../core/schemas/edit';
import { english } from '../../../core/schemas/message';
import type { Plan } from '../../../core/schemas/plan';
import type { VerificationSetup } from '../../../core/schemas/verification';
import { oneLine, outcomeText, section } from '../plan-text';

const flagTexts: Record<EditFlag, string> = {
  test: 'changes tests',
  checks: "changes the checks' own configuration",
  'loose-anchor': 'matched only when indentation and line ends were ignored',
  'unsure-encoding': 'written in an encoding that is a guess',
};

const outcomeTexts: Record<EditRun['outcome'], string> = {
  passed: 'verified',
  failed: 'failed',
  'failed-before': 'not verified: a check fails without the edit too',
  unverified: 'unverified',
};

function fileLine({ path, oldPath, change, additions, deletions, flags }: FileCard): string {
  const name = change === 'rename' ? `${oldPath} -> ${path}` : path;
  return [
    `${change}  ${name}  +${additions} -${deletions}`,
    ...flags.map((flag) => `[${flagTexts[flag]}]`),
  ].join('  ');
}

export function fileText(file: FileCard): string {
  // Marks that reorder or hide text would make the terminal show other code than is written.
  const patch = file.patch.replace(
    /\p{Cf}|\r(?!\n)/gu,
    (mark) => `<U+${mark.codePointAt(0)?.toString(16).toUpperCase()}>`,
  );
  return [oneLine(fileLine(file)), `Reason, in its proposer's words: ${oneLine(file.reason)}`, patch]
    .join('\n')
    .trimEnd();
}

function setupText({ checks, links, notes, trusted }: VerificationSetup): string[] {
  if (checks.length === 0)
    return ['', 'No command verifies it, so it will be labelled unverified.', ...notes.map(english)];
  const commands = checks.map(
    ({ kind, command, folder }) => `${kind}: ${command}${folder && ` (in ${folder})`}`,
  );
  return [
    ...section('Checks, run in a scratch copy first', commands, Infinity),
    ...section('What checks write into these linked folders cannot be undone', links),
    ...section('About the checks', notes),
    ...(trusted ? [] : ['', 'These commands are not trusted yet. Review them with "gitmanager trust".']),
  ];
}

function runText({ id }: Plan, { run, checkpoints }: Edit): string[] {
  if (!run) return [];
  const last = run.batches.at(-1)?.report;
  const results = last?.checks.map(({ state, command }) => `${state.padEnd(13)}  ${command}`) ?? [];
  const batches = run.batches.map(
    ({ name, report }, index) => `${index + 1}  ${name}: ${outcomeTexts[report.outcome]}`,
  );
  const targets = checkpoints.filter(({ canGoBack }) => canGoBack);
  const title = `Checkpoints ("gitmanager plan go-back ${id} NUMBER")`;
  return [
    '',
    `Result: ${outcomeTexts[run.outcome]}.${run.automatic ? ' It was approved automatically: nobody read it before it ran.' : ''}`,
    ...section('Checks', results, Infinity),
    ...section('About the result', last?.notes ?? []),
    ...section('Batches', batches.length > 1 ? batches : []),
    ...section('Left out', run.declined),
    ...section(
      title,
      targets.map(({ number, name }) => `${number}  ${number === 0 ? 'before the edit' : `after ${name}`}`),
    ),
  ];
}

/** What was done, without the diffs. */
export function editOutcomeText(plan: Plan, edit: Edit): string {
  const files = edit.files.filter(({ path }) => !edit.run?.declined.includes(path));
  return [
    outcomeText(plan),
    ...section('Files', files.map(fileLine), Infinity),
    ...(plan.state === 'done' && edit.branch ? ['', `It was applied on a new branch, ${edit.branch}.`] : []),
    ...runText(plan, edit),
  ].join('\n');
}

/** An edit's card. With `diffs` off, the caller shows each file's diff itself. */
export function editCardText(plan: Plan, edit: Edit, { diffs = true } = {}): string {
  const { affected, batches, branch, commit } = edit;
  const before = [
    ...section(
      'Batches, with a checkpoint after each',
      batches.length > 1 ? batches.map(({ name, paths }) => `${name} (${paths.length})`) : [],
    ),
    ...setupText(edit.setup),
    ...section('Uncommitted files that it deletes', plan.preview.filesAtRisk),
    ...section('Take note', [...plan.preview.warnings, ...edit.notes]),
    ...section('Not foreseen', commit || branch ? plan.preview.unforeseen : []),
    '',
    ...(branch ? [`The branch ${branch} is made first, since this one is protected or the default.`] : []),
    ...(commit ? ['Each checkpoint is committed, with your hooks.'] : []),
    'A snapshot is taken first, and it can be undone.',
  ];
  return [
    editOutcomeText(plan, edit),
    ...(diffs ? edit.files.flatMap((file) => ['', fileText(file)]) : []),
    ...section('Modules affected', affected.modules),
    ...section('Tests affected', affected.tests),
    ...(edit.run
      ? failedChecks(edit.run).flatMap(({ command, log }) => ['', `$ ${command}`, log.trimEnd()])
      : before),
  ].join('\n');
}

export function goingBackText({ summary, files, merged, overwrites, notes }: CheckpointPreview): string {
  return [
    oneLine(summary),
    ...section('Files', files),
    ...section('Your later changes are kept in', merged),
    ...section('Newer work that is overwritten (the journal keeps it)', overwrites),
    ...section('Take note', notes),
  ].join('\n');
}
