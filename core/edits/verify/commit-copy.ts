import { existsSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { findCommit } from '../../git/commands/rev-parse';
import { createSharedClone } from '../../git/commands/shared-clone';
import { listWorkingFiles } from '../../git/commands/working-files';
import { overrideWorkTree, scratchIndex } from '../../git/files/scratch';
import { splitRecords } from '../../git/formats/records';
import { locateRepository } from '../../git/locate';
import type { Repository } from '../../git/repository';
import { readGit } from '../../git/run';
import { shortId } from '../../schemas/git';
import { msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';
import type { VerificationSetup } from '../../schemas/verification';
import { checkEnvironment } from './environment';
import { linkFolders } from './linked-folders';
import { writePythonRedirect } from './python-redirect';
import type { CheckWorkspace } from './run-check';
import type { ScratchRoots } from './scratch-paths';

interface IndexedFile {
  path: string;
  mode: string;
  id: string;
}

const submoduleMode = '160000';

/** Runs Git on the copy's files and index with the repository's own configuration, so that its filters apply. */
async function listInCopy(repository: Repository, copy: string, args: string[], signal?: AbortSignal) {
  const { folder, env } = overrideWorkTree(repository, copy);
  const index = scratchIndex(join(copy, '.git'));
  const { stdout } = await readGit(folder, args, { ...index, env: { ...env, ...index.env }, signal });
  return splitRecords(stdout);
}

/** Writes a commit's files into a copy, with those of each submodule that the working tree has checked out. */
async function checkOut(
  repository: Repository,
  copy: string,
  commit: string,
  signal?: AbortSignal,
): Promise<IndexedFile[]> {
  if (!existsSync(join(copy, '.git'))) {
    await mkdir(copy, { recursive: true });
    await createSharedClone(repository, copy, signal);
  }
  await listInCopy(
    repository,
    copy,
    ['read-tree', '--reset', '-u', '--no-recurse-submodules', commit],
    signal,
  );
  await writeFile(join(copy, '.git/HEAD'), `${commit}\n`);
  const files = (await listInCopy(repository, copy, ['ls-files', '-z', '--stage'], signal)).map((record) => {
    const [mode = '', id = ''] = record.split(' ', 2);
    return { mode, id, path: record.slice(record.indexOf('\t') + 1) };
  });
  for (const { path, id } of files.filter(({ mode }) => mode === submoduleMode)) {
    if (!existsSync(join(repository.root, path, '.git'))) continue;
    const { untrusted, checkouts = [] } = repository;
    const submodule = { ...(await locateRepository(join(repository.root, path))), untrusted, checkouts };
    if (!(await findCommit(submodule, id, signal))) {
      throw new Refusal(
        'not_found',
        msg`The submodule ${path} lacks the commit ${shortId(id)}.`,
        msg`Fetch, then try again.`,
      );
    }
    await checkOut(submodule, join(copy, path), id, signal);
  }
  return files;
}

/** A scratch copy that is moved from commit to commit. Only the files that differ are written each time. */
export class CommitCopy {
  readonly roots: ScratchRoots;
  /** The files of the commit that it is at. */
  files: IndexedFile[] = [];

  constructor(
    private readonly repository: Repository,
    private readonly setup: Pick<VerificationSetup, 'env' | 'links' | 'virtualEnv'>,
    private readonly run: Omit<CheckWorkspace, 'copy' | 'env'>,
  ) {
    this.roots = { original: repository.root, copy: join(run.folder, 'commit', repository.name) };
  }

  async #remove(paths: readonly string[]): Promise<void> {
    for (const path of paths) await rm(join(this.roots.copy, path), { recursive: true, force: true });
  }

  /** Removes whatever was made since the last checkout, such as the output of a build. */
  async clean(): Promise<void> {
    if (!existsSync(this.roots.copy)) return;
    const args = ['ls-files', '-z', '--others', '--directory'];
    const others = await listInCopy(this.repository, this.roots.copy, args, this.run.signal);
    await this.#remove(others.map((path) => path.replace(/\/$/, '')));
  }

  async moveTo(commit: string): Promise<CheckWorkspace> {
    const { repository, roots, setup, run } = this;
    const submodules = this.files.filter(({ mode }) => mode === submoduleMode).map(({ path }) => path);
    await this.#remove(submodules);
    this.files = await checkOut(repository, roots.copy, commit, run.signal);
    await linkFolders(roots, setup.links, []);
    const python = join(run.folder, 'commit-python');
    await writePythonRedirect(python, roots, await this.#listMissing());
    return { ...run, copy: roots.copy, env: await checkEnvironment(setup, roots, python) };
  }

  /** Lists the working tree's files that the commit lacks, which an editable install would still find. */
  async #listMissing(): Promise<string[]> {
    const own = new Set(this.files.map(({ path }) => path));
    const working = await listWorkingFiles(this.repository, { signal: this.run.signal });
    return working.filter((path) => !own.has(path));
  }
}
