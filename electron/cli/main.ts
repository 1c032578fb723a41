import { Command, CommanderError } from 'commander';
import { sweepScratchCopies } from '../../core/edits/verify/scratch-folder';
import { settleProgramSearch } from '../../core/git/program-search';
import { hasCode, Refusal } from '../../core/schemas/refusal';
import { version } from '../../package.json';
import { addAssistantCommands } from './commands/assistant';
import { addCiteCommand } from './commands/cite';
import { addConfigCommands } from './commands/config';
import { addDoctorCommand } from './commands/doctor';
import { addIndexCommand } from './commands/index';
import { addMcpCommand } from './commands/mcp';
import { addPlanCommands } from './commands/plan';
import { addToolCommand } from './commands/tool';
import { addTrustCommand } from './commands/trust';
import { addWindowCommand } from './commands/window';
import { invocation } from './invocation';
import { enforceWindowOnly } from './window-only';

const wrongUsage = 2;

settleProgramSearch();

const program = new Command('gitmanager')
  .description('A Git client whose answers can be checked and whose operations can be undone')
  .version(version)
  .option('--repo <path>', 'the repository (default: the current folder)', (path, earlier: string[] = []) => [
    ...earlier,
    path,
  ])
  .option('--json', 'print the result as JSON')
  .helpCommand(true)
  .configureHelp({ showGlobalOptions: true })
  .hook('preAction', enforceWindowOnly)
  .hook('postAction', sweepScratchCopies)
  .exitOverride();

addWindowCommand(program);
addAssistantCommands(program);
addPlanCommands(program);
addToolCommand(program);
addMcpCommand(program);
addIndexCommand(program);
addCiteCommand(program);
addConfigCommands(program);
addTrustCommand(program);
addDoctorCommand(program);

// A reader such as `head` may leave early. The command still finishes its work.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error) => {
    if (!hasCode(error, 'EPIPE')) throw error;
  });
}

// Commander would otherwise read the arguments as Electron's.
program.parseAsync(process.argv, { from: 'node' }).catch(async (error) => {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : wrongUsage;
  else {
    invocation(program).fail(error);
    if (Refusal.from(error).code === 'internal') (await import('../log')).log('A command failed:', error);
  }
});
