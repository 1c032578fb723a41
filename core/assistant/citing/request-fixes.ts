import { rangeText } from '../citations';
import type { FinishedAnswer } from '../follow-ups';
import type { CitationProblem } from './resolve';

const maxListed = 20;

const explanations: Record<CitationProblem, string> = {
  unread: 'no tool returned all of these lines',
  ambiguous: 'this may mean more than one file or version, so name the file as its result does',
  misquoted: 'the code that you quote beside it is not in these lines',
  malformed: 'a link names no file and lines',
};

/** Asks the model, once, to fix an answer that has unverified citations. */
export function requestCitationFixes({ writer, round }: FinishedAnswer): string | null {
  const doubtful = writer
    .finish()
    .spans.flatMap(({ uri, problem }) =>
      problem ? `- ${JSON.stringify(rangeText(uri))}: ${explanations[problem]}.` : [],
    );
  if (round > 0 || doubtful.length === 0) return null;
  writer.revise();
  return `[From the app: these citations could not be verified.
${[...new Set(doubtful)].slice(0, maxListed).join('\n')}
Read those lines now, or take back what rests on them. Then write the whole answer again, in the same language. It replaces the last one, so do not mention this message.]`;
}
