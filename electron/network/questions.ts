import { redactUrls } from '../../core/git/formats/url';
import { parseRemoteUrl, type RemoteUrl } from '../../core/git/remotes/remote-url';
import type { Answer, Question } from '../../core/schemas/network';
import { type AskpassRequest, withAskpass } from './askpass';

/** Gives `null` when the person declines. `abandoned` aborts when the program no longer waits. */
type Ask = (question: Question, abandoned: AbortSignal) => Promise<Answer | null>;

export type WorkWithQuestions<T> = (env: Record<string, string>, signal: AbortSignal) => Promise<T>;

/** Logins by a server's address, and passphrases by a key's path. They are never written anywhere. */
const remembered = new Map<string, Answer>();

/** Checks a typed address. A password in it is kept in memory, so that it reaches neither Git's arguments nor the disk. */
export function parseUrlAndKeepLogin(typed: string): RemoteUrl {
  const parsed = parseRemoteUrl(typed);
  if (parsed.login) remembered.set(parsed.login.address, { ...parsed.login, remember: true });
  return parsed;
}

function readQuestion(text: string, style: string): Question {
  if (style === 'none') return { kind: 'notice', text };
  const key = /^Enter passphrase for key '(.+)':$/.exec(text)?.[1];
  if (key) return { kind: 'passphrase', key, wasWrong: false };
  const host = /^The authenticity of host '([^' ]+)/.exec(text)?.[1];
  const fingerprint = /key fingerprint is:? (\S+?)\.?$/m.exec(text)?.[1];
  if (host && fingerprint) return { kind: 'hostKey', host, fingerprint, text };
  return { kind: style === 'confirm' || /\(yes\/no[^)]*\)\??$/.test(text) ? 'confirm' : 'secret', text };
}

/** Acts as a credential helper. Git sends `get` for a login, then `store` if it worked or `erase` if not. */
async function serveCredentialHelper(
  { args, input }: AskpassRequest,
  ask: (question: Question) => Promise<Answer>,
) {
  const field = (name: string) => new RegExp(`^${name}=(.*)$`, 'm').exec(input)?.[1] ?? '';
  const address = `${field('protocol')}://${[field('host'), field('path')].filter(Boolean).join('/')}`;
  if (args[1] === 'erase') remembered.delete(address);
  if (args[1] !== 'get') return '';
  const username = field('username');
  const known = remembered.get(address);
  const answer =
    known && [known.username, ''].includes(username)
      ? known
      : await ask({ kind: 'login', address, username });
  if (answer.remember) remembered.set(address, answer);
  return `username=${answer.username}\npassword=${answer.secret}`;
}

/**
 * Runs `work` with each question of Git's and ssh's put to `ask`. Declining one aborts the signal that `work`
 * is given: ssh would otherwise go on to try an empty password.
 */
export async function withQuestions<T>(
  ask: Ask,
  signal: AbortSignal,
  work: WorkWithQuestions<T>,
): Promise<T> {
  const declined = new AbortController();
  const passphrasesGiven = new Set<string>();

  async function respond(request: AskpassRequest, abandoned: AbortSignal): Promise<string> {
    const askOrStop = async (question: Question) => {
      const answer = declined.signal.aborted ? null : await ask(question, abandoned);
      if (answer) return answer;
      if (!abandoned.aborted) declined.abort();
      throw new Error('The question went unanswered.');
    };
    if (request.args[0] === '--credential') return serveCredentialHelper(request, askOrStop);
    const question = readQuestion(redactUrls(request.args.join(' ').trim()), request.style);
    if (question.kind !== 'passphrase') {
      const { secret } = await askOrStop(question);
      return question.kind === 'secret' ? secret : 'yes';
    }
    // The same ssh asks twice only when the first answer was wrong.
    const attempt = `${request.asker} ${question.key}`;
    const wasWrong = passphrasesGiven.has(attempt);
    if (wasWrong) remembered.delete(question.key);
    passphrasesGiven.add(attempt);
    const answer = remembered.get(question.key) ?? (await askOrStop({ ...question, wasWrong }));
    if (answer.remember) remembered.set(question.key, answer);
    return answer.secret;
  }

  try {
    return await withAskpass(respond, (env) => work(env, AbortSignal.any([signal, declined.signal])));
  } catch (error) {
    throw declined.signal.aborted ? declined.signal.reason : error;
  }
}
