import type { LineRange } from '../../schemas/citation';
import type { SymbolKey } from '../../schemas/scene';
import type { Asking, Briefing } from '../context/context-builder';
import type { Asked } from '../context/gather';
import type { Translate } from '../explain/describe-file';
import type { Changes } from '../subject';

/** What one click asks for. */
export type Job =
  | { kind: 'explain'; changes: Changes }
  | { kind: 'introduce' }
  | { kind: 'chain'; symbol: SymbolKey }
  | { kind: 'why'; path: string; rev?: string; lines: LineRange }
  | { kind: 'review'; changes: Changes }
  | { kind: 'describe'; branch: string; from: string; to: string }
  | { kind: 'split' };

export type JobOf<Kind extends Job['kind']> = Extract<Job, { kind: Kind }>;

/** A question, or a job with the words that stand for it in the conversation. */
export interface Request extends Asked {
  job?: Job;
  /** The tag of the language to answer in, where the text is not the person's own. */
  language?: string;
}

export interface Answering extends Asking {
  translate: Translate;
}

/** A paragraph of Markdown. What is falsy is left out. */
export type Paragraph = string | false | null | undefined;

export interface Steps {
  /** What the model is to do. */
  task: string;
  /** The reading that the app does first. */
  gather(briefing: Briefing): Promise<unknown>;
  /** What can be said with no model. */
  describe(briefing: Briefing, answering: Answering): Promise<Paragraph[]>;
}

export function bullets(items: readonly Paragraph[]): string {
  return items
    .filter(Boolean)
    .map((item) => `- ${item}`)
    .join('\n');
}

/** A list under its heading, or nothing if it is empty. */
export function section(heading: string, items: readonly Paragraph[]): Paragraph {
  return items.some(Boolean) && `#### ${heading}\n\n${bullets(items)}`;
}
