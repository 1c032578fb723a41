import { type Command, Option } from 'commander';

// Loaded on use: the AI SDK would slow the start of every other command.
const answering = () => import('../assistant/answering');
const modelSetup = () => import('../assistant/model-setup');

const yes = [
  '--yes',
  "agree to send this repository's content to the endpoint, without being asked",
] as const;

export function addAssistantCommands(program: Command): void {
  program
    .command('ask')
    .description('ask the assistant one question, and get a cited answer')
    .argument('<question...>')
    .option(...yes)
    .action(async (words: string[], _, command: Command) => {
      const question = words.join(' ').trim();
      if (!question) command.error('error: the question is empty.');
      await (await answering()).ask(question, command);
    });

  program
    .command('explain')
    .description('explain a commit or a range with citations; from Git alone when no model is connected')
    .argument('[revision]', 'a commit, A..B or A...B (default: HEAD)')
    .addOption(new Option('--staged', 'explain the staged changes').conflicts('unstaged'))
    .option('--unstaged', 'explain the changes that are not staged')
    .option('--no-model', 'answer from Git alone, and send nothing')
    .option(...yes)
    .action(async (revision: string | undefined, { staged, unstaged }, command: Command) => {
      if (revision && (staged || unstaged)) command.error('error: give a revision or an option, not both.');
      await (await answering()).explain(revision ?? 'HEAD', command);
    });

  const model = program.command('model').description('show the model in use; consent to it; store its key');
  model
    .command('show', { isDefault: true })
    .description('show the endpoint, where its key is kept, and whether you have agreed to use it here')
    .action(async (_, command: Command) => (await modelSetup()).show(command));
  model
    .command('allow')
    .description("agree to send this repository's content to the endpoint")
    .option(...yes)
    .action(async (_, command: Command) => (await modelSetup()).allow(command));
  model
    .command('revoke')
    .description('take that agreement back')
    .action(async (_, command: Command) => (await modelSetup()).revoke(command));
  model
    .command('key')
    .description("store the endpoint's key in the system keychain; it is read from standard input")
    .option('--remove', 'remove the stored key')
    .action(async (_, command: Command) => (await modelSetup()).storeKey(command));
}
