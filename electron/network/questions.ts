import { redactUrls } from '../../core/git/formats/url';
import { parseRemoteUrl, type RemoteUrl } from '../../core/git/remotes/remote-url';
import type { Answer, Question } from '../../core/schemas/network';
import { type AskpassRequest, withAskpass } from './askpass';

/** Gives `null` when the person declines. `gone` aborts when the program no longer waits. */
type Ask = (question: Question, gone: AbortSignal) => Promise<Answer | null>;

export type AskingWork<T> = (env: Record<string, string>, signal: AbortSignal) => Promise<T>;

/** By a server's address or a key's path. Never written anywhere. */
const remembered = new Map<string, Answer>();

/** Checks a typed address. A password in it is kept in memory, and so off the command line and the disk. */
export function acceptUrl(typed: string): RemoteUrl {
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

/** Git's side of a credential helper: `get` a login, then `store` it if it worked or `erase` it if not. */
async function helpWithLogin({ args, input }: AskpassRequest, ask: (question: Question) => Promise<Answer>) {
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
export async function withQuestions<T>(ask: Ask, signal: AbortSignal, work: AskingWork<T>): Promise<T> {
  const declined = new AbortController();
  const passphrasesGiven = new Set<string>();

  async function respond(request: AskpassRequest, gone: AbortSignal): Promise<string> {
    const askOrStop = async (question: Question) => {
      const answer = declined.signal.aborted ? null : await ask(question, gone);
      if (answer) return answer;
      if (!gone.aborted) declined.abort();
      throw new Error('The question went unanswered.');
    };
    if (request.args[0] === '--credential') return helpWithLogin(request, askOrStop);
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
