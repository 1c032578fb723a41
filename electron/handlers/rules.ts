import type { rulesChannels } from '../../core/api/rules';
import { forgetRules, listRetainedRules } from '../../core/settings/retained-rules';
import type { Handlers } from './handler';

export const rulesHandlers: Handlers<typeof rulesChannels> = {
  'rules.held': (_, { repository }) => listRetainedRules(repository),
  async 'rules.forget'({ file, rule }, { repository }) {
    const held = await listRetainedRules(repository);
    forgetRules(
      repository,
      held.filter((one) => one.file === file && one.rule === rule),
    );
  },
};
