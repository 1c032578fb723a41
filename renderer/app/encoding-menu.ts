import { type Encoding, legacyEncodings } from '../../core/schemas/reading';
import type { MenuItem } from './menu-item';
import { notifyFailure } from './notices';
import { queryClientOf } from './queries';
import { currentApi } from './window-state';

/** The encodings that a person can choose for a file, in place of a guess. */
export function encodingMenu(path: string, current?: Encoding): MenuItem[] {
  const api = currentApi();
  return legacyEncodings.map((encoding) => ({
    label: encoding.toUpperCase(),
    checked: encoding === current,
    // What was read from a commit is otherwise kept for good, so everything is read again.
    run: () =>
      void api('changes.declareEncoding', { path, encoding }).then(
        () => queryClientOf(api).invalidateQueries(),
        notifyFailure,
      ),
  }));
}
