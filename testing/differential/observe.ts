import { dirname } from 'node:path';
import { filesOf } from '../plans';
import type { TestRepository } from '../sandbox';
import { stoppedIn } from './plain-git';

/**
 * What a side is called in conflict markers and file names. Each todo list has labels of its own, the `resolve`
 * strategy uses temporary files, and a sync gives the upstream's name where `git pull` gives its id.
 */
function withoutLabels(text: string): string {
  return text.replace(
    /(?<=[<|>]{7} |~)(?:refs[/_]rewritten[/_][\w-]+|\.merge_file_\w+|origin[/_]\w+|[0-9a-f]{40})/g,
    'label',
  );
}

/** All that must be the same in both copies. The id of a commit stands for its message, author, tree and parents. */
export function observe(project: TestRepository) {
  const text = (path: string) => (project.has(path) ? project.read(path) : null);
  const refs = project.git('for-each-ref', '--format=%(refname) %(objectname)').split('\n');
  const files = Object.entries(filesOf(project)).map(([path, content]) => [
    withoutLabels(path),
    content.startsWith('->') ? content : `${content.split(' ')[0]} ${withoutLabels(project.read(path))}`,
  ]);
  return {
    stoppedIn: stoppedIn(project),
    head: project.git(
      'log',
      '-12',
      '--topo-order',
      '--encoding=UTF-8',
      '--format=%H %D%n%B',
      '--decorate-refs=HEAD',
    ),
    branch: project.git('rev-parse', '--symbolic-full-name', 'HEAD'),
    refs: refs.filter(
      (line) => !/^refs\/(?:stash|rewritten|gitmanager|notes)|^refs\/remotes\/origin\/HEAD/.test(line),
    ),
    // Git also puts notes on the commits that it makes on the way, which no branch has.
    notes: refs.some((line) => line.startsWith('refs/notes'))
      ? project.git('log', '--branches', '--format=%H %N')
      : '',
    stashes: refs.some((line) => line.startsWith('refs/stash'))
      ? project.git('stash', 'list', '--format=%gs %T')
      : '',
    index: withoutLabels(project.git('ls-files', '--stage', '-v')),
    files: Object.fromEntries(files),
    configuration: text('.git/config'),
    remote: project.has('../remote.git') ? project.git('--git-dir=../remote.git', 'for-each-ref') : null,
    hooks: text('../hooks.log')?.replaceAll(dirname(project.root), '').split('\n'),
  };
}
