import { chmod, lstat, mkdtemp, readdir, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { hasCode } from '../../schemas/refusal';

const prefix = 'gitmanager-verify-';

async function makeWritable(folder: string): Promise<void> {
  await chmod(folder, 0o700);
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) await makeWritable(join(folder, entry.name));
  }
}

/**
 * Removes a folder without following its links. Anything that cannot be removed now is left for a later
 * sweep.
 */
async function remove(folder: string): Promise<void> {
  const removeAll = () => rm(folder, { recursive: true, force: true, maxRetries: 3 });
  await removeAll()
    .catch(() => makeWritable(folder).then(removeAll))
    .catch(() => {});
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return !hasCode(error, 'ESRCH');
  }
}

/** Removes the scratch copies left behind by this user's dead processes. */
export async function sweepScratchCopies(): Promise<void> {
  for (const name of await readdir(tmpdir()).catch(() => [])) {
    const owner = name.startsWith(prefix) && /^(\d+)-\w{6}$/.exec(name.slice(prefix.length))?.[1];
    if (!owner || isAlive(Number(owner))) continue;
    const found = await lstat(join(tmpdir(), name)).catch(() => null);
    if (found?.isDirectory() && found.uid === (process.getuid?.() ?? found.uid))
      await remove(join(tmpdir(), name));
  }
}

/**
 * Runs `work` with a temporary folder. The folder is outside the repository, because tools look for packages
 * and settings in parent folders.
 */
export async function withVerificationFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  await sweepScratchCopies();
  const folder = await realpath(await mkdtemp(join(tmpdir(), `${prefix}${process.pid}-`)));
  try {
    return await work(folder);
  } finally {
    await remove(folder);
  }
}
