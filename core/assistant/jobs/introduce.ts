import { fullName, type SymbolInfo } from '../../schemas/graph';
import { type Message, msg } from '../../schemas/message';
import type { ReadFileResult } from '../../schemas/reading';
import { cutAt, firstFew } from '../../schemas/text';
import type { ContextBuilder } from '../context/context-builder';
import { keepDefinition } from '../context/symbols';
import { escapeMarkdown, inlineCode } from '../explain/markdown';
import { bullets, type JobSteps, section } from './job';

interface Overview {
  name: string;
  fileCount: number;
  directories: string[];
  extensions: Record<string, number>;
  manifests: string[];
  entryPoints?: SymbolInfo[];
  centralSymbols?: SymbolInfo[];
  note?: Message;
  readme: { excerpt: string; citation: string } | null;
}

const limits = { manifests: 2, entryPoints: 3, listed: 12, extensions: 5, characters: 500 };

async function readOverview(builder: ContextBuilder): Promise<Overview> {
  const overview = await builder.fetch<Overview>('get_project_overview', {});
  builder.keep(overview, { share: 0.7 });
  return overview.result;
}

/** Returns a README's first paragraph of prose, skipping titles, badges and HTML. */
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
  return firstFew(paths.map(inlineCode), limits.listed).join(', ');
}

/** Formats symbols with their citations. A script is shown by its path, since many have the same name. */
function symbols(found: readonly SymbolInfo[] = []): string[] {
  return found
    .slice(0, limits.listed)
    .map(
      (symbol) =>
        `${inlineCode(symbol.path.endsWith(`/${symbol.name}`) ? symbol.path : fullName(symbol))} ${symbol.citation}`,
    );
}

export const introduce: JobSteps = {
  task: 'Introduce this project to someone who is taking it over: what it is for, how many files it has, its main directories and manifests, how it is built and run, and which few files to read first.',
  tools: ['list_files', 'find_code'],

  async gather(builder) {
    const { manifests, entryPoints = [] } = await readOverview(builder);
    const outermost = manifests.toSorted((one, other) => one.split('/').length - other.split('/').length);
    for (const path of outermost.slice(0, limits.manifests)) {
      builder.keepLines(await builder.tryFetch<ReadFileResult>('read_file', { path }), 0.35);
    }
    for (const entry of entryPoints.slice(0, limits.entryPoints)) await keepDefinition(builder, entry, 0.4);
  },

  async describe(builder, { translate }) {
    const { name, fileCount, directories, extensions, manifests, readme, ...graph } =
      await readOverview(builder);
    const prose = readme && firstProse(readme.excerpt);
    const types = Object.entries(extensions)
      .sort(([, one], [, other]) => other - one)
      .slice(0, limits.extensions)
      .map(([extension, count]) => `${escapeMarkdown(extension)} ${count}`);
    return [
      `### ${escapeMarkdown(name)}`,
      prose &&
        `> ${escapeMarkdown(cutAt(prose, limits.characters))}${prose.length > limits.characters ? '…' : ''} ${readme.citation}`,
      bullets([
        translate(msg`Files: ${fileCount}`) + (types.length > 0 ? ` (${types.join(', ')})` : ''),
        directories.length > 0 && translate(msg`Folders: ${names(directories)}`),
        manifests.length > 0 && translate(msg`Manifests: ${names(manifests)}`),
      ]),
      section(translate(msg`Where it starts`), symbols(graph.entryPoints)),
      section(translate(msg`What the rest depends on most`), symbols(graph.centralSymbols)),
      graph.note && escapeMarkdown(translate(graph.note)),
    ];
  },
};
