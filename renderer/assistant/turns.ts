import { keepBusy } from '../../core/api/idle';
import { AnswerWriter, type AssistantAnswer } from '../../core/assistant/answer';
import { withChecksTool } from '../../core/assistant/checks-tool';
import type { Conversation, PreparedQuestion } from '../../core/assistant/conversation';
import type { AssistantHost } from '../../core/assistant/host';
import { findingsIn } from '../../core/assistant/jobs/findings';
import type { AssistantRequest as JobRequest } from '../../core/assistant/jobs/job';
import { Ledger } from '../../core/assistant/ledger';
import { hasCode, Refusal } from '../../core/schemas/refusal';
import type { Api } from '../app/api';
import { translateMessage } from '../app/language';
import { createTabStore, currentTabApi, onLeaveRepository } from '../app/window-state';
import { obtainConsent } from './consent';
import { pinReview } from './findings';
import { windowHost } from './host';
import { askToRunChecks, type RequestedChecks } from './requested-checks';

/**
 * What the user asked for. With no model, the app answers from Git and the code graph, unless `needsModel` is
 * set.
 */
export interface TurnRequest extends PreparedQuestion, JobRequest {
  needsModel?: boolean;
  withoutModel?: boolean;
  /** The id of an edit that has failed its checks. */
  repairs?: string;
}

/** One request in the sidebar, with its answer so far. */
export interface Turn {
  id: number;
  request: TurnRequest;
  writer: AnswerWriter;
  answer: AssistantAnswer;
  requestedChecks?: RequestedChecks[];
  state: 'running' | 'done' | 'stopped' | Refusal;
}

/** What the turns of one conversation share. */
interface Session {
  api: Api;
  host: AssistantHost;
  ledger: Ledger;
  conversation?: Conversation;
  /** The prepared question of each turn, so that a retry does not gather its context again. */
  questions: Map<number, PreparedQuestion>;
}

/** Kept outside the pane, which unmounts when the sidebar collapses. Leaving the tab stops an answer. */
export const useTurns = createTabStore<{ turns: Turn[]; session: Session | null }>(
  () => ({
    turns: [],
    session: null,
  }),
  ({ turns, session }) => ({
    session,
    turns: turns.map((turn) => (turn.state === 'running' ? { ...turn, state: 'stopped' } : turn)),
  }),
);

let running = { controller: new AbortController(), ended: Promise.resolve() };
let lastId = 0;

export function stopTurn(): void {
  running.controller.abort();
}
onLeaveRepository(stopTurn);

export function newConversation(): void {
  stopTurn();
  pinReview(null);
  useTurns.setState({ turns: [], session: null });
}

/** Returns a function that adds a request for checks to the turn that is running, or updates it there. */
function showInRunningTurn(): (requested: RequestedChecks) => void {
  const id = useTurns.getState().turns.findLast(({ state }) => state === 'running')?.id;
  return (requested) =>
    useTurns.setState(({ turns }) => ({
      turns: turns.map((turn) => {
        const others = turn.requestedChecks?.filter((other) => other.id !== requested.id) ?? [];
        return turn.id === id ? { ...turn, requestedChecks: [...others, requested] } : turn;
      }),
    }));
}

function currentSession(): Session {
  const api = currentTabApi();
  const session = useTurns.getState().session ?? {
    api,
    host: withChecksTool(windowHost(api), (request, signal) =>
      askToRunChecks(api, request, signal, showInRunningTurn()),
    ),
    ledger: new Ledger(),
    questions: new Map(),
  };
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

/** Gives a turn a new writer. By default it has its own ledger, since no model saw what it reads. */
function startWriting(id: number, host: AssistantHost, ledger = new Ledger()): AnswerWriter {
  const writer = new AnswerWriter(host, ledger, () => redraw(id));
  useTurns.setState(({ turns }) => ({
    turns: turns.map((turn) => (turn.id === id ? { ...turn, writer } : turn)),
  }));
  return writer;
}

/** Gathers a question's context. Returns `null` if a repair is not allowed, and the writer then says why. */
async function prepare({ host }: Session, request: TurnRequest, writer: AnswerWriter, signal: AbortSignal) {
  if (request.repairs) {
    const { askToRepair } = await keepBusy(import('../../core/assistant/edit-rounds'));
    const context = await askToRepair(host, request.repairs, writer, signal);
    return context && { text: request.text, context };
  }
  const { prepareQuestion } = await keepBusy(import('../../core/assistant/jobs/steps'));
  return prepareQuestion(request, { host, writer, signal, finishesLateSearch: true });
}

async function askModel(session: Session, turn: Turn, signal: AbortSignal): Promise<void> {
  const { api, host, ledger, questions } = session;
  const { id, request } = turn;
  const writer = turn.writer.withoutModel ? startWriting(id, host, ledger) : turn.writer;
  await obtainConsent(api, signal);
  const { Conversation } = await keepBusy(import('../../core/assistant/conversation'));
  const question = questions.get(id) ?? (await prepare(session, request, writer, signal));
  if (!question) return;
  questions.set(id, question);
  session.conversation ??= new Conversation(host);
  await session.conversation.ask({ ...request, ...question }, writer, signal);
}

async function answer(session: Session, turn: Turn, signal: AbortSignal): Promise<void> {
  const { host } = session;
  const { id, request } = turn;
  const asksModel = request.needsModel || (!request.withoutModel && (await host.status()).endpoint);
  try {
    if (asksModel) return await askModel(session, turn, signal);
  } catch (error) {
    if (!request.job || request.needsModel || !hasCode(error, 'consent_required')) throw error;
  }
  const { answerWithoutModel } = await keepBusy(import('../../core/assistant/jobs/steps'));
  await answerWithoutModel(request, {
    host,
    writer: startWriting(id, host),
    signal,
    translate: translateMessage,
  });
}

function finish(id: number): void {
  redraw(id, 'done');
  const turn = useTurns.getState().turns.find((one) => one.id === id);
  if (turn?.request.job?.kind !== 'review') return;
  const { answer: written } = turn;
  pinReview({
    turnId: id,
    changes: turn.request.job.changes,
    findings: findingsIn(written),
    citations: written.citations,
  });
}

/** Runs a turn, or retries a failed one. Whatever was running is stopped first. */
export function runTurn(turn: Turn): void {
  stopTurn();
  const session = currentSession();
  const controller = new AbortController();
  redraw(turn.id, 'running');
  const ended = running.ended
    .then(() => answer(session, turn, controller.signal))
    .then(
      () => finish(turn.id),
      (error) => redraw(turn.id, controller.signal.aborted ? 'stopped' : Refusal.from(error)),
    );
  running = { controller, ended };
}

export function submitTurn(request: TurnRequest): void {
  const id = ++lastId;
  const { host, ledger } = currentSession();
  const writer = new AnswerWriter(host, ledger, () => redraw(id));
  const turn: Turn = { id, request, writer, answer: writer.snapshot(), state: 'running' };
  useTurns.setState(({ turns }) => ({ turns: [...turns, turn] }));
  runTurn(turn);
}

export function useIsRunning(): boolean {
  return useTurns(({ turns }) => turns.at(-1)?.state === 'running');
}
