import { z } from 'zod';
import { english, type Message, messageSchema, msg } from './message';

const refusalCodes = [
  'invalid_argument',
  'not_found',
  'path_refused',
  'sharing_disabled',
  'too_large',
  'binary',
  'stale',
  'anchor_failed',
  'check_failed',
  'untrusted',
  'not_a_repository',
  'git_missing',
  'git_failed',
  'hook_failed',
  'conflict',
  'invalid_state',
  'invalid_settings',
  'not_allowed',
  'busy',
  'storage_failed',
  'offline',
  'login_refused',
  'push_rejected',
  'consent_required',
  'model_unavailable',
  'keychain_unavailable',
  'cancelled',
  'internal',
] as const;

type RefusalCode = (typeof refusalCodes)[number];

export const refusalSchema = z.object({
  code: z.enum(refusalCodes),
  message: messageSchema,
  hint: messageSchema,
  /** What another program printed, such as Git or a hook. */
  output: z.string().optional(),
});

export type RefusalData = z.infer<typeof refusalSchema>;

/** A failure that a person can act on, with its reason and the next step. `message` and `hint` are those in English. */
export class Refusal extends Error {
  readonly hint: string;

  constructor(
    readonly code: RefusalCode,
    readonly reason: Message,
    readonly nextStep: Message,
    readonly output?: string,
  ) {
    super(english(reason));
    this.name = 'Refusal';
    this.hint = english(nextStep);
  }

  static revive({ code, message, hint, output }: RefusalData): Refusal {
    return new Refusal(code, message, hint, output);
  }

  static from(error: unknown): Refusal {
    if (error instanceof Refusal) return error;
    if (error instanceof Error && error.name === 'AbortError') {
      return new Refusal('cancelled', msg`Cancelled.`, msg`Start it again when you are ready.`);
    }
    if (error instanceof z.ZodError) {
      const problems = error.issues.map(({ path, message }) =>
        [path.join('.'), message].filter(Boolean).join(': '),
      );
      return new Refusal(
        'invalid_argument',
        msg`Invalid input: ${problems.join('; ')}`,
        msg`Correct it and try again.`,
      );
    }
    const cause = error instanceof Error ? error.message : String(error);
    if (hasCode(error, 'EBUSY')) {
      return new Refusal(
        'busy',
        msg`Another program has a file open: ${cause}`,
        msg`Close the file there, then try again.`,
      );
    }
    if (hasCode(error, 'ENOSPC', 'EDQUOT', 'EROFS', 'EACCES', 'EPERM')) {
      return new Refusal(
        'storage_failed',
        msg`A file could not be read or written: ${cause}`,
        msg`Check the free space and the file's permissions, then try again.`,
      );
    }
    return new Refusal(
      'internal',
      msg`Something went wrong: ${cause}`,
      msg`Try again. If it repeats, report it.`,
    );
  }

  toJSON(): RefusalData {
    const { code, reason: message, nextStep: hint, output } = this;
    return { code, message, hint, ...(output ? { output } : {}) };
  }
}

/** Whether a thrown value is a system error or a refusal with one of these codes. */
export function hasCode(error: unknown, ...codes: readonly string[]): boolean {
  return error instanceof Error && 'code' in error && codes.includes(String(error.code));
}
