// Judges the order of find_code's results. `--repo` is a folder with a clone of each project, under its name.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { z } from 'zod';
import type { FoundCode } from '../../../core/schemas/find-code';
import { type Sandbox, TestRepository } from '../../../testing/sandbox';
import { tool } from '../../../testing/tools';
import type { Figure, Options } from '../benchmark';

const targetSchema = z.union([
  z.string().transform((path) => ({ path, start_line: 1, end_line: Number.POSITIVE_INFINITY })),
  z.object({ path: z.string(), start_line: z.number(), end_line: z.number() }),
]);
type Target = z.infer<typeof targetSchema>;
const annotationsSchema = z.array(
  z.object({
    query: z.string(),
    relevant: z.array(targetSchema),
    secondary: z.array(targetSchema).default([]),
  }),
);
const projectsSchema = z.array(
  z.object({ name: z.string(), revision: z.string(), benchmark_root: z.string().nullish() }),
);

const readJson = (path: string): unknown => JSON.parse(readFileSync(path, 'utf8'));
const sum = (values: readonly number[]) => values.reduce((total, value) => total + value, 0);
const percent = (values: readonly number[]) => (100 * sum(values)) / values.length;
const gainAt = (position: number) => (position < 0 ? 0 : 1 / Math.log2(position + 2));

async function find(sandbox: Sandbox, folder: string, args: object): Promise<FoundCode[]> {
  const { results, error } = await tool(new TestRepository(resolve(folder), sandbox.env), 'find_code', args);
  if (error) throw new Error(`${folder}: ${error.message}`);
  return results;
}

/** Each target is a gain of 1, at the first result that overlaps it. */
function ndcg(results: readonly FoundCode[], targets: readonly Target[]): number {
  const gains = targets.map(({ path, start_line, end_line }) =>
    gainAt(
      results.findIndex((one) => one.path === path && one.startLine <= end_line && one.endLine >= start_line),
    ),
  );
  return sum(gains) / sum(targets.slice(0, 10).map((_, position) => gainAt(position)));
}

/** `--truth` is the `benchmarks` folder of https://github.com/MinishLab/semble, whose authors made the queries. */
export async function* publicQueries(
  sandbox: Sandbox,
  { repo, truth, only }: Options,
): AsyncGenerator<Figure> {
  if (!repo || !truth) return;
  const scores: number[] = [];
  const primaryScores: number[] = [];
  for (const { name, revision, benchmark_root } of projectsSchema.parse(
    readJson(join(truth, 'repos.json')),
  )) {
    if (only ? !only.split(',').includes(name) : !existsSync(join(repo, name))) continue;
    const queries = annotationsSchema.parse(readJson(join(truth, 'annotations', `${name}.json`)));
    for (const { query, relevant, secondary } of queries) {
      const args = { question: query, rev: revision, directory: benchmark_root ?? '' };
      const results = await find(sandbox, join(repo, name), args);
      scores.push(ndcg(results, [...relevant, ...secondary]));
      primaryScores.push(ndcg(results, relevant));
    }
    yield { name: `NDCG@10, ${name}`, value: percent(scores.slice(-queries.length)), unit: '%' };
  }
  yield { name: `NDCG@10, ${scores.length} queries`, value: percent(scores), unit: '%', min: 85 };
  yield { name: 'The same without secondary files', value: percent(primaryScores), unit: '%' };
}

/** Each file of `questions/` names a project and a commit. Each row after that is a question and its right files. */
export async function* newcomerQuestions(
  sandbox: Sandbox,
  { repo, only, mistakes }: Options,
): AsyncGenerator<Figure> {
  if (!repo) return;
  const folder = 'scripts/bench/find/questions';
  const asked: { question: string; position: number; report: string }[] = [];
  for (const name of readdirSync(folder).map((file) => basename(file, '.txt'))) {
    if (only ? !only.split(',').includes(name) : !existsSync(join(repo, name))) continue;
    const [head = '', ...rows] = readFileSync(join(folder, `${name}.txt`), 'utf8')
      .trim()
      .split(/\r?\n/);
    for (const [question = '', right = ''] of rows.map((row) => row.split(' | '))) {
      const results = await find(sandbox, join(repo, name), { question, rev: head.split(' ').at(-1) });
      const paths = results.slice(0, 5).map(({ path }) => path);
      const position = paths.findIndex((path) => right.split(' ').includes(path));
      asked.push({ question, position, report: `${name}: ${question}\n  ${right}\n  ${paths.join(' ')}\n` });
    }
  }
  if (mistakes)
    writeFileSync(mistakes, asked.flatMap(({ position, report }) => (position === 0 ? [] : report)).join(''));
  for (const [language, own] of Map.groupBy(asked, ({ question }) =>
    /\p{sc=Han}/u.test(question) ? 'Chinese' : 'English',
  )) {
    const within = (count: number, share: number) => ({
      value: own.filter(({ position }) => position >= 0 && position < count).length,
      unit: `of ${own.length}`,
      min: Math.ceil(share * own.length),
    });
    yield { name: `${language}, right file first`, ...within(1, 0.6) };
    yield { name: `${language}, right file in the top five`, ...within(5, 0.85) };
  }
}
