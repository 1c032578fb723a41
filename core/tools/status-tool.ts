import { z } from 'zod';
import { readStatus } from '../git/commands/status';
import { whyReadOnly } from '../git/programs/restriction';
import { describeSetAside } from '../journal/refresh';
import { statusSchema } from '../schemas/git';
import { messageSchema } from '../schemas/message';
import { nextSkipSchema } from '../schemas/reading';
import { endLists, pageOf, skipArgument } from './arguments';
import { defineTool } from './tool';

const filesPerPage = 500;

export const getStatus = defineTool({
  name: 'get_status',
  description: 'Returns the branch, any paused operation and changed files, 500 per page.',
  effect: 'read',
  needs: 'metadata',
  endPage: endLists('files'),
  input: z.strictObject({ skip: skipArgument }),
  output: statusSchema.extend({
    totalFiles: z.number(),
    nextSkip: nextSkipSchema,
    setAside: messageSchema
      .optional()
      .describe('Uncommitted work that a plan has set aside; it is not in files'),
    readOnly: z.string().optional().describe('Why no plan can run here, and what the user can do'),
  }),
  async run({ skip }, { repository, signal }) {
    const status = await readStatus(repository, signal);
    const { items, nextSkip } = pageOf(status.files, skip, filesPerPage);
    const setAside = await describeSetAside(repository);
    const restriction = whyReadOnly(repository);
    const readOnly = restriction && { readOnly: `${restriction.message} ${restriction.hint}` };
    return {
      ...status,
      files: items,
      totalFiles: status.files.length,
      nextSkip,
      ...readOnly,
      ...(setAside && { setAside }),
    };
  },
});
