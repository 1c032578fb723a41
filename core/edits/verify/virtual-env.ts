import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';
import type { CheckCommand } from '../../schemas/verification';
import { projectFolder } from './project-folder';

const isEnvironment = (path: string) =>
  ['pyvenv.cfg', 'conda-meta'].some((name) => existsSync(join(path, name)));

export function runsPython({ command }: CheckCommand): boolean {
  return /\b(?:python[\d.]*|pytest|mypy|ruff|flake8)\b/.test(command);
}

/** The one that `gitmanager.yaml` names, else one among the ignored folders, else the one that is active. */
export function findVirtualEnv(root: string, named: string | undefined, ignored: readonly string[]) {
  if (named) {
    if (isEnvironment(resolve(root, named))) return named;
    throw new Refusal(
      'invalid_settings',
      msg`gitmanager.yaml names the virtual environment ${named}, but there is none there.`,
      msg`Create it, or correct VIRTUAL_ENV under verification.env.`,
    );
  }
  const nearby = ignored.filter((path) => path.split('/').length <= 2);
  const candidates = ['.venv', 'venv', ...projectFolder(root).folders, ...nearby, process.env.VIRTUAL_ENV];
  return candidates.find((path) => path && isEnvironment(resolve(root, path))) ?? null;
}

export function sitePackages(virtualEnv: string): string[] {
  const versions = projectFolder(join(virtualEnv, 'lib')).folders;
  return [join('Lib', 'site-packages'), ...versions.map((name) => join('lib', name, 'site-packages'))]
    .map((path) => join(virtualEnv, path))
    .filter(existsSync);
}
