import { writeFile } from 'node:fs/promises';
import { Command, InvalidArgumentError } from 'commander';
import { evaluate, type Result, summarise } from './evaluate';
import { httpx } from './questions';

function parseNumbers(list: string): number[] {
  const numbers = list.split(',').map(Number);
  if (numbers.every((number) => httpx.questions[number - 1])) return numbers;
  throw new InvalidArgumentError(`Give numbers from 1 to ${httpx.questions.length}, such as 1,4.`);
}

const program = new Command('npm run eval --')
  .description('Asks the model that GITMANAGER_BASE_URL and GITMANAGER_MODEL name about encode/httpx.')
  .option('--repo <path>', 'a clone of it, to copy in place of downloading one')
  .option('--only <numbers>', 'ask only these questions, such as 1,4', parseNumbers)
  .option('--out <file>', 'also write every answer and its figures, as JSON')
  // Under Electron, Commander would take this script's own path for an argument.
  .parse(process.argv, { from: 'node' });
const { repo, only, out } = program.opts<{ repo?: string; only?: number[]; out?: string }>();
const questions = only?.flatMap((number) => httpx.questions[number - 1] ?? []) ?? httpx.questions;

const results: Result[] = [];
try {
  for await (const result of evaluate({ ...httpx, questions }, repo)) {
    const { question, failure, verified, citations, found, expected, steps } = result;
    const figures = `verified ${verified}/${citations}, found ${found}/${expected}, steps ${steps}`;
    console.log(`${only?.[results.length] ?? results.length + 1}. ${question}\n   ${failure ?? figures}`);
    results.push(result);
    if (out) await writeFile(out, JSON.stringify({ version: 1, commit: httpx.commit, results }, null, 2));
  }
} catch (error) {
  program.error(error instanceof Error ? error.message : String(error));
}
console.log(`\n${summarise(results)}`);
if (results.some(({ failure }) => failure)) process.exitCode = 1;
