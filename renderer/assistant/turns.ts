import { type Answer, AnswerWriter } from '../../core/assistant/answer';
import type { Conversation, Question } from '../../core/assistant/conversation';
import { explainFromGit } from '../../core/assistant/explain/from-git';
import type { Host } from '../../core/assistant/host';
import { Ledger } from '../../core/assistant/ledger';
import type { Changes } from '../../core/assistant/subject';
import { hasCode, Refusal } from '../../core/schemas/refusal';
import type { Api } from '../app/api';
import { translateMessage } from '../app/language';
import { createVisitStore, currentApi, onLeaveRepository } from '../app/window-state';
import { obtainConsent } from './consent';
import { windowHost } from './host';

/** A question. One that `explains` changes is answered from Git alone when no model may be asked. */
export interface Request extends Question {
  explains?: Changes;
  withoutModel?: boolean;
}

export interface Turn {
  id: number;
  request: Request;
  writer: AnswerWriter;
  answer: Answer;
  state: 'running' | 'done' | 'stopped' | Refusal;
}

interface Session {
  api: Api;
  host: Host;
  ledger: Ledger;
  conversation?: Conversation;
}

/** Kept outside the pane, which unmounts when the sidebar collapses. */
export const useTurns = createVisitStore<{ turns: Turn[]; session: Session | null }>(() => ({
  turns: [],
  session: null,
}));

let running = { controller: new AbortController(), ended: Promise.resolve() };
let lastId = 0;

export function stop(): void {
  running.controller.abort();
}
onLeaveRepository(stop);

export function newConversation(): void {
  stop();
  useTurns.setState({ turns: [], session: null });
}

function currentSession(): Session {
  const api = currentApi();
  const session = useTurns.getState().session ?? { api, host: windowHost(api), ledger: new Ledger() };
  useTurns.setState({ session });
  return session;
}

function redraw(id: number, state?: Turn['state']): void {
  useTurns.setState(({ turns }) => ({
    turns: turns.map((turn) =>
      turn.id === id ? { ...turn, answer: turn.writer.snapshot(), state: state ?? turn.state } : turn,
    ),
  }));
}

async function askModel(session: Session, { request, writer }: Turn, signal: AbortSignal): Promise<void> {
  await obtainConsent(session.api, signal);
  const { Conversation } = await import('../../core/assistant/conversation');
  session.conversation ??= new Conversation(session.host);
  await session.conversation.ask(request, writer, signal);
}

async function answer(session: Session, turn: Turn, signal: AbortSignal): Promise<void> {
  const { explains, withoutModel } = turn.request;
  if (!explains) return askModel(session, turn, signal);
  try {
    if (!withoutModel && (await session.host.status()).endpoint) return await askModel(session, turn, signal);
  } catch (error) {
    if (!hasCode(error, 'consent_required')) throw error;
  }
  await explainFromGit(explains, { writer: turn.writer, signal, translate: translateMessage });
}

/** Runs a turn, or takes a failed one up again. Whatever was running stops first. */
export function run(turn: Turn): void {
  stop();
  const session = currentSession();
  const controller = new AbortController();
  redraw(turn.id, 'running');
  const ended = running.ended
    .then(() => answer(session, turn, controller.signal))
    .then(
      () => redraw(turn.id, 'done'),
      (error) => redraw(turn.id, controller.signal.aborted ? 'stopped' : Refusal.from(error)),
    );
  running = { controller, ended };
}

export function submit(request: Request): void {
  const id = ++lastId;
  const { host, ledger } = currentSession();
  const writer = new AnswerWriter(host, ledger, () => redraw(id));
  const turn: Turn = { id, request, writer, answer: writer.snapshot(), state: 'running' };
  useTurns.setState(({ turns }) => ({ turns: [...turns, turn] }));
  run(turn);
}

export function useIsRunning(): boolean {
  return useTurns(({ turns }) => turns.at(-1)?.state === 'running');
}
