import { rgPath } from '@vscode/ripgrep';
import type { TestRepository } from '../../../testing/sandbox';
import { type Figure, measureInTurns } from '../benchmark';
import { ours, serve } from '../graph/contenders';
import { timeCommand } from '../speed/time-command';

/** Each question comes with the words for which a person would run ripgrep instead. */
const questions = [
  ['How is the total of the items worked out?', 'total', 'item'],
  ['What happens when a request fails and is tried again?', 'request', 'fail', 'retry'],
  ['parseValue', 'parseValue'],
];

/** Times find_code over MCP on the working tree, which it checks for changes each time. */
export async function* warmQuestions(project: TestRepository): AsyncGenerator<Figure> {
  const server = await serve(ours, project);
  async function time(question: string): Promise<number> {
    const start = performance.now();
    const { error } = await server.call('find_code', { question });
    if (error) throw new Error(`find_code failed: ${JSON.stringify(error)}`);
    return performance.now() - start;
  }
  try {
    yield { name: 'The first question, with no graph or index', value: await time('index') };
    for (const [question = '', ...words] of questions) {
      const ripgrep = [
        rgPath,
        '--ignore-case',
        '--fixed-strings',
        '--count',
        ...words.flatMap((word) => ['-e', word]),
        '.',
      ];
      const times = await measureInTurns(
        15,
        () => time(question),
        () => timeCommand(project, ...ripgrep),
        3,
      );
      yield { name: question, baseline: 'ripgrep', limit: 1, ...times };
    }
    yield { name: "The server's memory", value: server.memory(), unit: 'MiB' };
  } finally {
    await server.close();
  }
}
