import { z } from 'zod';
import { listRefs } from '../git/commands/for-each-ref';
import { readReflog } from '../git/commands/reflog';
import { messageSchema, msg } from '../schemas/message';
import { nextSkipSchema } from '../schemas/reading';
import { Refusal } from '../schemas/refusal';
import { endLists, pageOf, skipArgument } from './arguments';
import { defineTool, type ToolContext } from './tool';

const entriesPerPage = 50;
const stashRef = 'refs/stash';

async function fullNameOf(given: string, { repository, signal }: ToolContext): Promise<string> {
  if (given === 'HEAD') return given;
  if (given === 'stash' || given === stashRef) return stashRef;
  const { branch = [], remote = [] } = Object.groupBy(await listRefs(repository, signal), ({ kind }) => kind);
  const ref = [...branch, ...remote].find(({ name, fullName }) => [name, fullName].includes(given));
  if (ref) return ref.fullName;
  throw new Refusal(
    'not_found',
    msg`There is no branch named ${given}.`,
    msg`Git deletes a branch's reflog with it. Look for its commits in the reflog of HEAD.`,
  );
}

export const getReflog = defineTool({
  name: 'get_reflog',
  description: 'Lists where HEAD or a branch has been, latest first. ref "stash" lists the stashes.',
  effect: 'read',
  needs: 'metadata',
  endPage: endLists('entries'),
  input: z.strictObject({ ref: z.string().max(1000).default('HEAD'), skip: skipArgument }),
  output: z.object({
    entries: z.array(
      z.object({
        id: z.string().describe('The commit that the ref then moved to. get_diff shows a stash by it'),
        date: z.string().describe('When the ref moved'),
        action: z.string().describe("What moved it, in Git's words, or a stash's message"),
        subject: z.string().optional().describe("The commit's subject"),
        name: z.string().optional().describe('For a stash, such as stash@{0}'),
        untrackedCommit: z.string().optional().describe("The commit that holds a stash's untracked files"),
      }),
    ),
    nextSkip: nextSkipSchema,
    note: messageSchema.optional(),
  }),
  async run({ ref: given, skip }, context) {
    const ref = await fullNameOf(given, context);
    const limit = Math.min(skip + entriesPerPage + 1, 2 ** 31 - 1);
    const reflog = await readReflog(context.repository, ref, { limit, signal: context.signal });
    const { items, nextSkip } = pageOf(reflog, skip, entriesPerPage);
    const entries = items.map(({ id, date, action, subject, parents: [, , untrackedCommit] }, index) =>
      ref === stashRef
        ? { name: `stash@{${skip + index}}`, id, date, action, ...(untrackedCommit && { untrackedCommit }) }
        : { id, date, action, subject },
    );
    const note = msg`Git shows no reflog for ${given}. It may have no commit yet, or its entries have expired or are not kept.`;
    return { entries, nextSkip, ...(reflog.length === 0 && ref !== stashRef && { note }) };
  },
});
