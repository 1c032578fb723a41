import { expect, test } from 'vitest';
import { startConversation } from '../../../testing/assistant';
import { citationLink } from '../../schemas/citation';
import { checkCitations, countCitations, distinctCitations, rangeText } from '../citations';
import { Ledger } from '../ledger';
import { withCommitLinks } from './commit-ids';

const code = `class Client:
    def send(
        self, request,
    ) -> Response:
        # Give up after a while, since
        # the server may never answer.
        timeout = 5.0
        retry_ms, share = 30_000, 0.25
        ttl = 5 * 60
        raise TimeoutError("No reply from 服务器")

def log_out(old_limit=10): pass
def moved(reply):
    return reply.status in (codes.SEE_OTHER, StatusNotFound)
verify, mode = True, 'lax'
`;

function check(answer: string) {
  const ledger = new Ledger();
  const source = { repositoryId: '0123456789abcdef', path: 'net/client.py', sha256: 'a1'.repeat(32) };
  ledger.record({ text: code, citation: citationLink({ ...source, startLine: 1, endLine: 60 }) });
  return distinctCitations(checkCitations(answer.replace(/@(?=\d)/g, 'client.py:'), ledger));
}

test.each([
  ['The timeout is 30 seconds (@7).', ['30']],
  ['The timeout is 30s. @7', ['30']],
  ['It waits. The timeout is **30** seconds. (@7) Then 4 more pass.', ['30']],
  ['超时是30秒（@7）。', ['30']],
  ['It sets `timeout=30` @7.', ['30']],
  ['@7 sets it to 50.', ['50']],
  ['It waits 30 minutes @8.', ['30']],
  ['`send` calls `backoff_delay()` @7.', ['backoff_delay']],
  ['It goes through retryPolicy, RetryBudget and max_tries @7.', ['retryPolicy', 'RetryBudget', 'max_tries']],
  ['`log_out` is defined here @7.', ['log_out']],
  ['A comment says "give up at once" @5-6.', ['give up at once']],
  ['它抛出“没有响应” @10。', ['没有响应']],
  ['| Timeout | 30 | @7 |\n| Share | 0.25 | @8 |', ['30']],
  ['It does not retry, and waits 9 seconds @7.', ['9']],
  ['If there is no reply it raises `OSError` @10.', ['OSError']],
  ['It can run 3 times @7.', ['3']],
  ['It waits thirty-five seconds @7.', ['thirty-five']],
  ['The timeout is 30 seconds. See @7.', ['30']],
  ['The timeout is 30 seconds.\n\nSource: @7', ['30']],
  ['The comment at @5-6 reads:\n\n> Give up at once.', ['Give up at once.']],
  ['There are 3 workers @7.', ['3']],
  ['It retries 3 times @14.', ['3']],
  ['A 302 or a 307 counts @14.', ['302', '307']],
  ["A comment says 'give up at once' @5-6.", ['give up at once']],
  ['The comment calls it "hopeless" @5-6.', ['hopeless']],
  ['`verify` is `False`, and the mode is "strict" @15.', ['strict', 'False']],
  ['The timeout rose from 3 to 5 @7.', ['3']],
])('%j is not supported', (answer, notFound) => {
  expect(check(answer)[0]).toMatchObject({ verified: false, problem: 'unsupported', notFound });
});

test.each([
  'The timeout is 5 seconds, or 5000 ms (@7).',
  'It retries after 30 seconds, for 25% of calls @8, and keeps them 300 s @9.',
  '`Client.send` in `net/client.py` sets `timeout` @7.',
  '`send(my_request, 3)` raises `TimeoutError`, or returns `None` @10.',
  'A comment says "Give up after a while … the server may never answer." @5-6',
  'It says “no reply from 服务器” @10.',
  'Line 7 has 3 callers and 2 direct tests, since 2024-05-01 and v1.2.3, over HTTP/2 in UTF-8 @7.',
  '1. It waits 30 seconds elsewhere. Here it is 5 @7.',
  'There is no `max_retries` here @7.',
  '**High**: `timeout` is short @7; use `timeout=60`.',
  '`timeout` @7 should be 60.',
  '这里没有 `max_retries`，第 7 行有 3 个调用方 @7。',
  'This JavaScript-like call is only "possible", see [docs_page](https://example.test/42) @7.',
  '| 1 | `ttl` | @9 |',
  '`timeout` is 5, so a slow call raises `ReadTimeout` @7.',
  'The comment at @5-6 reads:\n\n> Give up after a *while*, since the\n> server may never answer.',
  'It waits @7.\n\n> Note that this is short.',
  'A 303 or a `404` counts @14.',
  'It returns `True` for 2 status codes @14.',
  'All 4 phases get five seconds, a "safe" value @7.',
  'It raises `TimeoutErrors` for `http://slow.test/a` @10.',
  'You can raise it to 50 @7. To wait longer, pass `timeout=60` @7.',
  'It was 30 in the docs.\n\n```sh\nls\n```\n\nSee @7.',
])('%j is supported', (answer) => {
  expect(check(answer).filter(({ verified, foundElsewhere }) => !verified || foundElsewhere)).toEqual([]);
});

test('code below a finished sentence may be from other lines, but may not be invented', () => {
  const problemOf = (end: string, quoted: string) =>
    check(`It waits @7${end}\n\n~~~\n${quoted}\n~~~`)[0]?.problem;
  expect(problemOf('.', 'ttl = 5 * 60')).toBeUndefined();
  expect(problemOf(':', 'ttl = 5 * 60')).toBe('misquoted');
  expect(problemOf('.', 'ttl = 9')).toBe('misquoted');
});

test('what was read in another place is told apart from what was never read', () => {
  expect(check('`log_out` ends `send`, whose `timeout` fell from 10 to 5 @7.')).toMatchObject([
    { verified: true, foundElsewhere: ['10', 'log_out'] },
  ]);
  expect(check('See @1-40 and @1-41.').map(({ caveats }) => caveats?.includes('wide'))).toEqual([
    false,
    true,
  ]);
});

test('a line that only the graph named is read by the app, and never sent or counted as read', async () => {
  const { model, project, ask } = await startConversation();
  project.commit('Wait', { 'net.py': 'TIMEOUT = 5.0  # teatime\n\ndef wait():\n    return 1\n' });
  const answer = { text: 'The timeout is 30 seconds (net.py:1). `wait` is at net.py:3.' };
  const finding = (query: string): [string, object] => ['find_symbol', { query }];
  model.will({ calls: [finding('TIMEOUT'), finding('wait')] }, answer, answer);
  const { citations, trace } = await ask();
  expect(citations).toMatchObject([
    { verified: false, notFound: ['30'], caveats: ['named'] },
    { verified: true, caveats: ['named'] },
  ]);
  expect(countCitations(citations)).toEqual({ read: 0, named: 2, differing: 1 });
  expect(model.requests[2].messages.at(-1)?.content).toMatch(/"net.py:1": its sentence.*"30"/);
  expect(model.requests[2].body).not.toContain('teatime');
  expect(trace).toHaveLength(2);
});

test('a sentence may name the function around its lines, though that line was not read', async () => {
  const { model, ask } = await startConversation();
  const calls: [string, object][] = [['read_file', { path: 'src/auth.ts', startLine: 3, endLine: 3 }]];
  model.will({ calls }, { text: '`LoginService.check` always passes (src/auth.ts:3).' });
  expect(await ask()).toMatchObject({ citations: [{ verified: true }], notices: [] });
});

test('old code is marked, and commit ids are looked up', async () => {
  const { model, project, ask } = await startConversation();
  const filler = 'same\n'.repeat(250);
  const commit = (text: string) => project.commit('Change', { 'a.txt': filler + text }).slice(0, 8);
  const [first, second] = [commit('one\nkept\n'), commit('two\nkept\nhash 0badcafe1\n')];
  commit('three\nkept\n');
  const answer = {
    text: `\`${second}\` put a.txt@${second}:251 for a.txt@${first}:251. It left a.txt@${second}:252. Not abc1234, 0badcafe1 or 1000000.`,
  };
  model.will({ calls: [['get_diff', { rev: second }]] }, answer, answer);
  const { citations, commits, text } = await ask();
  expect(citations.map(({ uri, caveats }) => [rangeText(uri), caveats])).toEqual([
    ['a.txt:251', ['notOnDisk']],
    ['a.txt:251', ['old']],
    ['a.txt:252', undefined],
  ]);
  expect(commits).toEqual([
    { written: second, id: project.git('rev-parse', second) },
    { written: 'abc1234', id: null },
  ]);
  expect(model.requests[2].messages.at(-1)?.content).toContain('abc1234: there is no such commit');
  expect(withCommitLinks(text, commits).match(/commit\/\w+/g)).toEqual([
    `commit/${second}`,
    'commit/abc1234',
  ]);
});
