import type { rulesChannels } from '../../core/api/rules';
import { forgetRules, listHeldRules } from '../../core/settings/held-rules';
import type { Handlers } from './handler';

export const rulesHandlers: Handlers<typeof rulesChannels> = {
  'rules.held': (_, { repository }) => listHeldRules(repository),
  async 'rules.forget'({ file, rule }, { repository }) {
    const held = await listHeldRules(repository);
    forgetRules(
      repository,
      held.filter((one) => one.file === file && one.rule === rule),
    );
  },
};
