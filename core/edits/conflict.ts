import iconv from 'iconv-lite';
import { splitLines } from '../git/formats/patch';
import type { Repository } from '../git/repository';
import { readDeclaredEncodings } from '../reader/declared-encoding';
import { decodeAs, detectEncoding, linesOf } from '../reader/decode';
import { maskFile } from '../reader/masking/masked-file';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import { withoutLineEnd } from '../schemas/text';
import { readSettings } from '../settings/settings';
import { requireNoMask } from './anchors/editable-text';
import { requireNoPlaceholder } from './anchors/placeholders';
import { Guardrails, requireEditsEnabled } from './guardrails';

/**
 * Returns the conflict editor's text with secrets masked, for a model. Throws unless the file may be both
 * shared and edited.
 */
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
  const onDisk = await guardrails.read(path);
  const declared = (await readDeclaredEncodings(repository, [path])).get(path);
  const detected = onDisk && detectEncoding(onDisk, declared);
  if (!onDisk || !detected?.unsure) return maskFile(path, text);
  // The lines that were left alone go back to their own bytes, which a wrong guess may not be able to write.
  const original = new Map(
    splitLines(Buffer.concat([onDisk, Buffer.from('\n')])).map((line) => [
      withoutLineEnd(decodeAs(line, detected.encoding)),
      line,
    ]),
  );
  const lines = linesOf(text).map(
    (line) => original.get(withoutLineEnd(line)) ?? iconv.encode(line, detected.encoding),
  );
  return maskFile(path, text, Buffer.concat(lines));
}

/** Throws if the proposed lines contain a placeholder for code or a secret's mask. */
export function requireRealCode(path: string, text: string, proposed: string): void {
  requireNoPlaceholder(path, text, proposed);
  requireNoMask(path, proposed);
}
