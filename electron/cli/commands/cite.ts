import type { Command } from 'commander';
import { type CitationState, type Excerpt, parseCitation } from '../../../core/schemas/citation';
import { msg } from '../../../core/schemas/message';
import { Refusal } from '../../../core/schemas/refusal';
import type { GuardedCommand } from '../guarded-command';
import { invocation } from '../invocation';

const meanings: Record<CitationState, string> = {
  current: 'The file holds the bytes that were read.',
  moved: 'The file has changed, and the cited lines stand unchanged here.',
  changed: 'The cited lines have changed.',
  missing: 'The file or its commit is gone.',
  foreign: 'It belongs to another repository.',
};

function numbered(heading: string, { startLine, lines }: Excerpt): string {
  const rows = lines.map((line, index) => `${String(startLine + index).padStart(6)}  ${line}`);
  return `\n\n${heading}\n${rows.join('\n') || '  (removed)'}`;
}

export function addCiteCommand(program: GuardedCommand): void {
  program
    .command('cite')
    .effect('read')
    .description('check a citation against the file as it is now')
    .argument('<uri>', 'a gitmanager-source:// address, or the whole Markdown link')
    .action(async (uri: string, _options, command: Command) => {
      const { repository, print } = invocation(command);
      const citation = parseCitation(uri);
      if (!citation) {
        throw new Refusal(
          'invalid_argument',
          msg`That is not a citation.`,
          msg`Give the whole gitmanager-source:// address, in quotes, since it holds "&".`,
        );
      }
      const { checkCitation } = await import('../../../core/reader/citations/citations');
      const { state, path, startLine, endLine, change } = await checkCitation(await repository(), citation);
      const comparison = change
        ? numbered('When cited:', change.before) + numbered('Now:', change.after)
        : '';
      print(
        { state, path, startLine, endLine },
        () => `${state}  ${path}:${startLine}-${endLine}\n${meanings[state]}${comparison}`,
      );
    });
}
