import { Argument, type Command, Option } from 'commander';
import { startGraph } from '../../../core/graph/client';
import { type Preset, presetNames } from '../../../core/schemas/providers';
import type { GuardedCommand } from '../guarded-command';

// Loaded on use: the AI SDK would slow the start of every other command.
function askCommands() {
  // Every answer draws on the code graph, whose thread can load meanwhile.
  startGraph();
  return import('../assistant/ask');
}
const modelSetup = () => import('../assistant/model-setup');

const yes = [
  '--yes',
  "agree to send this repository's content to the endpoint, without being asked",
] as const;

const markdown = ['--markdown', "print the answer when it is whole, with the forge's permalinks"] as const;

const globally = [
  '--global',
  "the global settings' endpoint, even where this repository has its own",
] as const;

export function addAssistantCommands(program: GuardedCommand): void {
  program
    .command('ask')
    .effect('propose')
    .description('ask the assistant a question, and get a cited answer; at a terminal, it takes follow-ups')
    .argument('<question...>', 'mention a file, symbol or commit with @')
    .option('--no-model', 'give the best-matching symbols and lines, and send nothing')
    .option('--once', 'end after one answer, even at a terminal')
    .option(...markdown)
    .option(...yes)
    .action(async (words: string[], _, command: Command) => {
      const question = words.join(' ').trim();
      if (!question) command.error('error: the question is empty.');
      await (await askCommands()).ask(question, command);
    });

  program
    .command('explain')
    .effect('read')
    .description(
      'explain a commit or a range with citations; from Git and the code graph when no model is connected',
    )
    .argument('[revision]', 'a commit, A..B or A...B (default: HEAD)')
    .addOption(new Option('--staged', 'explain the staged changes').conflicts('unstaged'))
    .option('--unstaged', 'explain the changes that are not staged')
    .option('--no-model', 'answer from Git and the code graph, and send nothing')
    .option(...markdown)
    .option(...yes)
    .action(async (revision: string | undefined, { staged, unstaged }, command: Command) => {
      if (revision && (staged || unstaged)) command.error('error: give a revision or an option, not both.');
      await (await askCommands()).explain(revision ?? 'HEAD', command);
    });

  const model = program
    .command('model')
    .description('choose a model, test it, store its key, and consent to it');
  model
    .command('show', { isDefault: true })
    .effect('read')
    .description('show the endpoint, where its key is kept, and whether you have agreed to use it here')
    .action(async (_, command: Command) => (await modelSetup()).show(command));
  model
    .command('use')
    .effect('app')
    .description('choose the provider and the model for this repository')
    .addArgument(new Argument('<provider>').choices(presetNames))
    .argument('[model]', 'its name at that endpoint', '')
    .option('--url <url>', "the endpoint, where it is not the provider's own")
    .option('--global', 'for every repository that has no choice of its own')
    .action(async (preset: Preset, name: string, { url }, command: Command) => {
      if (preset === 'openai-compatible' && !url) command.error('error: name the endpoint with --url.');
      await (await modelSetup()).use(preset, name, command);
    });
  model
    .command('reset')
    .effect('app')
    .description("drop this repository's choice, so that the global one holds")
    .action(async (_, command: Command) => (await modelSetup()).reset(command));
  model
    .command('list')
    .effect('read')
    .description('list the models that the endpoint offers')
    .option(...globally)
    .action(async (_, command: Command) => (await modelSetup()).list(command));
  model
    .command('test')
    .effect('read')
    .description('ask the model for one tool call; nothing of the repository is sent')
    .option(...globally)
    .action(async (_, command: Command) => (await modelSetup()).test(command));
  model
    .command('allow')
    .effect('trust')
    .description("agree to send this repository's content to the endpoint")
    .option(...yes)
    .action(async (_, command: Command) => (await modelSetup()).allow(command));
  model
    .command('revoke')
    .effect('app')
    .description('take that agreement back')
    .action(async (_, command: Command) => (await modelSetup()).revoke(command));
  model
    .command('key')
    .effect('app')
    .description("store the endpoint's key in the system keychain; it is read from standard input")
    .option(...globally)
    .option('--remove', 'remove the stored key')
    .action(async (_, command: Command) => (await modelSetup()).storeKey(command));
}
