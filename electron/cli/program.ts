import { sweepScratchCopies } from '../../core/edits/verify/scratch-folder';
import { version } from '../../package.json';
import { addAssistantCommands } from './commands/assistant';
import { addCiteCommand } from './commands/cite';
import { addConfigCommands } from './commands/config';
import { addDoctorCommand } from './commands/doctor';
import { addIndexCommand } from './commands/index';
import { addMcpCommand } from './commands/mcp';
import { addOverviewCommand } from './commands/overview';
import { addPlanCommands } from './commands/plan';
import { addRulesCommands } from './commands/rules';
import { addToolCommand } from './commands/tool';
import { addTrustCommand } from './commands/trust';
import { addWindowCommand } from './commands/window';
import { GuardedCommand, guardCommand } from './guarded-command';

export const program = new GuardedCommand('gitmanager')
  .description('A Git client whose answers can be checked and whose operations can be undone')
  .version(version)
  .option('--repo <path>', 'the repository (default: the current folder)', (path, earlier: string[] = []) => [
    ...earlier,
    path,
  ])
  .option('--json', 'print the result as JSON')
  .helpCommand(true)
  .configureHelp({ showGlobalOptions: true })
  .hook('preAction', guardCommand)
  .hook('postAction', sweepScratchCopies)
  .exitOverride();

addWindowCommand(program);
addAssistantCommands(program);
addOverviewCommand(program);
addPlanCommands(program);
addToolCommand(program);
addMcpCommand(program);
addIndexCommand(program);
addCiteCommand(program);
addConfigCommands(program);
addTrustCommand(program);
addRulesCommands(program);
addDoctorCommand(program);
