import { type FoundSymbol, fullName } from '../../schemas/graph';
import { msg } from '../../schemas/message';
import type { ReadFileResult } from '../../schemas/reading';
import { cutAt } from '../../schemas/text';
import type { Briefing } from '../context/context-builder';
import { keepDefinition } from '../context/symbols';
import { code, literal } from '../explain/markdown';
import { bullets, type Steps, section } from './job';

interface Overview {
  name: string;
  fileCount: number;
  directories: string[];
  extensions: Record<string, number>;
  manifests: string[];
  entryPoints?: FoundSymbol[];
  centralSymbols?: FoundSymbol[];
  readme: { excerpt: string; citation: string } | null;
}

const most = { manifests: 2, entryPoints: 3, listed: 12, extensions: 5, characters: 500 };

async function readOverview(briefing: Briefing): Promise<Overview> {
  const overview = await briefing.need<Overview>('get_project_overview', {});
  briefing.keep(overview, { share: 0.7 });
  return overview.result;
}

/** The first paragraph that is prose, and not a title, a badge or HTML. */
function firstProse(readme: string): string | undefined {
  return readme
    .split(/\n\s*\n/)
    .map((paragraph) => paragraph.replace(/^#.*|^.*\n[=-]{3,}\s*$/gm, '').trim())
    .find((paragraph) => /^(?:[\p{L}*_]|\[(?!!))/u.test(paragraph))
    ?.replace(/\[([^\]]*)\]\([^)]*\)/g, '$1')
    .replace(/\*\*|`/g, '')
    .replace(/\s+/g, ' ');
}

function names(paths: readonly string[]): string {
  return [...paths.slice(0, most.listed).map(code), ...(paths.length > most.listed ? ['…'] : [])].join(', ');
}

/** A file that runs from its top is told from its namesakes by its path. */
function symbols(found: readonly FoundSymbol[] = []): string[] {
  return found
    .slice(0, most.listed)
    .map(
      (symbol) =>
        `${code(symbol.path.endsWith(`/${symbol.name}`) ? symbol.path : fullName(symbol))} ${symbol.citation}`,
    );
}

export const introduce: Steps = {
  task: 'Introduce this project to someone who is taking it over: what it is for, how many files it has, its main directories and manifests, how it is built and run, and which few files to read first.',

  async gather(briefing) {
    const { manifests, entryPoints = [] } = await readOverview(briefing);
    const outermost = manifests.toSorted((one, other) => one.split('/').length - other.split('/').length);
    for (const path of outermost.slice(0, most.manifests)) {
      await briefing.keepLines(await briefing.glance<ReadFileResult>('read_file', { path }), 0.35);
    }
    for (const entry of entryPoints.slice(0, most.entryPoints)) await keepDefinition(briefing, entry, 0.4);
  },

  async describe(briefing, { translate }) {
    const { name, fileCount, directories, extensions, manifests, readme, ...graph } =
      await readOverview(briefing);
    const prose = readme && firstProse(readme.excerpt);
    const types = Object.entries(extensions)
      .sort(([, one], [, other]) => other - one)
      .slice(0, most.extensions)
      .map(([extension, count]) => `${literal(extension)} ${count}`);
    return [
      `### ${literal(name)}`,
      prose &&
        `> ${literal(cutAt(prose, most.characters))}${prose.length > most.characters ? '…' : ''} ${readme.citation}`,
      bullets([
        translate(msg`Files: ${fileCount}`) + (types.length > 0 ? ` (${types.join(', ')})` : ''),
        directories.length > 0 && translate(msg`Folders: ${names(directories)}`),
        manifests.length > 0 && translate(msg`Manifests: ${names(manifests)}`),
      ]),
      section(translate(msg`Where it starts`), symbols(graph.entryPoints)),
      section(translate(msg`What the rest depends on most`), symbols(graph.centralSymbols)),
    ];
  },
};
