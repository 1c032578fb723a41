import { access, constants, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { withScratchFolder } from '../files/scratch';
import type { GitOptions } from '../run';

/** What the guard prints when it stops a push. */
export const sourceMovedMark = 'gitmanager: the ref has moved';

/**
 * Runs in place of each hook that a push runs, and then runs the user's. It first empties the configuration
 * that names it, so that the user's own hook, and every Git started from then on, sees the user's own
 * `core.hooksPath`.
 */
const script = `#!/bin/sh
: > "\${0%/*}/config"
name=\${0##*/}
input=$(cat)
if [ "$name" = pre-push ]; then
  printf '%s\\n' "$input" | while read -r ref id rest; do
    [ "$ref" != "$GITMANAGER_PUSH_REF" ] || [ "$id" = "$GITMANAGER_PUSH_ID" ] || exit 1
  done || { echo '${sourceMovedMark}' >&2; exit 1; }
fi
hook=$(git rev-parse --git-path "hooks/$name") || exit 1
[ -f "$hook" ] && [ -x "$hook" ] || exit 0
{ [ -z "$input" ] || printf '%s\\n' "$input"; } | "$hook" "$@"
`;

/**
 * A pre-push hook is only told a ref's name if the push is by name, and Git then reads that ref itself: for
 * `HEAD` or a second address, only after it has connected. These options stop the push if the ref has moved.
 */
export function withPushGuard<T>(
  { ref, id }: { ref: string; id: string },
  push: (options: Required<Pick<GitOptions, 'config' | 'env'>>) => Promise<T>,
): Promise<T> {
  return withScratchFolder(async (scratch) => {
    const folder = scratch.replaceAll('\\', '/');
    for (const name of ['pre-push', 'reference-transaction'])
      await writeFile(join(folder, name), script, { mode: 0o700 });
    // Where the temporary folder forbids programs, Git would skip the guard and the user's hook with it.
    const canRun = await access(join(folder, 'pre-push'), constants.X_OK).then(
      () => true,
      () => false,
    );
    if (!canRun) return push({ config: {}, env: {} });
    const quoted = folder.replaceAll('"', '\\"').replaceAll('\n', '\\n');
    await writeFile(join(folder, 'config'), `[core]\nhooksPath = "${quoted}"\n`);
    return push({
      config: { 'include.path': `${folder}/config` },
      env: { GITMANAGER_PUSH_REF: ref, GITMANAGER_PUSH_ID: id },
    });
  });
}
