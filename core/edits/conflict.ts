import type { Repository } from '../git/repository';
import { maskFile } from '../reader/masked-file';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import { readSettings } from '../settings/settings';
import { requireNoMask } from './anchors/editable-text';
import { requireNoPlaceholder } from './anchors/placeholders';
import { Guardrails, requireEditsEnabled } from './guardrails';

/** The conflict editor's text as a model may see it, if that file may be both shared and edited. */
export async function shareConflictedText(
  repository: Repository,
  path: string,
  text: string,
): Promise<string> {
  requireEditsEnabled(repository);
  if (!readSettings(repository)['sharing.content']) {
    throw new Refusal(
      'sharing_disabled',
      msg`Sharing content is off for this repository, so no model may see this conflict.`,
      msg`Resolve it yourself, or turn sharing on in Settings.`,
    );
  }
  const guardrails = await Guardrails.load(repository);
  await guardrails.require([path], []);
  await guardrails.read(path);
  return maskFile(path, text);
}

/** Refuses proposed lines that only stand in for code, or for a secret. */
export function requireRealCode(path: string, text: string, proposed: string): void {
  requireNoPlaceholder(path, text, proposed);
  requireNoMask(path, proposed);
}
