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
import { controllingPaths } from './protected-paths';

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

/** A path as the most forgiving file system reads it. */
export function folded(path: string): string {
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

export function spelledOtherwise(path: string, other: string): Refusal {
  return new Refusal(
    'path_refused',
    msg`${path} and ${other} would be one name on Windows or macOS.`,
    msg`Spell it as it stands, or choose another name.`,
  );
}

/** Which files an edit may touch, as the rules and the disk stand at one moment. */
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

  #requireName(path: string): void {
    requireWorkPath(path);
    const isTooLong = path.split('/').some((name) => Buffer.byteLength(name) > longestName);
    if (isTooLong || !path.isWellFormed()) refuse(msg`No file can have the name ${path}.`);
    for (const spelling of [path, folded(path)]) {
      const withheld = this.policy.withholds(spelling);
      if (withheld) throw refusalFor(path, withheld);
      if (ownRules.test(spelling)) refuse(msg`${path} holds the team's rules, so it is never edited.`);
      if (spelling === '.gitmodules')
        refuse(msg`${path} says where submodules come from, so it is never edited.`);
      if (this.isReadOnly(spelling)) refuse(msg`${path} is read-only by gitmanager.yaml.`);
    }
  }

  /** The names in a path's folder that a forgiving file system takes for its own. */
  #namesakes(path: string): string[] {
    const folder = posix.dirname(path);
    if (!this.#listings.has(folder)) {
      const isThere = folder === '.' || this.#disk.stat(folder)?.isDirectory();
      const names = isThere ? readdirSync(join(this.#disk.root, folder)) : [];
      this.#listings.set(folder, Map.groupBy(names, folded));
    }
    const names = this.#listings.get(folder)?.get(folded(posix.basename(path))) ?? [];
    return names.map((name) => posix.join(folder, name));
  }

  #requirePlace(path: string, leaving: ReadonlySet<string>): void {
    for (const step of [...foldersOf(path), path]) {
      const stats = this.#disk.stat(step);
      if (stats?.isSymbolicLink()) refuse(msg`${step} is a link, and no edit goes through one.`);
      if (this.#disk.isRepository(step)) refuse(msg`${step} is a repository of its own.`);
      if (step === path && stats && !stats.isFile()) refuse(msg`${path} is not an ordinary file.`);
      const namesakes = this.#namesakes(step);
      if (namesakes.some((name) => name.normalize() === step.normalize() && stats)) continue;
      // A disk that answers to a name which it does not list knows it in another case, or as a short name.
      const other = namesakes.find((name) => stats || !leaving.has(name)) ?? (stats && step);
      if (other) throw spelledOtherwise(step, other);
    }
  }

  /** Refuses unless every path may be edited. Those that are `leaving` may give their name to another case. */
  async require(paths: readonly string[], leaving: readonly string[]): Promise<void> {
    const { repository, signal } = this.policy;
    const isControlling = withinAny((await controllingPaths(repository, signal)).map(folded));
    for (const path of paths.filter((path) => isControlling(folded(path))))
      refuse(
        msg`${path} belongs to Git's hooks or own files, or to GitManager's settings, so it is never edited.`,
      );

    for (const path of paths) this.#requireName(path);
    const gone = new Set(leaving);
    for (const path of paths) this.#requirePlace(path, gone);

    const steps = new Set(paths.flatMap((path) => [...foldersOf(path), path]));
    const entries = await listIndex(repository, { signal });
    for (const { path, type } of entries.filter((entry) => steps.has(entry.path))) {
      if (type === 'submodule') refuse(msg`${path} is a repository of its own.`);
      if (type === 'symlink') refuse(msg`${path} is a link, and no edit goes through one.`);
    }
    const [ignored] = await findIgnored(repository, paths, { signal });
    if (ignored !== undefined) refuse(msg`${ignored} is ignored by Git, so it is never edited.`);
  }

  /** A file's bytes, or `null` if there is none. Refuses one whose content or former name is withheld. */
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
