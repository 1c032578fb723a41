import { msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';
import { prepareFolder } from '../files/new-folder';
import { withoutLock } from '../lock';
import type { RemoteUrl } from './remote-url';
import { runTransport, type TransportOptions } from './transport';

/** Clones into a new or empty folder, and gives its path. If it fails or is cancelled, nothing is left. */
export async function cloneRepository(
  { url }: RemoteUrl,
  folder: string,
  { submodules, ...options }: TransportOptions & { submodules: boolean },
): Promise<string> {
  const { root, isEmpty, undo } = await prepareFolder(folder);
  if (!isEmpty) {
    throw new Refusal('invalid_argument', msg`${root} is not empty.`, msg`Choose a new or empty folder.`);
  }
  const args = ['clone', '--progress', ...(submodules ? ['--recurse-submodules'] : []), '--', url, root];
  try {
    await runTransport(withoutLock({ root, untrusted: [] }), args, {
      ...options,
      config: { 'protocol.ext.allow': 'never' },
    });
    return root;
  } catch (error) {
    await undo();
    throw error;
  }
}
