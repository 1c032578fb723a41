import type { Command } from 'commander';
import type { GuardedCommand } from '../guarded-command';
import { invocation } from '../invocation';

export function addDoctorCommand(program: GuardedCommand): void {
  program
    .command('doctor')
    .effect('read')
    .description('say what is missing: Git, the keyring, the model endpoint')
    .action(async (_options, command: Command) => {
      const { repositoryIfAny, print } = invocation(command);
      const checks = await (await import('../doctor-checks')).runChecks(repositoryIfAny);
      const width = Math.max(...checks.map(({ name }) => name.length));
      const lines = checks.flatMap(({ name, state, message, hint }) => [
        `${state.padEnd(7)}  ${name.padEnd(width)}  ${message}`,
        ...(hint ? [`${' '.repeat(width + 11)}${hint}`] : []),
      ]);
      print({ checks }, () => lines.join('\n'));
      if (checks.some(({ state }) => state === 'failed')) process.exitCode = 1;
    });
}
