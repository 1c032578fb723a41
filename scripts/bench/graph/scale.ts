import type { Sandbox } from '../../../testing/sandbox';
import type { Figure, Options } from '../benchmark';
import { figuresOf } from './compare';
import { ours } from './contenders';
import { cloneOf, guessFunctions, sourceFilesOf } from './project';
import { runTrial, type Trial } from './trial';

const sizes = [1, 3, 10];

/** The repository's source several times over, each size beside the first. */
export async function* graphAtScale(sandbox: Sandbox, { repo }: Options): AsyncGenerator<Figure> {
  const source = cloneOf(sandbox, repo);
  const manifests = source.git('ls-files', '-z', '*package.json', '*tsconfig*.json', '*go.mod', '*.toml');
  const paths = [...sourceFilesOf(source), ...manifests.split('\0').filter(Boolean)];
  const functions = guessFunctions(source).map((callee) => ({ ...callee, path: `copy-0/${callee.path}` }));
  let single: Trial | undefined;
  for (const size of sizes) {
    const project = sandbox.repository(`times-${size}`);
    for (let copy = 0; copy < size; copy++) {
      // What is parsed is kept by content, so equal copies would cost nothing.
      for (const path of paths)
        project.write({ [`copy-${copy}/${path}`]: source.read(path) + '\n'.repeat(copy) });
    }
    project.commit('Copy the source');
    const trial = await runTrial(ours, project, functions);
    for (const figure of figuresOf(trial, 'one copy', single)) {
      yield { ...figure, name: `${size}× the code. ${figure.name}`, limit: size };
    }
    single ??= trial;
  }
}
