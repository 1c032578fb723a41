import type { assistantChannels } from '../../core/api/assistant';
import { streamFailure } from '../../core/assistant/endpoint-failure';
import { searchCommits } from '../../core/git/commands/log-search';
import { findCommit } from '../../core/git/commands/rev-parse';
import { checkCitation } from '../../core/reader/citations/citations';
import { listFiles } from '../../core/reader/listing';
import { loadPolicy } from '../../core/reader/policy/policy';
import { listToolDefinitions } from '../../core/tools/table';
import { setConsent } from '../model/consent';
import { assistantHost, modelStatus, modelStatusWithForwarding } from '../model/host';
import { findKey, removeKey, saveOrHoldKey } from '../model/keys';
import { type Handlers, untilVisitEnds } from './handler';

const recentCommits = 1000;

export const assistantHandlers: Handlers<typeof assistantChannels> = {
  'assistant.status': (_, { window }) => modelStatus(window.repository),
  'assistant.locatedStatus': (_, { window }) => modelStatusWithForwarding(window.repository),
  'assistant.consent': ({ url, given, forwardsTo }, { repository }) =>
    setConsent(repository, url, given, forwardsTo),
  'assistant.keySource': async ({ url }) => (await findKey(url)).source,
  'assistant.saveKey': ({ url, key }) => saveOrHoldKey(url, key),
  'assistant.removeKey': ({ url }) => removeKey(url),
  'assistant.tools': (_, { window }) => listToolDefinitions(window.repository),
  'assistant.callTool': ({ name, args }, call) =>
    assistantHost(call.repository).callTool(name, args, untilVisitEnds(call)),
  async 'assistant.request'({ url, body }, call) {
    const response = await assistantHost(call.repository).fetch(url, { body, signal: untilVisitEnds(call) });
    call.report({ status: response.status, headers: [...response.headers] });
    try {
      for await (const piece of response.body ?? []) call.report(piece);
    } catch (error) {
      throw streamFailure(error);
    }
  },
  async 'mentions.files'(_, { repository, signal }) {
    const files = await listFiles(await loadPolicy(repository, [], signal), '', undefined);
    return files.map(({ path }) => path);
  },
  async 'mentions.commits'(_, { repository, signal }) {
    const head = await findCommit(repository, 'HEAD', signal);
    return (await searchCommits(repository, head ? [head] : [], { skip: 0, limit: recentCommits }, signal))
      .commits;
  },
  'citation.check': (citation, { repository, signal }) => checkCitation(repository, citation, signal),
};
