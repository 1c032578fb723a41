import { previewChecks, runRequestedChecks } from '../../../core/edits/check-on-request';
import { requireTrusted } from '../../../core/edits/verify/verify';
import type { Repository } from '../../../core/git/repository';
import { msg } from '../../../core/schemas/message';
import { Refusal } from '../../../core/schemas/refusal';
import type { CheckRequest, ChecksReport } from '../../../core/schemas/verification';
import { refreshTrust } from '../../../core/settings/trust';
import { isAgreed } from '../terminal';
import { createCheckPrinter } from './print-checks';

/** Asks whoever is at the terminal to run the checks that the model wants. `--yes` does not answer for them. */
export async function askToRunChecks(
  opened: Repository,
  request: CheckRequest,
  signal: AbortSignal,
): Promise<ChecksReport | null> {
  const repository = await refreshTrust(opened);
  const { setup, checks } = await previewChecks(repository, request, 'command');
  const { fingerprint, links } = requireTrusted(setup);
  if (!process.stdin.isTTY) {
    throw new Refusal(
      'not_allowed',
      msg`There is no terminal to ask on.`,
      msg`Go on without them, and say that they were not run.`,
    );
  }
  const details = [
    '\nThe assistant asks to run these in a scratch copy, and to read the log of any that fail:',
    ...checks.map(({ command, folder }) => `  ${command}${folder && ` (in ${folder})`}`),
    ...(links.length > 0 ? [`What they write into these folders cannot be undone: ${links.join(', ')}`] : []),
  ];
  if (!(await isAgreed(details.join('\n'), 'Run the checks?', signal))) return null;
  const print = createCheckPrinter();
  return runRequestedChecks(repository, request, {
    fingerprint,
    signal,
    onProgress: (progress) => print({ ...progress, stage: 'checking', batch: 1, batchCount: 1 }),
  });
}
