import type { Command } from 'commander';
import { openRepository } from '../../../core/settings/trust';
import { invocation } from '../invocation';

export function addMcpCommand(program: Command): void {
  program
    .command('mcp')
    .description('serve the tools to an MCP client over stdio; --repo may repeat')
    .action(async (_options, command: Command) => {
      const [{ serve }, repositories] = await Promise.all([
        import('../../mcp/server'),
        Promise.all(invocation(command).repositoryPaths.map(openRepository)),
      ]);
      await serve(repositories);
    });
}
