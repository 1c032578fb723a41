import { hash } from 'node:crypto';
import { accessSync, constants, readFileSync, statSync } from 'node:fs';
import { isAbsolute, join, relative, sep } from 'node:path';
import type { FoundProgram } from '../../schemas/git';
import { expandHome } from '../files/home';
import { fileStamp } from '../files/stamp';
import { type ConfigEntry, isConditional, isFromRepository, possibleEntries } from '../formats/config-entry';
import type { ConfiguredCheckout } from '../repository';
import { hooksFolder } from './hooks-folder';

const largestRead = 16 * 2 ** 20;
const charactersShown = 4000;
const endings = process.platform === 'win32' ? ['', '.exe'] : [''];

/** What each release of `git lfs install` writes. Only its error message differs, which runs nothing. */
const stockLfsHook =
  /^#!\/bin\/sh\ncommand -v git-lfs >\/dev\/null 2>&1 \|\| \{ (?:echo >&2|printf >&2 "\\n%s\\n\\n") "(?:[^"$`\\\n]|\\n)*"; exit [02]; \}\ngit lfs (?:pre-push|post-checkout|post-commit|post-merge) "\$@"\n?$/;

/** The content of a file that Git would run, or `null` if it would not. One that is too large gives its stamp. */
function readExecutable(path: string): { bytes: Buffer } | { stamp: string } | null {
  let stamp: string | undefined;
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile()) return null;
    accessSync(path, constants.X_OK);
    stamp = fileStamp(stats);
    return stats.size > largestRead ? { stamp } : { bytes: readFileSync(path) };
  } catch {
    // A program can be executable without being readable.
    return stamp ? { stamp } : null;
  }
}

/** A path from `root` with forward slashes, or `null` if it lies outside. */
function relativeWithin(root: string, path: string): string | null {
  const steps = relative(root, path);
  return isAbsolute(steps) || steps.split(sep)[0] === '..' ? null : steps.replaceAll(sep, '/');
}

/** Whether a setting names a folder of the user's own. A relative path does not: it leads into each repository. */
function isUsersFolder(entry: ConfigEntry): boolean {
  return !isFromRepository(entry) && isAbsolute(expandHome(entry.value));
}

/** Whether a hook is a copy of one in the user's template, which Git puts into each repository that it makes. */
function isFromTemplate(config: readonly ConfigEntry[], name: string, bytes: Buffer): boolean {
  const template = config.findLast((entry) => entry.key === 'init.templatedir' && isUsersFolder(entry));
  const original = template && readExecutable(join(expandHome(template.value), 'hooks', name));
  return Boolean(original && 'bytes' in original && original.bytes.equals(bytes));
}

function listFolders(checkout: ConfiguredCheckout): { folder: string; isUsers: boolean }[] {
  const entries = possibleEntries(checkout.config, 'core.hookspath');
  const folders = entries.map((entry) => ({
    folder: hooksFolder(checkout, [entry]),
    isUsers: isUsersFolder(entry),
  }));
  const mayUseDefault = entries.length === 0 || entries.some(isConditional);
  return mayUseDefault ? [...folders, { folder: hooksFolder(checkout, []), isUsers: false }] : folders;
}

/** The hook files that Git would run at these events, apart from those of stock Git LFS. */
export function listHookFiles(checkout: ConfiguredCheckout, events: readonly string[]): FoundProgram[] {
  const names = events.flatMap((event) => endings.map((ending) => ({ event, name: event + ending })));
  return listFolders(checkout).flatMap(({ folder, isUsers }) =>
    names.flatMap(({ event, name }): FoundProgram[] => {
      const path = join(folder, name);
      const content = readExecutable(path);
      if (!content) return [];
      const hook = { kind: 'hook', key: event, value: relativeWithin(checkout.root, path) ?? path } as const;
      if ('stamp' in content) return [{ ...hook, isUsers, content: content.stamp, script: '' }];
      const { bytes } = content;
      const text = bytes.includes(0) ? '' : bytes.toString();
      if (stockLfsHook.test(text)) return [];
      return [
        {
          ...hook,
          isUsers: isUsers || isFromTemplate(checkout.config, name, bytes),
          content: hash('sha256', bytes),
          script: text.length > charactersShown ? `${text.slice(0, charactersShown)}\n…` : text,
        },
      ];
    }),
  );
}

/** The hook folders that lie among the working files, where a checkout can bring in a hook and then run it. */
export function listTrackableHookFolders(checkout: ConfiguredCheckout): string[] {
  return listFolders(checkout).flatMap(({ folder, isUsers }) =>
    isUsers || relativeWithin(checkout.commonDir, folder) !== null
      ? []
      : (relativeWithin(checkout.root, folder) ?? []),
  );
}
