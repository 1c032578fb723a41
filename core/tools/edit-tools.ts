import { requireEditsEnabled } from '../edits/guardrails';
import { proposeEdit } from '../edits/queue';
import { editRequestSchema } from '../schemas/edit';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import { readSettings } from '../settings/settings';
import { toolPlanSchema, withEditReport } from './plan-tools';
import { defineTool, type Tool } from './tool';

export const editTools: Tool[] = [
  defineTool({
    name: 'propose_edit',
    description:
      'Queues changes to files as one plan for the user to approve; it is applied only if the checks pass. ' +
      'Each edit has oldString and newString, or delete, or renameTo, and sees the result of those before it. ' +
      'Read the file first. No placeholders.',
    needs: 'queue',
    offeredWith: 'edits.enabled',
    input: editRequestSchema,
    output: toolPlanSchema,
    async run(request, context) {
      const { repository, origin, signal } = context;
      requireEditsEnabled(repository);
      if (!readSettings(repository)['sharing.content']) {
        throw new Refusal(
          'sharing_disabled',
          msg`${'propose_edit'} reads file content, and sharing content is off for this repository.`,
          msg`Status, history, branches and plans still work. The user can turn sharing on in Settings.`,
        );
      }
      return withEditReport(await proposeEdit(repository, request, origin, signal), context);
    },
  }),
];
