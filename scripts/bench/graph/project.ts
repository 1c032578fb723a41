import { existsSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { type Sandbox, TestRepository } from '../../../testing/sandbox';
import { type Declaration, sampleOf } from './truth';

/** A clone of `HEAD`, as sparse as the original. The compiler finds the original's packages one folder up, where no indexer looks. */
export function cloneOf(sandbox: Sandbox, source = '.', name = 'project'): TestRepository {
  const [packages, link] = [resolve(source, 'node_modules'), join(sandbox.root, 'node_modules')];
  if (existsSync(packages) && !existsSync(link)) symlinkSync(packages, link, 'junction');
  const original = new TestRepository(resolve(source), sandbox.env);
  const clone = sandbox.clone(original, name, '--shared', '--no-checkout');
  const patterns = '.git/info/sparse-checkout';
  if (original.has(patterns)) {
    clone.write({ [patterns]: original.read(patterns) });
    clone.git('config', 'core.sparseCheckout', 'true');
  }
  clone.git('checkout', '--quiet');
  return clone;
}

export function trackedFiles(project: TestRepository, pattern = '*'): string[] {
  return project.git('ls-files', '-z', pattern).split('\0').filter(Boolean);
}

export function sourceFilesOf(project: TestRepository): string[] {
  const source = /\.(?:[cm]?[jt]sx?|py|go|rb|php|java|cs|rs|c|h|cc|cpp|hpp)$/;
  return trackedFiles(project).filter((path) => source.test(path));
}

/** Functions to ask about when there is no compiler to list them. It is rough, and only timings use it. */
export function guessFunctions(project: TestRepository): Declaration[] {
  const declaration = /^\s*(?:export |pub )?(?:async )?(?:function|def|func|fn|public [\w<>[\] ]+) (\w+)\(/;
  return sampleOf(
    sourceFilesOf(project).flatMap((path) =>
      project
        .read(path)
        .split('\n')
        .flatMap((text, index) => {
          const name = declaration.exec(text)?.[1];
          return name ? [{ name, path, line: index + 1 }] : [];
        }),
    ),
  );
}
