import type { bisectChannels } from '../../core/api/bisect';
import { readBisection } from '../../core/bisect/state';
import { type Handlers, untilVisitEnds } from './handler';

// The state is read whenever a repository opens, so the rest is loaded only when it is used.
const byHand = () => import('../../core/bisect/by-hand');
const byCommand = () => import('../../core/bisect/by-command');

export const bisectHandlers: Handlers<typeof bisectChannels> = {
  'bisect.state': (_, { repository, signal }) => readBisection(repository, signal),
  'bisect.mark': async (marks, { repository }) => (await byHand()).markCommits(repository, marks),
  'bisect.back': async (_, { repository }) => (await byHand()).takeBackMark(repository),
  'bisect.end': async (_, { repository }) => (await byHand()).endBisection(repository),
  async 'bisect.run'(run, call) {
    const [{ repository }, signal] = [call, untilVisitEnds(call)];
    return (await byCommand()).bisectByCommand(repository, run, { signal, onProgress: call.report });
  },
};
