import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { type Sandbox, TestRepository } from '../../../testing/sandbox';
import { cacheFolder } from '../../setup/project.mjs';

export const sizes = {
  small: { files: 10_000, commits: 20_000 },
  large: { files: 100_000, commits: 200_000 },
};

/** `wide` has as many files as `large`, and takes a fraction of the time to make. */
const shapes = { ...sizes, wide: { files: 100_000, commits: 2000 } };

/** Raise it when what is generated changes. */
const version = 1;
const filesPerFolder = 25;
const foldersPerPackage = 40;
/** Each round is this many commits on main, then a topic branch, then its merge. */
const round = { onMain: 15, onTopic: 4 };
const keptBranches = 100;

export function pathOf(file: number): string {
  const folder = Math.floor(file / filesPerFolder);
  return `packages/area-${Math.floor(folder / foldersPerPackage)}/part-${folder % foldersPerPackage}/unit-${file}.ts`;
}

/** A module that calls its neighbour. */
export function sourceOf(file: number, revision: number): string {
  const neighbour = file - (file % filesPerFolder) + ((file + 1) % filesPerFolder);
  return `import { describe${neighbour} } from './unit-${neighbour}';

export interface Record${file} {
  id: string;
  amounts: number[];
}

/** The sum of a record's amounts, less the allowance. */
export function total${file}(record: Record${file}): number {
  const allowance = ${revision};
  let sum = 0;
  for (const amount of record.amounts) {
    if (amount > 0) sum += amount;
  }
  return Math.max(0, sum - allowance);
}

export function describe${file}(record: Record${file}, depth = 0): string {
  const rest = depth > 0 ? describe${neighbour}(record, depth - 1) : '';
  return [record.id, total${file}(record), rest].join(' ');
}
`;
}

function* history(files: number, commits: number): Generator<string> {
  const data = (text: string) => `data ${text.length}\n${text}\n`;
  const change = (file: number, revision: number) =>
    `M 100644 inline ${pathOf(file)}\n${data(sourceOf(file, revision))}`;
  let mark = 0;
  const header = (branch: string, message: string) =>
    `commit refs/heads/${branch}\nmark :${++mark}\n` +
    `committer Author ${mark % 40} <author${mark % 40}@example.test> ${1_500_000_000 + mark * 600} +0000\n${data(message)}`;
  const nextChanges = () =>
    Array.from({ length: 1 + (mark % 3) }, (_, offset) => change((mark * 7919 + offset) % files, mark)).join(
      '',
    );

  yield header('main', 'Add the modules');
  for (let file = 0; file < files; file++) yield change(file, 0);
  for (let topic = 0; mark < commits; topic++) {
    const fork = mark + round.onMain - 3;
    for (let step = 0; step < round.onMain; step++)
      yield header('main', `Adjust the allowance, step ${mark}`) + nextChanges();
    const branch = `topic-${topic % keptBranches}`;
    let merged = '';
    for (let step = 0; step < round.onTopic; step++) {
      const start = header(branch, `Work on topic ${topic}, part ${step + 1}`);
      const changes = nextChanges();
      merged += changes;
      yield start + (step === 0 ? `from :${fork}\n` : '') + changes;
    }
    yield `${header('main', `Merge topic ${topic}`)}merge :${mark - 1}\n${merged}`;
    if (topic % 50 === 0) yield `reset refs/tags/v${topic}\nfrom :${mark}\n`;
  }
}

/** A repository of that size. Making the large one takes minutes, so it is kept in the user's cache. */
export async function generateRepository(
  sandbox: Sandbox,
  size: keyof typeof shapes,
): Promise<TestRepository> {
  const root = join(cacheFolder, `bench-${version}-${size}`);
  if (!existsSync(root)) {
    console.error(`Generating ${root}…`);
    const draft = new TestRepository(`${root}.unfinished`, sandbox.env);
    rmSync(draft.root, { recursive: true, force: true });
    mkdirSync(draft.root, { recursive: true });
    draft.git('init', '--quiet');
    const importer = spawn('git', ['fast-import', '--quiet', '--force'], {
      cwd: draft.root,
      stdio: ['pipe', 'inherit', 'inherit'],
    });
    const { files, commits } = shapes[size];
    await Promise.all([pipeline(history(files, commits), importer.stdin), once(importer, 'exit')]);
    draft.git('pack-refs', '--all');
    draft.git('checkout', '--quiet', '--force', 'main');
    renameSync(draft.root, root);
  }
  return new TestRepository(root, sandbox.env);
}
