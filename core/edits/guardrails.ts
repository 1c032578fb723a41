import { readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { findIgnored } from '../git/commands/check-ignore';
import { listIndex } from '../git/commands/entries';
import { requireWorkPath } from '../git/files/work-paths';
import type { Repository } from '../git/repository';
import { Disk } from '../journal/disk';
import { readFileBytes } from '../reader/file-bytes';
import { isWithheld, loadPolicy, type Policy, refusalFor } from '../reader/policy/policy';
import { type Message, msg } from '../schemas/message';
import { foldersOf, withinAny } from '../schemas/paths';
import { Refusal } from '../schemas/refusal';
import { pathMatcher } from '../settings/path-patterns';
import { readSettings } from '../settings/settings';
import { readTeamRules } from '../settings/team-rules';
import { protectedPaths } from './protected-paths';

const largestEditedBytes = 8 * 2 ** 20;
const longestName = 255;
const ownRules = /^\.?gitmanager\.ya?ml(?:\/|$)/i;

export function requireEditsEnabled(repository: Repository): void {
  if (readSettings(repository)['edits.enabled']) return;
  throw new Refusal(
    'not_allowed',
    msg`Edits are turned off for this repository.`,
    msg`The user can turn them on in Settings, or with "gitmanager config set edits.enabled true".`,
  );
}

/**
 * Normalizes a path as the most lenient file system would, ignoring case, invisible characters, and trailing
 * dots and spaces.
 */
export function foldPath(path: string): string {
  const names = path
    .normalize()
    .replace(/\p{Cf}/gu, '')
    .split(/[/\\]/);
  return names
    .map((name) =>
      name
        .toUpperCase()
        .toLowerCase()
        .replace(/(?<![. ])[. ]+$/, ''),
    )
    .join('/');
}

function refuse(cause: Message): never {
  throw new Refusal('path_refused', cause, msg`Leave that file out, or ask the user to change it.`);
}

export function nameCollision(path: string, other: string): Refusal {
  return new Refusal(
    'path_refused',
    msg`${path} and ${other} would be one name on Windows or macOS.`,
    msg`Spell it as it stands, or choose another name.`,
  );
}

/**
 * Decides which files an edit may touch. An instance caches the rules and the state of the disk, so load a
 * new one for each step.
 */
export class Guardrails {
  readonly #disk: Disk;
  readonly #listings = new Map<string, Map<string, string[]>>();

  private constructor(
    private readonly policy: Policy,
    private readonly isReadOnly: (path: string) => boolean,
  ) {
    this.#disk = new Disk(policy.repository.root);
  }

  static async load(repository: Repository, signal?: AbortSignal): Promise<Guardrails> {
    const { readOnly } = await readTeamRules(repository);
    return new Guardrails(await loadPolicy(repository, [], signal), pathMatcher(readOnly));
  }

  #requireAllowedName(path: string): void {
    requireWorkPath(path);
    const isTooLong = path.split('/').some((name) => Buffer.byteLength(name) > longestName);
    if (isTooLong || !path.isWellFormed()) refuse(msg`No file can have the name ${path}.`);
    for (const spelling of [path, foldPath(path)]) {
      const withheld = this.policy.withholds(spelling);
      if (withheld) throw refusalFor(path, withheld);
      if (ownRules.test(spelling)) refuse(msg`${path} holds the team's rules, so it is never edited.`);
      if (spelling === '.gitmodules')
        refuse(msg`${path} says where submodules come from, so it is never edited.`);
      if (this.isReadOnly(spelling)) refuse(msg`${path} is read-only by gitmanager.yaml.`);
    }
  }

  /** Returns the entries in a path's folder that a lenient file system would treat as the same name. */
  #collidingNames(path: string): string[] {
    const folder = posix.dirname(path);
    if (!this.#listings.has(folder)) {
      const isThere = folder === '.' || this.#disk.stat(folder)?.isDirectory();
      const names = isThere ? readdirSync(join(this.#disk.root, folder)) : [];
      this.#listings.set(folder, Map.groupBy(names, foldPath));
    }
    const names = this.#listings.get(folder)?.get(foldPath(posix.basename(path))) ?? [];
    return names.map((name) => posix.join(folder, name));
  }

  #requireWritableLocation(path: string, leaving: ReadonlySet<string>): void {
    for (const step of [...foldersOf(path), path]) {
      const stats = this.#disk.stat(step);
      if (stats?.isSymbolicLink()) refuse(msg`${step} is a link, and no edit goes through one.`);
      if (this.#disk.isRepository(step)) refuse(msg`${step} is a repository of its own.`);
      if (step === path && stats && !stats.isFile()) refuse(msg`${path} is not an ordinary file.`);
      const sameNamed = this.#collidingNames(step);
      if (sameNamed.some((name) => name.normalize() === step.normalize() && stats)) continue;
      // If a path exists but is not listed in its folder, it is another letter case or a short name of an
      // existing entry.
      const other = sameNamed.find((name) => stats || !leaving.has(name)) ?? (stats && step);
      if (other) throw nameCollision(step, other);
    }
  }

  /**
   * Throws unless every path may be edited. The `leaving` paths are being renamed, so their names may be
   * reused in another letter case.
   */
  async require(paths: readonly string[], leaving: readonly string[]): Promise<void> {
    const { repository, signal } = this.policy;
    const isControlling = withinAny((await protectedPaths(repository, signal)).map(foldPath));
    for (const path of paths.filter((path) => isControlling(foldPath(path))))
      refuse(
        msg`${path} belongs to Git's hooks or own files, or to GitManager's settings, so it is never edited.`,
      );

    for (const path of paths) this.#requireAllowedName(path);
    const gone = new Set(leaving);
    for (const path of paths) this.#requireWritableLocation(path, gone);

    const steps = new Set(paths.flatMap((path) => [...foldersOf(path), path]));
    const entries = await listIndex(repository, { signal });
    for (const { path, type } of entries.filter((entry) => steps.has(entry.path))) {
      if (type === 'submodule') refuse(msg`${path} is a repository of its own.`);
      if (type === 'symlink') refuse(msg`${path} is a link, and no edit goes through one.`);
    }
    const [ignored] = await findIgnored(repository, paths, { signal });
    if (ignored !== undefined) refuse(msg`${ignored} is ignored by Git, so it is never edited.`);
  }

  /**
   * Returns a file's bytes, or `null` if it does not exist. Throws if the policy withholds its content or its
   * former name.
   */
  async read(path: string): Promise<Buffer | null> {
    const { repository, signal } = this.policy;
    const found = await readFileBytes(repository, { path }, { maxBytes: largestEditedBytes, signal });
    if (found.kind === 'too_large') {
      throw new Refusal(
        'too_large',
        msg`${path} is larger than 8 MB.`,
        msg`Leave that file out, or ask the user to change it.`,
      );
    }
    if (found.kind !== 'bytes') return null;
    const { kind } = await this.policy.judge({ path }, found);
    if (isWithheld(kind)) throw refusalFor(path, kind);
    return found.bytes;
  }
}
