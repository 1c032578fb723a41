import { randomUUID } from 'node:crypto';
import type { Prompt } from '../../core/api/network';
import type { Answer, Question } from '../../core/schemas/network';
import type { Call } from '../handlers/handler';
import type { AppWindow } from '../window/app-window';
import { type AskingWork, withQuestions } from './questions';

const waiting = new Map<
  string,
  { window: AppWindow; question: Question; settle(answer: Answer | null): void }
>();

/** Gives `null` if the person declines, or `gone` aborts first. */
export function askIn(window: AppWindow, question: Question, gone: AbortSignal): Promise<Answer | null> {
  if (window.frame.isDestroyed() || gone.aborted) return Promise.resolve(null);
  return new Promise((resolve) => {
    const id = randomUUID();
    const announce = () => window.send({ kind: 'prompts', prompts: listPrompts(window) });
    const decline = () => settle(null);
    const settle = (answer: Answer | null) => {
      waiting.delete(id);
      window.frame.off('closed', decline);
      announce();
      resolve(answer);
    };
    gone.addEventListener('abort', decline);
    window.frame.on('closed', decline);
    waiting.set(id, { window, question, settle });
    announce();
  });
}

/**
 * Runs `work` with the environment that makes Git, ssh and ssh-keygen ask in the caller's window. Its signal is
 * the call's, and also aborts when the person declines a question.
 */
export function withPrompts<T>(
  { window, signal }: Pick<Call, 'window' | 'signal'>,
  work: AskingWork<T>,
): Promise<T> {
  return withQuestions((question, gone) => askIn(window, question, gone), signal, work);
}

/** The questions that a window has yet to answer, oldest first. */
export function listPrompts(window: AppWindow): Prompt[] {
  return [...waiting]
    .filter(([, prompt]) => prompt.window === window)
    .map(([id, { question }]) => ({ id, question }));
}

export function answerPrompt(window: AppWindow, id: string, answer: Answer | null): void {
  const prompt = waiting.get(id);
  if (prompt?.window === window) prompt.settle(answer);
}
