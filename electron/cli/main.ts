import { Command, CommanderError } from 'commander';
import { hasCode, Refusal } from '../../core/schemas/refusal';
import { version } from '../../package.json';
import { addAssistantCommands } from './commands/assistant';
import { addCiteCommand } from './commands/cite';
import { addConfigCommands } from './commands/config';
import { addDoctorCommand } from './commands/doctor';
import { addMcpCommand } from './commands/mcp';
import { addPlanCommands } from './commands/plan';
import { addToolCommand } from './commands/tool';
import { addTrustCommand } from './commands/trust';
import { addWindowCommand } from './commands/window';
import { printable } from './invocation';

const exitCodes = { failed: 1, wrongUsage: 2 };

const program = new Command('gitmanager')
  .description('A Git client whose answers can be checked and whose operations can be undone')
  .version(version)
  .option('--repo <path>', 'the repository (default: the current folder)', (path, earlier: string[] = []) => [
    ...earlier,
    path,
  ])
  .option('--json', 'print the result as JSON')
  .configureHelp({ showGlobalOptions: true })
  .exitOverride();

addWindowCommand(program);
addAssistantCommands(program);
addPlanCommands(program);
addToolCommand(program);
addMcpCommand(program);
addCiteCommand(program);
addConfigCommands(program);
addTrustCommand(program);
addDoctorCommand(program);

function fail(error: unknown): void {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : exitCodes.wrongUsage;
    return;
  }
  const refusal = Refusal.from(error);
  if (program.opts().json) process.stdout.write(`${JSON.stringify({ error: refusal }, null, 2)}\n`);
  const lines = [refusal.output, `gitmanager: ${refusal.message}`, refusal.hint].filter(Boolean);
  process.stderr.write(`${printable(lines.join('\n'))}\n`);
  process.exitCode = exitCodes.failed;
}

// A reader such as `head` may leave early. The command still finishes its work.
process.stdout.on('error', (error) => {
  if (!hasCode(error, 'EPIPE')) throw error;
});

// Commander would otherwise read the arguments as Electron's.
program.parseAsync(process.argv, { from: 'node' }).catch(fail);
