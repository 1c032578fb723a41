import type { TestRepository } from '../../../../testing/sandbox';
import { trackedFiles } from '../project';
import type { NamedLine } from '../truth';
import { askPyright } from './python';
import type { Report } from './report';

const suffix = '.as-script.py';

/** Returns a notebook's code with each line where Jupyter's own layout of the file has it. */
function scriptOf(json: string): string {
  const stored = json.split('\n');
  const lines = stored.map(() => '');
  const starts = stored.flatMap((line, index) => (/^ {3}"source": /.test(line) ? index : []));
  const { cells = [] }: { cells?: { cell_type: string; source: string | string[] }[] } = JSON.parse(json);
  for (const [cell, { cell_type: type, source }] of cells.entries()) {
    if (type !== 'code' || typeof source === 'string' || /^%%(?!time|capture)/.test(source[0] ?? ''))
      continue;
    for (const [index, line] of source.entries())
      lines[(starts[cell] ?? 0) + 1 + index] = line
        .trimEnd()
        .replace(/^(\s*)%time(?:it)? +/, '$1')
        .replace(/^(\s*)[%!].*/, '$1pass');
  }
  return lines.join('\n');
}

/** Asks pyright about the calls in a project's notebooks, each of which it reads as a script. */
export async function askAboutNotebooks(project: TestRepository, pyright: string): Promise<Report> {
  const notebooks = trackedFiles(project, '*.ipynb');
  project.write(Object.fromEntries(notebooks.map((path) => [path + suffix, scriptOf(project.read(path))])));
  project.git('add', '--force', `*${suffix}`);
  const { functions, calls } = await askPyright(project, pyright);
  project.git('rm', '--force', '--quiet', `*${suffix}`);
  const stored = <Place extends NamedLine>(place: Place) => ({
    ...place,
    path: place.path.replace(suffix, ''),
  });
  return {
    files: notebooks,
    functions: functions.map(stored),
    calls: calls.map((call) => ({ ...stored(call), targets: call.targets?.map(stored) ?? null })),
  };
}
