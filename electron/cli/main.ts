import { CommanderError } from 'commander';
import { configureProgramSearch } from '../../core/git/process/program-search';
import { hasCode, Refusal } from '../../core/schemas/refusal';
import { invocation } from './invocation';
import { program } from './program';

const wrongUsage = 2;

configureProgramSearch();

// A reader such as `head` may leave early, or the terminal be closed. The command still finishes its work.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error) => {
    if (!hasCode(error, 'EPIPE', 'EIO')) throw error;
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
