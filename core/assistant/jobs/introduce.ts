import { msg } from '../../schemas/message';
import type { Module, Overview, ProjectCommand, PublicInterface } from '../../schemas/overview';
import type { ReadFileResult } from '../../schemas/reading';
import { firstFew } from '../../schemas/text';
import type { Translate } from '../explain/describe-file';
import { codeList, escapeMarkdown, inlineCode } from '../explain/markdown';
import { bullets, type JobSteps, section } from './job';

const limits = { listed: 12, extensions: 5 };
const readmeLines = { startLine: 1, endLine: 80 };

const purposeLabels = {
  setup: msg`Set up`,
  build: msg`Build`,
  test: msg`Test`,
  lint: msg`Lint`,
  run: msg`Run`,
};

function names(paths: readonly string[]): string {
  return firstFew(paths.map(inlineCode), limits.listed).join(', ');
}

function describeCommand(
  { purpose, command, source, citation }: ProjectCommand,
  translate: Translate,
): string {
  const implied = source === 'convention' ? ` (${translate(msg`implied by the manifest`)})` : '';
  return `${translate(purposeLabels[purpose])}: ${inlineCode(command)}${implied} ${citation}`;
}

function describeInterface({ entries, exports, routes }: PublicInterface): string[] {
  const cited = (label: string, citation: string | undefined) => `${inlineCode(label)} ${citation}`;
  return [
    entries.map(({ name, citation }) => cited(name, citation)),
    exports.map(({ name, citation }) => cited(name, citation)),
    routes.map(({ method, route, citation }) => cited(`${method} ${route}`, citation)),
  ].map((items) => items.join(', '));
}

function describeModule({ path, summary, mainSymbols, start, authors }: Module): string {
  const line = summary
    ? `${summary.of ? `${inlineCode(summary.of)}: ` : ''}${escapeMarkdown(summary.words)} ${summary.citation}`
    : `${codeList(mainSymbols, limits.listed)} ${start.citation}`;
  const people = authors.map(({ name, commits }) => `${escapeMarkdown(name)} ${commits}`).join(', ');
  return `${inlineCode(path)} — ${line}${people && ` (${people})`}`;
}

export const introduce: JobSteps = {
  task: 'Introduce this project to someone who is taking it over: what it is for, how many files it has, how it is built and tested, its public interface, its main modules, and which few files to read first.',
  tools: ['list_files', 'find_code'],

  async gather(builder) {
    const fetched = await builder.fetch<Overview>('get_project_overview', {});
    // The interface and the reading order say what these lists do, and better.
    const { centralSymbols, entryPoints, totalEntryPoints, otherEntryPoints, extensions, readme, ...result } =
      fetched.result;
    builder.keep({ ...fetched, result }, { share: 0.65 });
    // The README is kept as a file, so that it can be cut to fit.
    builder.keepLines(await builder.fetchCitedLines(readme?.citation, readmeLines), 0.5);
    const [path] = result.manifests;
    if (path) builder.keepLines(await builder.tryFetch<ReadFileResult>('read_file', { path }), 0.5);
  },

  async describe(builder, { translate }) {
    const fetched = await builder.fetch<Overview>('get_project_overview', {});
    builder.writer.ledger.record(fetched.result);
    const { name, about, fileCount, directories, extensions, manifests, commands, note } = fetched.result;
    const { publicInterface, modules = [], period, readingOrder } = fetched.result;
    const types = Object.entries(extensions)
      .slice(0, limits.extensions)
      .map(([extension, count]) => `${escapeMarkdown(extension)} ${count}`);
    const steps = readingOrder.map(
      ({ why, citation }, at) => `${at + 1}. ${citation} ${escapeMarkdown(translate(why))}`,
    );
    return [
      `### ${escapeMarkdown(name)}`,
      about && `> ${escapeMarkdown(about.words)} ${about.citation}`,
      bullets([
        translate(msg`Files: ${fileCount}`) + (types.length > 0 ? ` (${types.join(', ')})` : ''),
        directories.length > 0 && translate(msg`Folders: ${names(directories)}`),
        manifests.length > 0 && translate(msg`Manifests: ${names(manifests)}`),
      ]),
      section(
        translate(msg`Build and test`),
        commands.map((one) => describeCommand(one, translate)),
      ),
      section(translate(msg`Public interface`), publicInterface ? describeInterface(publicInterface) : []),
      section(translate(msg`Main modules`), modules.map(describeModule)),
      period &&
        modules.length > 0 &&
        translate(msg`The numbers are commits from ${period.from} to ${period.to}.`),
      steps.length > 0 && `#### ${translate(msg`Read in this order`)}\n\n${steps.join('\n')}`,
      note && escapeMarkdown(translate(note)),
    ];
  },
};
